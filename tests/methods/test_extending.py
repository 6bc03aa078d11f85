"""A statistic or a column is added in one place."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import dnapath_widgets as dw
from dnapath_widgets.analysis.request import Request
from dnapath_widgets.core.measures.bases import correlations
from dnapath_widgets.core.problem import Model
from dnapath_widgets.exports.report_data import report_data
from dnapath_widgets.results.columns import COLUMNS, Column
from tests.samples import PATHWAYS, run, study


@pytest.fixture
def register(monkeypatch):
    monkeypatch.setattr(dw.METHODS, "_records", dict(dw.METHODS))

    def method(build):
        record = replace(dw.METHODS["dnapath"], name="mine", build=build, association="r")
        dw.METHODS.register(record)
        return record.name

    return method


def test_a_methods_own_statistic_is_tested_as_in_scipy(register):
    def build(problem):
        estimate = correlations(problem)
        return Model(estimate, statistic=lambda rows: 1 - estimate(rows).networks.prod(axis=1))

    table, groups = study((4, 5), n_genes=5)
    result = run(table, groups, None, method=register(build), align=False, n_permutations=999)

    def score(*rows):
        return 1 - np.prod([table.iloc[each]["g00"].corr(table.iloc[each]["g01"]) for each in rows])

    rows = [np.flatnonzero(groups == group) for group in "ab"]
    expected = stats.permutation_test(rows, score, alternative="greater")
    edge = result.edges("All genes").set_index(["gene1", "gene2"]).loc["g00", "g01"]
    assert (edge["score"], edge["pvalue"]) == pytest.approx((expected.statistic, expected.pvalue))


def test_a_pathway_is_built_once_however_many_permutations_it_takes(register):
    built = []

    def build(problem):
        built.append(problem.n_genes)
        return Model(correlations(problem))

    counts = {"n_permutations": 5000, "max_permutations": 5000}
    run(*study(), method=register(build), n_jobs=1, **counts)
    assert sorted(built) == sorted(map(len, PATHWAYS.values()))


def test_dingos_pvalues_belong_to_the_gap_that_its_table_shows():
    edges = run(*study((20, 20)), method="dingo", n_permutations=39).edges("first")
    gaps = (np.arctanh(edges["assoc1"]) - np.arctanh(edges["assoc2"])).abs()
    np.testing.assert_allclose(edges["fisher_gap"], gaps, atol=1e-10)
    assert edges.sort_values("fisher_gap")["padj"].is_monotonic_decreasing


def test_one_entry_puts_a_column_in_the_table_the_explorer_and_the_exports(monkeypatch, tmp_path):
    column = Column("twice", "Double", "Twice the score.", derive=lambda table: 2 * table["score"])
    monkeypatch.setitem(COLUMNS, "edges", [*COLUMNS["edges"], column])
    result = run(*study())
    edges = result.edges("first")
    assert edges["twice"].tolist() == (2 * edges["score"]).tolist()
    on_screen = dw.widgets.EdgeTable(dw.widgets.State(result)).page["columns"]
    for columns in (on_screen, report_data(result)["columns"]["edges"]):
        assert (columns[-1]["heading"], columns[-1]["help"]) == ("Double", "Twice the score.")
    result.export(tmp_path / "r.xlsx")
    sheets = pd.read_excel(tmp_path / "r.xlsx", None, engine="calamine")
    assert "twice" in sheets["Edges"]
    assert "Twice the score." in sheets["Columns"]["meaning"].tolist()


def test_a_plans_request_survives_json():
    table, groups = study()
    keywords = {"groupby": groups, "norm": np.inf, "measure": "glasso", "penalty": 0.3}
    parameters = dw.plan(table, PATHWAYS, **keywords).request.parameters
    again = Request.from_keywords(**json.loads(json.dumps(parameters, allow_nan=False)))
    assert (again.groupby, again.norm, again.options) == ("group", np.inf, {"penalty": 0.3})
    assert again.parameters == parameters
