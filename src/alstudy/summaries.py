"""What the command line prints."""

import inspect
import textwrap
from typing import TYPE_CHECKING

from alstudy import catalogue
from alstudy.options import parameters
from alstudy.report.words import MEASURES, counted, listing

if TYPE_CHECKING:
    from alstudy.jobs.plan import Plan

WIDTH = 100


def datasets(plan: "Plan") -> str:
    """Each dataset's size, and how its columns were read."""
    lines = {}
    for study in plan.selected:
        for name in study.datasets:
            data = study.load(name)
            sizes = [counted(len(data.y), "row"), counted(len(data.features), "feature")]
            head = f"{name}: {', '.join(sizes)}, {len(data.classes)} classes"
            lines[name] = "\n  ".join([head, *data.notes])
    return "\n".join(lines.values())


def workload(plan: "Plan") -> str:
    lines = []
    for study in plan.selected:
        runs = len(study.runs) // len(study.shapes) * study.settings.seeds
        runs *= sum(shape.folds for shape in study.shapes.values())
        simulations = counted(sum(map(len, study.runs.values())), "job")
        variants = f", and {counted(len(study.variants), 'variant')}" if study.variants else ""
        lines.append(
            f"Study {study.study.name}: {counted(runs, 'run')} in {simulations}{variants}."
        )
    jobs = plan.jobs()
    done = sum(job.is_done() for job in jobs)
    total = f"All is in order: {len(jobs):,} jobs up to the report, {done:,} of them done."
    return "\n".join([*lines, total])


def verdict(plan: "Plan") -> str:
    from alstudy.jobs.stored import read_results
    from alstudy.report import prose

    results = read_results(plan.selected[0].outline)
    lines = ["", f"Mean {MEASURES[results.settings['measure']]} over the curve, and at its end:"]
    width = max(map(len, results.strategies))
    for cell, table in results.summary.groupby(["dataset", "classifier"], sort=False):
        lines.append(f"  {' with '.join(cell)}")
        for row in table.sort_values("area", ascending=False).itertuples():
            lines.append(f"    {row.strategy:<{width}}  {row.area:6.1%}  {row.final:6.1%}")
    for said in prose.gaps(results) + prose.cautions(results):
        lines += ["", said.replace(". On ", ".\n  On ")]
    return "\n".join(lines)


def builtins() -> str:
    lines = []
    for kind, entries in catalogue.BUILTIN.items():
        lines.append(f"{kind}:")
        for name, entry in entries.items():
            if "type" in entry:
                settings = [f"{key}={value}" for key, value in entry.items() if key != "type"]
                said = [f"{entry['type']} with {listing(settings)}."]
            else:
                code = catalogue.builtin(kind, name)
                options = [
                    key if option.default is option.empty else f"{key}={option.default}"
                    for key, option in parameters(code).items()
                ]
                said = [(inspect.getdoc(code) or "").partition("\n")[0]]
                said += [f"Options: {', '.join(options)}"] if options else []
            for index, text in enumerate(said):
                margin = f"  {'' if index else name:<24}"
                lines += textwrap.wrap(
                    text, WIDTH, initial_indent=margin, subsequent_indent=" " * 26
                )
        lines.append("")
    return "\n".join(lines)
