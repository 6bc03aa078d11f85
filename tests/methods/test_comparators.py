"""DGCA, INDEED and JDINAC."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats
from sklearn.covariance import graphical_lasso
from sklearn.linear_model import LogisticRegression

import dnapath_widgets as dw
from dnapath_widgets.core import kernels
from dnapath_widgets.methods import indeed, jdinac
from dnapath_widgets.methods.validation import deal_folds
from tests.methods.cases import NETWORK, REFERENCE, beside, labelled, rewired, run, synthetic
from tests.samples import correlated, study


@pytest.mark.parametrize("name", ["tall", "ties"])
@pytest.mark.parametrize("correlation", ["pearson", "spearman"])
def test_dgca_agrees_with_r(name, correlation):
    result = run(*synthetic(name), "dgca", groups=(1, -1), correlation=correlation)
    reference = pd.read_csv(REFERENCE / name / "dgca.csv").query("method == @correlation")
    edges = beside(result.edges(NETWORK), reference)
    ours = ["assoc1", "assoc2", "assoc_pvalue1", "assoc_pvalue2", "z", "z_pvalue", "z_padj"]
    theirs = ["cor_A", "cor_B", "p_A", "p_B", "z_r", "p", "p_BH"]
    np.testing.assert_allclose(edges[ours], edges[theirs], atol=1e-7)
    np.testing.assert_allclose(edges["score"], edges["z"].abs(), atol=1e-9)
    assert edges["class"].tolist() == edges["class_r"].tolist()


def test_dgca_pools_all_edges_and_splits_for_its_qvalues():
    table, groups = rewired(4, n_genes=5)
    edges = run(table, groups, "dgca", align=False).edges(NETWORK).sort_values(["gene1", "gene2"])

    def gaps(first):
        halves = table.iloc[list(first)], table.drop(table.index[list(first)])
        z = [
            np.arctanh(h.corr().to_numpy()[np.triu_indices(5, 1)].clip(-0.99, 0.99)) for h in halves
        ]
        return np.abs(z[0] - z[1])

    observed, *others = (gaps((0, *rest)) for rest in combinations(range(1, 8), 3))
    pool = np.concatenate(others)
    pvalues = ((pool >= observed[:, np.newaxis]).sum(axis=1) + 1) / (len(pool) + 1)
    null_share = min(1, ((pvalues > 0.5).sum() + 1) / 5)
    np.testing.assert_allclose(
        edges["z_qvalue"], null_share * stats.false_discovery_control(pvalues)
    )


@pytest.mark.parametrize("method", ["dgca", "indeed", "jdinac"])
def test_three_groups_are_refused(method):
    with pytest.raises(dw.InputError, match="compares 2 groups"):
        run(*study((12, 12, 12)), method)


def sklearn_precision(covariance, penalty):
    shifted = covariance + penalty * np.eye(len(covariance))
    return graphical_lasso(shifted, penalty, tol=1e-6, enet_tol=1e-9)[1]


def test_indeed_chooses_its_penalty_by_the_one_standard_error_rule():
    values = stats.zscore(correlated(60, 6), ddof=1)
    folds, penalties = deal_folds(60, np.random.default_rng(3)), np.geomspace(1, 0.01, 20)
    losses = np.empty((20, 5))
    for row, fold in np.ndindex(20, 5):
        training, test = values[folds != fold], values[folds == fold]
        precision = sklearn_precision(training.T @ training / 48, penalties[row])
        losses[row, fold] = np.trace(test.T @ test / 12 @ precision) - np.log(
            np.linalg.det(precision)
        )
    best = losses[losses.mean(axis=1).argmin()]
    expected = penalties[losses.mean(axis=1) <= best.mean() + stats.sem(best)].max()
    assert indeed.choose_penalty(values, 3, lambda: None) == pytest.approx(expected)


@pytest.mark.parametrize("align", ["auto", False])
def test_indeed_gives_partial_correlations_of_the_graphical_lasso(align):
    table, groups = rewired()
    result = run(table, groups, "indeed", align=align)
    penalties = result.details(NETWORK)["penalties"]
    assert (penalties[0] == penalties[1]) == bool(align)
    for group, penalty in zip("ab", penalties, strict=True):
        precision = sklearn_precision(table[groups == group].corr().to_numpy(), penalty)
        expected = np.eye(12) - precision / np.sqrt(np.outer(*[precision.diagonal()] * 2))
        np.testing.assert_allclose(result.network(NETWORK, group), expected, atol=1e-3)


def test_indeed_activity_adds_the_rewired_neighbours_expression():
    table, groups = rewired()
    table.loc[groups == "b", "g00"] += 1
    result = run(table, groups, "indeed", n_permutations=39)
    genes, edges = result.genes.set_index("gene"), result.edges(NETWORK).query("padj <= 0.05")
    null = sm.GLM((groups == "b") * 1.0, np.ones(160), sm.families.Binomial()).fit()
    chi_square = null.score_test(exog_extra=table[["g00"]].to_numpy())[0]
    assert genes.loc["g00", "de_z"] == pytest.approx(np.sqrt(chi_square).item())
    neighbours = edges["gene2"][edges["gene1"] == "g00"].tolist()
    assert genes.loc["g00", "degree"] == len(neighbours) > 0
    assert genes.loc["g00", "activity"] == pytest.approx(
        genes["de_z"][["g00", *neighbours]].abs().sum()
    )


def density(point, samples, pair, widths):
    bumps = stats.norm.pdf(point[pair], samples[:, pair], widths[pair])
    return max(bumps.prod(axis=1).mean(), 1e-10)


def silverman(samples):
    spreads = np.minimum(samples.std(axis=0, ddof=1), stats.iqr(samples, axis=0) / 1.34)
    return 0.9 * spreads * len(samples) ** -0.2


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr(jdinac, "_ENTRIES_IN_CACHE", 400)


@pytest.mark.usefixtures("small_blocks")
def test_jdinac_features_are_log_ratios_of_kernel_densities():
    first, second, points = np.split(correlated(40, 4), [12, 27])
    expected = [
        [
            np.log(density(point, second, pair, silverman(second)))
            - np.log(density(point, first, pair, silverman(first)))
            for pair in map(list, combinations(range(4), 2))
        ]
        for point in points
    ]
    np.testing.assert_allclose(
        jdinac.log_density_ratios(points, first, second), expected, atol=1e-9
    )


@pytest.mark.usefixtures("small_blocks")
def test_jdinac_separations_leave_each_sample_out():
    first, second = correlated(13, 3), correlated(17, 3, seed=1)

    def mean_share(own, other, pair):
        inside = [
            density(own[k], np.delete(own, k, 0), pair, silverman(own)) for k in range(len(own))
        ]
        outside = [density(point, other, pair, silverman(other)) for point in own]
        return np.mean(inside / np.add(inside, outside))

    pairs = map(list, combinations(range(3), 2))
    expected = [
        mean_share(first, second, pair) + mean_share(second, first, pair) - 1 for pair in pairs
    ]
    assert max(expected) > 0
    np.testing.assert_allclose(
        jdinac.separations(first, second), np.clip(expected, 0, 1), atol=1e-9
    )


@pytest.mark.parametrize("penalty", [0.15, 0.02])
def test_logistic_lasso_matches_scikit_learn(penalty):
    features = stats.zscore(correlated(50, 60))
    labels = (features[:, 0] - features[:, 9] + features[:, 30] > 0.5) * 1.0
    shares, coefficients = (np.arange(50) < 40) / 40, np.zeros(61)
    predictors = np.ascontiguousarray(np.vstack([np.ones(50), features.T]))
    assert kernels.solve_logistic_lasso(predictors, labels, shares, penalty, 1e-9, coefficients)
    expected = LogisticRegression(
        l1_ratio=1, C=1 / (40 * penalty), solver="saga", tol=1e-9, max_iter=10**5, random_state=0
    ).fit(features[:40], labels[:40])
    np.testing.assert_allclose(coefficients, [*expected.intercept_, *expected.coef_[0]], atol=1e-4)


def test_jdinac_finds_a_dependence_without_correlation_and_not_a_shift():
    random = np.random.default_rng(0)
    values = random.normal(size=(300, 5))
    values[:150, 1] = values[:150, 0] * random.choice([-1, 1], 150) + 0.1 * values[:150, 1]
    values[:150, 4] += 3
    edges = run(*labelled(values, np.repeat([1, 0], 150)), "jdinac", n_splits=3).edges(NETWORK)
    assert edges.loc[0, ["gene1", "gene2", "weight", "padj"]].tolist() == ["g00", "g01", 6, 0.05]
    assert (edges["score"][1:] < edges["score"][0] / 3).all()


@pytest.mark.parametrize("method", ["indeed", "jdinac"])
def test_says_when_a_fit_does_not_converge(method, monkeypatch):
    def unconverged():
        notes = run(*rewired(40, n_genes=5), method, n_permutations=1).notes
        return any("did not converge" in note for note in notes)

    assert not unconverged()
    monkeypatch.setattr(f"dnapath_widgets.methods.{method}._TOLERANCE", -1.0)
    monkeypatch.setattr("dnapath_widgets.core.glasso._MOST_SWEEPS", 1)
    monkeypatch.setattr("dnapath_widgets.core.glasso._ENTRIES_BETWEEN_CHECKPOINTS", 1000)
    assert unconverged()


def test_jdinac_ignores_a_skewed_gene_unless_it_is_not_aligned():
    table, groups = rewired(40, n_genes=5)
    skewed = table.copy()
    skewed.loc[groups == "a", "g04"] = np.exp(table["g04"])
    for align in ("auto", False):
        before, after = (run(t, groups, "jdinac", align=align).pathways for t in (table, skewed))
        assert np.allclose(before["score"], after["score"]) == bool(align)


def test_jdinac_seldom_keeps_an_edge_where_nothing_differs():
    edges = run(*rewired(150, n_linked=0), "jdinac", n_permutations=1, n_splits=5).edges(NETWORK)
    assert edges["weight"].mean() < 1
