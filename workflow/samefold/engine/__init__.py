"""The plan and its keys, the workers, Snakemake's side of them, and the results folder."""
