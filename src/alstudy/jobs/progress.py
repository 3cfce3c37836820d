"""One progress bar, and one line for each failure, in place of Snakemake's block for each job."""

import logging
import time
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

PER_JOB = {"job_info", "job_started", "job_finished", "shellcmd"}
CHATTER = ("Select jobs to execute", "Trying to restart", "Shutting down", "Exiting because")
EXPLAINED = ("JobFailed", "CalledProcessError", "ShutdownExecutorError", "At least one job")
FAILURES_SHOWN = 10
SECONDS_BETWEEN_LINES = 10  # where there is no terminal to redraw


class ProgressFilter(logging.Filter):
    """For the console's handler. Snakemake's own log file keeps every record."""

    def __init__(self) -> None:
        super().__init__()
        self.console = Console(stderr=True, highlight=False, markup=False, soft_wrap=True)
        columns = BarColumn(), MofNCompleteColumn(), TextColumn("jobs, {task.description}")
        self.bar = Progress(*columns, console=self.console, refresh_per_second=2)
        self.task = self.bar.add_task("starting", total=None)
        self.began = self.printed = time.monotonic()
        self.failures = 0
        self.interrupted = False  # then the jobs that fail were merely stopped
        if self.console.is_terminal:
            self.bar.start()

    def filter(self, record: logging.LogRecord) -> bool:
        event, text = str(getattr(record, "event", "")), str(record.msg)
        fields = vars(record)
        if self.interrupted:
            return False
        if event == "progress":
            self._advance(fields["done"], fields["total"])
        elif event == "job_error":
            self._report_failure(fields["rule_name"], fields["log"], fields.get("rule_msg"))
        elif event == "error" and any(word in text for word in EXPLAINED):
            pass
        elif event not in PER_JOB and not text.startswith(CHATTER):
            if not self.bar.live.is_started:
                return True
            self.console.print(text)
        return False

    def close(self) -> None:
        if self.bar.live.is_started:
            self.bar.stop()
        if self.interrupted:
            self.console.print("Interrupted. The same command carries on from here.")
        if (more := self.failures - FAILURES_SHOWN) > 0:
            self.console.print(f"{more} more jobs failed; their logs are in results/receipts.")

    def _advance(self, done: int, total: int) -> None:
        now = time.monotonic()
        left = timedelta(seconds=round((now - self.began) * (total - done) / done))
        self.bar.update(self.task, completed=done, total=total, description=f"{left} left")
        due = done == total or now - self.printed > SECONDS_BETWEEN_LINES
        if due and not self.console.is_terminal:
            self.printed = now
            self.console.print(f"{done} of {total} jobs done, {left} left")

    def _report_failure(self, rule: str, logs: list[str], message: str | None) -> None:
        self.failures += 1
        if self.failures > FAILURES_SHOWN:
            return
        cause = ""
        with suppress(OSError, IndexError):
            cause = Path(logs[0]).read_text(encoding="utf-8").partition("\n")[0]
        if " failed: " not in cause:
            cause = f"A job of the rule {rule} failed. {message or ''}"
        self.console.print(f"Error: {cause}\n  log: {', '.join(logs)}", style="red")
