import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import dnapath_widgets as dw
from tests import twins
from tests.samples import PATHWAYS, assert_same, run, study


def test_a_dataframe_can_carry_its_own_annotations():
    table, groups = study()
    assert_same(run(table.assign(group=groups), "group"), run(table, groups))


def test_unlabelled_samples_and_other_groups_are_left_out_and_counted():
    table, groups = study((8, 8, 5))
    codes = groups.map({"a": 10, "b": 2, "c": 3}).mask(table.index == "s000")
    result = run(table, codes, groups=(2, "10"))
    kept = codes.isin([2, 10])
    assert_same(result, run(table[kept], codes[kept]))
    assert result.groups == ("2", "10")
    assert "Left out 1 sample with no group label: 's000'." in result.notes
    assert any("samples of other groups" in note for note in result.notes)


def test_covariates_are_regressed_out_with_the_group_in_the_model():
    from statsmodels.formula.api import ols

    table, groups = study((15, 15))
    random = np.random.default_rng(0)
    extra = pd.DataFrame({"age": random.normal(50, 9, 30), "batch": [1, 2, 3] * 10}, table.index)
    result = run(table, groups, covariates=extra)
    fit = ols("g03 ~ group + age + C(batch)", table.join(extra).join(groups)).fit()
    adjusted = result.expression("g03")["g03"]
    assert_allclose(adjusted - adjusted.groupby(groups).transform("mean"), fit.resid, atol=1e-10)
    assert result.gene_summary.at["g03", "log2fc"] == pytest.approx(fit.params["group[T.b]"])
    assert "'age' (a number), 'batch' (3 categories)" in " ".join(result.notes)


def test_a_covariate_that_nearly_is_the_grouping_gets_a_note():
    table, groups = study((20, 20))
    batch = groups.rename("batch").mask(table.index == groups.index[groups == "a"][0], "b")
    assert "nearly coincide with 'batch'" in " ".join(run(table, groups, covariates=batch).notes)


@pytest.fixture
def paired():
    table, _ = study((6, 7), n_genes=5)
    return table.assign(group=[*"ab" * 6, "a"], subject=np.arange(13) // 2)


def test_pairs_swap_within_subject_as_in_scipy(paired):
    result = run(paired, "group", None, paired_by="subject", align=False)
    x = paired.iloc[:12, :5].to_numpy()

    def score(first, second):
        return twins.scores([twins.pcor(x[first]), twins.pcor(x[second])])["pathway"][0]

    rows = np.arange(0, 12, 2), np.arange(1, 12, 2)
    expected = stats.permutation_test(
        rows, score, permutation_type="samples", alternative="greater"
    )
    assert result.pathways["pvalue"].iloc[0] == pytest.approx(expected.pvalue)
    genes = result.genes.sort_values("gene")
    assert_allclose(genes["de_pvalue"], stats.ttest_rel(x[::2], x[1::2]).pvalue)
    assert "Left out 1 sample whose subject is missing from a group: 's012'." in result.notes


def test_the_subject_is_never_a_covariate(paired):
    paired["subject"] = paired["subject"].astype(str)
    with pytest.raises(dw.InputError, match="subject cannot be a covariate"):
        run(paired, "group", None, paired_by="subject", covariates="subject")


def test_three_groups_get_one_test_and_keep_their_networks():
    table, groups = study((9, 12, 10))
    result = run(table, groups, align=False)
    networks = [twins.pcor(table.loc[groups == g, PATHWAYS["first"]].to_numpy()) for g in "abc"]
    assert result.pathways.at["first", "score"] == pytest.approx(
        twins.scores(networks)["pathway"][0]
    )
    assert_allclose(
        twins.condensed(result.network("first", "c").to_numpy()), twins.condensed(networks[2])
    )
    changes = [
        edges.sort_values(["gene1", "gene2"])["change"].tolist()
        for edges in (
            result.edges("first", pair=("c", "a")),
            run(table, groups, groups=("c", "a"), align=False).edges("first"),
        )
    ]
    assert changes[0] == changes[1]


def test_probabilities_of_zero_and_one_are_labels():
    table, groups = study()
    assert_same(run(table, pd.get_dummies(groups, dtype=float)), run(table, groups))


def test_probabilities_weight_each_groups_estimate():
    table, _ = study()
    first = np.random.default_rng(0).uniform(size=len(table))
    probabilities = pd.DataFrame({"x": first, "y": 1 - first}, table.index)
    result = run(table, probabilities, measure="pearson", align=False)
    covariance = np.cov(table[PATHWAYS["first"]].T, aweights=1 - first)
    expected = covariance / np.sqrt(np.outer(covariance.diagonal(), covariance.diagonal()))
    assert_allclose(result.network("first", "y"), expected - np.eye(7), atol=1e-12)
    assert_allclose(result.samples["probability1"], first)
    with pytest.raises(dw.InputError, match="'kendall' cannot weight samples"):
        run(table, probabilities, measure="kendall")


def test_without_pathways_all_genes_are_one_network():
    table, groups = study((20, 20), n_genes=320)
    result = run(table, groups, None, n_permutations=19, align=False)
    expected = twins.pcor(table[groups == "a"].to_numpy())
    found = result.network("All genes", "a").loc[table.columns, table.columns].to_numpy()
    assert_allclose(twins.condensed(found), twins.condensed(expected), atol=1e-10)
