"""All pathways as one network for Cytoscape: an edge a pair and pathway, and their genes."""

import re
import sys
from pathlib import Path
from typing import IO, Any

import pandas as pd

from ..pl.marks import caveats
from ..results.blocks import rewired
from ..results.drafts import replacing
from ..results.result import Result
from .tables import choose_edges

EDGE_BUDGET = 20_000
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def write_graphml(result: Result, path: Path) -> None:
    import networkx as nx

    choice = choose_edges(result, EDGE_BUDGET)
    groups = {f"group{number}": group for number, group in enumerate(result.groups, 1)}
    description = " ".join([result.summary(), choice.statement, *caveats(result)])
    facts = {"name": path.stem, "description": description, **groups}
    graph = nx.MultiGraph(**_attributes(facts | {"association": result.legend.association}))
    genes, edges = result.gene_summary, choice.table
    linked = genes.index.isin(edges["gene1"]) | genes.index.isin(edges["gene2"])
    if len(edges) and "edge" in result.legend.levels:
        edges = edges.assign(significant=rewired(edges))
    for gene in genes[linked].reset_index().to_dict("records"):
        # Cytoscape labels a node with its "name".
        graph.add_node(_text(gene["gene"]), **_attributes({"name": gene["symbol"], **gene}))
    for key, edge in enumerate(edges.to_dict("records")):
        ends = _text(edge["gene1"]), _text(edge["gene2"])
        edge["interaction"] = edge["change"]
        graph.add_edges_from([(*ends, f"e{key}", _attributes(edge))])
    with replacing(path) as (file,):
        nx.write_graphml_xml(graph, file, prettyprint=False)


def is_our_graphml(file: IO[bytes]) -> bool:
    keys = file.read(2**16)
    return all(b'for="graph" attr.name="%s"' % name in keys for name in (b"group1", b"association"))


def _attributes(row: dict[Any, Any]) -> dict[str, Any]:
    """Leave out missing values, and keep the others to what Cytoscape's Java can parse."""
    kept: dict[str, Any] = {}
    for name, value in row.items():
        if isinstance(value, str):
            kept[name] = _text(value)
        elif not pd.isna(value):
            kept[name] = max(-sys.float_info.max, min(value, sys.float_info.max))
    return kept


def _text(text: str) -> str:
    return _NOT_IN_XML.sub(lambda found: ascii(found[0])[1:-1], text)
