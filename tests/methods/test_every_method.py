import pickle
from concurrent.futures import CancelledError
from functools import cache

import numpy as np
import pandas as pd
import pytest

import dnapath_widgets as dw
from benchmarks import calibration, datasets
from benchmarks.methods_calibration import KEYWORDS
from dnapath_widgets.core.design import Design
from dnapath_widgets.core.permutation import PathwayTest
from dnapath_widgets.core.problem import Problem
from dnapath_widgets.exports.tables import glossary
from tests.methods.cases import METHODS, NETWORK, beside, rewired, run
from tests.samples import PATHWAYS, assert_same, study

pytestmark = pytest.mark.parametrize("method", METHODS)


def assert_sound(result):
    """All numbers are finite, p-values are in (0, 1], and step-down ones rise as scores fall."""
    edges = result.edges(NETWORK)
    if "bootstrap_se" in edges:
        edges = edges.assign(score=np.arctanh(edges["assoc1"]) - np.arctanh(edges["assoc2"]))
    for table in (result.pathways, result.genes, edges):
        assert np.isfinite(table.select_dtypes("number")).all(axis=None)
        pvalues = table.filter(regex="^(z_|assoc_)?(pvalue|padj|qvalue)").to_numpy()
        assert ((pvalues > 0) & (pvalues <= 1)).all()
        assert (table["padj"] >= table["pvalue"]).all()
        sizes, adjusted = table["score"].abs().to_numpy(), table["padj"].to_numpy()
        stronger = np.subtract.outer(sizes, sizes) > 1e-9
        assert (np.subtract.outer(adjusted, adjusted)[stronger] <= 0).all()


@cache
def found_by(method):
    return run(*rewired(), method, n_permutations=39)


def test_finds_the_rewired_genes(method):
    result = found_by(method)
    linked = {"g00", "g01", "g02", "g03"}
    assert result.pathways.loc[NETWORK, "pvalue"] <= 0.05
    assert set(result.genes["gene"][:4]) == linked
    assert set(result.edges(NETWORK).loc[0, ["gene1", "gene2"]]) <= linked


def test_its_own_columns_are_explained_on_screen_and_in_exports(method, tmp_path):
    found_by(method).save(tmp_path / "saved.dnapath")
    result, usual = dw.load(tmp_path / "saved.dnapath"), found_by("dnapath")
    state = dw.widgets.State(result)
    for level, table, common, view in [
        ("gene", result.genes, usual.genes, dw.widgets.GeneTable),
        ("edge", result.edges(NETWORK), usual.edges(NETWORK), dw.widgets.EdgeTable),
    ]:
        declared = dw.METHODS[method].columns.get(level, {})
        assert set(declared) == set(table) - set(common)
        meanings = glossary(result, {f"{level}s": table}).set_index("column")["meaning"]
        assert meanings[list(declared)].to_dict() == declared
        shown = {column["name"]: column["help"] for column in view(state).page["columns"]}
        assert {name: shown[name] for name in declared} == declared


def test_shifts_and_rescaling_change_no_edge(method):
    table, groups = rewired(30)
    moved = table.copy()
    moved[groups == "b"] = moved[groups == "b"] * np.linspace(0.5, 3, 12) + np.arange(12)
    before, after = (
        run(values, groups, method)
        .edges(NETWORK)
        .sort_values(["gene1", "gene2"], ignore_index=True)
        for values in (table, moved)
    )
    pd.testing.assert_frame_equal(before, after, atol=1e-3)


def test_holds_its_level_with_shifted_genes(method):
    # Of 60 data sets, 10 or more would be rejected with a chance of 0.0007.
    keywords = KEYWORDS[method] | {"n_permutations": 19, "max_permutations": 19}
    rates = calibration.false_positives(datasets.gaussian, (15, 20), 6, 60, **keywords)
    assert (rates < 100 * 10 / 60).all()


