"""Spreads a block of relabellings of many pathways over threads, or over an executor."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import islice
from math import ceil

import numpy as np

from ..core.design import Draws, Floats, Integers
from ..core.permutation import Outcome, PermutationTest
from .cores import single_threaded_blas, usable_cores
from .cost import cost_of
from .memory import affordable_threads
from .plan import Plan
from .progress import REPORT_SECONDS, Meter

_LEAST_SLICE = 32
_TASKS_PER_THREAD = 64
# Tasks for other processes are larger, as each carries its own copy of the relabellings.
_TASKS_PER_PROCESS = 4
# An executor does not say how many workers it has.
_EXECUTOR_WORKERS = 16


@dataclass(frozen=True, eq=False)
class _Piece:
    """Some relabellings of one pathway, with its values alone."""

    name: str
    values: Floats
    edge_sets: tuple[Integers, ...]
    draws: slice
    describe: bool


def _run_pieces(
    test: PermutationTest,
    pieces: list[_Piece],
    draws: Draws,
    add_work: Callable[[int], None] = lambda _: None,
) -> list[tuple[str, Outcome]]:
    def run(piece: _Piece) -> Outcome:
        cost = cost_of(piece.values.shape[1])
        return test.run(
            piece.values,
            draws[piece.draws],
            piece.edge_sets,
            describe=piece.describe,
            advance=lambda count: add_work(count * cost),
        )

    return [(piece.name, run(piece)) for piece in pieces]


def _run_elsewhere(
    test: PermutationTest, pieces: list[_Piece], draws: Integers
) -> list[tuple[str, Outcome]]:
    with single_threaded_blas():
        return _run_pieces(test, pieces, draws.astype(np.int32))


@dataclass(frozen=True)
class Workers:
    plan: Plan
    meter: Meter
    executor: Executor
    count: int
    shares_memory: bool

    def run(
        self,
        test: PermutationTest,
        names: Sequence[str],
        draws: Draws,
        *,
        describe: bool = False,
        metered: bool = True,
    ) -> Iterator[tuple[str, Outcome]]:
        """Yield outcomes as they come, perhaps several for one pathway."""
        add_work = self.meter.add if metered else lambda _: self.meter.add(0)
        if self.shares_memory:
            task = partial(_run_pieces, test, draws=draws, add_work=add_work)
        else:
            compact = draws.astype(np.min_scalar_type(test.design.n_samples))
            task = partial(_run_elsewhere, test, draws=compact)
        waiting = self._tasks(names, len(draws), describe)
        running: dict[Future[list[tuple[str, Outcome]]], int] = {}
        try:
            while True:
                # Only a few tasks exist at a time, as each holds a copy of its values.
                for pieces, cost in islice(waiting, 2 * self.count - len(running)):
                    running[self.executor.submit(task, pieces)] = cost
                if not running:
                    return
                for future in wait(running, REPORT_SECONDS, FIRST_COMPLETED).done:
                    cost = running.pop(future)
                    yield from future.result()
                    add_work(0 if self.shares_memory else cost)
                self.meter.report_if_due()
        finally:
            for future in running:
                future.cancel()

    def _tasks(
        self, names: Sequence[str], n_draws: int, describe: bool
    ) -> Iterator[tuple[list[_Piece], int]]:
        """Slice large pathways and bundle small ones, largest first, into tasks of like cost."""
        plan = self.plan
        costs = {name: cost_of(len(plan.columns[name])) for name in names}
        total = n_draws * sum(costs.values())
        n_tasks = self.count * (_TASKS_PER_THREAD if self.shares_memory else _TASKS_PER_PROCESS)
        pieces, bundled = [], 0
        for name in sorted(names, key=costs.__getitem__, reverse=True):
            n_slices = min(self.count, ceil(2 * self.count * n_draws * costs[name] / total))
            length = _LEAST_SLICE * ceil(n_draws / n_slices / _LEAST_SLICE)
            values = np.ascontiguousarray(plan.permuted[:, plan.columns[name]])
            edge_sets = tuple(plan.edge_sets.get(name, {}).values())
            for start in range(0, n_draws, length):
                draws = slice(start, start + length)
                pieces.append(_Piece(name, values, edge_sets, draws, describe and start == 0))
                bundled += min(length, n_draws - start) * costs[name]
                if bundled * n_tasks >= total:
                    yield pieces, bundled
                    pieces, bundled = [], 0
        if pieces:
            yield pieces, bundled


@contextmanager
def start_workers(
    plan: Plan, meter: Meter, n_jobs: int | None, executor: Executor | None
) -> Iterator[Workers]:
    with ExitStack() as stack:
        stack.enter_context(single_threaded_blas())
        count = n_jobs or _EXECUTOR_WORKERS
        if executor is None:
            sizes, n_groups = map(len, plan.columns.values()), plan.test.design.n_groups
            count = min(n_jobs or usable_cores(), affordable_threads(sizes, n_groups))
            executor = stack.enter_context(ThreadPoolExecutor(count, "dnapath"))
        stack.callback(meter.stop)
        yield Workers(plan, meter, executor, count, isinstance(executor, ThreadPoolExecutor))
