# The config, and the functions by which each rule meets its job in the plan.

import os
from pathlib import Path

from snakemake.io import apply_wildcards

from alstudy import limits
from alstudy.config import Config
from alstudy.config_files import layers
from alstudy.errors import StudyError
from alstudy.jobs.execution import Execution, refusals
from alstudy.jobs.plan import NO_LATEX, Plan
from alstudy.jobs.workers import perform_on_node

with refusals():
    files = layers([Path(file) for file in workflow.overwrite_configfiles])
    plan = Plan(Config.read(files, config))

execution = Execution()


wildcard_constraints:
    study=r"[^/]+(/variants/[^/]+)?",
    dataset=r"[^/]+",
    classifier=r"[^/]+",
    strategy=r"[^/]+",


def job_of(name, wildcards):
    """A rule is named after its stage in the plan."""
    pattern = str(workflow.get_rule(name).output[0])
    values = dict(wildcards.items())
    with refusals():
        return plan.job(name, values, apply_wildcards(pattern, values))


def planned(name):
    """An input function. It also has the job redone unless its receipt vouches for its outputs."""

    def inputs(wildcards):
        job = job_of(name, wildcards)
        if workflow.is_main_process and not job.is_done():
            workflow.dag.forcefiles.update(job.outputs)
        return job.inputs

    return inputs


def handed_over(name):
    """The `params` of a script: its job, and the process to end with."""
    return lambda wildcards: {"job": job_of(name, wildcards), "workflow": os.getpid()}


def perform(name, wildcards, here=False):
    """In a worker, unless the job is too light to be worth the trip."""
    job = job_of(name, wildcards)
    if not workflow.is_main_process:
        perform_on_node(job)
    elif here:
        job.perform()
    else:
        execution.workers.perform(job)


def targets(wildcards):
    with refusals():
        return [job.outputs[0] for job in plan.targets()]


def start():
    if not workflow.is_main_process:
        return
    consoles = [each for each in logger.handlers if each.name == "DefaultStreamHandler"]
    resources = workflow.resource_settings
    with refusals():
        if not workflow.local_exec and len(workflow.dag) > limits.CLUSTER_JOBS:
            raise StudyError(
                f"{len(workflow.dag):,} jobs are past the limit of {limits.CLUSTER_JOBS:,} "
                "for a cluster; add job_size=cell to --config"
            )
        execution.start(
            resources.cores if workflow.local_exec else resources.local_cores,
            [] if workflow.output_settings.verbose else consoles,
        )
    for job in plan.editable():
        for output, copy in job.copy_edited_outputs().items():
            logger.warning(
                f"{output} was changed by hand; your version is now in {copy}"
            )


def finish(success):
    if workflow.is_main_process:
        execution.finish()
        if success and not plan.has_latex and Path("results/paper.tex").exists():
            logger.warning(NO_LATEX)
