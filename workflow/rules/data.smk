# From a source to a dataset and its folds.


rule downloads:
    """Fetch a dataset from UCI, and check it against its pinned checksum."""
    input:
        planned("downloads"),
    output:
        "results/downloads/{dataset}.csv",
    log:
        "results/receipts/downloads/{dataset}.csv.log",
    localrule: True
    run:
        perform("downloads", wildcards, here=True)


rule datasets:
    """Read or generate a dataset."""
    input:
        planned("datasets"),
    output:
        "results/{study}/data/{dataset}.npz",
    log:
        "results/receipts/{study}/data/{dataset}.npz.log",
    localrule: True
    run:
        perform("datasets", wildcards, here=True)


rule folds:
    """Divide a dataset into its tuning set and folds, for one seed."""
    input:
        planned("folds"),
    output:
        "results/{study}/folds/{dataset}/seed{seed}.npy",
    log:
        "results/receipts/{study}/folds/{dataset}/seed{seed}.npy.log",
    localrule: True
    run:
        perform("folds", wildcards, here=True)
