"""One pathway of a result, seen from one pair of groups."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from ..errors import InputError
from ..results.result import Result
from ..wording import listed
from .colours import pair_colours

Pair = tuple[str, str]


@dataclass(frozen=True, eq=False)
class Detail:
    """The tables from which a pathway's views are drawn.

    Attributes
    ----------
    genes
        Indexed by identifier, strongest first. ``label`` is unique, and ``log2fc`` goes from the
        first group of `pair` to the second.
    edges
        Strongest first. ``before`` and ``after`` are the associations in the groups of `pair`,
        and ``label1`` and ``label2`` the genes' labels.
    platforms
        Those of the whole result, if its genes were measured on several.
    """

    result: Result
    pathway: str
    pair: Pair
    genes: pd.DataFrame
    edges: pd.DataFrame
    platforms: tuple[str, ...] = ()

    @property
    def colours(self) -> dict[str, str]:
        return pair_colours(self.result.groups, self.pair)

    def edge_row(self, edge: Pair) -> pd.DataFrame:
        """Return the row of an edge whose genes are in the order of their identifiers."""
        return self.edges[(self.edges["gene1"] == edge[0]) & (self.edges["gene2"] == edge[1])]


def check_pair(result: Result, pair: Sequence[str] | None) -> Pair:
    """Return two different groups of a result: by default, the first two."""
    names = result.groups[:2] if pair is None else tuple(map(str, pair))
    if len(names) != 2 or names[0] == names[1] or not set(names) <= set(result.groups):
        raise InputError(
            f"pair must be two different groups of {listed(result.groups)}, not {pair!r}."
        )
    return names[0], names[1]


def check_gene(result: Result, pathway: str | None, gene: str) -> str:
    """Return the identifier of a pathway's gene, which may be given by its symbol."""
    members = result.members(pathway) if pathway else []
    if gene in members:
        return gene
    symbols = result.symbols[members]
    named = symbols.index[symbols.str.upper() == str(gene).upper()]
    if len(named) != 1:
        raise InputError(
            f"{gene!r} is not one gene of the pathway {pathway!r}. See result.members(pathway)."
        )
    return named[0]


def check_edge(result: Result, pathway: str | None, ends: object) -> Pair:
    """Return two genes of a pathway in the order of their identifiers."""
    given = ends if isinstance(ends, tuple | list) else ()
    genes = sorted({check_gene(result, pathway, gene) for gene in given})
    if len(genes) != 2:
        raise InputError(f"An edge is two different genes, not {ends!r}.")
    return genes[0], genes[1]


def pathway_detail(result: Result, pathway: str, pair: Sequence[str] | None = None) -> Detail:
    pair = check_pair(result, pair)
    first, second = (result.groups.index(group) + 1 for group in pair)
    edges = result.edges(pathway, pair)
    if result.legend.edge_cutoff is not None:
        edges = edges.sort_values("score", key=abs, ascending=False, kind="stable")

    genes = result.genes
    platforms = tuple(sorted(genes["platform"].unique())) if "platform" in genes else ()
    genes = genes[genes["pathway"] == pathway].drop(columns="pathway").set_index("gene")
    symbols = genes.pop("symbol")
    genes["label"] = symbols.mask(
        symbols.duplicated(keep=False), symbols + " (" + genes.index + ")"
    )
    genes["log2fc"] = genes[f"mean{second}"] - genes[f"mean{first}"]

    # As categories, millions of edges are searched and sorted through their few genes.
    labels = genes["label"].sort_values(key=lambda names: names.str.casefold())
    for end in "12":
        codes = labels.index.get_indexer(edges[f"gene{end}"])
        edges[f"gene{end}"] = pd.Categorical.from_codes(codes, labels.index)
        edges[f"label{end}"] = pd.Categorical.from_codes(codes, labels)
    edges["before"], edges["after"] = edges[f"assoc{first}"], edges[f"assoc{second}"]
    return Detail(result, pathway, pair, genes, edges, platforms)
