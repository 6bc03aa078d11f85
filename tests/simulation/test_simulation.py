import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn import metrics

import dnapath_widgets as dw
from dnapath_widgets.simulation.performance import performance
from tests import twins


@pytest.fixture(scope="module")
def small():
    return dw.simulate(400, n_genes=100, n_pathways=4, n_hubs=3)


def test_samples_have_the_true_partial_correlations_and_unit_variance(small):
    data = small.resample(20_000, seed=1).data
    for group, network in zip("AB", small.networks, strict=True):
        values = data.X[data.obs["group"] == group]
        assert_allclose(twins.pcor(values, shrinkage=0) + np.eye(100), network, atol=0.035)
        assert_allclose(values.var(axis=0), 1, atol=0.05)


def test_the_networks_are_like_those_of_the_paper():
    """Its one pair had 516 and 425 edges, 143 of them differential, in 16 of 20 pathways."""
    studies = [dw.simulate(3, seed=seed) for seed in range(12)]
    facts = np.array(
        [
            [*(s.networks != 0).sum(axis=(1, 2)) / 2, len(s.true_edges), len(s.true_pathways)]
            for s in studies
        ]
    )
    assert (np.abs(facts.mean(axis=0) - [516, 425, 143, 16]) < 3 * facts.std(axis=0)).all()
    first, second = studies[0].networks
    assert_allclose(first[(first != 0) & (second != 0)], second[(first != 0) & (second != 0)])


def test_misspecified_pathways_swap_a_share_of_their_genes(small):
    for name, genes in small.misspecified(0.8).items():
        size = len(small.pathways[name])
        assert len(set(genes) & set(small.pathways[name])) == round(0.8 * size)
        assert len(set(genes) - set(small.pathways[name])) == round(0.2 * size)


def test_performance_equals_scikit_learns():
    true, called = np.random.default_rng(0).random((2, 200)) < [[0.3], [0.4]]
    assert performance(
        set(np.flatnonzero(called)), set(np.flatnonzero(true)), 200
    ) == pytest.approx(
        {
            "sensitivity": metrics.recall_score(true, called),
            "specificity": metrics.recall_score(~true, ~called),
            "tdr": metrics.precision_score(true, called),
            "tndr": metrics.precision_score(~true, ~called),
            "f1": metrics.f1_score(true, called),
            "mcc": metrics.matthews_corrcoef(true, called),
        }
    )


def test_the_rewired_edges_are_found(small):
    result = dw.compare(small.data, small.pathways, groupby="group", progress=False)
    scores = small.evaluate(result)
    assert scores.at["edge", "tdr"] > 0.8
    assert scores.at["edge", "sensitivity"] > 0.1
    assert scores.at["gene", "specificity"] > 0.9
