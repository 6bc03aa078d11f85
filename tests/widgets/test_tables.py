import numpy as np
import pandas as pd
import pytest

import dnapath_widgets as dw
from dnapath_widgets.pl.marks import REWIRED, STANDS_OUT
from dnapath_widgets.widgets import AllGenesTable, EdgeTable, Filter, GeneTable, PathwayTable, State
from dnapath_widgets.widgets.paging import Pager
from tests.pl import results
from tests.widgets.visitor import run_script

OLD_DINGO = results.FORMAT_1[0].with_name("dingo.dnapath")


def keys(table, **wanted):
    return [row["key"] for row in table.page["rows"] if wanted.items() <= row.items()]


def headings(table):
    return [column["heading"] for column in table.page["columns"]]


def test_tables_follow_the_pathway(state):
    pathways, genes, edges = PathwayTable(state), GeneTable(state), EdgeTable(state)
    pathways.select("Quiet")
    assert keys(pathways, selected=True) == ["Quiet"]
    assert sorted(genes.rows["gene"]) == results.PATHWAYS["Quiet"]
    assert (edges.page["total"], len(edges.page["rows"])) == (496, 10)


def test_cells_show_the_results_numbers_under_the_groups_names(state):
    edges = EdgeTable(state)
    state.pair = ("right", "left")
    shown = dict(zip(headings(edges), edges.page["rows"][0]["cells"], strict=True))
    top = state.result.edges("Planted").iloc[0]
    for heading, column in {"left": "assoc1", "right": "assoc2", "FDR": "fdr"}.items():
        assert float(shown[heading].replace("−", "-")) == pytest.approx(top[column], rel=0.005)
    assert (shown["Gene 1"], shown["Gene 2"], shown["Change"]) == ("g00", "g01", "gained")


def test_a_gene_narrows_the_edges_until_they_are_widened(state):
    genes, edges = GeneTable(state), EdgeTable(state)
    genes.select("g03")
    assert edges.page["scope"] == "of g03"
    assert [("g03" in key) for key in keys(edges)] == [True] * 7
    edges.widen()
    assert (edges.page["total"], keys(genes, selected=True)) == (28, [])


def test_an_edge_marks_its_genes_and_is_brought_into_view(state):
    genes, edges = GeneTable(state), EdgeTable(state)
    last = edges.rows.iloc[-1][["gene1", "gene2"]].tolist()
    edges.search("nothing has this")
    assert "Nothing matches" in edges.page["empty"]
    state.edge = last
    assert (keys(edges, selected=True), edges.page["start"]) == ([last], 20)
    assert sorted(keys(genes, selected=True)) == last


def test_search_takes_every_word_literally_and_in_any_case(state):
    edges, pathways = EdgeTable(state), PathwayTable(state)
    edges.search("G05 g02")
    pathways.search("alert(1")
    assert (keys(edges), keys(pathways)) == ([["g02", "g05"]], [results.MARKUP])


def test_searching_a_gene_lists_its_pathways(state):
    pathways = PathwayTable(state)
    pathways.search("g20")
    assert keys(pathways) == ["Quiet"]


@pytest.mark.parametrize("column", ["score", "label2", "after"])
@pytest.mark.parametrize("descending", [False, True])
def test_sorting_orders_all_pages(state, column, descending):
    edges = EdgeTable(state)
    values = edges.rows[column].tolist()
    edges.sort(column, descending)
    assert edges.rows[column].tolist() == sorted(values, reverse=descending)
    edges.sort(None)
    assert edges.rows[column].tolist() == values


@pytest.mark.parametrize(("descending", "order"), [(False, [2, 0, 3, 1]), (True, [0, 3, 2, 1])])
def test_missing_values_sort_last_and_ties_keep_their_order(descending, order):
    pager = Pager()
    pager.arrange(np.ones(4, dtype=bool), pd.Series([2, np.nan, 1, 2]), descending)
    assert pager.rows.tolist() == order


def test_paging_stops_at_both_ends(state):
    edges = EdgeTable(state)
    edges.turn(99)
    assert (edges.page["start"], len(edges.page["rows"])) == (20, 8)
    edges.turn(-99)
    assert edges.page["start"] == 0


def test_stepping_crosses_pages_and_resizing_keeps_the_selection_in_view(state):
    genes = GeneTable(state)
    genes.fit(3)
    for _ in range(5):
        genes.step(1)
    assert (state.gene, genes.page["start"]) == (genes.rows["gene"].iloc[4], 3)
    genes.fit(2)
    assert keys(genes, selected=True) == [state.gene]


def test_a_methods_own_columns_are_shown_and_missing_tests_are_not():
    state = State(results.untested())
    assert headings(PathwayTable(state)) == [
        *("Pathway", "Stands out", "FDR", "Excess", "Genes", "Score", "p", "Seen in")
    ]
    assert headings(GeneTable(state)) == ["Gene", "Score", "log2 FC", "DE p", "Hub score"]
    assert EdgeTable(state).page["rows"][0]["cells"][-1] == "+/0"
    assert state.error == ""


def test_genes_that_share_a_symbol_are_told_apart():
    data = dw.example()[:, :4].copy()
    data.var_names = ["p1", "p2", "p3", "p4"]
    data.var["symbol"] = ["SAME", "SAME", "B", "C"]
    result = dw.compare(data, None, groupby="lineage", n_permutations=9, progress=False)
    labels = GeneTable(State(result)).rows["label"]
    assert sorted(labels) == ["B", "C", "SAME (p1)", "SAME (p2)"]


