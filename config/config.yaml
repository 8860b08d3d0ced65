# yaml-language-server: $schema=samefold.schema.json
# Every key has a default. Paths start from the folder that you run in.
version: 3
seed: 0

# Ranks the models. One of auc, balanced_accuracy, f1, mcc, average_precision, log_loss, ...
metric: auc

# Other methods: holdout (test_size), leave_one_out, time (column), predefined (column).
resampling: {method: kfold, folds: 5, repeats: 1}

datasets:
  - {generator: moons, params: {n_samples: 500, noise: 0.3}}
  - {generator: circles, params: {n_samples: 500, noise: 0.2, factor: 0.5}}
  - {generator: iris}
  # A table of your own:
  # - path: data/patients.xlsx
  #   target: outcome          # the column that holds the classes
  #   group: patient           # rows that must stay on one side of every split
  #   positive: died           # the class that sensitivity, PPV and F1 describe
  #   id: visit                # names a row in `predictions`
  #   sample_weight: weight    # for how many of the population each row stands
  #   follow_up: {column: days, horizon: 365}   # the target then says if the event was seen
  #   centre: hospital         # each is left out in turn, in place of `resampling`
  #   subgroups: [sex]         # also gives the scores in these columns' subgroups
  #   external: [other.xlsx]   # cohorts that every model is tested on, and never trained on
  #   drop: [bed]              # or `features`, to list the columns to keep
  #   categorical: [site]      # numbers that are codes; also: numeric, dates, text
  #   missing: {age: [999]}    # besides NA, ? and the like; a list holds for every column
  #   skip_rows: [2]           # such as a row of units
  #   header: true             # also: columns, separator, decimal, date_format, encoding, sheet

# The textbook's models, with its settings in `params`. For a table of your own, remove this list:
# the default models are stronger. A baseline that ignores the features is always added.
models:
  - {kind: knn, params: {n_neighbors: 5}}
  - {kind: decision_tree, params: {max_depth: 6, min_samples_leaf: 1}}
  - {kind: random_forest, params: {min_samples_leaf: 1}, calibrate: false}
  - {kind: bagging, params: {max_samples: 1.0, estimator__min_samples_leaf: 1}}
  - adaboost
  - {kind: gradient_boosting, calibrate: false}
  - logistic_regression
  - gaussian_nb
  - multinomial_nb
  - svm_linear
  - svm_poly
  - svm_rbf
  - {kind: mlp, params: {alpha: 0.0001, tol: 0.0001}, calibrate: false}
  # - {name: 1nn, kind: knn, params: {n_neighbors: 1}, calibrate: false}
  # - {name: tuned_svm, kind: svm_rbf, tune: {C: [0.1, 1, 10]}}   # or tune: true
  # - {name: lda, estimator: sklearn.discriminant_analysis.LinearDiscriminantAnalysis}

# Any of surfaces, sweeps, complexity, learning, explain, timing, strengths.
studies: [surfaces, sweeps, complexity, learning, explain, timing, strengths]

# margin: 0.01                          # differences up to this count as equivalent
# class_weights: balanced               # every class weighs the same in training
# operating_point: {sensitivity: 0.9}   # a threshold, chosen inside the training folds
# costs: {false_negative: 5}            # or a threshold from what each mistake costs
# final_model: best                     # or a name; saved in place of the recommended model
# figures: {formats: [svg, png], points: false}

# Seconds for one fit.
time_limit: 600

# MLflow logs to MLFLOW_TRACKING_URI, or else to mlflow.db. `tracking: false` turns it off.
tracking: {experiment: samefold}
