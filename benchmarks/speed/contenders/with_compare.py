"""The library: every table, the verdict and the final model."""

import pickle
from pathlib import Path

import samefold

if __name__ == "__main__":
    features, target, settings, cores = pickle.loads(Path("job.pickle").read_bytes())
    results = samefold.compare(features, target, cores=cores, **settings)
    if len(results.tables["failures"]):
        raise SystemExit("Not every fit was made.")
    print(results.summary)
