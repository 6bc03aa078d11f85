"""Rows that are no independent samples are asked about, and ordinary studies are not."""

import anndata
import numpy as np
import pandas as pd
import pytest

import dnapath_widgets as dw
from tests.samples import PATHWAYS, study


@pytest.fixture(scope="module")
def patients():
    data = dw.example()
    return data[data.obs["lineage"] == "B"].to_df()


def halves(table):
    return pd.Series(np.arange(len(table)) % 2, table.index).map({0: "a", 1: "b"})


def prepare(data, groupby=None, **keywords):
    genes = data.columns if isinstance(data, pd.DataFrame) else data.var_names
    groupby = halves(data) if groupby is None else groupby
    return dw.plan(data, {"all": genes[:250]}, groupby=groupby, min_coverage=0, **keywords)


def assert_asks(message, *arguments, **keywords):
    with pytest.raises(dw.InputError, match=f"{message}.*independent=True"):
        prepare(*arguments, **keywords)


def framed(array):
    return pd.DataFrame(array).add_prefix("g").add_prefix("s", axis=0)


def with_copies(table, count, noise):
    errors = np.random.default_rng(0).normal(0, noise, table[:count].shape)
    return pd.concat([table, (table[:count] + errors).add_suffix("x", axis=0)])


@pytest.mark.parametrize("noise", [0, 0.1, 0.25])
@pytest.mark.parametrize("count", [1, 10, 30])
def test_copies_are_asked_about(patients, count, noise):
    table = with_copies(patients[:30], count, noise)
    assert_asks("'01005' and '01005x'", table)
    assert len(prepare(table, independent=True).values) == 30 + count


@pytest.mark.parametrize("times", [3, 4, 6])
def test_several_copies_are_asked_about(patients, times):
    assert_asks("far closer", framed(np.tile(patients[:10], (times, 1))))


def test_resequenced_libraries_are_asked_about():
    random = np.random.default_rng(0)
    means = random.lognormal(4, 1.5, 5000) * random.gamma(10, 0.1, (20, 5000))
    prepare(framed(random.poisson(means)))
    assert_asks("4 sets", framed(random.poisson(np.vstack([means, means[:4] / 2]))))


@pytest.mark.parametrize("keyword", ["paired_by", "covariates", "strata"])
def test_declared_pairs_may_be_close(patients, keyword):
    table = with_copies(patients[:10], 10, 0.1)
    groups = pd.Series(np.repeat(["a", "b"], 10), table.index)
    assert_asks("paired_by", table, groups)
    prepare(table, groups, **{keyword: table.index.to_series().str[:5]})


@pytest.mark.parametrize("sizes", [(3, 3), (3, 3, 3, 3), (20, 2), (5,) * 8, (30, 3, 2)])
def test_strong_subtypes_are_no_copies(sizes):
    random = np.random.default_rng(0)
    centres = np.repeat(random.normal(0, 5, (len(sizes), 800)), sizes, axis=0)
    prepare(framed(centres + random.normal(size=centres.shape)), scale="log")


def test_no_subset_of_the_example_has_copies():
    table, random = dw.example().to_df(), np.random.default_rng(0)
    for size in [6, 8, 12, 20, 40, 128] * 3:
        prepare(table.sample(size, random_state=random), scale="log")


@pytest.mark.parametrize("name", ["tcga", "expo", "vdx"])
def test_real_cohorts_run(external_data, name):
    files = (external_data / f"breast/{name}_{end}" for end in ("expr.tsv.gz", "samples.tsv"))
    notes = " ".join(prepare(dw.read_expression(*files), "er", scale="log").notes)
    assert ("'GSM53027' and 'GSM53059'" in notes) == (name == "expo")


@pytest.mark.parametrize(
    ("style", "other"),
    [
        ("TCGA-A1-{:04}-01A-11R", "TCGA-A1-0000-01B-21R"),
        ("TCGA.A1.{:04}.01", "TCGA.A1.0000.11"),
        ("P{}_techrep1", "P0_techrep2"),
    ],
)
def test_a_patient_is_recognised_by_name(style, other):
    table = study()[0].set_axis([*map(style.format, range(26)), other])
    assert_asks("by their names", table)
    prepare(table, halves(table).mask(table.index == other, "b"))


