# From runs to curves, tests and verdicts.


rule curves:
    """Gather the runs that the config lists."""
    input:
        planned("curves"),
    output:
        "results/{study}/curves.parquet",
        "results/{study}/runs.csv",
        "results/{study}/timings.csv",
    log:
        "results/receipts/{study}/curves.parquet.log",
    localrule: True
    run:
        perform("curves", wildcards)


rule vectors:
    """Take each run's score at each checkpoint, and over its whole curve."""
    input:
        planned("vectors"),
    output:
        directory("results/{study}/vectors"),
    log:
        "results/receipts/{study}/vectors.log",
    localrule: True
    run:
        perform("vectors", wildcards)


rule wilcoxon:
    """Test each pair of strategies at each checkpoint, as Beyer et al. do."""
    input:
        planned("wilcoxon"),
    output:
        "results/{study}/wilcoxon.csv",
    log:
        "results/receipts/{study}/wilcoxon.csv.log",
    localrule: True
    run:
        perform("wilcoxon", wildcards)


rule corrected:
    """Test each pair again, allowing for the rows that the runs share."""
    input:
        planned("corrected"),
    output:
        "results/{study}/corrected.csv",
    log:
        "results/receipts/{study}/corrected.csv.log",
    localrule: True
    run:
        perform("corrected", wildcards)


rule summary:
    """Average the curves, and rank the strategies."""
    input:
        planned("summary"),
    output:
        "results/{study}/summary.csv",
        "results/{study}/mean_curves.csv",
        "results/{study}/ranks.csv",
    log:
        "results/receipts/{study}/summary.csv.log",
    localrule: True
    run:
        perform("summary", wildcards)


rule discovery:
    """Count the runs that found a hidden cluster."""
    input:
        planned("discovery"),
    output:
        "results/{study}/discovery.csv",
    log:
        "results/receipts/{study}/discovery.csv.log",
    localrule: True
    run:
        perform("discovery", wildcards)


rule descriptions:
    """Record the datasets' sizes and checksums, and the tuned parameters."""
    input:
        planned("descriptions"),
    output:
        "results/{study}/datasets.csv",
        "results/{study}/parameters.csv",
    log:
        "results/receipts/{study}/datasets.csv.log",
    localrule: True
    run:
        perform("descriptions", wildcards)


rule verdicts:
    """Judge the published claims, and set each published cell beside ours."""
    input:
        planned("verdicts"),
    output:
        "results/{study}/verdicts.csv",
        "results/{study}/replication.csv",
    log:
        "results/receipts/{study}/verdicts.csv.log",
    localrule: True
    run:
        perform("verdicts", wildcards)


rule sweep:
    """Set a study's variants side by side."""
    input:
        planned("sweep"),
    output:
        "results/{study}/sweep.csv",
        "results/{study}/sweep_verdicts.csv",
    log:
        "results/receipts/{study}/sweep.csv.log",
    localrule: True
    run:
        perform("sweep", wildcards)


rule replication:
    """Gather the published cells of all studies."""
    input:
        planned("replication"),
    output:
        "results/replication.csv",
    log:
        "results/receipts/replication.csv.log",
    localrule: True
    run:
        perform("replication", wildcards)
