"""Runs a plan: the same permutations for every pathway, then more for the strongest."""

from collections.abc import Callable, Mapping
from concurrent.futures import Executor
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from ..core.design import Integers
from ..core.null import NullDistribution, benjamini_hochberg
from ..core.permutation import PathwayTest, PermutationTest
from ..core.problem import Description
from ..core.resampling import BLOCK, USUAL_PERMUTATIONS, Permutations, blocks
from ..results.contents import SIGNIFICANCE
from .background import Surroundings, cost_of_background, draw_random_sets, survey
from .plan import Plan
from .progress import Hook, Meter
from .workers import Share, Workers, cost_of, start_workers

_LEAST_SHARE = 32
# Automatic follow-up aims for this adjusted p-value or, in a shorter run, for significance.
_FOLLOW_UP_GOAL = 0.01
_FOLLOW_UP_SHARE_OF_BAR = 0.2


@dataclass(frozen=True)
class Run:
    """By pathway, the null distribution of each level, and the method's description."""

    nulls: dict[str, dict[str, NullDistribution]] = field(default_factory=dict)
    descriptions: dict[str, Description] = field(default_factory=dict)
    surroundings: Surroundings | None = None


def run_plan(plan: Plan, hook: Hook, n_jobs: int | None, executor: Executor | None) -> Run:
    sizes, count = [len(genes) for genes in plan.columns.values()], plan.permutations.count
    limit = plan.request.max_permutations or round(len(sizes) / _FOLLOW_UP_GOAL) - 1
    limit = min(limit, plan.permutations.n_splits - 1)
    share_of_bar = 1 + _FOLLOW_UP_SHARE_OF_BAR * (limit > count)
    random_sets = draw_random_sets(plan)
    cost = int(share_of_bar * count * sum(map(cost_of, sizes)))
    meter = Meter(cost + cost_of_background(plan, random_sets), hook)
    meter.report()
    with start_workers(sizes, plan.test.design.n_groups, meter, n_jobs, executor) as workers:
        run = replace(_test_all(plan, workers), surroundings=survey(plan, random_sets, workers))
        if "pathway" in plan.request.method.levels:
            nulls = {name: run.nulls[name]["pathway"] for name in plan.members}
            _follow_up(plan, workers, nulls, limit)
    meter.finish()
    return run


def _test_all(plan: Plan, workers: Workers) -> Run:
    run, work = Run(), partial(_test, plan.test, plan.permutations, plan.edge_sets)
    span = range(plan.permutations.count)
    for share, (nulls, description) in workers.map(
        work, plan.permuted, plan.columns, span, _LEAST_SHARE
    ):
        if description is not None:
            run.descriptions[share.name] = description
        if (earlier := run.nulls.setdefault(share.name, nulls)) is not nulls:
            for level, null in nulls.items():
                earlier[level].merge(null)
    return run


def _test(
    test: PermutationTest,
    permutations: Permutations,
    edge_sets: Mapping[str, Mapping[str, Integers]],
    share: Share,
    advance: Callable[[int], None],
) -> tuple[dict[str, NullDistribution], Description | None]:
    own_sets = tuple(edge_sets.get(share.name, {}).values())
    pathway = PathwayTest(test, share.values, own_sets, advance)
    for block in blocks(share.span):
        pathway.permute(permutations.draw(block))
    return pathway.nulls, pathway.describe() if share.span.start == 0 else None


def _follow_up(
    plan: Plan, workers: Workers, nulls: Mapping[str, NullDistribution], limit: int
) -> None:
    """Keep permuting each pathway that has no exceedance yet, until its first.

    An exceedance is a permutation that scores at least as high as the observed groups. Only the
    blocks before the one that holds it count towards the number of permutations.

    Under the null hypothesis, t permutations all fall short with probability 1 / (t + 1). That
    is the p-value of Besag and Clifford (1991) for h = 1, and it is valid wherever the sampling
    stops (Fischer and Ramdas), so the stop may depend on the other pathways' p-values.
    """
    work = partial(_first_exceedance, replace(plan.test, levels=("pathway",)), plan.permutations)
    pending = [name for name, null in nulls.items() if not null.exceedances.any()]
    done = plan.permutations.count
    while pending and (stop := _permutations_needed(plan, nulls, pending, limit)) > done:
        columns, ends = {n: plan.columns[n] for n in pending}, dict.fromkeys(pending, stop)
        # Blocks double up to their full size, and only from there can workers share them.
        grain = BLOCK if done + 1 >= BLOCK else stop - done
        for share, end in workers.map(work, plan.permuted, columns, range(done, stop), grain):
            ends[share.name] = min(ends[share.name], stop if end is None else end)
        for name, end in ends.items():
            nulls[name].n_further = end - plan.permutations.count
        pending, done = [name for name in pending if ends[name] == stop], stop


def _permutations_needed(
    plan: Plan, nulls: Mapping[str, NullDistribution], pending: list[str], limit: int
) -> int:
    """Return where the follow-up would reach its goal, if no further exceedance came."""
    if plan.request.max_permutations is not None:
        return limit
    goal = _FOLLOW_UP_GOAL if plan.permutations.count >= USUAL_PERMUTATIONS else SIGNIFICANCE
    others = [nulls[name].pvalues()[0] for name in nulls.keys() - pending]
    for block in blocks(range(nulls[pending[0]].n_total, limit), doubling=True):
        pvalues = np.append(np.full(len(pending), 1 / (block.start + 1)), others)
        if benjamini_hochberg(pvalues)[0] <= goal:
            return block.start
    return limit


def _first_exceedance(
    test: PermutationTest, permutations: Permutations, share: Share, advance: Callable[[int], None]
) -> int | None:
    """Return the start of the first block in which a permutation reaches the observed score."""
    pathway = PathwayTest(test, share.values, advance=advance)
    for block in blocks(share.span, doubling=True):
        pathway.permute(permutations.draw(block))
        if pathway.nulls["pathway"].exceedances.any():
            return block.start
    return None
