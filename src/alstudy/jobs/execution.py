"""What lasts as long as one execution of the workflow: its lock, workers and progress bar."""

import logging
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import FrameType

from filelock import AcquireReturnProxy, FileLock, Timeout

from alstudy.errors import StudyError
from alstudy.jobs.progress import ProgressFilter
from alstudy.jobs.workers import Workers


class Execution:
    def __init__(self) -> None:
        self.workers = Workers()
        self.progress: ProgressFilter | None = None

    def start(self, cores: int, consoles: list[logging.Handler]) -> None:
        self.held = lock()
        self.workers.count = cores
        # A job passes through four threads, and each would wait 5 ms for the scheduler to yield.
        sys.setswitchinterval(0.0005)
        logging.raiseExceptions = False  # on a full disk, a traceback for each line of the log
        signal.signal(signal.SIGINT, self._interrupt)
        if consoles:
            self.progress = ProgressFilter()
            for handler in consoles:
                handler.addFilter(self.progress)

    def finish(self) -> None:
        if self.progress:
            self.progress.close()
        signal.signal(signal.SIGINT, signal.default_int_handler)

    def _interrupt(self, number: int, frame: FrameType | None) -> None:
        if self.progress:
            self.progress.interrupted = True
        self.workers.stop()
        raise KeyboardInterrupt


def lock() -> AcquireReturnProxy:
    """Unlike Snakemake's lock, the operating system's goes with the process, even on kill -9."""
    try:
        return FileLock("results/.lock").acquire(blocking=False)
    except Timeout:
        raise StudyError(f"another run is already at work in {Path.cwd()}; wait for it") from None


@contextmanager
def refusals() -> Iterator[None]:
    """End with the one line of a refusal, where Snakemake would wrap it in a traceback."""
    try:
        yield
    except StudyError as error:
        print(f"Error: {error}", file=sys.stderr)
        raise SystemExit(1) from None
