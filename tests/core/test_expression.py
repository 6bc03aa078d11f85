import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from dnapath_widgets.core.design import Design
from dnapath_widgets.core.expression import differential_expression
from dnapath_widgets.core.null import benjamini_hochberg
from tests.samples import correlated


def expression_pvalues(values, design):
    return differential_expression(values, design)[1]


def test_two_groups_get_welchs_t_test():
    x, labels = correlated(20, 5), np.tile([0, 1, 1, 1], 5)
    expected = stats.ttest_ind(x[labels == 0], x[labels == 1], equal_var=False).pvalue
    assert_allclose(expression_pvalues(x, Design.from_labels(labels)), expected)


def test_more_groups_get_welchs_one_way_test():
    from statsmodels.stats.oneway import anova_oneway

    x, labels = correlated(20, 3), np.tile([0, 1, 2, 2], 5)
    expected = [anova_oneway(column, labels).pvalue for column in x.T]
    assert_allclose(expression_pvalues(x, Design.from_labels(labels)), expected)


@pytest.mark.parametrize("n_groups", [2, 3])
def test_pairs_get_the_repeated_measures_test(n_groups):
    from statsmodels.stats.anova import AnovaRM

    order = np.random.default_rng(0).permutation(7 * n_groups)
    x, (subjects, labels) = correlated(len(order), 2), np.divmod(order, n_groups)
    table = pd.DataFrame({"x": x[:, 0], "subject": subjects, "group": labels})
    expected = AnovaRM(table, "x", "subject", ["group"]).fit().anova_table["Pr > F"].iloc[0]
    found = expression_pvalues(x, Design.from_labels(labels, subjects, paired=True))
    assert found[0] == pytest.approx(expected)


def test_genes_without_variance_get_a_number():
    x = np.array([[0, 0, 0, 1, 2, 4], [0, 0, 0, 1, 1, 1], [3, 3, 3, 3, 3, 3.0]]).T
    found = expression_pvalues(x, Design.from_labels(np.repeat([0, 1], 3)))
    assert_allclose(found, [stats.ttest_1samp([1, 2, 4], 0).pvalue, 0, 1], atol=1e-12)


def test_benjamini_hochberg_equals_scipy():
    pvalues = np.random.default_rng(0).integers(1, 40, 200) ** 2 / 1600
    assert_allclose(benjamini_hochberg(pvalues), stats.false_discovery_control(pvalues))
