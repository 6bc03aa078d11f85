import json
from dataclasses import replace

import pytest
from ipywidgets.widgets.widget import _instances as open_widgets

import dnapath_widgets as dw
from tests.pl import results
from tests.widgets.visitor import run


def parts(widget):
    yield widget
    for child in getattr(widget, "children", ()):
        yield from parts(child)


def open_tabs(app):
    for tabs in app.tabs.values():
        for title, _ in tabs.bar.tabs:
            tabs.bar.value = title


def part(app, kind):
    return next(widget for widget in parts(app) if isinstance(widget, kind))


@pytest.mark.parametrize(
    "make", [results.planted, results.no_difference, results.untested, results.all_genes]
)
def test_any_result_opens_as_json_that_a_browser_can_read(make):
    app = dw.explore(make())
    open_tabs(app)
    assert app.state.error == ""
    assert part(app, dw.widgets.Summary).lines == [make().summary()]
    assert set(make().notes) <= set(part(app, dw.widgets.Notes).lines)
    assert part(app, dw.widgets.Network).drawing.scene["panels"][0]["links"]
    for widget in parts(app):
        json.dumps(widget.get_state(), allow_nan=False)


@pytest.mark.parametrize("path", results.FORMAT_1, ids=lambda path: path.stem)
def test_format_1_opens_whole_and_says_what_its_marks_mean(path):
    app = dw.explore(path)
    app.state.gene = app.state.detail.genes.index[0]
    open_tabs(app)
    assert app.state.error == ""
    assert not {"Background", "Excess"} & {t for tabs in app.tabs.values() for t in tabs.parts}
    assert "within the pathway" in " ".join(part(app, dw.widgets.Notes).lines)
    app.close()


def test_the_background_has_a_tab_and_a_plot():
    app = dw.explore(results.with_factor())
    assert part(app, dw.widgets.StandingOut).figure["data"][0]["name"] == "Random"
    app.tabs["pathways"].bar.value = "Background"
    assert part(app, dw.widgets.BackgroundSummary).lines[1].startswith("Factor 1 carries")
    app.state.result = results.partial()
    assert (app.tabs["pathways"].bar.value, app.tabs["plots"].bar.value) == ("Pathways", "Overview")
    assert app.state.error == ""


def test_a_notebook_shows_the_telling_columns():
    html = results.planted()._repr_html_()
    assert html.index("specific_padj") < html.index("excess") < html.index("n_rewired_genes")
    assert "n_dc_genes" not in html
    assert "n_dc_genes" in dw.load(results.FORMAT_1[0])._repr_html_()


def test_a_result_without_pathways_opens():
    app = dw.explore(results.planted().subset([]))
    open_tabs(app)
    assert (app.state.pathway, app.state.error) == (None, "")


def test_the_views_empty_when_the_result_is_taken_away():
    app = dw.explore(results.planted())
    app.state.result = None
    assert part(app, dw.widgets.EdgeTable).page["rows"] == []
    assert (app.toggle.value, app.state.error) == (True, "")
    app.close()


def test_selections_leak_no_widgets_and_closing_frees_them_all():
    before = set(open_widgets)
    app = dw.explore(results.planted())
    app.toggle.value = True
    open_tabs(app)
    opened = set(open_widgets)
    for pathway, genes in list(results.PATHWAYS.items()) * 5:
        app.state.pathway = pathway
        app.state.gene, app.state.edge = genes[0], genes[:2]
    assert set(open_widgets) == opened
    app.close()
    assert [open_widgets[key] for key in set(open_widgets) - before] == []
    assert app.state.error == ""


@pytest.mark.parametrize("method", list(dw.METHODS))
def test_every_method_is_run_from_the_form_and_shown_in_every_view(method):
    app = dw.explore(results.cohort(), {"Planted": results.GENES[:8]})
    app.setup.network.method.value = method
    assert run(app.setup, data=results.cohort(), pathways={"Planted": results.GENES[:8]})
    app.state.gene, app.state.view = "g00", "both"
    open_tabs(app)
    for widget in parts(part(app, dw.widgets.Network)), parts(app.tabs["plots"]):
        json.dumps([inner.get_state() for inner in widget], allow_nan=False)
    assert (app.state.result.legend.method, app.state.error) == (dw.METHODS[method].label, "")
    app.close()


def test_a_hidden_tab_rests_and_catches_up():
    app = dw.explore(results.planted())
    bar = app.tabs["network"].bar
    bar.value = "Heat maps"
    heatmaps, bar.value = part(app, dw.widgets.Heatmaps), "Network"
    app.state.pathway = "Quiet"
    assert heatmaps.title == "Planted"
    bar.value = "Heat maps"
    assert heatmaps.title == "Quiet"


def test_a_cell_of_a_heat_map_selects_its_edge_whose_samples_come_up():
    app = dw.explore(results.planted())
    heatmaps = dw.widgets.Heatmaps(app.state)
    labels = heatmaps.figure["data"][0]["x"]
    heatmaps.select([3, 5])
    assert set(app.state.edge) == {labels[3], labels[5]}
    assert sorted(heatmaps.selected) == [3, 5]
    assert part(app, dw.widgets.EdgeSamples).title == " – ".join(app.state.edge)


def test_a_closed_part_stops_following(state):
    genes = dw.widgets.GeneTable(state)
    genes.close()
    state.pathway = "Quiet"
    assert len(genes.rows) == 8


def test_the_pair_picker_and_the_state_follow_each_other(state):
    picker = dw.widgets.PairPicker(state)
    assert picker.layout.display == "none"
    state.result = results.planted(("a", "b", "c"))
    assert picker.layout.display is None
    picker.menu.label = "b and c"
    assert state.pair == ("b", "c")
    state.pair = ("c", "a")
    assert (picker.menu.label, state.pair) == ("c and a", ("c", "a"))


def test_a_page_can_call_only_the_declared_actions(state):
    table = dw.widgets.PathwayTable(state)
    table._handle_custom_msg({"action": "close", "arguments": []}, [])
    table._handle_custom_msg({"action": "select", "arguments": ["Quiet"]}, [])
    assert [row["key"] for row in table.page["rows"] if row["selected"]] == ["Quiet"]


@pytest.mark.parametrize(
    ("url", "linked"), [("https://example.org/a", "https://example.org/a"), ("javascript:1", "")]
)
def test_only_web_pages_are_linked(state, url, linked):
    contents = state.result._contents
    state.result = dw.Result(replace(contents, pathway_info=contents.pathway_info.assign(url=url)))
    assert dw.widgets.Network(state).drawing.scene["url"] == linked
