# Run on a Slurm cluster. docs/how-to/cluster.md says what to change.
executor: slurm
jobs: 100
# Each submission takes one core. Scoring, drawing and MLflow stay on the submitting machine.
cores: 1
local-cores: 2
latency-wait: 60

# Small jobs share a submission, so that they do not flood the queue.
config: [folds_per_job=10]
groups:
  study: studies
group-components:
  studies: 10

# The rules that fit models take their run time, in minutes, from `time_limit`.
default-resources:
  mem_mb: 2000 + 10 * input.size_mb
  runtime: 30
  # slurm_partition: normal
  # slurm_account: my_project

# As in profiles/default.
force-use-threads: true
scheduler: greedy
ignore-incomplete: true
drop-metadata: true
shared-fs-usage: [input-output, persistence, software-deployment, software-deployment-cache, sources, storage-local-copies]

# Without its plugin, Snakemake would only say that slurm is an invalid choice.
__use_yte__: true
__definitions__:
  - |
    import importlib.util, shlex, sys
    if not importlib.util.find_spec("snakemake_executor_plugin_slurm"):
        plugin = "snakemake-executor-plugin-slurm"
        install = shlex.join([sys.executable, "-m", "pip", "install", plugin])
        sys.exit(f"This profile needs the package {plugin}. Install it with `{install}`.")
