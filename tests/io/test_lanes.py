"""Lanes give the result of the summed table, however they arrive."""

import anndata
import numpy as np
import pandas as pd
import pytest

import dnapath_widgets as dw
from tests.samples import PATHWAYS, assert_same, run, study

NAMES = [f"P{number}" for number in range(1, 13)]
GROUPS = pd.Series(["a", "b"] * 6, NAMES, name="group").rename_axis("sample")
SUMMED = np.rint(2 ** study((6, 6))[0].clip(upper=9) * 20).set_axis(NAMES)


def in_lanes(style="{}_L00{}"):
    """Split each sample's reads between two lanes, and say whose each row is."""
    first = np.random.default_rng(0).binomial(SUMMED.astype(int), 0.4)
    table = pd.concat([SUMMED * 0 + first, SUMMED - first])
    rows = pd.DataFrame(
        {"sample": NAMES * 2, "lane": np.repeat([1, 2], 12), "group": [*GROUPS] * 2}
    )
    rows.index = [style.format(s, lane, s[1:]) for s, lane in rows[["sample", "lane"]].to_numpy()]
    return table.set_axis(rows.index), rows


def assert_as_summed(data, groupby="group"):
    result = run(data, groupby, scale="auto")
    assert_same(result, run(SUMMED, GROUPS, scale="auto"))
    assert "Added up 24 lanes into 12 samples" in " ".join(result.notes)


@pytest.mark.parametrize("style", ["{}_L00{}", "{0}_S{2}_L00{1}_R1_001", "{}.lane{}"])
@pytest.mark.parametrize("sheet", ["by sample", "by lane", "samples repeated", "none"])
def test_lanes_of_a_file_are_added_up(write, style, sheet):
    table, rows = in_lanes(style)
    path = write("x.csv", table.T.to_csv(index_label="gene"))
    if sheet == "none":
        assert_as_summed(dw.read_expression(path), rows["group"])
        return
    text = {"by sample": GROUPS, "by lane": rows}.get(sheet, rows.set_index("sample")).to_csv()
    data = dw.read_expression(path, write("sheet.csv", text))
    pd.testing.assert_frame_equal(data.to_df(), SUMMED)
    assert_as_summed(data)


def test_a_sheet_tells_the_lanes_of_runs(write):
    table, rows = in_lanes("SRR{2}0{1}")
    assert_as_summed(dw.read_expression(write("x.csv", table.T.to_csv(index_label="gene")), rows))


def test_one_file_a_lane(write):
    lanes = in_lanes()[0].iterrows()
    paths = [
        write(f"{name}.txt", row.rename("count").to_csv(index_label="gene")) for name, row in lanes
    ]
    assert_as_summed(dw.read_expression(paths, GROUPS))


def test_lanes_in_memory_are_added_up():
    table, rows = in_lanes()
    assert_as_summed(table, GROUPS)
    assert_as_summed(table, rows["group"])
    assert_as_summed(table.join(rows["group"]))
    assert_as_summed(anndata.AnnData(table, rows))
    prepared = dw.plan(anndata.AnnData(table, rows), PATHWAYS, groupby="group", covariates="lane")
    assert prepared.cohort.covariates["lane"].tolist() == ["1+2"] * 12


def test_logarithms_are_averaged():
    table, rows = in_lanes()
    logs = np.log2(1 + table)
    assert_same(run(logs, GROUPS), run(logs.groupby(rows["sample"]).mean(), GROUPS))


def test_lanes_that_disagree_are_asked_about(write):
    table, rows = in_lanes()
    rows.loc["P1_L002", "group"] = "b"
    data = dw.read_expression(write("x.csv", table.T.to_csv(index_label="gene")), rows)
    with pytest.raises(dw.InputError, match=r"'P1_L001' and 'P1_L002'.*disagree about 'group'"):
        run(data, "group")


@pytest.mark.parametrize(
    "names",
    [
        [f"P{k}_L00{k % 4 + 1}" for k in range(12)],
        [f"{group}_S{k}_L00{k % 2 + 1}" for k, group in enumerate(GROUPS)],
        [f"{group}_L{k // 2 + 1}" for k, group in enumerate(GROUPS)],
        [f"{group}_{k // 2 + 1}" for k, group in enumerate(GROUPS)],
        [f"{group}_L{k + 1:03}" for k, group in enumerate(GROUPS)],
        [f"L00{k // 2 + 1}_{group}" for k, group in enumerate(GROUPS)],
        [f"{group}_lane{k + 1}" for k, group in enumerate(GROUPS[:8])],
    ],
)
def test_other_names_are_samples_of_their_own(names):
    table, groups = (each[: len(names)].set_axis(names) for each in (SUMMED, GROUPS))
    assert len(dw.plan(table, PATHWAYS, groupby=groups).values) == len(names)
