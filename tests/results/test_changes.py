"""The words for an edge's change, in tables, drawings and exports."""

import numpy as np
import pandas as pd
import pytest

import dnapath_widgets as dw
from dnapath_widgets.pl.detail import pathway_detail
from dnapath_widgets.pl.graph import differential_graph
from dnapath_widgets.results.changes import CHANGES, classify_changes
from tests.results.archives import RELEASED
from tests.samples import PATHWAYS, run, study


def changes(result, pathway, pair=None):
    return result.edges(pathway, pair).set_index(["gene1", "gene2"])["change"]


def with_correlations(size, *pairs):
    """Pairs of genes that have exactly these correlations in the groups a and b."""
    table, groups = study((size, size), 2 * len(pairs))
    for group, wanted in zip("ab", np.transpose(pairs), strict=True):
        own = table[groups == group]
        x = np.linalg.qr(own - own.mean())[0]
        x[:, 1::2] = wanted * x[:, ::2] + np.sqrt(1 - wanted**2) * x[:, 1::2]
        table[groups == group] = 5 + x * size**0.5
    return run(table, groups, None, measure="pearson")


@pytest.mark.parametrize(("size", "expected"), [(200, "flipped"), (20, "lost")])
def test_a_small_reversal_counts_once_it_is_clearly_off_zero(size, expected):
    assert changes(with_correlations(size, (0.95, -0.2)), "All genes").tolist() == [expected]


def test_no_reversal_reads_stronger_or_weaker():
    before, after = np.random.default_rng(0).uniform(-1, 1, (2, 5000))
    words = np.take(CHANGES, classify_changes(before, after, 30))
    assert set(words[before * after < 0]) == {"flipped", "gained", "lost"}
    assert set(words[before * after > 0]) == {"stronger", "weaker", "gained", "lost"}


def test_nor_does_one_in_a_stored_result(external_data):
    for path in [RELEASED, *(external_data / "stored").glob("*.dnapath")]:
        result = dw.load(path)
        edges = pd.concat(result.edges(name, result.groups[:2]) for name in result.pathways.index)
        turned = edges.query("assoc1 * assoc2 < 0")["change"]
        assert set(turned) <= {"flipped", "gained", "lost"}


def test_a_reversal_is_dashed_and_a_loss_is_not():
    result = with_correlations(60, (0.8, -0.4), (0.8, -0.02))
    graph = differential_graph(pathway_detail(result, "All genes"))
    dashed = {link.genes: link.dashed for link in graph.links}
    assert (dashed["g00", "g01"], dashed["g02", "g03"]) == (True, False)
    assert [key.mark for key in graph.keys if key.mark in ("dashed", "dotted")] == ["dashed"]


def silenced(values, sizes=(40, 40), **keywords):
    table, groups = study(sizes)
    table["g01"] = table["g00"] + 0.1 * table["g01"]
    table.loc[groups == "b", "g01"] = values
    return run(table, groups, measure="pearson", **keywords)


@pytest.mark.parametrize("values", [0, 6.5, [0] * 35 + [1, 1, 1, 1, 1.6]])
def test_a_silent_gene_is_said_to_be_so(values, tmp_path):
    silenced(values).save(tmp_path / "r")
    result = dw.load(tmp_path / "r")
    words = changes(result, "first")
    assert [word == "silent" for word in words] == ["g01" in ends for ends in words.index]
    assert result.gene_summary["silent_in"][lambda s: s != ""].to_dict() == {"g01": "b"}
    assert result.genes.query("silent_in == 'b'")["gene"].tolist() == ["g01"]
    assert result.pathways["n_silent_genes"].to_dict() == {"first": 1, "second": 0, "third": 0}
    assert "in 'b', 'g01'" in result.notes[-1]

    graph = differential_graph(pathway_detail(result, "first"))
    assert [link.dotted for link in graph.links] == ["g01" in link.genes for link in graph.links]
    assert "g01 is silent in b" in graph.links[0].description
    assert "dotted" in [key.mark for key in graph.keys]

    result.export(tmp_path / "out")
    assert (pd.read_csv(tmp_path / "out/edges.csv")["change"] == "silent").sum() == 6
    assert result.notes[-1] in (tmp_path / "out/about.txt").read_text(encoding="utf-8")
    assert "method adds" not in (tmp_path / "out/columns.csv").read_text(encoding="utf-8")


def test_a_gene_is_silent_only_between_the_groups_on_view():
    result = silenced(0, (20, 20, 20))
    assert changes(result, "first", ("c", "b"))["g00", "g01"] == "silent"
    assert "silent" not in set(changes(result, "first", ("a", "c")))


def test_a_gene_that_is_low_but_varies_is_not_silent():
    result = silenced(np.random.default_rng(0).normal(-20, 0.05, 40))
    assert changes(result, "first")["g00", "g01"] != "silent"
    assert "silent_in" not in result.genes
    assert not any("silent" in set(changes(result, name)) for name in PATHWAYS)
