# Written by hand, without `version`.
metric: balanced_accuracy
resampling: {folds: 3}
models: [logistic_regression, decision_tree, {kind: knn, params: {n_neighbors: 1}}]
datasets:
  - {path: visits.csv, target: outcome, group: patient, drop: [grade, day, part], missing: [n/k]}
studies: []
tracking: false
