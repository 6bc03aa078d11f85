from dataclasses import replace
from itertools import combinations, pairwise

import numpy as np
import pytest
from scipy.spatial.distance import pdist

import dnapath_widgets as dw
from dnapath_widgets.pl.colours import pair_colours
from dnapath_widgets.pl.detail import pathway_detail
from dnapath_widgets.pl.graph import MAX_LINKED_GENES, differential_graph
from dnapath_widgets.pl.layout import place
from dnapath_widgets.pl.panels import network_panels
from tests.exports import cases
from tests.pl import results


def graph_of(result, pathway="Planted", pair=None, **keywords):
    return differential_graph(pathway_detail(result, pathway, pair), **keywords)


def whole(**keywords):
    result = results.all_genes()
    return graph_of(result, result.pathways.index[0], **keywords)


@pytest.mark.parametrize("pair", [("left", "right"), ("right", "left")])
def test_the_planted_edge_is_widest_and_takes_the_group_where_it_is_stronger(pair):
    widest = max(graph_of(results.planted(), pair=pair).links, key=lambda link: link.width)
    assert (widest.genes, widest.group, widest.significant) == (("g00", "g01"), "left", True)


@pytest.mark.parametrize("pair", [("left", "right"), ("right", "left")])
def test_the_gene_with_the_fold_change_is_largest_and_takes_the_higher_group(pair):
    largest = max(graph_of(results.planted(), pair=pair).nodes, key=lambda node: node.size)
    assert (largest.gene, largest.group) == ("g02", "right")


def test_a_strong_negative_association_counts_as_strong():
    data = results.cohort()
    data["g01"] = 16 - data["g01"]
    assert graph_of(results.compare(data, results.PATHWAYS)).links[0].group == "left"


def test_an_edge_that_changes_in_size_and_sign_is_flipped():
    result = cases.with_edges(results.planted(), assoc1=0.11, assoc2=-0.27)
    assert "g01: flipped" in graph_of(result).links[0].description


def test_rewired_genes_are_those_of_the_result():
    genes = results.planted().genes.query("pathway == 'Planted' and fdr <= 0.05")
    marked = {node.gene for node in graph_of(results.planted()).nodes if node.rewired}
    assert marked == set(genes["gene"]) >= {"g00", "g01"}


@pytest.mark.parametrize("view", ["difference", "first"])
def test_passing_within_a_pathway_marks_nothing(view):
    (graph,) = network_panels(pathway_detail(results.only_within(), "Planted"), view)
    assert not any(node.rewired for node in graph.nodes)
    assert not any(link.significant for link in graph.links)
    assert "FDR 0.500" in graph.links[0].description
    assert "within" not in str(graph.keys)


def test_a_cut_off_chooses_edges_and_the_fdr_makes_them_bold():
    contents = results.planted()._contents
    scores = np.where(contents.edges.index.isin([1, 2]), 3, 0.1)
    result = dw.Result(replace(contents, legend=replace(contents.legend, edge_cutoff=2.0)))
    graph = graph_of(cases.with_edges(result, score=scores))
    assert [link.significant for link in graph.links] == [True, False, False]
    assert graph.caption.startswith("2 edges score beyond ±2. 1 edge is significant;")


@pytest.mark.parametrize("path", results.FORMAT_1, ids=lambda path: path.stem)
def test_marks_of_format_1_are_within_the_pathway_and_say_so(path):
    result = dw.load(path)
    pathway = result.pathways.index[0]
    graph, genes = graph_of(result, pathway), result.genes.query("pathway == @pathway")
    assert {n.gene for n in graph.nodes if n.rewired} == set(genes["gene"][genes["padj"] <= 0.05])
    bold = sum(link.significant for link in graph.links)
    assert bold == (result.edges(pathway)["padj"] <= 0.05).sum()
    assert ("within the pathway" in graph.caption) == ("edge" in result.legend.levels)
    for key in (key for key in graph.keys if key.mark in ("pale", "ring")):
        assert "within pathway" in key.text
        assert "within the pathway" in key.help


def test_an_edge_tells_its_plain_correlations_beside_partial_ones():
    plain = results.cohort(("a", "b", "c")).query("side == 'a'")[["g00", "g01"]].corr().iloc[0, 1]
    description = graph_of(results.partial(), pair=("c", "a")).links[0].description
    assert description.endswith(f"in c, {plain:.3f} in a")
    assert "plain" not in graph_of(results.planted()).links[0].description


def test_the_pair_decides_the_fold_changes_among_three_groups():
    result = results.planted(("a", "b", "c"))
    changes = {
        pair: pathway_detail(result, "Planted", pair).genes.at["g02", "log2fc"]
        for pair in combinations("abc", 2)
    }
    assert list(changes.values()) == pytest.approx([3, 0, -3], abs=0.6)
    assert "all 3 groups" in graph_of(result).caption


def test_without_a_significant_edge_the_strongest_are_drawn_and_it_says_so():
    graph = graph_of(results.no_difference())
    assert graph.caption == "No edge is significant; showing the strongest 8 of 28."
    assert len(graph.links) == 8


def test_untested_edges_are_not_called_insignificant():
    assert graph_of(results.untested()).caption.startswith("This method does not test edges")


def test_a_large_network_shows_its_strongest_part_and_says_so():
    graph = whole(n_edges=100)
    assert sum(node.linked for node in graph.nodes) <= MAX_LINKED_GENES
    assert f"{len(graph.nodes)} of 121 genes" in graph.caption
    assert f"strongest {len(graph.links)} of 7,260" in graph.caption


def test_a_weak_selected_edge_is_added_and_moves_no_other_gene():
    before = {node.gene: (node.x, node.y) for node in whole().nodes}
    edge = tuple(sorted(set(results.GENES) - set(before))[:2])
    graph = whole(edge=edge)
    after = {node.gene: (node.x, node.y) for node in graph.nodes}
    assert graph.links[-1].genes == edge
    assert set(after) - set(before) == set(edge)
    assert all(after[gene] == before[gene] for gene in set(after) & set(before))


@pytest.mark.parametrize("count", [2, 7, 25, 60])
@pytest.mark.parametrize("shape", ["star", "chain", "dense"])
def test_genes_stay_in_the_frame_and_apart(count, shape):
    genes = results.GENES[:count]
    links = {
        "star": [(genes[0], gene) for gene in genes[1:]],
        "chain": list(pairwise(genes)),
        "dense": list(combinations(genes, 2))[:100],
    }[shape]
    points = np.array(list(place(links, ["x", "y", "z"]).values()))
    assert len(points) == count + 3
    assert np.abs(points).max() <= 1 + 1e-9
    assert pdist(points).min() > 0.35 / np.sqrt(len(points))


def test_two_groups_on_view_never_share_a_colour():
    groups = list("abcdefghijklmnopqrst")
    assert all(len(set(pair_colours(groups, p).values())) == 2 for p in combinations(groups, 2))
