from dataclasses import replace
from functools import cache

import numpy as np
import pytest

import dnapath_widgets as dw
from dnapath_widgets.pl.detail import pathway_detail
from dnapath_widgets.pl.overview_figure import overview_spec
from dnapath_widgets.pl.panels import network_panels
from tests.pl import results

MEMBERS = results.GENES[:8]


@cache
def side(name):
    return results.cohort().query("side == @name")[MEMBERS]


def clouds(figure):
    return [np.column_stack([t.x, t.y]) for t in figure.data if t.mode == "markers"]


def test_an_edge_shows_each_groups_samples_and_least_squares_line():
    figure = dw.pl.edge(results.planted(), "Planted", ("G01", "g00"))
    lines = [trace for trace in figure.data if trace.mode == "lines"]
    for name, cloud, line in zip(("left", "right"), clouds(figure), lines, strict=True):
        np.testing.assert_allclose(cloud, side(name)[["g00", "g01"]])
        np.testing.assert_allclose(line.y, np.polyval(np.polyfit(*cloud.T, 1), line.x))


def test_adjusted_values_are_the_residuals_of_least_squares_when_nothing_is_shrunk():
    result = results.compare(results.cohort(), {"P": MEMBERS}, measure="pcor_mle", align=False)
    figure = dw.pl.edge(result, "P", ("g00", "g05"), adjusted=True)
    for name, cloud in zip(result.groups, clouds(figure), strict=True):
        ends, others = side(name)[["g00", "g05"]], side(name).drop(columns=["g00", "g05"])
        model = others.assign(one=1).to_numpy()
        np.testing.assert_allclose(cloud, ends - model @ np.linalg.lstsq(model, ends)[0], atol=1e-6)


def test_adjusted_values_remain_with_more_genes_than_samples():
    data = results.cohort().iloc[190:210]
    result = results.compare(data, results.PATHWAYS, measure="pcor")
    for cloud in clouds(dw.pl.edge(result, "Quiet", ("g08", "g09"), adjusted=True)):
        assert (cloud.std(axis=0) > 0.1).all()


def test_only_partial_correlations_are_adjusted():
    with pytest.raises(dw.InputError, match="belong to partial correlations"):
        dw.pl.edge(results.planted(), "Planted", ("g00", "g01"), adjusted=True)


def test_heat_maps_hold_both_groups_correlations_and_their_difference():
    maps = dw.pl.heatmaps(results.planted(), "Planted", pair=("right", "left"), n_genes=5).data
    genes = list(maps[0].x)
    first, second = (side(name)[genes].corr().to_numpy() for name in ("right", "left"))
    off = ~np.eye(5, dtype=bool)
    assert {"g00", "g01"} <= set(genes)
    assert maps[2].name == "left − right"
    for trace, expected in zip(maps, (first, second, second - first), strict=True):
        np.testing.assert_allclose(np.array(trace.z, dtype=float)[off], expected[off], atol=1e-6)


def test_infinite_values_are_left_blank():
    contents = results.planted()._contents
    pathways, edges = contents.pathways.assign(score=np.inf), contents.edges.assign(assoc1=np.inf)
    result = dw.Result(replace(contents, pathways=pathways, edges=edges))
    assert [trace["x"] for trace in overview_spec(result)["data"]] == [[], [], []]
    assert set(np.ravel(dw.pl.heatmaps(result, "Planted").data[0].z)) == {None}


def test_the_principal_components_are_those_of_the_covariance():
    data = results.cohort()
    values = data.drop(columns="side")
    variances, directions = np.linalg.eigh(values.cov())
    figure = dw.pl.pca(data, "side")
    expected = (values - values.mean()) @ directions[:, [-1, -2]]
    np.testing.assert_allclose(np.abs(np.vstack(clouds(figure))), expected.abs(), atol=1e-8)
    assert f"({variances[-1] / variances.sum():.0%} of" in figure.layout.xaxis.title.text
    assert [trace.name for trace in figure.data] == ["left", "right"]


def test_rewiring_is_plotted_against_expression():
    table = results.planted().pathways
    for trace in dw.pl.expression_overview(results.planted()).data:
        expected = -np.log10(table.loc[list(trace.customdata), ["de_pvalue", "pvalue"]])
        np.testing.assert_allclose(np.column_stack([trace.x, trace.y]), expected)


def test_each_group_is_drawn_on_the_layout_of_the_difference():
    detail = pathway_detail(results.planted(), "Planted")
    (difference,), both = network_panels(detail), network_panels(detail, "both")
    assert [network_panels(detail, view)[0] for view in ("first", "second")] == both
    places = [[(node.gene, node.x, node.y) for node in g.nodes] for g in (difference, *both)]
    assert places[0] == places[1] == places[2]
    for graph in both:
        correlations = side(graph.title).corr()
        values = [correlations.at[link.genes] for link in graph.links]
        assert [link.dashed for link in graph.links] == [value < 0 for value in values]
        assert np.corrcoef(np.abs(values), [link.width for link in graph.links])[0, 1] > 0.9999
    assert both[0].links[0].width > 5 * both[1].links[0].width


def test_under_a_cut_off_colour_is_the_sign_and_dashes_a_change_of_direction():
    contents = results.planted()._contents
    edges = contents.edges.assign(score=lambda e: 20 * (e["assoc1"] - e["assoc2"]))
    genes = contents.genes.assign(
        hub=lambda g: g["gene"] == "g01", platform=lambda g: np.where(g["gene"] < "g04", "a", "b")
    )
    legend = replace(contents.legend, edge_cutoff=2.0)
    result = dw.Result(replace(contents, edges=edges, genes=genes, legend=legend))
    (graph,) = network_panels(pathway_detail(result, "Planted"))
    drawn = {link.genes: (link.group, link.dashed) for link in graph.links}
    assert drawn == {
        (row.gene1, row.gene2): ("left" if row.score > 0 else "right", row.change == "flipped")
        for row in result.edges("Planted").query("abs(score) > 2").itertuples()
    }
    assert {group for group, _ in drawn.values()} == {"left", "right"}
    assert graph.caption.startswith(f"{len(drawn)} edges score beyond ±2")
    assert [node.label for node in graph.nodes if node.label != node.gene] == ["★ g01"]
    shapes = {key.text: key.mark for key in graph.keys}
    assert shapes["a"] != shapes["b"]
    assert all(node.shape == shapes["a" if node.gene < "g04" else "b"] for node in graph.nodes)
    assert "dot" in {trace.line.dash for trace in dw.pl.network(result, "Planted").data}
