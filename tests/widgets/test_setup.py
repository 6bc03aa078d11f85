from dataclasses import replace
from threading import Event

import pandas as pd
import pytest

import dnapath_widgets as dw
from dnapath_widgets.core.measures import MEASURES
from dnapath_widgets.core.options import Option
from dnapath_widgets.widgets.setup import job
from dnapath_widgets.widgets.setup.design import COMPONENTS, GENES
from tests.pl import results
from tests.widgets.visitor import run, settle


def problem(setup):
    setup.runner.check().result()
    return setup.runner.problem


def test_run_gives_what_compare_gives(setup):
    setup.network.measure.value = "spearman"
    setup.options.controls["n_permutations"].value = "49"
    setup.options.controls["norm"].value = "inf"
    setup.runner.run().join()
    expected = dw.compare(
        results.cohort(),
        results.PATHWAYS,
        groupby="side",
        measure="spearman",
        n_permutations=49,
        norm=float("inf"),
        progress=False,
    )
    pd.testing.assert_frame_equal(setup.state.result.pathways, expected.pathways)
    assert not setup.runner.running


def test_components_or_pasted_genes_are_adjusted_for_and_the_code_repeats_it(setup):
    given, design = {"data": results.cohort(), "pathways": results.PATHWAYS}, setup.design
    design.adjust_for.value, design.components.value = COMPONENTS, 2
    assert run(setup, **given).parameters["adjust_for"] == 2
    design.adjust_for.value = GENES
    assert "Paste the genes" in settle(setup)
    design.markers.value = "Cycle: g50, g51\ng52"
    assert run(setup, **given).parameters["adjust_for"] == {"Cycle": ["g50", "g51", "g52"]}


def test_the_match_count_and_the_time_come_before_the_run(setup):
    estimated = Event()
    setup.options.controls["min_genes"].value = "7"
    setup.runner.observe(lambda change: change.new and estimated.set(), "estimate")
    assert problem(setup) == ""
    assert setup.runner.outlook.startswith("2 pathways match the data (1 skipped). 400 samples")
    assert estimated.wait(120)
    assert setup.runner.estimate.startswith("about ")


def test_a_design_that_can_only_rank_is_told_so_before_the_run(setup):
    assert (problem(setup), setup.runner.caution) == ("", "")
    setup.options.controls["max_permutations"].value = "9"
    assert problem(setup) == ""
    assert "can only rank pathways: none can pass" in setup.runner.caution


def test_groups_come_with_their_sizes_and_tiny_ones_are_not_ticked(setup):
    setup.data.menu.value = "Example: leukaemia"
    assert [label for label, _ in setup.groups.column.options][:4] == [
        "lineage",
        "subtype",
        "sex",
        "relapse",
    ]
    setup.groups.column.value = "subtype"
    sizes = dw.example().obs["subtype"].value_counts()
    notes = {item["name"]: int(item["note"].split()[0]) for item in setup.groups.groups.items}
    assert notes == sizes.to_dict()
    assert set(setup.groups.chosen) == set(sizes.index[sizes >= 3]) != set(sizes.index)


def test_the_first_choice_of_column_is_not_the_patients(open_setup):
    cohort = results.cohort().iloc[::8][:48].drop(columns="side")
    samples = {"patient": [f"p{n // 3}" for n in range(48)], "tissue": ["a", "b", "c"] * 16}
    assert open_setup(cohort.assign(**samples)).groups.column.value == "tissue"


def test_a_fold_says_when_it_holds_a_choice(setup):
    def in_use():
        return [title for title in setup.folds.titles if title.endswith("(in use)")]

    assert in_use() == []
    setup.design.strata.value, setup.subset.without.value = "side", "s000"
    setup.options.controls["seed"].value = "one"
    assert [title.split()[0] for title in in_use()] == ["Choose", "Covariates", "More"]
    setup.design.strata.index, setup.subset.without.value = 0, ""
    assert in_use() == ["More options (in use)"]


def test_a_numeric_column_of_a_dataframe_can_hold_the_groups(open_setup):
    setup = open_setup(results.cohort().assign(side=[0, 1] * results.GROUP_SIZE), groupby="side")
    assert setup.groups.chosen == ["0", "1"]
    assert "side" not in setup.data.recipe.value.var_names


def test_mistakes_are_explained_before_the_run_and_go_when_mended(setup):
    for control, wrong, message in [
        (setup.groups.groups, ["left"], "Tick two or more groups"),
        (setup.pathways.search, "zebra", "No pathway's name has “zebra”"),
        (setup.options.controls["seed"], "one", "seed must be a whole number"),
        (setup.options.controls["min_genes"], "200", "min_genes"),
        (setup.design.paired_by, "side", "paired_by needs one sample"),
    ]:
        right, control.value = control.value, wrong
        assert message in problem(setup)
        control.value = right
    assert problem(setup) == ""


def test_data_without_groups_say_so(open_setup):
    assert "No column" in problem(open_setup(results.cohort().assign(side="all")))


@pytest.mark.parametrize(
    ("source", "keywords", "message"),
    [
        ([1, 2], {}, "not a list"),
        (None, {"groupby": "linage"}, "The columns are 'lineage'"),
        (pd.DataFrame({"g": ["1", "2", "oops"]}), {}, "'oops'"),
    ],
)
def test_bad_arguments_raise_at_once(source, keywords, message):
    with pytest.raises(dw.InputError, match=message):
        dw.explore(source, **keywords)


def test_a_new_measure_brings_its_own_options(open_setup, monkeypatch):
    option = Option("bins", int, 5, "How many bins.", minimum=2)
    measure = replace(MEASURES["pearson"], name="binned", summary="<b>Bins", options=(option,))
    monkeypatch.setitem(MEASURES._records, "binned", measure)
    setup = open_setup()
    setup.network.measure.value = "binned"
    setup.own_options.controls["bins"].value = "9"
    assert setup.job().keywords["bins"] == 9
    assert setup.network.children[-1].value == "&lt;b&gt;Bins"
    setup.network.measure.value = "pearson"
    assert "bins" not in setup.job().keywords


@pytest.mark.parametrize("search", ["", "DAP12 interactions"])
def test_cancel_stops_the_work_and_keeps_the_previous_result(setup, search):
    under_way = Event()
    setup.runner.observe(lambda change: change.new and under_way.set(), "progress")
    setup.data.menu.value = "Example: leukaemia"
    setup.pathways.menu.value = dw.reactome().source
    setup.pathways.search.value = search
    setup.options.controls["n_permutations"].value = "100000000"
    thread = setup.runner.run()
    assert under_way.wait(120)
    assert setup.runner.run() is None
    setup.runner.cancel()
    assert (setup.runner.running, setup.runner.outcome) == (False, "Cancelled.")
    thread.join(20)
    assert not thread.is_alive()
    assert setup.state.result is results.planted()


def test_a_run_that_ends_just_after_cancel_is_dropped(setup, monkeypatch):
    cancelled, late = Event(), results.no_difference()
    monkeypatch.setattr(job, "compare", lambda *_, **__: cancelled.wait(20) and late)
    thread = setup.runner.run()
    setup.runner.cancel()
    cancelled.set()
    thread.join()
    assert setup.state.result is results.planted()


def test_a_failed_run_says_why_and_keeps_the_previous_result(setup):
    setup.options.controls["min_genes"].value = "200"
    setup.runner.run().join()
    assert "min_genes" in setup.state.error
    assert (setup.state.result, setup.runner.running) == (results.planted(), False)
    setup.options.controls["min_genes"].value = ""
    setup.runner.run().join()
    assert setup.state.result is not results.planted()
