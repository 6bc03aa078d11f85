"""Spreads the permutations of many pathways over threads, or over an executor."""

from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import islice
from math import ceil
from typing import Any, TypeAlias, TypeVar

import numpy as np

from ..core.design import Floats, Integers
from .progress import REPORT_SECONDS, Meter
from .resources import affordable_threads, single_threaded_blas, usable_cores

_TASKS_PER_THREAD = 64
# Tasks for other processes are larger, as each draws the permutations again.
_TASKS_PER_PROCESS = 4
# Such a task can neither report nor be stopped, so it takes about this many permutations at most.
_LONGEST_REMOTE_SHARE = 2**11
# An executor does not say how many workers it has.
_EXECUTOR_WORKERS = 16


@dataclass(frozen=True, eq=False)
class Share:
    """One worker's share of a pathway: its values alone, and a span of the permutations."""

    name: str
    values: Floats
    span: range


Answer = TypeVar("Answer")
Work: TypeAlias = Callable[[Share, Callable[[int], None]], Answer]
"""Its second argument hears how many more permutations are done, and may raise to stop it."""


def cost_of(n_genes: int) -> int:
    """Return the relative cost of one permutation, as timed for partial correlations."""
    return 40 * n_genes + n_genes**2 + n_genes**3 // 100


@dataclass(frozen=True)
class Workers:
    executor: Executor
    count: int
    meter: Meter

    def map(
        self,
        work: Work[Answer],
        values: Floats,
        columns: Mapping[str, Integers],
        span: range,
        grain: int,
    ) -> Iterator[tuple[Share, Answer]]:
        """Yield answers as they come. A pathway that would keep others waiting is shared out.

        `columns` holds each pathway's columns of `values`. A share's length is a multiple of
        `grain`.
        """
        here = self._shares_memory
        task = partial(_run_shares, self.meter.add if here else _never_stopped, work)
        waiting = self._bundles(values, columns, span, grain)
        running: dict[Future[list[Answer]], tuple[list[Share], int]] = {}
        try:
            while True:
                # Only a few tasks exist at a time, as each holds a copy of its values.
                for shares, cost in islice(waiting, 2 * self.count - len(running)):
                    running[self._submit(task, shares)] = shares, cost
                if not running:
                    return
                for future in wait(running, REPORT_SECONDS, FIRST_COMPLETED).done:
                    shares, cost = running.pop(future)
                    yield from zip(shares, future.result(), strict=True)
                    self.meter.add(0 if here else cost)
                self.meter.report_if_due()
        finally:
            for future in running:
                future.cancel()

    def run_each(self, *tasks: Callable[[Callable[[], None]], Any]) -> list[Any]:
        """Run functions side by side. Each is given another that raises if the run was stopped."""
        checkpoint = partial(self.meter.add, 0) if self._shares_memory else _never_stopped
        futures = [self._submit(task, checkpoint) for task in tasks]
        try:
            while wait(futures, REPORT_SECONDS).not_done:
                self.meter.report_if_due()
            return [future.result() for future in futures]
        finally:
            for future in futures:
                future.cancel()

    def _submit(self, task: Callable[[Any], Answer], argument: Any) -> Future[Answer]:
        """This process's BLAS is held to one thread already."""
        if self._shares_memory:
            return self.executor.submit(task, argument)
        return self.executor.submit(_with_one_thread, task, argument)

    @property
    def _shares_memory(self) -> bool:
        return isinstance(self.executor, ThreadPoolExecutor)

    def _bundles(
        self, values: Floats, columns: Mapping[str, Integers], span: range, grain: int
    ) -> Iterator[tuple[list[Share], int]]:
        """Split large pathways and bundle small ones, largest first, into tasks of like cost."""
        costs = {name: cost_of(len(genes)) for name, genes in columns.items()}
        total = len(span) * sum(costs.values())
        n_tasks = self.count * (_TASKS_PER_THREAD if self._shares_memory else _TASKS_PER_PROCESS)
        shares, bundled = [], 0
        for name in sorted(costs, key=costs.__getitem__, reverse=True):
            n_shares = min(self.count, ceil(2 * self.count * len(span) * costs[name] / total))
            longest = len(span) if self._shares_memory else _LONGEST_REMOTE_SHARE
            length = grain * ceil(min(len(span) / n_shares, longest) / grain)
            own = np.ascontiguousarray(values[:, columns[name]])
            for start in range(0, len(span), length):
                shares.append(Share(name, own, span[start : start + length]))
                bundled += len(shares[-1].span) * costs[name]
                if bundled * n_tasks * max(1, len(span) // longest) >= total:
                    yield shares, bundled
                    shares, bundled = [], 0
        if shares:
            yield shares, bundled


def _run_shares(
    add_work: Callable[[int], None], work: Work[Answer], shares: list[Share]
) -> list[Answer]:
    def run(share: Share) -> Answer:
        cost = cost_of(share.values.shape[1])
        return work(share, lambda count: add_work(count * cost))

    return [run(share) for share in shares]


def _never_stopped(*_: object) -> None:
    """Another process cannot be told to stop."""


def _with_one_thread(function: Callable[..., Answer], *arguments: Any) -> Answer:
    with single_threaded_blas():
        return function(*arguments)


@contextmanager
def start_workers(
    sizes: list[int], n_groups: int, meter: Meter, n_jobs: int | None, executor: Executor | None
) -> Iterator[Workers]:
    """`sizes` are those of the pathways, which decide how many threads fit in memory."""
    with ExitStack() as stack:
        stack.enter_context(single_threaded_blas())
        count = n_jobs or _EXECUTOR_WORKERS
        if executor is None:
            count = min(n_jobs or usable_cores(), affordable_threads(sizes, n_groups))
            executor = stack.enter_context(ThreadPoolExecutor(count, "dnapath"))
        stack.callback(meter.stop)
        yield Workers(executor, count, meter)
