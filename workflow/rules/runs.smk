"""The simulations. These are the rules that a cluster runs."""


rule searches:
    """Search a classifier's grid on a dataset's tuning set."""
    input:
        planned("searches"),
    output:
        "results/{study}/tuning/{dataset}/{search}.json",
    log:
        "results/receipts/{study}/tuning/{dataset}/{search}.json.log",
    run:
        perform("searches", wildcards)


rule runs:
    """Simulate one run, or with `job_size: cell` all seeds and folds of a combination."""
    input:
        planned("runs"),
    output:
        "results/{study}/runs/{dataset}/{classifier}/{strategy}/{runs}.npy",
    log:
        "results/receipts/{study}/runs/{dataset}/{classifier}/{strategy}/{runs}.npy.log",
    run:
        perform("runs", wildcards)


rule replays:
    """Replay a two-dimensional dataset's first runs on a mesh, for the pictures."""
    input:
        planned("replays"),
    output:
        "results/{study}/replays/{dataset}.npz",
    log:
        "results/receipts/{study}/replays/{dataset}.npz.log",
    run:
        perform("replays", wildcards)
