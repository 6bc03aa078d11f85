"""What the report holds. How it behaves is tested in a browser."""

import gzip
import json
import re
from base64 import b64decode
from dataclasses import replace

import dnapath_widgets as dw
from dnapath_widgets.exports import report_data
from dnapath_widgets.exports.methods_text import methods_paragraph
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
    assert set(edges) - names["edges"] <= {"gene1", "gene2", "pvalue", "padj"}
    assert ("padj" in names["edges"]) == edges["padj"].notna().any()
    assert [pathway for pathway, _ in data["details"]] == result.pathways.index.tolist()
    for pathway, detail in data["details"]:
        assert sorted(key for (key,), *_ in detail["genes"]) == result.members(pathway)
        assert {link["genes"] for link in detail["links"]} <= {key for key, *_ in detail["edges"]}


def test_the_file_is_the_same_whatever_the_samples_names_and_values(tmp_path):
    contents = cases.awkward()._contents
    samples = contents.samples.rename(index=str.upper)
    other = dw.Result(replace(contents, samples=samples, expression=contents.expression * 0))
    assert read(other, tmp_path) == read(cases.awkward(), tmp_path)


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
    assert "the first 1 pathways only" in page
    assert "10 of 539 edges" in page


def test_the_methods_cite_what_they_use(result):
    paragraph, references = methods_paragraph(result)
    assert references[0] == result.legend.citation
    assert {int(n) for n in re.findall(r"\[(\d)\]", paragraph)} == set(
        range(1, len(references) + 1)
    )
    assert ("false discovery" in paragraph) == ("pathway" in result.legend.levels)


def test_the_methods_tell_what_was_done_rather_than_what_was_asked():
    data = results.cohort().iloc[[*range(6), *range(200, 206)]]
    data = data.assign(mouse=list("abcdef") * 2, age=[1, 5, 2, 7, 3, 4, 9, 2, 8, 1, 6, 3])
    result = dw.compare(
        data[[*results.GENES[:5], "side", "mouse", "age"]],
        None,
        groupby="side",
        paired_by="mouse",
        covariates=["age"],
        measure="spearman",
        hard_threshold=0.2,
        norm=float("inf"),
        align=False,
        progress=False,
    )
    paragraph, _ = methods_paragraph(result)
    (count,) = result.pathways["n_permutations"]
    assert count < 2**6
    for phrase in (
        "left (n = 6) and right (n = 6)",
        "All genes were treated as one network",
        "adjusted for age",
        "Spearman correlation",
        "hard_threshold = 0.2",
        "the maximum norm",
        f"{count} permutations of the group labels within each level of mouse",
    ):
        assert phrase in paragraph
    assert "aligned" not in paragraph
