# From data to paper. Each arrow is a rule:
#
#   source → dataset → folds → (tuning) → runs → curves → vectors → tests → tables, figures → paper

from snakemake.utils import min_version

min_version("9.27")


include: "workflow/rules/common.smk"
include: "workflow/rules/data.smk"
include: "workflow/rules/runs.smk"
include: "workflow/rules/analysis.smk"
include: "workflow/rules/report.smk"


report: "workflow/templates/workflow.rst"


rule all:
    """The studies under `run:`, their paper and their report."""
    default_target: True
    input:
        targets,


onstart:
    start()


onsuccess:
    finish(success=True)


onerror:
    finish(success=False)
