import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from dnapath_widgets.core.null import N_LARGEST, NullDistribution, pooled_pvalues


def null_of(observed, permuted, batch=None):
    null = NullDistribution.of(observed)
    for start in range(0, permuted.shape[1], batch or permuted.shape[1]):
        null.add(permuted[:, start : start + (batch or permuted.shape[1])])
    return null


@pytest.fixture
def scores():
    random = np.random.default_rng(0)
    return np.abs(random.normal(size=(300, 200))) * random.uniform(0.1, 3, (300, 1))


def test_moments_and_largest_are_those_of_the_scores(scores):
    observed, permuted = scores[:, 0], scores[:, 1:]
    null = null_of(observed, permuted)
    expected = (observed - permuted.mean(axis=1)) / permuted.std(axis=1)
    assert_allclose(null.z_scores(), expected, atol=1e-6)
    assert_allclose(null.excess(), observed**2 / (permuted**2).mean(axis=1), rtol=1e-6)
    assert_array_equal(null.largest, np.sort(permuted)[:, -N_LARGEST:])


def test_batches_and_merging_change_no_digit(scores):
    whole = null_of(scores[:, 0], scores[:, 1:])
    merged = null_of(scores[:, 0], scores[:, 90:], batch=7)
    merged.merge(null_of(scores[:, 0], scores[:, 1:90], batch=24))
    for part in ("exceedances", "sums", "largest", "n_permutations"):
        assert_array_equal(getattr(merged, part), getattr(whole, part))


def test_the_smallest_pvalues_are_ranks_among_all_studentised_scores(scores):
    scores[:5, 0] = scores[:5].std(axis=1) * [5, 5.5, 6, 7, 20]
    scores /= scores.std(axis=1, keepdims=True) * np.linspace(1, 1.5, 300)[:, np.newaxis]
    z = (scores - scores.mean(axis=1, keepdims=True)) / scores.std(axis=1, keepdims=True)
    parts = np.split(scores, [40, 41])
    found = pooled_pvalues([null_of(part[:, 0], part[:, 1:]) for part in parts])
    assert_allclose(found[:5], [(z >= each).mean() for each in z[:5, 0]])
    own = (scores >= scores[:, :1]).mean(axis=1)
    assert_allclose(found[own > 0.05], own[own > 0.05])


def test_scores_that_are_nearly_always_zero_do_not_hide_a_real_one():
    random = np.random.default_rng(0)
    scores = 0.05 * random.random((100, 200)) * (random.random((100, 200)) < 0.01)
    scores[0] = np.append(0.5, np.abs(random.normal(0, 0.1, 199)))
    assert 100 * pooled_pvalues([null_of(scores[:, 0], scores[:, 1:])])[0] <= 0.05


def test_scores_that_never_vary_are_no_finding():
    null = null_of(np.array([0, 0.3]), np.repeat([[0], [0.3]], 99, axis=1))
    assert_array_equal(null.z_scores(), 0)
    assert_allclose(null.excess(), 1)
    assert_array_equal(pooled_pvalues([null]), 1)
