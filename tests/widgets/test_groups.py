"""Every way to divide the samples, each run and then reproduced from the code on screen."""

import numpy as np
import pandas as pd
import pytest
from anndata import AnnData

import dnapath_widgets as dw
from tests.pl import results
from tests.widgets.visitor import run, settle


@pytest.fixture(scope="module")
def patients():
    """Those on the left, whose first two genes go together, die early."""
    cohort, order = results.cohort(), np.arange(400)
    chance = np.where(order < 200, 0.9, 0.2)
    samples = cohort[["side"]].assign(
        age=20.0 + order % 50,
        days=1.0 + order,
        status=np.where(order % 10 == 0, "living", "deceased"),
        batch=np.where(order == 0, np.nan, order % 4),
        tumour=chance,
        normal=1 - chance,
    )
    return AnnData(cohort.drop(columns="side"), samples)


@pytest.fixture
def setup(open_setup, patients):
    setup = open_setup(patients)
    setup.pathways.search.value = "Planted"
    return setup


@pytest.fixture
def given(patients):
    return {"data": patients, "pathways": results.PATHWAYS}


def test_the_order_of_ticking_is_the_order_of_the_groups(setup, given):
    setup.groups.groups.value = ["right", "left"]
    assert run(setup, **given).groups == ("right", "left")


def test_a_cut_of_a_number(setup, given):
    setup.groups.column.value = setup.groups.cut
    assert [item["name"] for item in setup.groups.groups.items] == ["age ≤ 44.5", "age > 44.5"]
    setup.groups.cut.cuts.value = "29,5"
    assert "not a list of numbers" in settle(setup)
    setup.groups.cut.cuts.value = "59, 29"
    assert run(setup, **given).group_sizes == {"age ≤ 29": 80, "29 < age ≤ 59": 240, "age > 59": 80}


def test_survival_with_its_cox_models(setup, given, patients):
    form = setup.groups.survival
    setup.groups.column.value = form
    form.time.value, form.event.value = "days", "status"
    assert "what marks an event" in settle(setup)
    form.level.value, form.cutoffs.value = "deceased", "200 250"
    setup.network.measure.value = "pearson"
    assert run(setup, **given).group_sizes == {"long": 150, "short": 180}

    rows = dw.widgets.SurvivalTable(setup.state).rows.set_index("gene")
    died = patients.obs["status"] == "deceased"
    expected = dw.cox_models(patients, rows.index, time="days", event=died)
    assert {"g00", "g01"} <= set(rows.index)
    pd.testing.assert_series_equal(rows["hazard_ratio"], expected["hazard_ratio"])
    setup.state.result = results.planted()
    assert dw.widgets.SurvivalTable(setup.state).rows.empty


def test_group_probabilities(setup, given):
    setup.groups.column.value = setup.groups.probabilities
    setup.groups.probabilities.columns.value = ["tumour", "normal"]
    assert run(setup, **given).samples["probability1"].round(6).unique().tolist() == [0.9, 0.2]


def test_an_uncut_number_needs_a_method_that_follows_it(setup, given):
    setup.groups.column.value = setup.groups.continuous
    assert "Only 'DINGO' can follow a number" in settle(setup)
    setup.network.method.value = "dingo"
    assert run(setup, **given).groups == ("low age", "high age")


def test_a_subset_by_two_columns_and_by_name_with_a_covariate(setup, given, patients):
    subset = setup.subset
    subset.column.value, subset.levels.value = "batch", ["0", "1"]
    subset.column.value, subset.levels.value = "status", ["deceased"]
    subset.without.value = "s004, nobody"
    assert "no sample 'nobody'" in settle(setup)
    subset.without.value = "s004"
    setup.design.covariates.value = ["age"]
    expected = patients.obs.query("batch <= 1 and status == 'deceased'").drop("s004")
    result = run(setup, **given)
    assert list(result.samples.index) == list(expected.index)
    assert result.parameters["covariates"] == ["age"]
    assert setup.groups.groups.items[0]["note"] == f"{(expected['side'] == 'left').sum()} samples"
    assert setup.state.preview.size.startswith(f"{len(expected)} samples")
    subset.levels.value = []
    assert "No sample is left" in settle(setup)
    subset.column.index = 0
    assert "399 samples" in settle(setup)
