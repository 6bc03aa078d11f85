"""Words for a gap, spellings and numbers in text are read alike from every source."""

import anndata
import numpy as np
import pandas as pd
import pytest

import dnapath_widgets as dw
from dnapath_widgets.analysis.annotations import levels_of, look_up
from tests.samples import PATHWAYS, assert_same, run, study

AGES = [str(age) for age in range(30, 84, 2)]


def read(cells, keyword="groupby", dtype=object, name="x"):
    samples = pd.DataFrame({name: pd.Series(cells, dtype=dtype)}).rename(index=str)
    return look_up(name, samples, keyword)


@pytest.fixture(params=["Series", "DataFrame", "categorical", "sheet"])
def given(request, tmp_path):
    """Hand a column to `compare` in one of the possible ways."""

    def as_source(table, column):
        if request.param == "Series":
            return table, column
        if request.param == "DataFrame":
            return table.join(column), column.name
        if request.param == "categorical":
            return anndata.AnnData(table, column.astype("category").to_frame()), column.name
        table.to_csv(tmp_path / "x.csv")
        column.to_csv(tmp_path / "sheet.csv")
        data = dw.read_expression(tmp_path / "x.csv", tmp_path / "sheet.csv", genes_in="columns")
        return data, column.name

    return as_source


@pytest.mark.parametrize(
    "word", ["unknown", "Not Reported", "-", "?", ".", "nan", "[Not Available]", "'--", "n.d."]
)
def test_samples_of_unknown_group_are_left_out(given, word):
    table, groups = study()
    result = run(*given(table, groups.mask(table.index < "s005", word)))
    assert_same(result, run(table[5:], groups[5:]))


def test_an_unknown_group_can_be_asked_for(given):
    table, groups = study()
    data, groupby = given(table, groups.mask(table.index < "s005", "unknown"))
    prepared = dw.plan(data, PATHWAYS, groupby=groupby, groups=["unknown", "a"])
    assert prepared.cohort.membership["unknown"].sum() == 5


def test_spellings_of_a_group_are_one_group(given):
    table, groups = study()
    result = run(*given(table, groups.mask(table.index < "s005", groups.str.upper() + " ")))
    assert_same(result, run(table, groups))
    assert "in another spelling" in " ".join(result.notes)


@pytest.mark.parametrize(("word", "value"), [("unknown", np.nan), ("nd", np.nan), (">89", 89)])
def test_one_word_leaves_age_a_number(given, word, value):
    table, groups = study()
    data, age = given(table, pd.Series([word, *AGES[1:]], table.index, name="age"))
    expected = pd.Series([value, *map(float, AGES[1:])], table.index, name="age")
    assert_same(run(data, groups, covariates=age), run(table, groups, covariates=expected))


@pytest.mark.parametrize(
    "levels",
    [
        ["+", "-"],
        ["+", "+/-", "-"],
        ["++", "+-", "--"],
        ["-", "1+", "2+"],
        ["-", "LPS"],
        ["HFD", "HFD+drug", "ND"],
        ["AA", "Aa", "aa"],
        ["WT", "het", "null"],
        ["10", "5", "none"],
        ["0", "1+", "2+", "3+"],
        ["<50", ">=50"],
        ["01", "02", "03", "04", "05"],
        [str(batch) for batch in range(1, 14)],
    ],
)
@pytest.mark.parametrize("dtype", [object, "category", "string"])
def test_real_levels_stay(levels, dtype):
    column = read(levels * 2, "covariates", dtype)
    assert column.tolist() == levels * 2


def test_the_order_of_categories_is_kept():
    dtype = pd.CategoricalDtype(["wild type", "?", "Wild-type", "mutant"])
    column = read(["mutant", "wild type", "wild type", "Wild-type", "?"], dtype=dtype)
    assert levels_of(column) == ["wild type", "mutant"]


@pytest.mark.parametrize("dtype", [object, "category"])
@pytest.mark.parametrize(
    ("cell", "value"),
    [("90+", 90), ("<1", 1), ("≥ 90", 90), ("61,5", 61.5), ("None", np.nan), ("45 yrs", 45)],
)
def test_measurements_in_text_are_numbers(cell, value, dtype):
    np.testing.assert_equal(read([cell, *AGES], dtype=dtype).tolist(), [value, *map(int, AGES)])


@pytest.mark.parametrize("style", ["{}", "{:02}"])
def test_childrens_ages_are_no_codes(style):
    ages = [*range(1, 18)] * 3
    assert read([*map(style.format, ages)], "covariates", name="age").tolist() == ages


def test_codes_are_no_measurements():
    assert read(range(30), "covariates", "category").dtype == "category"
    subjects = [f"1.{number}" for number in range(1, 21)]
    assert read(subjects, "paired_by").tolist() == subjects


@pytest.mark.parametrize("word", ["adult", "4O", "30-40"])
def test_a_stray_word_in_a_covariate_is_named(word):
    with pytest.raises(dw.InputError, match=f"'age' holds numbers, but '{word}'"):
        read([word, *AGES], "covariates", name="age")


def test_unknown_subjects_are_no_pair():
    table, _ = study((8, 8))
    groups = pd.Series(["a", "b"] * 8, table.index)
    subjects = pd.Series(["?", "?", "P1", "p1", *np.repeat(list("cdefgh"), 2)], table.index)
    assert len(dw.plan(table, PATHWAYS, groupby=groups, paired_by=subjects).values) == 14


@pytest.mark.parametrize("style", ["Pt_{}", "pt{}", "Pt-{:03}"])
def test_a_series_is_matched_as_a_sheet_is(style):
    table, groups = study()
    table.index = groups.index = [f"Pt_{number:02}" for number in range(27)]
    renamed = groups.set_axis([style.format(number) for number in range(27)])
    assert_same(run(table, renamed), run(table, groups))


def test_positions_are_not_taken_for_numbered_samples():
    table, groups = study()
    with pytest.raises(dw.InputError, match="Index it by sample name"):
        run(table.set_axis(range(1, 28)), groups.reset_index(drop=True))
