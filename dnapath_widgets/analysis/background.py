"""Measures all genes, the pathways and random gene sets alike, so that they can be compared."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from ..core import competitive
from ..core.all_genes import GenesAgainstAll, aligned_ranks, compare_genes, main_partners
from ..core.design import TIE, Floats, Integers, Resamples
from ..core.expression import silent_genes
from ..core.measures import MEASURES
from ..core.null import NullDistribution
from ..core.permutation import PermutationTest
from ..core.resampling import Permutations
from ..methods.dnapath import DNAPATH, scores_random_sets
from .forecast import forecast
from .request import DEFAULT_MEASURE, Request
from .workers import Share, Workers, cost_of

if TYPE_CHECKING:
    from .plan import Plan

FEWEST_GENES = 50
GENE_PERMUTATIONS = 199
SET_PERMUTATIONS = 79
_FEWEST_FOR_A_GENE_TEST = 3


@dataclass(frozen=True)
class SetsCompared:
    """The pathways that have a background, followed by the random sets.

    Attributes
    ----------
    names
        Of those pathways.
    sizes, null
        Each set's number of genes, and its null distribution in the view of its network.
    z, views
        Each set's normal score against the random ones, and the view that carries it.
    """

    names: list[str]
    sizes: Integers
    null: NullDistribution
    z: Floats
    views: Integers


@dataclass(frozen=True)
class Surroundings:
    """What a run found beyond its pathways. Arrays follow the columns of the plan's values."""

    silent: np.ndarray
    levels: Floats
    genes: GenesAgainstAll
    partners: Integers
    sets: SetsCompared | None


def draw_random_sets(plan: Plan) -> list[Integers]:
    """Cover the default range of sizes at least, so that the other pathways do not matter."""
    n_genes, sizes = plan.values.shape[1], [len(genes) for genes in plan.columns.values()]
    largest = min(max(*sizes, Request.max_genes), n_genes // 2)
    if not plan.request.background or n_genes < FEWEST_GENES or min(sizes) > largest:
        return []
    smallest = min(*sizes, Request.min_genes)
    return competitive.random_sets(_levels(plan), smallest, largest, plan.request.seed)


def cost_of_background(plan: Plan, random_sets: list[Integers]) -> int:
    sets = [*plan.columns.values(), *random_sets] if random_sets else []
    return 2 * SET_PERMUTATIONS * sum(cost_of(len(genes)) for genes in sets)


def seconds_of_background(plan: Plan) -> float:
    """Time the first view of the sets. The rest takes about as long again."""
    if not (random_sets := draw_random_sets(plan)):
        return 0
    trial = plan.permutations.draw(range(min(plan.permutations.count, 8)))
    sets = [*plan.columns.values(), *random_sets]
    return 2 * forecast(_tests_of_sets(plan)[0], plan.permuted, sets, trial, SET_PERMUTATIONS)


def survey(plan: Plan, random_sets: list[Integers], workers: Workers) -> Surroundings | None:
    design, seed = replace(plan.test.design, covariate=None), plan.request.seed
    # A silent gene loses all its links, which is differential expression and no rewiring.
    silent = np.any(silent_genes(plan.values, plan.cohort.design.membership), axis=0)
    if not plan.request.background or (~silent).sum() < _FEWEST_FOR_A_GENE_TEST:
        return None
    scores = np.zeros(plan.permuted.shape, order="F")
    scores[:, ~silent] = aligned_ranks(plan.permuted[:, ~silent], design)
    resamples = Permutations(plan.test.design, GENE_PERMUTATIONS, seed).draw_all()
    genes, partners = workers.run_each(
        partial(compare_genes, scores, design, resamples), partial(main_partners, scores, design)
    )
    found = Surroundings(silent, _levels(plan), genes, partners, None)
    if not random_sets:
        return found
    return replace(found, sets=_compare_sets(plan, found, scores, random_sets, workers))


def _levels(plan: Plan) -> Floats:
    return competitive.quantiles(plan.values.mean(axis=0))


def _tests_of_sets(plan: Plan) -> tuple[PermutationTest, PermutationTest]:
    """Return the tests of a set's network, and of the correlations of its ranks."""
    build = plan.request.build
    if not scores_random_sets(plan.request.parameters):
        build = partial(DNAPATH.build, measure=MEASURES[DEFAULT_MEASURE])
    network = replace(plan.test, build=build, levels=("pathway",))
    pearson = partial(DNAPATH.build, measure=MEASURES["pearson"])
    return network, replace(network, build=pearson, aligned=False, norm=2)


def _compare_sets(
    plan: Plan, found: Surroundings, scores: Floats, random_sets: list[Integers], workers: Workers
) -> SetsCompared:
    largest = len(random_sets[-1])
    names = [name for name, genes in plan.columns.items() if len(genes) <= largest]
    sets, peers = [*(plan.columns[name] for name in names), *random_sets], slice(len(names), None)
    network, correlations = _tests_of_sets(plan)
    nulls = [
        _test_sets(network, plan.permuted, sets, workers),
        _test_sets(correlations, scores, sets, workers),
    ]
    sizes = np.array([len(genes) for genes in sets])
    of_genes, levels = _view_of_genes(found, sets), [found.levels[genes].mean() for genes in sets]
    # A set of broadly rewired genes changes within, too. Allowing for that bares its own changes.
    traits = np.column_stack([np.log(sizes), levels, of_genes])
    views = [competitive.against_peers(null.z_scores(), traits, peers) for null in nulls]
    views.append(of_genes)
    return SetsCompared(names, sizes, nulls[0], *competitive.combined(np.array(views), peers))


def _view_of_genes(found: Surroundings, sets: list[Integers]) -> Floats:
    """Take roots, so that a set's mean rests less on its one strongest gene."""
    excess, permuted = np.sqrt(found.genes.null.excess()), found.genes.permuted
    excess[found.silent] = excess[~found.silent].mean()
    usual = np.sqrt(np.mean(permuted**2, axis=1, keepdims=True)).clip(TIE)
    return competitive.mean_of_genes(excess, permuted / usual, found.levels, sets)


def _test_sets(
    test: PermutationTest, values: Floats, sets: list[Integers], workers: Workers
) -> NullDistribution:
    """Pathways and random sets share their permutations, and so the chance in their z-scores."""
    permutations = Permutations(test.design, SET_PERMUTATIONS, test.seed).draw_all()
    resamples = np.vstack([test.design.observed, permutations])
    columns = {str(number): genes for number, genes in enumerate(sets)}
    work, span = partial(_scores_of, test, resamples), range(len(resamples))
    scores = np.empty((len(sets), len(span)))
    for share, found in workers.map(work, values, columns, span, len(span)):
        scores[int(share.name)] = found
    null = NullDistribution.of(scores[:, 0])
    null.add(scores[:, 1:])
    return null


def _scores_of(
    test: PermutationTest, resamples: Resamples, share: Share, advance: Callable[[int], None]
) -> Floats:
    return test.pathway_scores(share.values, resamples, advance)
