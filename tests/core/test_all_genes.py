from itertools import combinations

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from dnapath_widgets.core.all_genes import N_PARTNERS, aligned_ranks, compare_genes, main_partners
from dnapath_widgets.core.design import Design
from dnapath_widgets.core.null import pooled_pvalues
from dnapath_widgets.core.resampling import Permutations
from tests.samples import correlated


def compared(values, design, count=99):
    resamples = Permutations(design, count, 0).draw_all()
    return compare_genes(aligned_ranks(values, design), design, resamples, lambda: None)


@pytest.mark.parametrize("sizes", [(30, 45), (20, 25, 30)])
def test_with_all_eigenvectors_a_score_is_the_change_in_spearmans_correlations(sizes):
    from scipy.stats import spearmanr

    labels = np.repeat(range(len(sizes)), sizes)
    values = correlated(len(labels), 20)
    networks = [spearmanr(values[labels == group]).statistic for group in range(len(sizes))]
    squares = [(one - other) ** 2 for one, other in combinations(networks, 2)]
    found = compared(values, Design.from_labels(labels)).null.observed
    assert_allclose(found, np.sqrt(np.mean(squares, axis=(0, 2))), rtol=1e-4)


@pytest.mark.parametrize("sizes", [(8, 8), (10, 40), (30, 30)])
@pytest.mark.parametrize("n_factors", [0, 3])
def test_unchanged_genes_hold_the_level_though_they_are_shifted(sizes, n_factors):
    random, labels, pvalues = np.random.default_rng(0), np.repeat([0, 1], sizes), []
    for _ in range(15):
        values = random.normal(size=(len(labels), 500))
        values += random.normal(size=(len(labels), n_factors)) @ random.normal(
            0, 0.3, (n_factors, 500)
        )
        values += np.outer(labels, random.normal(0, 2, 500))
        pvalues.append(pooled_pvalues([compared(values, Design.from_labels(labels)).null]))
    assert np.mean(np.array(pvalues) <= 0.05) <= 0.075


def test_partners_are_the_largest_changes_in_the_size_of_a_correlation():
    labels = np.repeat([0, 1], [30, 40])
    values = correlated(70, 600)
    before, after = (np.abs(np.corrcoef(values[labels == group].T)) for group in (0, 1))
    found = main_partners(values, Design.from_labels(labels), lambda: None)
    for kind, change in zip(found, (after - before, before - after), strict=True):
        best = -np.sort(-change)[:, :N_PARTNERS]
        assert_allclose(np.take_along_axis(change, kind.T, axis=1), best, atol=1e-5)
    assert_array_equal(found == np.arange(600), False)
