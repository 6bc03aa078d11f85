"""What the report holds. How it behaves is tested in a browser."""

import gzip
import json
import re
from base64 import b64decode
from dataclasses import replace
from html import unescape

import pytest

import dnapath_widgets as dw
from dnapath_widgets.exports import report_data
from tests.exports import cases
from tests.pl import results


def read(result, folder):
    result.export(folder / "out.html")
    page = (folder / "out.html").read_text(encoding="utf-8")
    packed = re.search(r'<script id="data"[^>]*>([^<]*)', page)[1]
    return page, json.loads(gzip.decompress(b64decode(packed)))


def test_every_method_gets_its_own_columns_and_a_network_of_listed_edges(result):
    data = report_data.report_data(result)
    names = {table: {c["name"] for c in columns} for table, columns in data["columns"].items()}
    edges = result.edges(result.pathways.index[0])
    assert set(edges) - names["edges"] <= {"gene1", "gene2", "pvalue", "padj", "fdr"}
    assert ("fdr" in names["edges"]) == edges["fdr"].notna().any()
    assert "padj" not in names["edges"]
    assert [pathway for pathway, _ in data["details"]] == result.pathways.index.tolist()
    for pathway, detail in data["details"]:
        assert sorted(key for (key,), *_ in detail["genes"]) == result.members(pathway)
        assert {link["genes"] for link in detail["links"]} <= {key for key, *_ in detail["edges"]}


def test_the_file_is_the_same_whatever_the_samples_names_and_values(tmp_path):
    contents = cases.awkward()._contents
    samples = contents.samples.rename(index=str.upper)
    # Other values with the same correlations, which edges show.
    other = dw.Result(replace(contents, samples=samples, expression=contents.expression * 2 + 1))
    assert read(other, tmp_path) == read(cases.awkward(), tmp_path)


def test_the_background_its_factors_and_the_top_genes_are_shown_as_text(tmp_path):
    result = results.with_factor()
    page, data = read(result, tmp_path)
    text = unescape(page)
    assert f"It follows ={results.MARKUP}" in text
    assert all(line in text for line in result.background.summary().splitlines())
    assert result.gene_summary["lost_partners"].iloc[0] in text.partition('id="top-genes"')[2]
    assert "<img" not in page
    assert len(data["overview"]["data"][0]["x"]) == len(result.background.sets)
    assert "Top genes" not in read(results.partial(), tmp_path)[0]


def test_rows_are_marked_by_the_fdr():
    for result, expected in ((results.planted(), [("g00", "g01")]), (results.only_within(), [])):
        detail = dict(report_data.report_data(result)["details"])["Planted"]
        assert [key for key, mark, *_ in detail["edges"] if mark] == expected


@pytest.mark.parametrize("path", results.FORMAT_1, ids=lambda path: path.stem)
def test_format_1_is_exported_with_its_marks_labelled(path, tmp_path):
    result = dw.load(path)
    for name in ("out.html", "out.graphml", "out.xlsx", "out"):
        result.export(tmp_path / name)
    for name in ("out.html", "out.graphml", "out/about.txt"):
        assert "0.05 or less within the pathway" in (tmp_path / name).read_text("utf-8")
    assert not (tmp_path / "out" / "factors.csv").exists()


def test_among_many_groups_the_two_that_differ_most_are_drawn():
    data = results.cohort(("a", "b", "c"))
    data["side"] = data["side"].cat.reorder_categories(["b", "c", "a"])
    ((_, detail),) = report_data.report_data(results.compare(data, {"P": results.GENES[:5]}))[
        "details"
    ]
    assert "a" in dict(detail["colours"])


def test_what_is_left_out_for_size_is_said(tmp_path, monkeypatch):
    monkeypatch.setattr(report_data, "MOST_PATHWAYS", 1)
    monkeypatch.setattr(report_data, "EDGE_BUDGET", 10)
    page, data = read(results.planted(), tmp_path)
    assert (len(data["pathways"]), len(data["details"])) == (3, 1)
    assert "beyond the first 1 pathway." in page
    assert "10 of 539 edges" in page