def test_one_row_of_a_sheet_labels_no_two_samples_of_a_group(tmp_path):
    table = study((8, 8))[0].set_axis([f"P{k}_{end}" for k in range(8) for end in "xy"])
    groups = pd.Series(["a", "b"] * 4, [f"P{k}" for k in range(8)])
    table.T.to_csv(tmp_path / "x.csv", index_label="gene")
    data = dw.read_expression(tmp_path / "x.csv", groups)
    assert_asks("'P0_x' and 'P0_y' are all of 'P0'", data, "group")
    assert_asks("'P0_x' and 'P0_y' are all of 'P0'", table, groups)
    prepare(data[::2], "group")


def test_a_row_of_a_sheet_may_name_a_whole_condition():
    table = study((4, 4))[0].set_axis([f"{arm}_{k}" for arm in ("ctrl", "ko") for k in range(4)])
    assert len(dw.plan(table, PATHWAYS, groupby=pd.Series({"ctrl": 0, "ko": 1})).values) == 8


def test_a_donor_with_many_rows_is_asked_about():
    table = study((20, 20))[0]
    samples = halves(table).to_frame("group").assign(donor_id=[f"D{k // 8}" for k in range(40)])
    assert_asks("the column 'donor_id'", anndata.AnnData(table, samples), "group")
    prepare(anndata.AnnData(table, samples), "group", strata="donor_id")
    prepare(anndata.AnnData(table, samples.assign(donor_id=np.arange(40) // 2)), "group")


def as_scanpy_leaves(counts):
    logs = np.log1p(counts.div(counts.sum(axis=1), axis=0) * 1e4).astype(np.float32)
    return counts, logs, ((logs - logs.mean()) / logs.std()).fillna(0).clip(upper=10)


def counts(n_rows, n_genes, depth, spread=1.5, shape=2.0):
    random = np.random.default_rng(0)
    shares = random.lognormal(0, spread, n_genes) * random.gamma(shape, size=(n_rows, n_genes))
    depths = depth * random.lognormal(0, 0.4, (n_rows, 1))
    return framed(random.poisson(depths * shares / shares.sum(axis=1, keepdims=True)))


@pytest.mark.parametrize("scale", ["auto", "counts", "log"])
def test_single_cells_are_asked_about(scale):
    for table in as_scanpy_leaves(counts(400, 1000, 1000)):
        assert_asks("single cells", table, scale=scale)
    prepare(table, scale="log", independent=True)


def test_few_cells_are_told_by_their_barcodes():
    names = [
        "".join(bases) + "-1" for bases in np.random.default_rng(0).choice([*"ACGT"], (40, 16))
    ]
    assert_asks("barcodes", counts(40, 1000, 1000).set_axis(names))


@pytest.mark.parametrize(
    "design",
    [
        (40, 10_000, 5e4),
        (400, 10_000, 2e5),
        (400, 30, 3000),
        (600, 1500, 2e6, 4),
        (200, 300, 1e4, 2, 0.2),
    ],
    ids=["shallow", "many and shallow", "panel", "microRNA", "microbes"],
)
def test_sparse_bulk_counts_run(design):
    for table in as_scanpy_leaves(counts(*design))[:2]:
        prepare(table, scale="log")


@pytest.mark.parametrize(
    ("name", "column"), [("glioblastoma", "patient_id"), ("kang", "sample_id")]
)
def test_real_cells_are_asked_about(external_data, name, column):
    files = (external_data / f"cells/{name}_{end}" for end in ("counts.tsv.gz", "cells.csv"))
    data = dw.read_expression(*files)
    for table in as_scanpy_leaves(data.to_df()):
        for _, cells in table.groupby(data.obs[column], observed=True):
            assert_asks("single cells", cells)
            assert_asks("single cells", framed(cells.to_numpy()))
