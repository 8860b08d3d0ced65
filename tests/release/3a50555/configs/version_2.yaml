# The options that came with version 2.
version: 2
metric: log_loss
margin: 0.02
resampling: {folds: 2}
tuning: {folds: 2}
costs: {false_negative: 4, false_positive: 1}
final_model: best
time_limit: 300
figures: {formats: [svg, png], points: false}
models:
  - {name: old_score, score: age}
  - {name: clinical, kind: spline_logistic, features: [marker, stage]}
  - {name: few, kind: logistic_regression, select: 2, calibrate: false}
  - {name: trees, kind: lightgbm, params: {n_estimators: 5}, insist: true}
  - {name: mix, kind: ensemble, members: [few, {kind: gaussian_nb}]}
  - {name: own, estimator: own_estimator.NearestMean, preprocess: true}
datasets:
  - name: wards
    path: visits.csv
    target: outcome
    id: day
    group: patient
    drop: [grade, part]
    categorical: [stage]
    subgroups: [smoker]
    external: [{name: later, path: cohort.csv}]
    final_model: clinical
studies: []
tracking: false
