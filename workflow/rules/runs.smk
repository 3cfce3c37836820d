# The simulations. These are the rules that a cluster runs.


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
    """Simulate all seeds and folds of one dataset, classifier and strategy."""
    input:
        planned("runs"),
    output:
        "results/{study}/runs/{dataset}/{classifier}/{strategy}/all.npy",
    log:
        "results/receipts/{study}/runs/{dataset}/{classifier}/{strategy}/all.npy.log",
    run:
        perform("runs", wildcards)


rule single_runs:
    """With `job_size: fold`, simulate one run.

    Each round of Snakemake's scheduler costs more than a run does. So these jobs claim no core,
    and one round queues many of them for the workers, of which there is one a core.
    """
    input:
        planned("single_runs"),
    output:
        "results/{study}/runs/{dataset}/{classifier}/{strategy}/seed{seed}-fold{fold}.npy",
    log:
        "results/receipts/{study}/runs/{dataset}/{classifier}/{strategy}/seed{seed}-fold{fold}.npy.log",
    threads: 0
    resources:
        queued_runs=1,
    run:
        perform("single_runs", wildcards)


rule bundles:
    """Join a combination's single runs: Snakemake's cost grows as the square of a job's inputs."""
    input:
        planned("bundles"),
    output:
        "results/{study}/bundles/{dataset}/{classifier}/{strategy}.npy",
    log:
        "results/receipts/{study}/bundles/{dataset}/{classifier}/{strategy}.npy.log",
    localrule: True
    run:
        perform("bundles", wildcards)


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