def test_neither_order_nor_workers_matter(method):
    table, groups = study((20, 22))
    shuffled = table.sample(frac=1, random_state=1).iloc[:, ::-1]
    backwards = {name: genes[::-1] for name, genes in reversed(PATHWAYS.items())}
    first = run(table, groups, method, PATHWAYS, 69, n_jobs=1)
    assert_same(first, run(shuffled, groups, method, backwards, 69, n_jobs=7), check_exact=True)


@pytest.mark.parametrize("align", ["auto", False])
def test_neither_names_nor_units_nor_the_order_of_groups_matter(method, align):
    table, groups = study((20, 22), n_genes=6)
    names = dict(zip(table, table.columns[::-1], strict=True))
    keywords = {"align": align} | ({"n_bootstraps": 50} if method == "dingo" else {})
    expected = run(table, groups, method, **keywords).edges(NETWORK)
    changed = table.rename(columns=names) * [1e9, 1e-9, 1, 1, 1, 1] + [0, 0, 1e9, 0, 0, 0]
    found = run(changed, groups, method, groups=("b", "a"), **keywords).edges(NETWORK)
    both = beside(expected, found.replace({"gene1": names, "gene2": names}))
    for column in set(expected.select_dtypes("number")):
        mirrored = column.translate(str.maketrans("12", "21")) + "_r"
        signed = column in ("z", "difference") or (column, method) == ("score", "dingo")
        np.testing.assert_allclose(both[column], both[mirrored] * (-1) ** signed, atol=1e-3)


@pytest.mark.parametrize("align", ["auto", False])
def test_more_genes_than_samples_and_awkward_genes(method, align):
    table, groups = study((10, 10), n_genes=25)
    table.iloc[1:4] = table.iloc[4]
    table.loc[groups == "a", "g00"] = 3.0
    table["g01"] = (groups == "a") * 2.0
    table["g02"] = 1.0
    table["g03"] = -table["g04"]
    table["g05"] = np.eye(20)[0]
    table["g06"] = table["g06"].round()
    result = run(table, groups, method, align=align)
    assert "g02" not in result.members(NETWORK)
    assert_sound(result)


def test_two_genes(method):
    assert_sound(run(*study((12, 12), n_genes=2), method))


def test_the_smallest_groups_run_and_smaller_are_refused(method):
    size = max(3, dw.METHODS[method].min_group_size)
    assert_sound(run(*study((size, size)), method))
    with pytest.raises(dw.InputError, match=f"{size} samples"):
        run(*study((size - 1, 15)), method)


def test_three_groups_are_compared_or_refused(method):
    if method == "dingo":
        assert len(run(*study((12, 12, 12)), method).groups) == 3
    else:
        with pytest.raises(dw.InputError, match="compares 2 groups"):
            run(*study((12, 12, 12)), method)


def test_survives_a_file(method, tmp_path):
    result = found_by(method)
    result.save(tmp_path / "result.dnapath")
    loaded = dw.load(tmp_path / "result.dnapath")
    assert_same(result, loaded)
    np.testing.assert_equal(loaded.details(NETWORK), result.details(NETWORK))


def test_can_be_sent_to_another_process(method):
    table, groups = rewired(20)
    plan = dw.plan(table, None, groupby=groups, method=method)
    draws = plan.permutations.draw(range(3))
    here, there = (
        PathwayTest(test, plan.values)
        for test in (plan.test, pickle.loads(pickle.dumps(plan.test)))
    )
    here.permute(draws)
    there.permute(draws)
    np.testing.assert_equal(here.nulls["edge"].exceedances, there.nulls["edge"].exceedances)


def test_can_be_stopped(method):
    stopped = []

    def checkpoint():
        if stopped:
            raise CancelledError

    table, groups = rewired(20)
    design = Design.from_labels((groups == "b").to_numpy(dtype=int))
    record = dw.METHODS[method]
    problem = Problem(np.ascontiguousarray(table), design, checkpoint=checkpoint)
    model = record.build(problem, **{option.name: option.default for option in record.options})
    stopped.append(True)
    with pytest.raises(CancelledError):
        model.describe(model.estimate(design.observed).networks[0])
