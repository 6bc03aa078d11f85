"""Every kernel against its twin, on permuted groups and on awkward values."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from dnapath_widgets.core.design import Design
from dnapath_widgets.core.measures import MEASURES
from dnapath_widgets.core.null import NullDistribution
from dnapath_widgets.core.problem import Estimate, Problem
from dnapath_widgets.core.resampling import Permutations
from dnapath_widgets.core.scores import LEVELS, Score, to_square
from tests import twins
from tests.samples import AWKWARD, correlated

TWINS = {
    "pcor": twins.pcor,
    "pearson": twins.pearson,
    "spearman": twins.spearman,
    "kendall": twins.kendall,
    "gaussian_rank": twins.gaussian_rank,
    "bicor": twins.bicor,
    "mutual_information": twins.binned_information(3),
    "aracne": twins.aracne,
    "mrnet": twins.mrnet,
}


def permuted(sizes, count=11):
    design = Design.from_labels(np.repeat(np.arange(len(sizes)), sizes))
    return design, np.vstack(
        [design.observed, Permutations(design, count, 0).draw(range(count - 1))]
    )


def expected(twin, x, design, draws):
    return np.array([[twins.condensed(twin(x[d[c]])) for c in design.columns] for d in draws])


@pytest.mark.parametrize("awkward", AWKWARD)
@pytest.mark.parametrize("name", TWINS)
def test_measure_equals_its_twin(name, awkward):
    design, draws = permuted((9, 14))
    x = np.ascontiguousarray(AWKWARD[awkward](correlated(23, 6)))
    networks = MEASURES[name].build(Problem(x, design))(draws).networks
    assert_allclose(networks, expected(TWINS[name], x, design, draws), atol=1e-9)


@pytest.mark.parametrize("sizes", [(3, 4), (60, 110), (31, 22), (7, 5, 9)])
@pytest.mark.parametrize("n_genes", [2, 3, 4, 7, 8, 9, 16, 17, 24, 41, 53])
def test_partial_correlation_at_every_remainder_of_a_tile(sizes, n_genes):
    design, draws = permuted(sizes, count=9)
    x = correlated(sum(sizes), n_genes)
    networks = MEASURES["pcor"].build(Problem(x, design))(draws).networks
    assert_allclose(networks, expected(twins.pcor, x, design, draws), atol=1e-11)


@pytest.mark.parametrize("awkward", AWKWARD)
def test_partial_correlation_with_far_fewer_samples_than_genes(awkward):
    design, draws = permuted((4, 6))
    x = AWKWARD[awkward](correlated(10, 23))
    networks = MEASURES["pcor"].build(Problem(x, design))(draws).networks
    # Two samples, each twice, get the least shrinkage and a condition number near 1e9.
    tolerance = 1e-6 if awkward == "samples twice" else 1e-9
    assert_allclose(networks, expected(twins.pcor, x, design, draws), atol=tolerance)


@pytest.mark.parametrize("name", ["bicor", "mrnet", "pearson"])
@pytest.mark.parametrize("sizes", [(20, 13), (6, 9, 8)])
def test_measure_equals_its_twin_across_several_panels(name, sizes):
    design, draws = permuted(sizes)
    x = correlated(sum(sizes), 19)
    networks = MEASURES[name].build(Problem(x, design))(draws).networks
    assert_allclose(networks, expected(TWINS[name], x, design, draws), atol=1e-11)


def test_kendall_with_more_samples_than_a_word_has_bits():
    design, draws = permuted((64, 65, 131), count=2)
    x = correlated(260, 4).round(1)
    networks = MEASURES["kendall"].build(Problem(x, design))(draws).networks
    assert_allclose(networks, expected(twins.kendall, x, design, draws), atol=1e-12)


def test_weighted_partial_correlation_with_few_samples():
    x, weights = correlated(6, 20) + 4 * np.array([[1, -1] * 3]).T, np.linspace(0.1, 0.9, 6)
    design = Design(np.array([weights, 1 - weights]), np.zeros(6, dtype=int))
    found = MEASURES["pcor"].build(Problem(x, design))(design.observed).networks[0, 0]
    shares = weights / weights.sum()
    z = x - shares @ x
    z /= np.sqrt(shares @ z**2)
    r = twins.condensed(z.T @ (shares[:, None] * z))
    noise = twins.condensed((z**2).T @ (shares[:, None] * z**2)) - r**2
    shrinkage = noise.sum() / (r**2).sum() / (1 / (shares @ shares) - 1)
    precision = np.linalg.inv(to_square((1 - shrinkage) * r, 1))
    scales = precision.diagonal() ** -0.5
    assert_allclose(found, twins.condensed(-precision * np.outer(scales, scales)), atol=1e-12)


@pytest.mark.parametrize("sizes", [(100, 110), (51, 58)])
def test_partial_correlation_of_a_matrix_larger_than_the_cache(sizes):
    design, draws = permuted(sizes, count=2)
    x = correlated(sum(sizes), 163)
    networks = MEASURES["pcor"].build(Problem(x, design))(draws).networks
    assert_allclose(networks, expected(twins.pcor, x, design, draws), atol=1e-11)


def test_aligned_groups_share_their_shrinkage_and_can_hold_it():
    design, draws = permuted((10, 25))
    x = correlated(35, 9)
    estimate = MEASURES["pcor"].build(Problem(x, design, aligned=True, hold_tuning=True))(draws)
    observed = twins.shared_shrinkage([x[:10], x[10:]])
    for draw, networks, held in zip(draws, *estimate, strict=True):
        groups = [x[draw[columns]] for columns in design.columns]
        own = twins.shared_shrinkage(groups)
        assert_allclose(networks, [twins.condensed(twins.pcor(g, own)) for g in groups], atol=1e-12)
        assert_allclose(
            held, [twins.condensed(twins.pcor(g, observed)) for g in groups], atol=1e-12
        )


@pytest.mark.parametrize("name", MEASURES)
def test_every_measure_stays_finite_on_tiny_groups_with_ties(name):
    design, draws = permuted((3, 3), count=10)
    x = np.array([[0, 0, 1, 1, 2, 0], [0, 0, 1, 1, 2, 0], [0, 0, 0, 0, 0, 5], [1, 2, 1, 2, 1, 2.0]])
    measure = MEASURES[name]
    x = x[:2] if measure.max_genes else x
    assert np.isfinite(measure.build(Problem(x.T.copy(), design))(draws).networks).all()


@pytest.mark.parametrize("n_groups", [2, 3])
@pytest.mark.parametrize("norm", [0.3, 1, 1.3, 2, 3, 3.5, 16, 40, 500, np.inf])
def test_scores_follow_equation_6(norm, n_groups):
    squares = [twins.pearson(correlated(10, 6, seed)) for seed in range(n_groups)]
    networks = np.array([[twins.condensed(square) for square in squares]])
    found = Score(norm, edge_sets=[np.array([0, 14])]).at(LEVELS, Estimate(networks))
    for level, scores in twins.scores(squares, norm).items():
        assert_allclose(found[level][:, 0], scores, rtol=1e-12)
    assert_allclose(found["edge_set"][0], twins.delta(squares, [(0, 1), (4, 5)], norm), rtol=1e-12)


@pytest.mark.parametrize("batch", [1, 7, 200])
def test_null_equals_the_definition_of_step_down(batch):
    random = np.random.default_rng(0)
    observed = random.integers(0, 14, 15) / 10
    null = random.integers(0, 11, (200, 15)) * 0.1 * random.choice([0.5, 1], 15)
    found = NullDistribution.of(observed)
    for start in range(0, len(null), batch):
        found.add(null[start : start + batch].T.copy())
    assert_array_equal(found.pvalues(), twins.pvalues(observed, null))
    assert_array_equal(found.step_down(), twins.step_down(observed, null))
