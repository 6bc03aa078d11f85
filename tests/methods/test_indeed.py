import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats
from sklearn.covariance import graphical_lasso

from dnapath_widgets.core import glasso
from dnapath_widgets.core.standardising import standardise
from dnapath_widgets.methods import indeed
from tests.methods.cases import NETWORK, rewired, run, unconverged
from tests.samples import AWKWARD, correlated


def sklearn_precision(covariance, penalty):
    shifted = covariance + penalty * np.eye(len(covariance))
    return graphical_lasso(shifted, penalty, tol=1e-6, enet_tol=1e-9)[1]


def test_chooses_its_penalty_by_the_one_standard_error_rule():
    values = stats.zscore(correlated(60, 6), ddof=1)
    folds, penalties = np.random.default_rng(3).permutation(60) % 5, np.geomspace(1, 0.01, 20)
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
def test_gives_partial_correlations_of_the_graphical_lasso(align):
    table, groups = rewired()
    result = run(table, groups, "indeed", align=align)
    penalties = result.details(NETWORK)["penalties"]
    assert (penalties[0] == penalties[1]) == bool(align)
    for group, penalty in zip("ab", penalties, strict=True):
        precision = sklearn_precision(table[groups == group].corr().to_numpy(), penalty)
        expected = np.eye(12) - precision / np.sqrt(np.outer(*[precision.diagonal()] * 2))
        np.testing.assert_allclose(result.network(NETWORK, group), expected, atol=1e-3)


def test_activity_adds_the_rewired_neighbours_expression():
    table, groups = rewired()
    table.loc[groups == "b", "g00"] += 1
    result = run(table, groups, "indeed", n_permutations=39)
    genes, edges = result.genes.set_index("gene"), result.edges(NETWORK).query("fdr <= 0.05")
    null = sm.GLM((groups == "b") * 1.0, np.ones(160), sm.families.Binomial()).fit()
    chi_square = null.score_test(exog_extra=table[["g00"]].to_numpy())[0]
    assert genes.loc["g00", "de_z"] == pytest.approx(np.sqrt(chi_square).item())
    neighbours = edges["gene2"][edges["gene1"] == "g00"].tolist()
    assert genes.loc["g00", "degree"] == len(neighbours) > 0
    assert genes.loc["g00", "activity"] == pytest.approx(
        genes["de_z"][["g00", *neighbours]].abs().sum()
    )


def test_constant_genes_have_no_say_in_the_penalty():
    values, flat = correlated(30, 8), np.ones((30, 3))
    alone, beside_flat, only_flat = (
        indeed.choose_penalty(x, 0, lambda: None) for x in (values, np.hstack([values, flat]), flat)
    )
    assert 0.01 < alone == beside_flat < only_flat


@pytest.mark.parametrize("spoil", AWKWARD.values(), ids=AWKWARD)
def test_each_graphical_lasso_of_a_stack_is_optimal(spoil, monkeypatch):
    """At the optimum, the fitted covariance is off the data's by the penalty's subgradient."""
    monkeypatch.setattr(glasso, "_ENTRIES_BETWEEN_CHECKPOINTS", 1000)
    scores = np.array([standardise(spoil(correlated(8, 10, seed))) for seed in range(3)])
    correlations = scores.mT @ scores / 7
    for fit in glasso.glasso_path(correlations, np.array([0.5, 0.05]), 1e-10):
        pulls = (np.linalg.inv(fit.precision) - correlations) / fit.penalty
        linked = np.abs(fit.precision) > 1e-8
        assert fit.converged
        assert np.abs(pulls).max() < 1 + 1e-6
        np.testing.assert_allclose(pulls[linked], np.sign(fit.precision[linked]), atol=1e-6)


def test_says_when_a_fit_does_not_converge(monkeypatch):
    assert not unconverged("indeed")
    monkeypatch.setattr(glasso, "_MOST_SWEEPS", 1)
    assert unconverged("indeed")
