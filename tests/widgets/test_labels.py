"""The set-up reads labels and numbers as `compare` does, and its code reproduces that."""

import numpy as np
import pytest
from anndata import AnnData

from tests.pl import results
from tests.widgets.visitor import run


@pytest.fixture(scope="module")
def given():
    cohort, order = results.cohort(), np.arange(400)
    ages = (20 + order % 50).astype(str).astype(object)
    ages[:3] = ">89", "unknown", None
    samples = cohort[["side"]].astype(object)
    samples.iloc[:3, 0] = "LEFT", "?", "not reported"
    status = np.where(order % 10 == 0, "unknown", np.where(order % 10 == 1, "living", "deceased"))
    samples = samples.assign(age=ages, days=1.0 + order, status=status)
    return {"data": AnnData(cohort.drop(columns="side"), samples), "pathways": results.PATHWAYS}


@pytest.fixture
def setup(open_setup, given):
    setup = open_setup(given["data"])
    setup.pathways.search.value = "Planted"
    return setup


def test_groups_are_listed_as_they_are_compared(setup, given):
    assert [item["note"] for item in setup.groups.groups.items] == ["198 samples", "200 samples"]
    assert run(setup, **given).group_sizes == {"left": 198, "right": 200}


def test_numbers_in_text_can_be_cut(setup, given):
    setup.groups.column.value = setup.groups.cut
    setup.groups.cut.column.value, setup.groups.cut.cuts.value = "age", "59"
    assert run(setup, **given).group_sizes == {"age ≤ 59": 317, "age > 59": 81}


def test_an_unknown_status_is_not_taken_for_censoring(setup, given):
    form = setup.groups.survival
    setup.groups.column.value = form
    form.time.value, form.event.value = "days", "status"
    form.level.value, form.cutoffs.value = "deceased", "200 250"
    compared = run(setup, **given).samples.index
    assert "unknown" not in given["data"].obs.loc[compared, "status"].tolist()
