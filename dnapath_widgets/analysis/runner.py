"""Runs a plan: the same relabellings for every pathway, then more for the strongest."""

from collections.abc import Iterable
from concurrent.futures import Executor
from dataclasses import dataclass, replace

import numpy as np

from ..core.permutation import Outcome
from ..core.pvalues import benjamini_hochberg
from ..core.relabelling import USUAL_PERMUTATIONS, Relabellings
from ..results.contents import SIGNIFICANCE
from .cost import cost_of
from .plan import Plan
from .progress import Hook, Meter
from .workers import Workers, start_workers

_BLOCK = 1024
# Automatic follow-up aims for this adjusted p-value or, in a shorter run, for significance.
_FOLLOW_UP_GOAL = 0.01
_FOLLOW_UP_SHARE_OF_BAR = 0.2


@dataclass(frozen=True)
class Run:
    """Each pathway's outcome. `unmatched` counts relabellings that all scored below it."""

    outcomes: dict[str, Outcome]
    unmatched: dict[str, int]
    relabellings: Relabellings

    def pvalue(self, name: str) -> float:
        if name in self.unmatched:
            return 1 / (self.unmatched[name] + 1)
        return float(self.outcomes[name].tallies["pathway"].pvalues()[0])


def run_plan(plan: Plan, hook: Hook, n_jobs: int | None, executor: Executor | None) -> Run:
    relabellings, names = plan.relabellings(), list(plan.members)
    limit = _follow_up_limit(plan, relabellings)
    fixed_cost = relabellings.count * _cost(plan, names)
    budget = int(_FOLLOW_UP_SHARE_OF_BAR * fixed_cost) if limit > relabellings.count else 0
    meter = Meter(fixed_cost + budget, hook)
    meter.report()
    run = Run({}, {}, relabellings)
    with start_workers(plan, meter, n_jobs, executor) as workers:
        for start in range(0, relabellings.count, _BLOCK):
            draws = relabellings.take(min(_BLOCK, relabellings.count - start))
            for name, outcome in workers.run(plan.test, names, draws, describe=start == 0):
                if name in run.outcomes:
                    run.outcomes[name].absorb(outcome)
                else:
                    run.outcomes[name] = outcome
        _follow_strongest(run, workers, limit, budget)
    meter.reach(meter.total)
    meter.report()
    return run


def _cost(plan: Plan, names: Iterable[str]) -> int:
    return sum(cost_of(len(plan.columns[name])) for name in names)


def _follow_up_limit(plan: Plan, relabellings: Relabellings) -> int:
    limit = (
        plan.settings.shared["max_permutations"] or round(len(plan.members) / _FOLLOW_UP_GOAL) - 1
    )
    return min(limit, relabellings.n_splits - 1)


def _follow_strongest(run: Run, workers: Workers, limit: int, budget: int) -> None:
    """Relabel each pathway that nothing has matched yet, until something does.

    Under the null hypothesis, t relabellings all fall short with probability 1 / (t + 1). That
    is the p-value of Besag and Clifford (1991) for h = 1, and it is valid wherever the sampling
    stops (Fischer and Ramdas), so the stop may depend on the other pathways' p-values.
    `budget` only moves the progress bar.
    """
    plan, meter, first = workers.plan, workers.meter, run.relabellings.count
    automatic = plan.settings.shared["max_permutations"] is None
    goal = _FOLLOW_UP_GOAL if first >= USUAL_PERMUTATIONS else SIGNIFICANCE
    test = replace(plan.test, levels=("pathway",))
    followed = [name for name in plan.members if not _was_matched(run.outcomes[name])]
    done, spent = first, 0
    while followed and done < limit:
        if automatic and _adjusted_pvalue(run, followed[0]) <= goal:
            return
        count = min(_BLOCK, done + 1, limit - done)
        spent += count * _cost(plan, followed)
        outcomes = workers.run(test, followed, run.relabellings.take(count), metered=False)
        matched = {name for name, outcome in outcomes if _was_matched(outcome)}
        followed, done = [name for name in followed if name not in matched], done + count
        run.unmatched.update(dict.fromkeys(followed, done))
        by_count = budget * (done - first) // (limit - first)
        meter.reach(meter.total - budget + max(by_count, spent if automatic else 0))


def _was_matched(outcome: Outcome) -> bool:
    return bool(outcome.tallies["pathway"].counts.any())


def _adjusted_pvalue(run: Run, name: str) -> float:
    names = list(run.outcomes)
    adjusted = benjamini_hochberg(np.array([run.pvalue(other) for other in names]))
    return float(adjusted[names.index(name)])
