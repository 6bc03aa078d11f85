"""The file is read as plain XML, with values parsed as strictly as Cytoscape's Java does."""

import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd

from dnapath_widgets.exports import graphml
from tests.exports import cases
from tests.pl import results


def java_double(text):
    assert re.fullmatch(r"-?[\d.]+(e[+-]?\d+)?", text)
    return float(text)


PARSERS = {
    "string": str,
    "long": int,
    "double": java_double,
    "boolean": lambda text: {"true": True, "false": False}[text.lower()],
}


def read(result, folder):
    result.export(folder / "out.graphml")
    root = ElementTree.parse(folder / "out.graphml").getroot()
    keys = {key.get("id"): key.attrib for key in root.findall("{*}key")}
    assert len({(key["for"], key["attr.name"]) for key in keys.values()}) == len(keys)

    def values(element):
        given = ((keys[data.get("key")], data.text or "") for data in element.findall("{*}data"))
        return element.attrib | {k["attr.name"]: PARSERS[k["attr.type"]](t) for k, t in given}

    graph = root.find("{*}graph")
    nodes, edges = (pd.DataFrame(map(values, graph.findall(f"{{*}}{t}"))) for t in ("node", "edge"))
    return values(graph), nodes, edges


def test_each_gene_is_a_node_and_each_pathways_pair_an_edge(result, tmp_path):
    graph, nodes, edges = read(result, tmp_path)
    assert graph["edgedefault"] == "undirected"
    assert graph["group2"] == result.groups[1]
    assert dict(zip(nodes["id"], nodes["name"], strict=True)) == result.symbols.to_dict()
    assert edges["id"].is_unique
    assert all({e.source, e.target} == {e.gene1, e.gene2} for e in edges.itertuples())
    expected = cases.all_edges(result).dropna(axis="columns", how="all")
    key = ["pathway", "gene1", "gene2"]
    found, expected = (
        table[expected.columns].sort_values(key).astype(object) for table in (edges, expected)
    )
    assert found.to_numpy().tolist() == expected.to_numpy().tolist()


def test_a_large_network_keeps_its_strongest_edges_and_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr(graphml, "EDGE_BUDGET", 6)
    graph, nodes, edges = read(results.planted(), tmp_path)
    assert set(nodes["id"]) == {*edges["source"], *edges["target"]}
    assert "6 of 539 edges" in graph["description"]
    assert edges[edges["significant"]][["gene1", "gene2"]].to_numpy().tolist() == [["g00", "g01"]]


def test_significant_goes_by_the_fdr(tmp_path):
    assert not read(results.only_within(), tmp_path)[2]["significant"].any()
    assert "significant" not in read(results.untested(), tmp_path)[2]


def test_values_that_xml_or_java_would_refuse_are_spelled_otherwise(tmp_path):
    result = cases.with_edges(cases.awkward(), ratio=np.inf, remark="a\x01b")
    _, _, edges = read(result, tmp_path)
    assert (edges["ratio"] > 1e308).all()
    assert set(edges["remark"]) == {r"a\x01b"}
