# What a researcher reads.


rule tables:
    """Write a study's LaTeX tables."""
    input:
        planned("tables"),
    output:
        report(
            directory("results/{study}/tables"),
            patterns=["{table}.tex"],
            category="{study}",
            subcategory="Tables",
        ),
    log:
        "results/receipts/{study}/tables.log",
    localrule: True
    conda:
        "../../envs/conda.yaml"
    params:
        handed_over("tables"),
    script:
        "../../scripts/tables.py"


rule figures:
    """Draw a study's figures, each as PDF and PNG."""
    input:
        planned("figures"),
    output:
        report(
            directory("results/{study}/figures"),
            patterns=["{figure}.png"],
            category="{study}",
            subcategory="Figures",
        ),
    log:
        "results/receipts/{study}/figures.log",
    conda:
        "../../envs/conda.yaml"
    threads: 4
    params:
        handed_over("figures"),
    script:
        "../../scripts/figures.py"


rule paper:
    """Write the paper, with the figures that it includes in a folder of their own."""
    input:
        planned("paper"),
    output:
        "results/paper.tex",
        directory("results/paper"),
    log:
        "results/receipts/paper.tex.log",
    localrule: True
    conda:
        "../../envs/conda.yaml"
    params:
        handed_over("paper"),
    script:
        "../../scripts/paper.py"


rule pdf:
    """Compile the paper."""
    input:
        planned("pdf"),
    output:
        report("results/paper.pdf", category="Documents"),
    log:
        "results/receipts/paper.pdf.log",
    localrule: True
    run:
        perform("pdf", wildcards, here=True)


rule page:
    """Write the report, as one page that works offline."""
    input:
        planned("page"),
    output:
        report("results/report.html", category="Documents"),
    log:
        "results/receipts/report.html.log",
    localrule: True
    conda:
        "../../envs/conda.yaml"
    params:
        handed_over("page"),
    script:
        "../../scripts/report.py"