def test_thresholds_outlast_searches_and_other_pathways(state):
    edges = EdgeTable(state)
    edges.search("g0")
    edges.limit({"max_padj": 0.05})
    assert (keys(edges), edges.page["search"]) == ([["g00", "g01"]], "g0")
    state.pathway = "Quiet"
    state.edge_filter = Filter(min_score=0.2)
    assert 0 < len(edges.rows) == (state.result.edges("Quiet")["score"] >= 0.2).sum()
    state.edge_filter = Filter(min_score=9)
    assert "No row passes" in edges.page["empty"]
    with pytest.raises(dw.InputError, match="max_padj must be a number"):
        edges.limit({"max_padj": "padj"})


def test_run_wide_columns_take_the_place_of_those_within_a_pathway(state):
    def names(kind):
        return [column["name"] for column in kind(state).page["columns"]]

    first = ["pathway", "specific_padj", "padj", "excess", "n_rewired_genes"]
    assert names(PathwayTable)[:5] == first
    others = [name for kind in (GeneTable, EdgeTable, AllGenesTable) for name in names(kind)]
    assert not {"padj", "min_padj", "n_dc_pathways"} & set(others)
    assert "n_dc_genes" not in names(PathwayTable)
    state.result = dw.load(results.FORMAT_1[0])
    assert "padj" in names(GeneTable)
    assert "Rewired within" in headings(PathwayTable(state))


def test_the_fdr_marks_and_filters_rows_and_max_padj_keeps_its_meaning(state):
    assert keys(PathwayTable(state), mark=STANDS_OUT) == ["Planted"]
    assert keys(EdgeTable(state), mark=REWIRED) == [["g00", "g01"]]
    state.result = results.only_within()
    edges = EdgeTable(state)
    assert (keys(edges, mark=REWIRED), edges.page["limit"]) == ([], "max_fdr")
    edges.limit({"max_padj": 0.05})
    assert len(edges.rows) == 28
    edges.limit({"max_fdr": 0.05})
    assert edges.rows.empty


@pytest.mark.parametrize("make", [results.planted, lambda: dw.load(OLD_DINGO)])
def test_max_fdr_filters_any_table_as_the_script_does(state, make):
    state.result = make()
    state.pathway_filter = state.gene_filter = state.edge_filter = Filter(max_fdr=0.3)
    made = run_script(state, result=state.result)
    for name, kind in {"pathway": PathwayTable, "gene": GeneTable, "edge": EdgeTable}.items():
        rows = kind(state).rows
        assert len(rows) == len(made[f"{name}_table"]) > 0
        assert rows["fdr" if "fdr" in rows else "padj"].max() <= 0.3


def test_a_gene_in_no_pathway_is_selected_where_it_is_listed(state):
    genes = AllGenesTable(state)
    assert (len(genes.rows), {"Gains", "Loses"} <= set(headings(genes))) == (121, True)
    state.gene = "g01"
    genes.select("g99")
    assert (state.pathway, state.gene, keys(genes, selected=True)) == ("Planted", None, ["g99"])
    assert genes.page["remark"] == "g99 is in no tested pathway."
    listed = genes.rows["gene"].tolist()
    genes.step(-1)
    assert keys(genes, selected=True) == [listed[listed.index("g99") - 1]]
    genes.select("g00")
    assert (keys(genes, selected=True), genes.page["remark"]) == (["g00"], "")
    genes.select("g99")
    state.result = results.partial()
    assert genes.page["remark"] == ""


def test_plain_correlations_of_the_pair_on_view_stand_beside_the_partial_ones(state):
    state.result = results.partial()
    state.pair = ("a", "c")
    edges = EdgeTable(state)
    assert headings(edges)[2:6] == ["a", "c", "r in a", "r in c"]
    assert not any(column["own"] for column in edges.page["columns"])


def test_filters_for_expression(state):
    genes, pathways = GeneTable(state), PathwayTable(state)
    state.gene_filter = state.pathway_filter = Filter(differentially_expressed=True)
    assert set(keys(genes)) == set(state.detail.genes.query("de_pvalue <= 0.05").index) >= {"g02"}
    assert keys(pathways) == list(state.result.pathways.query("de_pvalue <= 0.05").index)
    state.gene_filter = state.pathway_filter = Filter(highly_expressed=True)
    means = state.result.expression().mean()
    assert set(keys(genes)) == set(means.index[means > means.median()]) & set(results.GENES[:8])
    assert keys(pathways) == ["Planted"]


def test_a_gene_leads_to_its_edges_in_all_pathways_and_back(state):
    state.result = results.compare(
        results.cohort(), {"One": results.GENES[:5], "Two": results.GENES[1:7]}
    )
    everywhere, genes = dw.widgets.GeneEdgeTable(state), AllGenesTable(state)
    assert "Select a gene" in everywhere.page["empty"]
    genes.select("g06")
    assert (state.pathway, state.gene) == ("Two", "g06")
    state.gene = "g01"
    assert (len(everywhere.rows), keys(everywhere)[0]) == (4 + 5, ["One", "g00", "g01"])
    everywhere.search("g00")
    everywhere.step(1)
    assert (state.pathway, state.gene, state.edge) == ("One", "g01", ("g00", "g01"))
    assert (keys(everywhere, selected=True), len(everywhere.rows)) == ([keys(everywhere)[0]], 1)
