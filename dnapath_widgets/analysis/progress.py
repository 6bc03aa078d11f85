"""Tells the caller how far a run is, and tells the workers when to stop."""

from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from threading import Lock
from time import monotonic
from typing import TypeAlias

from ..errors import InputError

REPORT_SECONDS = 0.1

Hook: TypeAlias = Callable[[int, int], object]


class Meter:
    """Work done so far. Any thread may add to it; the hook runs in the thread that reports."""

    def __init__(self, total: int, hook: Hook) -> None:
        self.total = total
        self._hook = hook
        self._done = 0
        self._stopped = False
        self._reported = monotonic()
        self._lock = Lock()

    def add(self, work: int) -> None:
        if self._stopped:
            raise CancelledError
        with self._lock:
            self._done += work

    def finish(self) -> None:
        self._hook(self.total, self.total)

    def report(self) -> None:
        self._hook(min(self._done, self.total - 1), self.total)
        self._reported = monotonic()

    def report_if_due(self) -> None:
        if monotonic() - self._reported >= REPORT_SECONDS:
            self.report()

    def stop(self) -> None:
        self._stopped = True


@contextmanager
def progress_hook(progress: Hook | bool | None) -> Iterator[Hook]:
    """Turn the ``progress`` argument into a function."""
    if callable(progress):
        yield progress
    elif progress is True:
        from tqdm.auto import tqdm

        layout = "Testing pathways {percentage:3.0f}%|{bar}| {elapsed}, about {remaining} left"
        with tqdm(total=1, bar_format=layout, disable=None, leave=False) as bar:
            yield lambda done, total: bar.update(done / total - bar.n)
    elif not progress:
        yield lambda done, total: None
    else:
        raise InputError(f"progress must be True, False or a function, not {progress!r}.")
