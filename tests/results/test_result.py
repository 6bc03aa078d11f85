from dataclasses import FrozenInstanceError

import numpy as np
import pandas as pd
import pytest

import dnapath_widgets as dw
from dnapath_widgets.results.changes import CHANGES, classify_changes
from dnapath_widgets.results.summaries import headline
from tests.samples import PATHWAYS, run, study


@pytest.fixture(scope="module")
def result():
    table, groups = study((40, 40))
    table.loc[groups == "b", "g01"] *= -1
    return run(table, groups)


def test_nothing_that_it_hands_out_can_change_it(result):
    getters = [
        lambda: result.pathways,
        lambda: result.genes,
        lambda: result.edges("first"),
        result.expression,
        lambda: result.network("first", "a"),
    ]
    for get in getters:
        before, table = get().copy(), get()
        table.iloc[0, 3] = -1
        pd.testing.assert_frame_equal(get(), before)
    result.parameters["groups"].append("c")
    assert result.parameters["groups"] == ["a", "b"]
    with pytest.raises(FrozenInstanceError):
        result.notes = []


def test_a_gene_across_its_pathways(result):
    rows, summary = result.genes.query("gene == 'g04'"), result.gene_summary
    assert summary.at["g04", "n_pathways"] == 3
    assert summary.at["g04", "mean_score"] == pytest.approx(rows["score"].mean())
    assert summary.at["g04", "min_padj"] == rows["padj"].min()
    assert summary.loc["g01", ["n_dc_pathways", "top_pathway"]].tolist() == [1, "first"]
    edges = result.edges_of_gene("g04")
    assert edges["pathway"].value_counts().to_dict() == {n: len(g) - 1 for n, g in PATHWAYS.items()}
    assert edges["padj"].is_monotonic_increasing


@pytest.mark.parametrize(
    ("padj", "opening"),
    [
        ([], "0 of 0 pathways are"),
        ([1], "0 of 1 pathway is"),
        ([0], "1 of 1 pathway is"),
        ([1, 1], "0 of 2 pathways are"),
        ([0, 1], "1 of 2 pathways is"),
        ([0, 0], "2 of 2 pathways are"),
    ],
)
def test_the_headline_agrees_with_its_counts(padj, opening):
    assert headline(pd.Series(padj), {"a": 3, "b": 4}, 0.05).startswith(f"{opening} wired")


def test_counts_of_rewired_genes_and_edges(result):
    first = result.pathways.loc["first"]
    assert first["n_dc_genes"] == len(result.genes.query("pathway == 'first' and padj <= 0.05")) > 0
    assert first["n_dc_edges"] == len(result.edges("first").query("padj <= 0.05")) > 0


def test_a_subset_keeps_its_pathways_whole(result):
    for subset in (result.subset(["second"]), result.subset(genes="g11")):
        pd.testing.assert_frame_equal(subset.pathways, result.pathways.loc[["second"]])
        pd.testing.assert_frame_equal(subset.edges("second"), result.edges("second"))
        assert list(subset.expression()) == PATHWAYS["second"]


def test_filters_for_highly_and_differentially_expressed():
    table, groups = study((20, 20))
    table[PATHWAYS["first"][:4]] += 10
    table.loc[groups == "b", ["g09", "g11"]] += 8
    result = run(table, groups)
    assert list(result.filter_pathways(top_expressed=0.5).index) == ["first"]
    assert "second" in result.filter_pathways(max_de_pvalue=0.001).index
    assert "first" not in result.filter_pathways(max_de_pvalue=0.001).index
    assert set(result.filter_genes(top_expressed=1 / 3).index) == set(PATHWAYS["first"][:4])
    assert set(result.filter_genes(max_de_pvalue=0.001).index) == {"g09", "g11"}
    assert result.filter_genes(max_padj=0.001).empty


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda result: result.edges("frist"), "The nearest names are 'first'"),
        (lambda result: result.network("first", "z"), "no group 'z', only 'a' and 'b'"),
        (lambda result: result.pathways_with("TP53"), "in no tested pathway"),
    ],
)
def test_unknown_names(result, ask, message):
    with pytest.raises(dw.InputError, match=message):
        ask(result)


@pytest.mark.parametrize(
    ("before", "after", "change"),
    [
        (0.4, -0.2, "flipped"),
        (0.4, -0.19, "flipped"),
        (0.4, -0.11, "flipped"),
        (0.4, 0.1, "weaker"),
        (0.4, -0.09, "lost"),
        (0.0, -0.3, "gained"),
        (-0.2, -0.3, "stronger"),
        (0.0, 0.0, "unchanged"),
    ],
)
def test_changes(before, after, change):
    assert CHANGES[classify_changes(np.array([before]), np.array([after]))[0]] == change


def test_names_stay_text_in_a_notebook():
    html = run(*study(), {"<script>x</script>": PATHWAYS["first"]})._repr_html_()
    assert "<script>" not in html
    assert "&lt;script&gt;" in html
