"""The one result of all methods."""

from collections.abc import Iterable, Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import partial
from html import escape
from math import isfinite
from numbers import Real
from os import PathLike
from pathlib import Path

import pandas as pd

from ..core.design import Floats
from ..core.scores import to_square
from ..errors import InputError
from ..methods import METHODS
from ..wording import listed
from . import storage, summaries
from .blocks import strongest_first, take
from .columns import telling
from .contents import (
    gene_identifier,
    group_position,
    known_pathway,
)
from .drafts import rescuing
from .parts import ResultParts


@dataclass(frozen=True, eq=False, repr=False)
class Result(ResultParts):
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

    def members(self, pathway: str) -> list[str]:
        """List the genes that were tested in a pathway.

        Parameters
        ----------
        pathway
            The name of a tested pathway.

        Returns
        -------
        list of str
            Identifiers, sorted.
        """
        return self._contents.measured.index[self.blocks.members(pathway)].tolist()

    def edges(self, pathway: str, pair: Sequence[str] | None = None) -> pd.DataFrame:
        """Tabulate a pathway's edges.

        Parameters
        ----------
        pathway
            The name of a tested pathway.
        pair
            The two groups that ``change`` goes from and to. By default, the two that differ most on
            each edge, in the order of `groups`.

        Returns
        -------
        pandas.DataFrame
            One row for each pair of genes, strongest first.
        """
        if pair is None:
            return self.blocks.edge_table(self.blocks.edges(pathway))
        positions = [group_position(self._contents, group) for group in pair]
        if len(positions) != 2:
            raise InputError(f"pair must be two of {listed(self.groups)}, not {pair!r}.")
        return self.blocks.edge_table(self.blocks.edges(pathway, positions))

    def edges_of_gene(self, gene: str) -> pd.DataFrame:
        """Tabulate a gene's edges in all of its pathways.

        Parameters
        ----------
        gene
            An identifier or a symbol.

        Returns
        -------
        pandas.DataFrame
            One row for each pathway and edge, most significant first.
        """
        if not self.pathways_with(gene):
            first = self._contents.pathways.index[0]
            return self.blocks.stack({first: take(self.blocks.edges(first), slice(0))})
        row, found = self._contents.measured.index.get_loc(self._identify(gene)), {}
        for pathway in self.pathways_with(gene):
            edges = self.blocks.edges(pathway)
            found[pathway] = take(edges, (edges["gene1"] == row) | (edges["gene2"] == row))
        table = self.blocks.stack(found)
        return table.iloc[strongest_first(table)].reset_index(drop=True)

    def pathways_with(self, gene: str) -> list[str]:
        """List the tested pathways that hold a gene.

        Parameters
        ----------
        gene
            An identifier or a symbol.

        Returns
        -------
        list of str
            The pathways' names.
        """
        genes = self._contents.genes
        wanted = gene_identifier(self._contents, gene, in_a_pathway=False)
        return genes["pathway"][genes["gene"] == wanted].tolist()

    def network(self, pathway: str, group: str) -> pd.DataFrame:
        """Return one group's network.

        Parameters
        ----------
        pathway
            The name of a tested pathway.
        group
            One of `groups`.

        Returns
        -------
        pandas.DataFrame
            Associations, genes by genes, with a zero diagonal.
        """
        genes, position = self.members(pathway), group_position(self._contents, group)
        return pd.DataFrame(to_square(self.blocks.networks(pathway)[position]), genes, genes)

    def network_at(self, pathway: str, value: float) -> pd.DataFrame:
        """Return the network at any value of a continuous covariate.

        Parameters
        ----------
        pathway
            The name of a tested pathway.
        value
            A finite value of the covariate.

        Returns
        -------
        pandas.DataFrame
            As from `network`.

        Raises
        ------
        InputError
            If the result has no continuous covariate.
        """
        genes, follow = self.members(pathway), METHODS.find(self.parameters["method"]).network_at
        if follow is None or "covariate" not in self._contents.samples:
            raise InputError(
                f"This result compares the groups {listed(self.groups)}, and follows no "
                "continuous covariate. Use result.network."
            )
        if not isinstance(value, Real) or not isfinite(value):
            raise InputError(f"value must be a finite number, not {value!r}.")
        fit = self.details(pathway)
        try:
            return pd.DataFrame(to_square(follow(fit, float(value))), genes, genes)
        except (LookupError, ValueError) as error:  # Only the method knows what its fit must hold.
            raise InputError(f"The saved fit of {pathway!r} is damaged. Run it again.") from error

    def hubs(self, pathway: str | None = None) -> list[str]:
        """List the hub genes.

        Parameters
        ----------
        pathway
            The name of a tested pathway; by default, all of them.

        Returns
        -------
        list of str
            Identifiers, those with the most edges first.

        Raises
        ------
        InputError
            If the method names no hubs.
        """
        genes = self._contents.genes
        if "hub" not in genes or "degree" not in genes:
            raise InputError(f"{self.legend.method} names no hubs. See result.genes instead.")
        if pathway is not None:
            genes = genes[genes["pathway"] == known_pathway(self._contents, pathway)]
        hubs = genes[genes["hub"].astype(bool)].sort_values(
            ["degree", "gene"], ascending=[False, True]
        )
        return hubs["gene"].unique().tolist()

    def expression(self, genes: Iterable[str] | None = None) -> pd.DataFrame:
        """Return the log values that were compared, with any covariates removed.

        Parameters
        ----------
        genes
            Identifiers or symbols; by default, all tested genes.

        Returns
        -------
        pandas.DataFrame
            Samples by genes.
        """
        measured = self._contents.measured.index
        chosen = measured if genes is None else pd.Index(map(self._identify, _as_list(genes)))
        values = self._contents.expression[:, measured.get_indexer(chosen)]
        return pd.DataFrame(values, self._contents.samples.index.copy(), chosen.copy())

    def details(self, pathway: str) -> dict[str, Floats]:
        """Return further parts of the method's fit.

        Parameters
        ----------
        pathway
            The name of a tested pathway.

        Returns
        -------
        dict
            Arrays by name, with genes in the order of `members`. It may be empty.
        """
        contents = self._contents
        return deepcopy(dict(contents.details.get(known_pathway(contents, pathway), {})))

    def filter_pathways(
        self, *, max_padj: float = 1, max_de_pvalue: float = 1, top_expressed: float = 1
    ) -> pd.DataFrame:
        """Keep the pathways that pass all of the limits.

        Parameters
        ----------
        max_padj, max_de_pvalue
            The largest ``padj`` (rewiring) and ``de_pvalue`` (differential expression).
        top_expressed
            The share of all tested to keep, by mean expression: 0.5 is the higher half.

        Returns
        -------
        pandas.DataFrame
            Rows of `pathways`.
        """
        table = self.blocks.pathways
        return summaries.filtered(table, table["padj"], max_padj, max_de_pvalue, top_expressed)

    def filter_genes(
        self, *, max_padj: float = 1, max_de_pvalue: float = 1, top_expressed: float = 1
    ) -> pd.DataFrame:
        """Keep the genes that pass all of the limits.

        Parameters
        ----------
        max_padj, max_de_pvalue, top_expressed
            As in `filter_pathways`; `max_padj` applies to ``min_padj``.

        Returns
        -------
        pandas.DataFrame
            Rows of `gene_summary`.
        """
        table = self.gene_summary
        return summaries.filtered(table, table["min_padj"], max_padj, max_de_pvalue, top_expressed)

    def subset(
        self, pathways: Iterable[str] | None = None, genes: Iterable[str] | None = None
    ) -> "Result":
        """Narrow the result to some pathways. Given both arguments, a pathway must meet both.

        Parameters
        ----------
        pathways
            The names to keep.
        genes
            Keep the pathways that hold any of these identifiers or symbols.

        Returns
        -------
        Result
            With the same p-values: they are not adjusted again.
        """
        contents = self._contents
        names = contents.pathways.index
        if pathways is not None:
            names = names[
                names.isin([known_pathway(contents, name) for name in _as_list(pathways)])
            ]
        if genes is not None:
            names = names[names.isin([p for g in _as_list(genes) for p in self.pathways_with(g)])]
        return Result(contents.subset(contents.pathways.index.isin(names)))

    def save(self, path: str | PathLike[str]) -> None:
        """Write a ``.dnapath`` file that `load` opens. It holds the samples' names and values.

        It replaces an earlier result, and no other file. If it fails, its error says in which
        private folder the result was kept.

        Parameters
        ----------
        path
            The file to write.
        """
        with rescuing(partial(write, self)):
            write(self, Path(path))

    def export(self, path: str | PathLike[str]) -> None:
        """Write an ``.xlsx`` workbook, an ``.html`` report, ``.graphml`` or a folder of CSV.

        Parameters
        ----------
        path
            Where to write. Its suffix chooses the format.
        """
        from ..exports import export

        export(self, Path(path))

    def __repr__(self) -> str:
        return f"<Result: {self.summary()}>"

    def _repr_html_(self) -> str:
        table = self.blocks.pathways.head(10)
        top = table[telling("pathways", table)].to_html(float_format="{:.3g}".format)
        # These classes keep notebooks from typesetting a name that has dollar signs.
        plain = "tex2jax_ignore mathjax_ignore"
        return f'<div class="{plain}"><p>{escape(self.summary())}</p>{top}</div>'

    def _identify(self, gene: str) -> str:
        return gene_identifier(self._contents, gene)


def _as_list(names: Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def write(result: Result, path: Path) -> None:
    """Save a result there or nowhere."""
    storage.write(result._contents, path)


def load(path: str | PathLike[str]) -> Result:
    """Open a ``.dnapath`` file that `Result.save` wrote. It runs no code from the file.

    Parameters
    ----------
    path
        The file to read.

    Returns
    -------
    Result
        As it was saved.

    Raises
    ------
    InputError
        If the file is damaged, or is not a result.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> import dnapath_widgets as dw
    >>> pathways = dw.reactome().search("DAP12")
    >>> path = pathlib.Path(tempfile.mkdtemp(), "lineage.dnapath")
    >>> dw.compare(dw.example(), pathways, groupby="lineage", progress=False).save(path)
    >>> dw.load(path).groups
    ('B', 'T')
    """
    return Result(storage.read(Path(path)))
