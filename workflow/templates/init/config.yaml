# `alstudy check` validates this file, `alstudy run` builds results/, and `alstudy list` shows the
# built-in names. Mappings define things; a study's lists select them.

datasets: {}
  # To use your own table, replace {} with the next line, and list `churn` in the study:
  # churn: {type: table, path: churn.csv, target: outcome}

classifiers:
  forest: {type: sklearn.ensemble.RandomForestClassifier, n_estimators: 50}

strategies:
  mine: {type: my_strategy.py, weight: 1.0}  # further keys arrive as keyword arguments

studies:
  study:
    datasets: [vertebral, moons]
    classifiers: [parzen]  # add `forest` to try the one defined above
    strategies: [mine, random, uncertainty, pal]
    seeds: 10              # each shuffles the rows into folds
    folds: 10              # each is the test set of one run
    budget: 40             # labels bought in a run; or a share of the pool, such as 10%
    initial: 0             # random labels to start with; or one_per_class
    batch_size: 1          # labels bought between refits
    label_noise: 0         # the chance that a label is wrong
    measure: accuracy      # or balanced_accuracy, or macro_f1; changing it reruns nothing
