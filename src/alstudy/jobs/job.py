"""One job, and the receipt that says whether its outputs can be trusted.

A job's log is its receipt. After success it holds the job's fingerprint and a digest of each
output, and of each file that a plug-in read; after failure, the cause. So one check serves Parquet,
CSV, PDF and whole folders, and finds a file that is stale, cut short or swapped for another.
"""

import os
import shutil
import sys
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from alstudy.errors import StudyError
from alstudy.jobs.fingerprints import code_from, content_digest
from alstudy.jobs.reads import watched


class JobFailed(Exception):
    """The cause is in the job's log."""


@dataclass(frozen=True)
class Job:
    title: str
    action: str  # module:function, called with a path for each output, and then the arguments
    outputs: list[str]
    arguments: dict[str, Any]
    fingerprint: str
    after: Sequence["Job"] = field(default=(), repr=False, compare=False)
    needs: dict[str, str] = field(default_factory=dict)  # the inputs' receipts and fingerprints
    code: dict[tuple[str, ...], str] = field(default_factory=dict)  # its roots, and its digest
    sources: dict[str, str] = field(default_factory=dict)  # users' files, and their digests
    outdates: list[str] = field(default_factory=list)  # what no other job would remove

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"after": ()}  # a worker needs this job, and not all before it

    @property
    def inputs(self) -> list[str]:
        return [output for job in self.after for output in job.outputs]

    @property
    def receipt(self) -> str:
        return f"results/receipts/{self.outputs[0].removeprefix('results/')}.log"

    def is_done(self) -> bool:
        try:
            receipt = _read(self.receipt)
            read = [line.partition("  ")[2] for line in receipt.split("\n")[1:-2]]
            return receipt == self._receipt_text(read[len(self.outputs) :])
        except OSError:
            return False

    def copy_edited_outputs(self) -> dict[str, Path]:
        """Copy aside each output that differs from what this job last wrote. Returns the copies."""
        copies = {}
        with suppress(FileNotFoundError):
            receipt = _read(self.receipt)
            for output in self.outputs:
                if f"  {output}\n" in receipt and (now := content_digest(output)) not in receipt:
                    path = Path(output)
                    copy = copies[output] = path.with_stem(f"{path.stem}-edited-{now[:6]}")
                    _remove(copy)
                    (shutil.copytree if path.is_dir() else shutil.copyfile)(path, copy)
        return copies

    def perform(self, action: Callable[..., None] | None = None) -> None:
        """Write the outputs under other names, move them into place, and sign the receipt."""
        drafts = [Path(f"{output}.partial") for output in self.outputs]
        try:
            for receipt, fingerprint in self.needs.items():
                if not _read(receipt).startswith(fingerprint):
                    raise StudyError("its inputs changed while the workflow ran; run it again")
            for path in [*drafts, *map(Path, self.outdates)]:
                _remove(path)
            action = action or resolve_name(self.action)
            with watched([*self.sources]) as read:
                action(*drafts, **self.arguments)
            for source, expected in self.sources.items():
                if content_digest(source) != expected:
                    raise StudyError(f"{source} changed while the workflow ran; run it again")
            if any(code_from(roots).digest != expected for roots, expected in self.code.items()):
                raise StudyError("its code changed while the workflow ran; run it again")
            for draft, output in zip(drafts, self.outputs, strict=True):
                draft.replace(output)
            Path(self.receipt).write_text(self._receipt_text(read), encoding="utf-8")
        except Exception as error:
            for draft in drafts:
                with suppress(OSError):
                    _remove(draft)
            known = isinstance(error, StudyError | OSError)
            cause = str(error) if known else f"{type(error).__name__}: {error}"
            raise self.failure(cause, traceback.format_exc()) from None

    def failure(self, cause: str, details: str = "") -> JobFailed:
        message = f"{self.title} failed: {' '.join(cause.split())}"
        try:
            Path(self.receipt).write_text(f"{message}\n\n{details}", encoding="utf-8")
        except OSError:  # the disk is full
            print(message, file=sys.stderr)
        return JobFailed(message)

    def _receipt_text(self, read: list[str]) -> str:
        lines = [f"{content_digest(output)}  {output}" for output in self.outputs]
        lines += [f"{_first_digest(path)}  {path}" for path in read]
        return "\n".join([self.fingerprint, *lines, "done\n"])


_first_digest = cache(content_digest)  # thousands of jobs may read one large file


def _read(path: str) -> str:
    with open(path, "rb") as file:  # noqa: PTH123
        return file.read().decode(errors="replace")


def _remove(path: Path) -> None:
    if os.path.lexists(path):
        shutil.rmtree(path) if path.is_dir() else path.unlink()
