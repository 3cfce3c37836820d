"""Processes that outlast a job, since starting one costs far more than a run."""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress

import loky
import psutil
from threadpoolctl import threadpool_limits

from alstudy.jobs.job import Job, JobFailed

ONE_THREAD = {
    f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL", "BLIS", "NUMBA")
} | {"VECLIB_MAXIMUM_THREADS": "1", "LOKY_MAX_CPU_COUNT": "1"}


class Workers:
    """One pool, created on first use, that Snakemake's threads hand their jobs to."""

    def __init__(self) -> None:
        self.count = 1
        self._shared: loky.ProcessPoolExecutor | None = None
        self._open: set[loky.ProcessPoolExecutor] = set()
        self._lock, self._retrying = threading.Lock(), threading.Lock()
        self._stopped = False

    def perform(self, job: Job) -> None:
        with self._lock:
            shared = self._shared = self._shared or self._start(self.count)
        try:
            return shared.submit(job.perform).result()
        except BrokenProcessPool:
            with self._lock:
                if self._shared is shared:
                    self._shared = None

        # One death breaks the pool for every job in it. Alone, only the culprit dies again.
        with self._retrying, self._start(1) as alone:
            try:
                alone.submit(job.perform).result()
            except BrokenProcessPool as error:
                cause = "its worker process died, twice; it crashed or ran out of memory"
                raise job.failure(cause, str(error)) from None
            finally:
                self._open.discard(alone)

    def stop(self) -> None:
        self._stopped = True
        for pool in list(self._open):
            pool.shutdown(wait=False, kill_workers=True)

    def _start(self, count: int) -> loky.ProcessPoolExecutor:
        if self._stopped:
            raise JobFailed("the workflow was interrupted")
        pool = start_pool(count)
        self._open.add(pool)
        return pool


def start_pool(count: int) -> loky.ProcessPoolExecutor:
    """Single-threaded workers, no more than there are cores, that end with this process."""
    count = min(count, loky.cpu_count())
    return loky.ProcessPoolExecutor(
        count, initializer=_serve, initargs=(os.getpid(),), env=ONE_THREAD
    )


def spread(tasks: list[Callable[[], None]], cores: int) -> None:
    """Do independent tasks, on several cores where there are enough to pay for the start."""
    count = min(cores, len(tasks) // 8)
    if count < 2:
        for task in tasks:
            task()
        return
    with start_pool(count) as pool:
        for future in [pool.submit(task) for task in tasks]:
            future.result()


def perform_on_node(job: Job) -> None:
    """A cluster's job is a process of its own, with one core of a node that has many."""
    os.environ.update(ONE_THREAD)
    with threadpool_limits(1):
        job.perform()


def perform_in_script(action: Callable[..., None], job: Job, workflow: int) -> None:
    """For a `script:` rule: end with the workflow's process, and leave the traceback to the log."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    _end_with(workflow)
    try:
        job.perform(action)
    except JobFailed:
        sys.exit(1)


def _serve(parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C means
    _end_with(parent)


def _end_with(pid: int) -> None:
    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(pid)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.25)
        for child in psutil.Process().children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                child.kill()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
