"""A result says what was done, well enough to do it again."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import dnapath_widgets as dw
from benchmarks import datasets
from tests.samples import PATHWAYS, assert_same, run, study


def test_the_parameters_repeat_a_run_with_edge_sets_and_a_mapping():
    table, groups = study()
    mapping = {f"probe {gene}": gene for gene in table}
    data = table.add_prefix("probe ").assign(group=groups)
    edges = {"chosen": iter([tuple(PATHWAYS["first"][:2])])}
    result = dw.compare(
        data, PATHWAYS, groupby="group", mapping=mapping, edge_sets=edges, progress=False
    )
    again = dw.compare(data, PATHWAYS, **result.parameters, progress=False)
    assert_same(result, again)
    assert len(result.edge_sets)
    pd.testing.assert_frame_equal(result.edge_sets, again.edge_sets)


def test_the_notes_name_a_search_and_samples_taken_out():
    data = dw.example()
    kept = data[~data.obs_names.isin(data.obs_names[:2])]
    notes = " ".join(dw.plan(kept, dw.reactome().search("DAP12"), groupby="lineage").notes)
    assert f"Left out 2 samples by choice: '{data.obs_names[0]}' and" in notes
    assert "a search for “DAP12”" in notes


def test_renamed_samples_are_not_said_to_be_left_out():
    data = dw.example()
    data.obs_names = "x" + data.obs_names
    assert "by choice" not in " ".join(
        dw.plan(data, {"x": data.var_names[:9]}, groupby="sex").notes
    )


def test_a_design_that_can_only_rank_says_so_before_the_run(capsys):
    table, groups = study((3, 3))
    assert "can only rank" in dw.plan(table, PATHWAYS, groupby=groups).notes[-1]
    dw.compare(table, PATHWAYS, groupby=groups)
    assert "can only rank" in capsys.readouterr().err


def test_no_pvalue_depends_on_the_model_of_running_time(monkeypatch):
    data, labels = datasets.lone_among_null(np.random.default_rng(0), n_genes=10, count=60)
    keywords = {"groupby": labels, "n_permutations": None, "max_permutations": None}
    expected = datasets.compare_all(data, **keywords)
    assert expected.pathways["n_permutations"].max() > 999
    monkeypatch.setattr("dnapath_widgets.analysis.workers.cost_of", lambda size: 10**6 // size)
    assert_same(datasets.compare_all(data, **keywords), expected)


@pytest.mark.parametrize("level", ["edge", "gene"])
def test_a_method_may_test_one_level_alone(monkeypatch, level):
    method = replace(dw.METHODS["dnapath"], name="partial", levels=(level,))
    monkeypatch.setattr(dw.METHODS, "find", lambda name: method)
    table, groups = study()
    result = run(table, groups)
    assert result.pathways["pvalue"].isna().all()
    assert result.edges("first")["pvalue"].notna().all() == (level == "edge")
    assert result.genes["pvalue"].notna().all() == (level == "gene")
    assert "does not test pathways" in result.summary()
