"""The library: every table, the verdict and the final model."""

import pickle
from pathlib import Path

import samefold

if __name__ == "__main__":
    features, target, models, cores = pickle.loads(Path("job.pickle").read_bytes())
    results = samefold.compare(features, target, models=models, cores=cores)
    if len(results.tables["failures"]):
        raise SystemExit("Not every fit was made.")
    print(results.summary)
