version: 2
resampling: {folds: 2}
models:
  - {name: textbook, kind: knn, version: 1, params: {n_neighbors: 3}}
  - {name: suited, kind: decision_tree, version: 2}
  - {name: mix, kind: ensemble, members: [suited, {kind: logistic_regression, version: 1}]}
datasets:
  - {path: visits.csv, target: grade, features: [marker, age, ward]}
studies: []
tracking: false
