version: 1
seed: 7
class_weights: balanced
resampling: {folds: 2, repeats: 2}
tuning: {folds: 2, candidates: 3}
operating_point: {sensitivity: 0.8}
models:
  - {kind: svm_rbf, tune: {C: [0.1, 10]}}
  - {kind: gaussian_nb, calibrate: true}
  - {name: own, estimator: own_estimator.NearestMean, params: {sharpness: 2}}
datasets:
  - {path: visits.csv, target: outcome, positive: well, features: [marker, age, ward]}
  - {generator: moons, params: {n_samples: 60, noise: 0.3}}
studies: []
tracking: false
