import json
from dataclasses import replace

import pytest
from ipywidgets.widgets.widget import _instances as open_widgets

import dnapath_widgets as dw
from tests.pl import results


def parts(widget):
    yield widget
    for child in getattr(widget, "children", ()):
        yield from parts(child)


def part(app, kind):
    return next(widget for widget in parts(app) if isinstance(widget, kind))


@pytest.mark.parametrize(
    "make", [results.planted, results.no_difference, results.untested, results.all_genes]
)
def test_any_result_opens_as_json_that_a_browser_can_read(make):
    app = dw.explore(make())
    assert app.state.error == ""
    assert part(app, dw.widgets.Summary).lines == [make().summary()]
    assert set(make().notes) <= set(part(app, dw.widgets.Notes).lines)
    assert part(app, dw.widgets.Network).drawing.scene["links"]
    for widget in parts(app):
        json.dumps(widget.get_state(), allow_nan=False)


def test_a_result_without_pathways_opens():
    app = dw.explore(results.planted().subset([]))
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
    opened = set(open_widgets)
    for pathway, genes in list(results.PATHWAYS.items()) * 5:
        app.state.pathway = pathway
        app.state.gene, app.state.edge = genes[0], genes[:2]
    assert set(open_widgets) == opened
    app.close()
    assert [open_widgets[key] for key in set(open_widgets) - before] == []
    assert app.state.error == ""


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
