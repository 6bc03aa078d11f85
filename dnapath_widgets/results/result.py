"""The one result of all methods."""

from collections.abc import Iterable, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cached_property
from html import escape
from math import isfinite
from numbers import Real
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..core.design import Floats, Integers
from ..core.scores import to_square
from ..errors import InputError
from ..methods import METHODS
from ..wording import counted, listed
from . import storage, summaries
from .changes import classify_changes
from .contents import SIGNIFICANCE, Contents, Legend


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """What `compare` found. It never changes: each table that it hands out is a copy.

    Columns that end in a number, such as ``assoc1`` and ``mean2``, follow `groups`.

    Examples
    --------
    >>> import dnapath_widgets as dw
    >>> pathways = dw.reactome().search("DAP12")
    >>> result = dw.compare(dw.example(), pathways, groupby="lineage", progress=False)
    >>> result.group_sizes
    {'B': 95, 'T': 33}
    >>> list(result.edges("DAP12 interactions").columns[:5])
    ['gene1', 'gene2', 'assoc1', 'assoc2', 'score']
    """

    _contents: Contents

    @property
    def pathways(self) -> pd.DataFrame:
        """One row a pathway, most significant first."""
        return self._contents.pathways.copy()

    @property
    def genes(self) -> pd.DataFrame:
        """One row a pathway and gene: in the order of `pathways`, then strongest first."""
        return self._genes.copy()

    @property
    def gene_summary(self) -> pd.DataFrame:
        """One row a gene, across its pathways."""
        return summaries.summarise_genes(self._genes, self._contents.measured)

    @property
    def edge_sets(self) -> pd.DataFrame:
        """One row for each named set of edges and each pathway that holds its genes."""
        return self._contents.edge_sets.copy()

    @property
    def skipped(self) -> pd.DataFrame:
        """One row for each pathway that was not tested, with the reason."""
        return self._contents.skipped.copy()

    @property
    def pathway_info(self) -> pd.DataFrame:
        """Each tested pathway's ``id``, its ``url`` and the names ``merged`` into it."""
        return self._contents.pathway_info.copy()

    @property
    def samples(self) -> pd.DataFrame:
        """Each compared sample's ``group``, and any group probabilities or ``covariate``."""
        return self._contents.samples.copy()

    @property
    def symbols(self) -> pd.Series:
        """Each tested gene's symbol, or its identifier where none is known."""
        return self._contents.measured["symbol"].copy()

    @property
    def groups(self) -> tuple[str, ...]:
        return self._contents.groups

    @property
    def group_sizes(self) -> dict[str, int]:
        labels = self._contents.samples["group"]
        return {group: int((labels == group).sum()) for group in self.groups}

    @property
    def notes(self) -> list[str]:
        """All that was done to the input, in plain sentences."""
        return list(self._contents.notes)

    @property
    def parameters(self) -> dict[str, Any]:
        """The keywords of `compare` that shaped the result, with their defaults filled in."""
        return deepcopy(dict(self._contents.parameters))

    @property
    def legend(self) -> Legend:
        return self._contents.legend

    @property
    def version(self) -> str:
        """The version of dnapath_widgets that computed it."""
        return self._contents.version

    def members(self, pathway: str) -> list[str]:
        """Return the genes that were tested in a pathway, sorted by identifier."""
        return self._contents.genes["gene"].iloc[self._rows(pathway)[0]].tolist()

    def edges(self, pathway: str, pair: Sequence[str] | None = None) -> pd.DataFrame:
        """Return one row for each pair of a pathway's genes, strongest first.

        ``change`` goes from the first to the second group of `pair`. Without a pair it goes
        between the two groups that differ most on that edge, in the order of `groups`.
        """
        genes = pd.Index(self.members(pathway))
        table = self._contents.edges.iloc[self._rows(pathway)[1]]
        order = _strongest_first(table)
        table = table.iloc[order].reset_index(drop=True)
        first, second = np.triu_indices(len(genes), 1)
        table.insert(0, "gene1", genes[first[order]])
        table.insert(1, "gene2", genes[second[order]])
        networks = self._networks(table)
        if pair is not None:
            networks = networks[[self._position(group) for group in pair]]
        elif len(networks) > 2:
            ends = np.sort([networks.argmin(axis=0), networks.argmax(axis=0)], axis=0)
            networks = np.take_along_axis(networks, ends, axis=0)
        table["change"] = classify_changes(*networks)
        return table

    def edges_of_gene(self, gene: str) -> pd.DataFrame:
        """Return a gene's edges in all of its pathways, most significant first."""
        gene, tables = self._identify(gene), {}
        for pathway in self.pathways_with(gene):
            edges = self.edges(pathway)
            tables[pathway] = edges[(edges["gene1"] == gene) | (edges["gene2"] == gene)]
        table = pd.concat(tables, names=["pathway"]).reset_index(0)
        return table.iloc[_strongest_first(table)].reset_index(drop=True)

    def pathways_with(self, gene: str) -> list[str]:
        """Return the tested pathways that hold a gene, given by identifier or symbol."""
        genes = self._contents.genes
        return genes["pathway"][genes["gene"] == self._identify(gene)].tolist()

    def network(self, pathway: str, group: str) -> pd.DataFrame:
        """Return one group's associations as a genes-by-genes table, with a zero diagonal."""
        genes, edges = self.members(pathway), self._contents.edges.iloc[self._rows(pathway)[1]]
        return pd.DataFrame(to_square(self._networks(edges)[self._position(group)]), genes, genes)

    def network_at(self, pathway: str, value: float) -> pd.DataFrame:
        """Return the network, as `network` does, at any value of a continuous covariate."""
        genes, follow = self.members(pathway), METHODS.find(self.parameters["method"]).network_at
        if follow is None or "covariate" not in self._contents.samples:
            raise InputError(
                f"This result compares the groups {listed(self.groups)}, and follows no "
                "continuous covariate. Use result.network."
            )
        if not isinstance(value, Real) or not isfinite(value):
            raise InputError(f"value must be a finite number, not {value!r}.")
        return pd.DataFrame(to_square(follow(self.details(pathway), float(value))), genes, genes)

    def hubs(self, pathway: str | None = None) -> list[str]:
        """Return the hub genes of one pathway or of any, those with the most edges first."""
        genes = self._contents.genes
        if "hub" not in genes:
            raise InputError(f"{self.legend.method} names no hubs. See result.genes instead.")
        genes = genes if pathway is None else genes.iloc[self._rows(pathway)[0]]
        hubs = genes[genes["hub"]].sort_values(["degree", "gene"], ascending=[False, True])
        return hubs["gene"].unique().tolist()

    def expression(self, genes: Iterable[str] | None = None) -> pd.DataFrame:
        """Return the log values that were compared, by sample and gene, covariates removed."""
        measured = self._contents.measured.index
        chosen = measured if genes is None else pd.Index(map(self._identify, _as_list(genes)))
        values = self._contents.expression[:, measured.get_indexer(chosen)]
        return pd.DataFrame(values, self._contents.samples.index.copy(), chosen.copy())

    def details(self, pathway: str) -> dict[str, Floats]:
        """Return further parts of the method's fit, with genes in the order of `members`."""
        self._rows(pathway)
        return deepcopy(dict(self._contents.details.get(pathway, {})))

    def filter_pathways(
        self, *, max_padj: float = 1, max_de_pvalue: float = 1, top_expressed: float = 1
    ) -> pd.DataFrame:
        """Return the rows of `pathways` that are rewired, differentially or highly expressed.

        ``top_expressed=0.5`` keeps those among the more highly expressed half of all tested.
        """
        table = self._contents.pathways
        return summaries.filtered(table, table["padj"], max_padj, max_de_pvalue, top_expressed)

    def filter_genes(
        self, *, max_padj: float = 1, max_de_pvalue: float = 1, top_expressed: float = 1
    ) -> pd.DataFrame:
        """Return the rows of `gene_summary` that pass the limits of `filter_pathways`."""
        table = self.gene_summary
        return summaries.filtered(table, table["min_padj"], max_padj, max_de_pvalue, top_expressed)

    def subset(
        self, pathways: Iterable[str] | None = None, genes: Iterable[str] | None = None
    ) -> "Result":
        """Keep the named pathways, or those that hold any of the genes. P-values stay."""
        contents = self._contents
        names = contents.pathways.index
        if pathways is not None:
            names = names[names.isin([self._known(name) for name in _as_list(pathways)])]
        if genes is not None:
            names = names[names.isin([p for g in _as_list(genes) for p in self.pathways_with(g)])]
        kept, sizes = contents.pathways.index.isin(names), contents.pathways["n_genes"].to_numpy()
        gene_rows = contents.genes[kept.repeat(sizes)].reset_index(drop=True)
        kept_genes = contents.measured.index.isin(gene_rows["gene"])
        edge_sets = contents.edge_sets
        note = (
            f"This is a subset of {len(names):,} of {counted(len(kept), 'pathway')}. "
            "Its p-values are still adjusted for all that were tested."
        )
        return Result(
            replace(
                contents,
                pathways=contents.pathways[kept],
                pathway_info=contents.pathway_info[kept],
                genes=gene_rows,
                edges=contents.edges[kept.repeat(sizes * (sizes - 1) // 2)].reset_index(drop=True),
                edge_sets=edge_sets[edge_sets["pathway"].isin(names)].reset_index(drop=True),
                measured=contents.measured[kept_genes],
                expression=contents.expression[:, kept_genes],
                details={name: fit for name, fit in contents.details.items() if name in names},
                notes=(*contents.notes, note),
            )
        )

    def summary(self, fdr: float = SIGNIFICANCE) -> str:
        """Say in one sentence what was found."""
        return summaries.headline(self._contents.pathways["padj"], self.group_sizes, fdr)

    def save(self, path: str | PathLike[str]) -> None:
        """Write a ``.dnapath`` file that `load` opens. It holds the samples' names and values."""
        storage.write(self._contents, Path(path))

    def export(self, path: str | PathLike[str]) -> None:
        """Write an ``.xlsx`` workbook, an ``.html`` report, ``.graphml`` or a folder of CSV."""
        from ..exports import export

        export(self, Path(path))

    def __repr__(self) -> str:
        return f"<Result: {self.summary()}>"

    def _repr_html_(self) -> str:
        top = self._contents.pathways.head(10).to_html(float_format="{:.3g}".format)
        return f"<p>{escape(self.summary())}</p>{top}"

    @cached_property
    def _genes(self) -> pd.DataFrame:
        contents = self._contents
        table = contents.genes.join(contents.measured, on="gene")
        table.insert(2, "symbol", table.pop("symbol"))
        blocks = np.arange(len(contents.pathways)).repeat(contents.pathways["n_genes"])
        order = np.lexsort([-table["score"].abs(), table["padj"], blocks])
        return table.iloc[order].reset_index(drop=True)

    @cached_property
    def _blocks(self) -> dict[str, tuple[slice, slice]]:
        blocks, gene, edge = {}, 0, 0
        for name, size in self._contents.pathways["n_genes"].items():
            n_edges = size * (size - 1) // 2
            blocks[name] = slice(gene, gene + size), slice(edge, edge + n_edges)
            gene, edge = gene + size, edge + n_edges
        return blocks

    def _rows(self, pathway: str) -> tuple[slice, slice]:
        """Return a pathway's rows in the stored genes and edges."""
        return self._blocks[self._known(pathway)]

    def _networks(self, edges: pd.DataFrame) -> Floats:
        return np.array([edges[f"assoc{k + 1}"] for k in range(len(self.groups))])

    def _known(self, pathway: str) -> str:
        if pathway in self._blocks:
            return pathway
        if pathway in self._contents.skipped.index:
            reason = self._contents.skipped.at[pathway, "reason"]
            raise InputError(f"The pathway {pathway!r} was not tested: {reason}.")
        near = get_close_matches(str(pathway), list(self._blocks))
        hint = f"The nearest names are {listed(near)}." if near else "See result.pathways.index."
        raise InputError(f"The result has no pathway {pathway!r}. {hint}")

    def _position(self, group: str) -> int:
        if str(group) not in self.groups:
            raise InputError(f"The result has no group {group!r}, only {listed(self.groups)}.")
        return self.groups.index(str(group))

    def _identify(self, gene: str) -> str:
        symbols = self._contents.measured["symbol"]
        if str(gene) in symbols.index:
            return str(gene)
        named = symbols.index[symbols.str.upper() == str(gene).upper()]
        if len(named) != 1:
            found = f"stands for {listed(named)}" if len(named) else "is in no tested pathway"
            raise InputError(f"The gene {gene!r} {found}. See result.gene_summary.index.")
        return named[0]


def _strongest_first(table: pd.DataFrame) -> Integers:
    by_score = np.argsort(-table["score"].abs().to_numpy(), kind="stable")
    return by_score[np.argsort(table["padj"].to_numpy()[by_score], kind="stable")]


def _as_list(names: Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def load(path: str | PathLike[str]) -> Result:
    """Open a ``.dnapath`` file that `Result.save` wrote. It runs no code from the file."""
    return Result(storage.read(Path(path)))
