# yaml-language-server: $schema=../samefold.schema.json
# A table with several visits per patient. Put yours at this path, and use its column names.
datasets:
  - path: data/patients.xlsx
    target: outcome
    positive: died
    group: patient
    drop: [notes]
resampling: {folds: 5, repeats: 5}
operating_point: {sensitivity: 0.9}
models: [logistic_regression, random_forest, gradient_boosting, svm_rbf]
studies: [learning, explain]
figures: {formats: [svg, pdf], points: false}
