"""All the jobs that a config stands for. The rules look theirs up here, by wildcards."""

import shutil
from collections.abc import Mapping, Sequence
from functools import cached_property
from importlib import metadata

from alstudy.config import Config
from alstudy.errors import StudyError
from alstudy.jobs.job import Job
from alstudy.jobs.planning import make_job
from alstudy.jobs.study_plan import StudyPlan
from alstudy.names import from_path
from alstudy.shipped_files import ROOT

REPORTED_VERSIONS = (
    *("alstudy", "snakemake", "numpy", "scipy", "numba", "scikit-learn", "pandas"),
    *("pyarrow", "matplotlib"),
)
NO_LATEX = (
    "results/paper.tex was not compiled: install latexmk and a TeX distribution (on Debian, "
    "`apt install latexmk texlive-latex-recommended lmodern`), and run again."
)


class Plan:
    def __init__(self, config: Config) -> None:
        self.config = config
        self._studies: dict[str, StudyPlan] = {}
        self._by_output: dict[tuple[str, str], dict[str, Job]] = {}

    def study(self, name: str) -> StudyPlan:
        """Reads its data and plug-ins, and refuses what cannot work."""
        if name not in self._studies:
            self._studies[name] = StudyPlan(self.config, self.config.study(name), None)
        return self._studies[name]

    @cached_property
    def selected(self) -> list[StudyPlan]:
        """The studies under `run:`."""
        return [self.study(name) for name in self.config.run]

    @cached_property
    def everything(self) -> list[StudyPlan]:
        return [plan for study in self.selected for plan in (study, *study.variants.values())]

    def job(self, stage: str, wildcards: Mapping[str, str], output: str) -> Job:
        """The job of a stage, a `StudyPlan`'s or this plan's own, that writes `output`."""
        folder = wildcards.get("study", "")
        if output not in self._by_output.get((folder, stage), ()):
            name, _, variant = map(from_path, folder.partition("/variants/"))
            owner: object = self.study(name) if name else self
            if variant:
                self.config.study(name, variant)
                owner = self.study(name).variants[variant]
            self._by_output[folder, stage] = {
                job.outputs[0]: job for job in _jobs(getattr(owner, stage))
            }
        if output not in self._by_output[folder, stage]:
            raise StudyError(f"the config has no job that makes {output}")
        return self._by_output[folder, stage][output]

    def targets(self) -> list[Job]:
        jobs = [job for study in self.selected for job in (study.tables, study.figures)]
        return [*jobs, self.replication, self.page, self.pdf if self.has_latex else self.paper]

    def jobs(self) -> list[Job]:
        """The targets, and all that they need."""
        found, waiting = {}, self.targets()
        while waiting:
            job = waiting.pop()
            if job.receipt not in found:
                found[job.receipt] = job
                waiting += job.after
        return list(found.values())

    def editable(self) -> list[Job]:
        """Of the jobs that the rules have looked up, those whose outputs people like to edit."""
        stages = {"tables", "figures", "paper", "page"}
        looked_up = [jobs for (_, stage), jobs in self._by_output.items() if stage in stages]
        return [job for jobs in looked_up for job in jobs.values()]

    @cached_property
    def has_latex(self) -> bool:
        return shutil.which("latexmk") is not None

    @property
    def downloads(self) -> list[Job]:
        """Of the studies met so far: a download is only ever asked for by one of them."""
        plans = [p for study in self._studies.values() for p in (study, *study.variants.values())]
        return [job for plan in plans for job in plan.downloads.values()]

    @cached_property
    def replication(self) -> Job:
        studies = sorted(self.selected, key=lambda study: bool(study.departures))
        return make_job(
            "Making results/replication.csv",
            "replications:write_replication",
            ["results/replication.csv"],
            {"folders": [study.folder for study in studies]},
            after=[study.verdicts for study in studies],
        )

    @cached_property
    def paper(self) -> Job:
        return self._document("paper", ["paper.tex", "paper"], {}, outdates=["results/paper.pdf"])

    @cached_property
    def page(self) -> Job:
        document = self.config.document.model_dump(exclude_unset=True, exclude={"job_size"})
        document["studies"] = {name: document["studies"][name] for name in self.config.run}
        versions = {name: metadata.version(name) for name in REPORTED_VERSIONS}
        return self._document("report", ["report.html"], {"config": document, "versions": versions})

    @cached_property
    def pdf(self) -> Job:
        title, arguments = "Compiling the paper", {"source": self.paper.outputs[0]}
        return make_job(
            title, "typesetting:write_pdf", ["results/paper.pdf"], arguments, after=[self.paper]
        )

    def _document(
        self,
        name: str,
        outputs: list[str],
        arguments: dict[str, object],
        outdates: Sequence[str] = (),
    ) -> Job:
        suffix = outputs[0].rpartition(".")[2]
        templates = [f"workflow/templates/{part}.{suffix}" for part in (name, "table")]
        return make_job(
            f"Writing the {name}",
            f"documents:write_{name}",
            [f"results/{output}" for output in outputs],
            {"outlines": [study.outline for study in self.selected]} | arguments,
            after=[job for study in self.selected for job in (*study.findings, study.figures)],
            code=(f"{ROOT}/scripts/{name}.py",),
            shipped=[*templates, "resources/data/sources.toml"],
            outdates=outdates,
        )


def _jobs(stage: Job | list[Job] | Mapping[object, Job | list[Job]]) -> list[Job]:
    if isinstance(stage, Mapping):
        return [job for value in stage.values() for job in _jobs(value)]
    return [stage] if isinstance(stage, Job) else stage
