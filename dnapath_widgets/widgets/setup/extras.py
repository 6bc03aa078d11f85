"""The rarer choices: the study's design, a table of identifiers, and sets of edges."""

import re
from typing import Any

import ipywidgets as w
import pandas as pd

from ...errors import InputError
from ..state import State
from .controls import Checklist, ColumnMenu, Hint, Section, named_lists
from .samples import named_columns
from .upload import Upload


class DesignSection(Section):
    def __init__(self) -> None:
        self.covariates = Checklist(label="Adjust for")
        self.paired_by = ColumnMenu("Paired by", "Nothing")
        self.strata = ColumnMenu("Strata", "Nothing")
        rows = [
            Hint("Adjust for these, such as batch or age, before comparing:"),
            self.covariates,
            self.paired_by,
            Hint("The subjects, if each gave one sample to every group."),
            self.strata,
            Hint("Samples are relabelled only within these, such as centres."),
        ]
        super().__init__("", rows)
        self.count_edits(self.covariates, self.paired_by, self.strata)

    def offer(self, samples: pd.DataFrame) -> None:
        columns = named_columns(samples)
        self.covariates.items = [{"name": name} for name in columns]
        self.covariates.value = [name for name in self.covariates.value if name in columns]
        self.paired_by.offer(columns)
        self.strata.offer(columns)

    def keywords(self) -> dict[str, Any]:
        given = {name: getattr(self, name).value for name in ("covariates", "paired_by", "strata")}
        return {name: value for name, value in given.items() if value}


class IdentifierSection(Section):
    def __init__(self, state: State) -> None:
        help = "Two columns of identifiers, a .chip file, a GEO platform table or NCBI's gene_info"
        self.mapping = Upload(state, "Table of identifiers", help)
        self.edge_sets = w.Textarea(
            description="Edge sets", placeholder="Kinases: SYK LCK, SYK FYN", rows=3
        )
        rows = [
            self.mapping,
            Hint("For probes, or for genes of another species than the pathways'."),
            self.edge_sets,
            Hint("Pairs of genes to test together: a line for each set, commas between pairs."),
        ]
        super().__init__("", rows)
        self.count_edits(self.mapping, self.edge_sets)

    def keywords(self) -> dict[str, Any]:
        keywords: dict[str, Any] = {"mapping": self.mapping.value[0]} if self.mapping.value else {}
        if lists := named_lists(self.edge_sets.value, "My edges"):
            keywords["edge_sets"] = {name: _pairs(text) for name, text in lists.items()}
        return keywords


def _pairs(text: str) -> list[list[str]]:
    pairs = [words for part in re.split(r"[,;\n]", text) if (words := part.split())]
    if wrong := [" ".join(pair) for pair in pairs if len(pair) != 2]:
        raise InputError(f"“{wrong[0]}” is not a pair of genes. Write pairs as SYK LCK, SYK FYN.")
    return pairs
