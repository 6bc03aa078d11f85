import numpy as np
import pytest

import dnapath_widgets as dw
from dnapath_widgets.core.design import Design
from dnapath_widgets.core.resampling import Permutations
from tests.methods.cases import NETWORK, rewired, run
from tests.samples import assert_same


@pytest.fixture
def aged():
    table, groups = rewired(20)
    return table.assign(age=np.arange(40.0)), groups


def test_samples_without_a_value_are_left_out_before_the_halves_are_cut(aged):
    table = aged[0].copy()
    table.loc[table["age"] < 10, "age"] = np.nan
    result = run(table, "age", "dingo")
    assert result.group_sizes == {"low age": 15, "high age": 15}
    assert result.samples["covariate"].tolist() == list(range(10, 40))
    assert any("at 17 and 32" in note for note in result.notes)


def test_the_parameters_and_any_order_reproduce_the_result(aged):
    result = run(aged[0], "age", "dingo")
    assert_same(result, dw.compare(aged[0].iloc[::-1], None, progress=False, **result.parameters))


def test_the_unit_does_not_matter(aged):
    years, days = (run(aged[0].assign(age=aged[0]["age"] * k), "age", "dingo") for k in (1, 365))
    np.testing.assert_allclose(
        years.network_at(NETWORK, 7), days.network_at(NETWORK, 7 * 365), atol=1e-3
    )


def test_a_few_numbers_are_groups(aged):
    result = run(aged[0].assign(age=np.arange(40) % 3), "age", "dingo")
    assert result.groups == ("0", "1", "2")
    with pytest.raises(dw.InputError, match="no continuous covariate"):
        result.network_at(NETWORK, 1)


def test_a_value_that_most_samples_share_goes_to_one_half(aged):
    result = run(aged[0].assign(age=aged[0]["age"].clip(upper=15)), "age", "dingo")
    assert result.group_sizes == {"low age": 15, "high age": 25}


def test_bad_input(aged):
    table, groups = aged
    with pytest.raises(dw.InputError, match="paired_by needs groups"):
        run(table, "age", "dingo", paired_by=groups)
    with pytest.raises(dw.InputError, match="infinite"):
        run(table.replace({"age": {3.0: np.inf}}), "age", "dingo")
    with pytest.raises(dw.InputError, match="finite number"):
        run(table, "age", "dingo").network_at(NETWORK, np.nan)
    with pytest.raises(dw.InputError, match="40 groups"):
        run(table, "age", "dgca")


def test_every_order_of_a_covariate_is_a_permutation():
    halves = Design.from_labels(np.array([0, 0, 1, 1]))
    design = Design(halves.membership, halves.strata, covariate=np.arange(4.0))
    permutations = Permutations(design, 99, seed=0)
    assert len(np.unique(permutations.draw_all(), axis=0)) == permutations.count == 23
