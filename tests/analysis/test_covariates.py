import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from statsmodels.formula.api import ols

import dnapath_widgets as dw
from benchmarks import datasets
from benchmarks.designs import NESTED, batched
from tests.samples import PATHWAYS, assert_same, run, study


@pytest.fixture
def cohort():
    table, groups = study((20, 20))
    random = np.random.default_rng(0)
    batch = np.where(groups == "a", random.integers(0, 4, 40), random.integers(2, 5, 40))
    extra = pd.DataFrame({"age": random.normal(50, 9, 40), "batch": batch}, table.index)
    return table, groups, extra


def notes_of(result):
    return " ".join(result.notes)


@pytest.mark.parametrize("align", ["auto", False])
def test_a_network_is_the_correlation_of_its_groups_own_residuals(cohort, align):
    table, groups, extra = cohort
    result = run(table, groups, covariates=extra, measure="pearson", align=align)
    for group in "ab":
        rows = table.join(extra)[groups == group]
        left = [ols(f"{gene} ~ age + C(batch)", rows).fit().resid for gene in PATHWAYS["first"]]
        expected = np.corrcoef(left) - np.eye(len(left))
        assert_allclose(result.network("first", group), expected, atol=1e-9)


def test_the_covariates_effects_and_the_samples_order_change_no_score(cohort):
    table, groups, extra = cohort
    random = np.random.default_rng(1)
    moved = table + random.normal(size=(5, table.shape[1]))[extra["batch"]]
    moved += np.outer(extra["age"], random.normal(size=table.shape[1]))
    first, second = (
        run(values, groups, covariates=extra).pathways[["score", "pvalue"]]
        for values in (table, moved.iloc[::-1])
    )
    pd.testing.assert_frame_equal(first, second, rtol=1e-7)


def test_differential_expression_is_the_linear_models(cohort):
    table, groups, extra = cohort
    fit = ols("g03 ~ group + age + C(batch)", table.join(extra).join(groups)).fit()
    gene = run(table, groups, covariates=extra).gene_summary.loc["g03"]
    assert gene["de_pvalue"] == pytest.approx(fit.pvalues["group[T.b]"])


def test_an_unbalanced_batch_does_not_pass_for_differential_expression():
    design, random = batched([17, 3], [3, 17]), np.random.default_rng(0)
    values = (
        random.normal(size=(40, 4000)) + random.normal(size=(2, 4000))[design.covariates["batch"]]
    )
    result = datasets.compare_all(np.split(values, 400, axis=1), **design.keywords)
    assert (result.gene_summary["de_pvalue"] <= 0.05).mean() == pytest.approx(0.05, abs=0.015)


def test_groups_without_a_shared_batch_have_no_test_of_expression_and_stay_in_the_tables():
    design = NESTED["no batch shared"]
    values = design.null_data(datasets.gaussian, 8, np.random.default_rng(0))
    result = datasets.compare_all([values], **design.keywords)
    assert result.pathways["de_pvalue"].isna().all()
    assert len(result.filter_pathways()) == 1
    assert result.filter_pathways(max_de_pvalue=0.05).empty
    assert "can be told from 'batch' alone" in notes_of(result)


def test_a_constant_covariate_changes_nothing(cohort):
    table, groups, _ = cohort
    result = run(table, groups, covariates=pd.Series("x", table.index, name="site"))
    pd.testing.assert_frame_equal(result.pathways, run(table, groups).pathways)


def test_levels_that_use_up_a_group_are_refused(cohort):
    table, groups, _ = cohort
    levels = groups.groupby(groups).cumcount() + 7 * (groups == "b")
    levels = levels.mask(levels == 8, 7).astype(str).rename("site")
    with pytest.raises(dw.InputError, match=r"too few to adjust for 'site' \(26 categories\)"):
        run(table, groups, covariates=levels)


@pytest.mark.parametrize(
    ("name", "values", "kind"),
    [
        ("batch", np.arange(40) % 13 + 1, "13 categories"),
        ("x", np.arange(40) % 13 + 1, "13 categories"),
        ("age", np.arange(40) % 17 + 1, "a number"),
        ("x", np.arange(40) % 23 + 40, "a number"),
    ],
)
def test_numbered_batches_are_categories_and_whole_ages_are_numbers(cohort, name, values, kind):
    table, groups, _ = cohort
    column = pd.Series(values, groups.sort_values().index, name=name)
    assert f"'{name}' ({kind})" in notes_of(run(table, groups, covariates=column))


def test_the_patient_as_a_covariate_is_pairing(cohort):
    table, groups, _ = cohort
    patient = groups.groupby(groups).cumcount().map("P{}".format).rename("patient")
    result = run(table, groups, covariates=patient)
    assert_same(result, run(table, groups, paired_by=patient))
    assert result.parameters["paired_by"] == "patient"
    assert "Compared 20 pairs, matched by 'patient'." in result.notes


def test_a_sample_alone_in_its_stratum_is_left_out(cohort):
    table, groups, _ = cohort
    subject = groups.groupby(groups).cumcount().rename("subject")
    subject = subject.mask((groups == "b") & (subject < 3), subject + 50)
    result = run(table, groups, strata=subject)
    assert result.group_sizes == {"a": 17, "b": 17}
    assert "Left out 6 samples whose stratum holds no other group" in notes_of(result)


def test_a_silent_gene_stays_silent_under_covariates(cohort):
    table, groups, extra = cohort
    silenced = groups.index[groups == "b"][2:]
    table.loc[silenced, "g03"] = table["g03"].min() - 1
    assert run(table, groups, covariates=extra).gene_summary.at["g03", "silent_in"] == "b"
