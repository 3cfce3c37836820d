# Stands in for workflow/rules/common.smk: the same graph, with no work and no fingerprints.

import json
from pathlib import Path

from snakemake.io import apply_wildcards

from alstudy.jobs.progress import ProgressFilter

graph = json.loads(Path("graph.json").read_text())


wildcard_constraints:
    study=r"[^/]+",
    dataset=r"[^/]+",
    classifier=r"[^/]+",
    strategy=r"[^/]+",


def job_of(name, wildcards):
    return graph[apply_wildcards(str(workflow.get_rule(name).output[0]), wildcards)]


def planned(name):
    return lambda wildcards: job_of(name, wildcards)["inputs"]


def handed_over(name):
    return name


def perform(name, wildcards, here=False):
    for output in map(Path, job_of(name, wildcards)["outputs"]):
        output.touch() if output.suffix else output.mkdir()


def targets(wildcards):
    return graph["targets"]


def start():
    logger.handlers[0].addFilter(ProgressFilter())


def finish(success):
    pass
