"""Making a job, with the fingerprint of all that its outputs depend on."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from alstudy import catalogue
from alstudy.config import Part
from alstudy.errors import StudyError
from alstudy.jobs.fingerprints import code_from, content_digest, digest
from alstudy.jobs.job import Job
from alstudy.shipped_files import ROOT


def make_job(
    title: str,
    action: str,
    outputs: list[str],
    arguments: dict[str, Any],
    *,
    after: Sequence[Job] = (),
    code: tuple[str, ...] = (),
    shipped: Iterable[str] = (),
    data: Iterable[str] = (),
    settings: object = None,
    outdates: Iterable[str] = (),
) -> Job:
    """`action` is a function of `alstudy.jobs`, as `module:function`.

    The fingerprint covers the jobs that this one comes `after`; the action's code and further
    `code`; the `shipped` files and users' `data` that it reads; and its arguments, or `settings`
    in their place where the arguments hold paths that do not matter.
    """
    action = f"alstudy.jobs.{action}"
    roots = (action.partition(":")[0], *code)
    used = code_from(roots)
    read = {path: file_digest(path) for path in data}
    fingerprint = digest(
        action,
        used.digest,
        arguments if settings is None else settings,
        [job.fingerprint for job in after],
        [file_digest(f"{ROOT}/{path}") for path in shipped],
        list(read.values()),
    )
    return Job(
        title,
        action,
        outputs,
        arguments,
        fingerprint,
        after=after,
        needs={job.receipt: job.fingerprint for job in after},
        code={roots: used.digest},
        sources=read | {path: file_digest(path) for path in used.users_files},
        outdates=list(outdates),
    )


def modules_of(kind: catalogue.Kind, part: Part) -> tuple[str, ...]:
    """Where a dataset's, classifier's or strategy's code starts."""
    if catalogue.is_builtin(kind, part.source):
        return (catalogue.module_of(kind, part.source),)
    modules = (part.source, *_nested_types([part.options, part.grid]))
    if kind == "classifiers" or "skactiveml" in code_from(modules).libraries:
        return (*modules, catalogue.ADAPTERS[kind])
    return modules


@cache
def file_digest(path: str) -> str:
    try:
        if Path(path).is_dir() and not path.startswith(str(ROOT)):
            raise StudyError(f"{path} is a folder, not a file")
        return content_digest(path)
    except OSError as error:
        raise StudyError(f"{path}: {error.strerror}") from None


def _nested_types(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        if isinstance(value.get("type"), str):
            yield value["type"]
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from _nested_types(item)
