# The settings under which a study counts as a replication. A study with `replicates:` is compared
# with its entry here; if anything differs, the report says what, and claims no replication.
studies:
  beyer2015:
    datasets: [haberman, seeds, vertebral, checkerboard1, checkerboard2]
    classifiers: [parzen, hoeffding_tree, naive_bayes, knn, logistic]
    strategies: [pal, pal_kfe, uncertainty, random, semi_random]
    seeds: 10
    folds: 10
    budget: 40
    checkpoints: [10, 20, 30, 40]
    scale: dataset
    stratify: false
    options:
      parzen: {bandwidth: 0.1}
      pal: {bandwidth: 0.1}
      naive_bayes: {variance_floor: 0}
      hoeffding_tree: {variance_floor: 0, leaf_ties: first}
      logistic: {ridge: 1.0e-8}
  lang2016:
    datasets: [three_clusters_p0, three_clusters_p1, three_clusters_p2, classification, quantiles,
               moons, abalone, haberman, mammographic, vertebral]
    classifiers: [svm_poly_best, svm_rbf_best, svm_sigmoid_best, svm_laplacian_best,
                  svm_poly_mediocre, svm_rbf_mediocre, svm_sigmoid_mediocre, svm_laplacian_mediocre]
    strategies: [simple_margin, random]
    seeds: 10
    folds: 10
    budget: 50
    checkpoints: [10, 20, 30, 40, 50]
    initial: one_per_class
    tuning_share: 0.25
    scale: dataset
    stratify: false
