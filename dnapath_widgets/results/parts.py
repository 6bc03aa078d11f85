"""The tables, facts and summary that a result hands out."""

from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from . import summaries
from .background import Background
from .blocks import Blocks
from .columns import COLUMNS
from .contents import (
    SIGNIFICANCE,
    Legend,
    StoredResult,
)
from .resolution import ranking_note_of, shared_permutations


@dataclass(frozen=True, eq=False, repr=False)
class ResultParts:
    """The parts of `Result` that need no pathway or gene to be named."""

    _contents: StoredResult

    @property
    def pathways(self) -> pd.DataFrame:
        """One row a pathway, the best finding first."""
        return self.blocks.pathways.copy()

    @property
    def genes(self) -> pd.DataFrame:
        """One row a pathway and gene: in the order of `pathways`, then strongest first."""
        return self._genes.copy()

    @property
    def gene_summary(self) -> pd.DataFrame:
        """One row a gene, the best finding first. With a background, all that were measured."""
        return self._gene_summary.copy()

    @property
    def background(self) -> Background | None:
        """How rewired random gene sets are, and the factors behind that; None if it was not run."""
        contents = self._contents
        if not len(contents.factors.columns):
            return None
        sets = contents.random_sets.reindex(columns=[c.name for c in COLUMNS["random_sets"]])
        return Background(sets.copy(), contents.factors.copy())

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
        """The compared groups' names, in order."""
        return self._contents.groups

    @property
    def group_sizes(self) -> dict[str, int]:
        """The number of samples in each group."""
        labels = self._contents.samples["group"]
        return {group: int((labels == group).sum()) for group in self.groups}

    @property
    def notes(self) -> list[str]:
        """All that was done to the input, and the silent genes in it, in plain sentences."""
        notes, blocks = list(self._contents.notes), self.blocks
        if blocks.silent.any():
            notes.append(summaries.silence_note(self._contents, blocks.silent, blocks.pathways))
        return notes

    @property
    def parameters(self) -> dict[str, Any]:
        """The keywords of `compare` that shaped the result, with their defaults filled in."""
        return deepcopy(dict(self._contents.parameters))

    @property
    def legend(self) -> Legend:
        """What the numbers mean: the method, its citation and what the networks hold."""
        return self._contents.legend

    @property
    def version(self) -> str:
        """The version of dnapath_widgets that computed it."""
        return self._contents.version

    @property
    def n_permutations(self) -> int:
        """The permutations behind every gene's and edge's p-value. A pathway's may have more."""
        return shared_permutations(self._contents)

    @cached_property
    def blocks(self) -> Blocks:
        """Each pathway's rows as plain arrays, from which views and exports are made."""
        return Blocks(self._contents)

    def summary(self, fdr: float = SIGNIFICANCE) -> str:
        """Say what was found, or that the design can only rank the pathways.

        Parameters
        ----------
        fdr
            The false discovery rate at which pathways count as rewired.

        Returns
        -------
        str
            The headline, in plain words.
        """
        padj = self._contents.pathways["padj"]
        limit = ranking_limit(self, fdr)
        headline = summaries.headline(padj, self.group_sizes, fdr, limit)
        if limit and not (padj <= fdr).any():
            return headline
        beyond = summaries.background_headline(self._contents, self.background, fdr)
        return f"{headline} {beyond}".strip()

    @cached_property
    def _genes(self) -> pd.DataFrame:
        return self.blocks.gene_table()

    @cached_property
    def _gene_summary(self) -> pd.DataFrame:
        return summaries.summarise_genes(
            self._genes, self.blocks.measured, self._contents.all_genes
        )


def ranking_limit(result: ResultParts, fdr: float = SIGNIFICANCE) -> str:
    """Say why a result's pathways can only be ranked, or return an empty string."""
    if "pathway" not in result.legend.levels:
        return "This method does not test pathways."
    return ranking_note_of(result._contents, fdr)
