import pytest

import dnapath_widgets as dw
from tests.pl import results


def test_a_new_result_starts_afresh(state):
    state.gene, state.n_edges, state.pair = "g00", 3, ("right", "left")
    state.result = other = results.planted(("a", "b", "c"))
    assert (state.pathway, state.pair) == (other.pathways.index[0], ("a", "b"))
    assert (state.gene, state.edge, state.n_edges) == (None, None, None)


def test_a_gene_and_an_edge_are_both_selected_only_if_they_touch(state):
    state.gene, state.edge = "g00", ["g01", "g00"]
    assert (state.gene, state.edge) == ("g00", ("g00", "g01"))
    state.edge = ("g02", "g03")
    assert (state.gene, state.edge) == (None, ("g02", "g03"))
    state.gene = "g05"
    assert (state.gene, state.edge) == ("g05", None)


def test_a_gene_may_be_given_by_its_symbol_in_any_case(state):
    state.gene = "G03"
    assert state.gene == "g03"


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("pathway", "Plantd", "nearest names"),
        ("gene", "g30", "not one gene of the pathway 'Planted'"),
        ("edge", ("g00", "g00"), "two different genes"),
        ("edge", "g00", "two different genes"),
        ("pair", ("left", "left"), "two different groups"),
    ],
)
def test_a_bad_selection_is_refused_and_changes_nothing(state, name, value, message):
    before = getattr(state, name)
    with pytest.raises(dw.InputError, match=message):
        setattr(state, name, value)
    assert getattr(state, name) == before


def test_nothing_can_be_selected_without_a_result():
    with pytest.raises(dw.InputError, match="nothing to select yet"):
        dw.widgets.State().pathway = "Planted"


def test_a_watcher_is_called_once_for_traits_that_change_together(state):
    state.gene, state.edge = "g00", ("g00", "g01")
    seen = []
    stop = state.watch(
        lambda: seen.append((state.pathway, state.gene, state.edge)), "pathway", "gene", "edge"
    )
    state.pathway = "Quiet"
    stop()
    state.pathway = "Planted"
    assert seen == [("Planted", "g00", ("g00", "g01")), ("Quiet", None, None)]


def test_a_failing_watcher_reaches_the_page_and_stops_no_other(state):
    alert = dw.widgets.Alert(state)
    state.watch(lambda: 1 / (state.pathway == "Planted"), "pathway")
    table = dw.widgets.GeneTable(state)
    state.pathway = "Quiet"
    assert "ZeroDivisionError" in alert.message
    assert len(table.rows) == 32
    alert.dismiss()
