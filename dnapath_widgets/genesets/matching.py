"""Find the pathways' members among the data's genes."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass

import pandas as pd

from ..errors import InputError
from ..wording import counted, listed
from .identifiers import HUMAN, human_genes, kind_of, plain, usual_kind
from .mapping import GeneMapping, translations
from .pathways import Pathways

# From this size a collection comes from a database, which spells each gene in one way.
_DATABASE_GENES = 500
_LEAST_OVERLAP = 0.1

_OTHER_SPECIES = (
    "Use that species' pathways: download them in the explorer, or with --species or "
    "dw.reactome('mouse'). Or give a table of orthologues as mapping."
)
_TRANSPOSED = (
    "If those are samples, the table is transposed: genes belong in the columns (use .T, or "
    "read_expression's genes_in). Otherwise give a table that translates them as mapping."
)
_LIKELY_CAUSES = {
    "probe": "The data have array probes: give the platform's table or .chip file as mapping.",
    "transcript": "The data have transcripts: add them up by gene first, with tximport.",
    "foreign_ensembl": f"The data come from another species than human. {_OTHER_SPECIES}",
    "entrez": f"The data's numbers may be another species' Entrez identifiers. {_OTHER_SPECIES}",
    "position": "The data's genes are only numbered: name the columns with gene identifiers.",
    "ensembl": "The pathways may be another species', or use identifiers that need a mapping.",
    "title_case": f"The data may come from another species. {_OTHER_SPECIES} {_TRANSPOSED}",
}

Key = Callable[[str], str | None]


@dataclass(frozen=True)
class Matches:
    """The pathways in the data's own identifiers.

    Attributes
    ----------
    members
        Every pathway's measured genes, in the pathway's order, without repeats.
    symbols
        For each of the data's genes, its symbol if one is known and else its identifier.
    notes
        How the identifiers were matched.
    mapping
        The entries of the user's mapping that were used.
    """

    members: dict[str, tuple[str, ...]]
    symbols: pd.Series
    notes: tuple[str, ...]
    mapping: dict[str, str]


def match_pathways(
    pathways: Pathways,
    genes: pd.Index,
    *,
    symbols: pd.Series | None = None,
    mapping: GeneMapping | None = None,
    means: pd.Series | None = None,
) -> Matches:
    """Match pathways to the data's genes, never translating a name that matches as it is.

    Parameters
    ----------
    pathways
        The pathways, in any kind of identifier.
    genes
        The data's identifiers, each once.
    symbols
        Symbols that the data carry, indexed by identifier.
    mapping
        The user's table of equivalent identifiers.
    means
        The genes' mean expression. Of several probes for one gene, the highest stands for it;
        without `means`, the first in alphabetical order does.
    """
    names: list[str] = sorted(genes.tolist())
    wanted: set[str] = set().union(*pathways.values())
    kind = usual_kind(names)
    mapped = [] if mapping is None else translations(mapping, names)
    carried = {} if symbols is None else symbols[symbols.index.isin(names)].to_dict()

    search = _Search(pathways, wanted, names, means)
    used: dict[str, str] = {}
    for translated in sorted(mapped, key=lambda names: -len(wanted.intersection(names.values()))):
        search.through(translated, "through the mapping", reinterprets=True)
        used = {g: translated[g] for g in search.found.values() if g in translated} | used
    if kind != "position":
        search.through({name: name for name in names}, "by another of their identifiers")
    search.through(carried, "by the symbols in the data", reinterprets=True)
    found = search.found

    if len(found) <= _LEAST_OVERLAP * min(len(wanted), len(names)):
        raise InputError(
            f"{f'Only {len(found):,}' if found else 'None'} of the pathways' "
            f"{counted(len(wanted), 'gene')} could be found in the data. The data have "
            f"{_examples(set(names) - set(found.values()))}; the pathways have "
            f"{_examples(wanted - found.keys())}. {_likely_cause(kind, usual_kind(wanted))}"
        )

    notes = [f"Found {len(found):,} of the pathways' {counted(len(wanted), 'gene')} in the data."]
    notes += search.notes(by_mean=means is not None)
    if (
        kind == "title_case"
        and search.translated
        and mapping is None
        and usual_kind(wanted) != kind
        and pathways.gene_table.species == HUMAN
    ):
        notes.append(
            "The data's symbols are written like a mouse's or a rat's, and the pathways are "
            f"human; genes of the same name were taken for orthologues. {_OTHER_SPECIES}"
        )
    if dates := [name for name in names if kind_of(name) == "date"]:
        notes.append(
            f"A spreadsheet seems to have turned {counted(len(dates), 'gene symbol')} into dates, "
            f"which match no pathway: {listed(dates)}. Restore them from the original file."
        )
    members = {
        name: tuple(dict.fromkeys(found[gene] for gene in listed_genes if gene in found))
        for name, listed_genes in pathways.items()
    }
    known = _known_symbols(pathways, names, kind, mapped) | carried
    labels = pd.Series([known.get(gene, gene) for gene in genes], index=genes, dtype=object)
    return Matches(members, labels, tuple(notes), dict(sorted(used.items())))


class _Search:
    """Matches members to the data's genes, by ever looser likeness of their names."""

    def __init__(
        self, pathways: Pathways, wanted: set[str], genes: list[str], means: pd.Series | None
    ) -> None:
        self._pathways = pathways
        self._means = means
        self._exact = wanted.intersection(genes)
        self._from_database = len(wanted) >= _DATABASE_GENES
        self._open = wanted - self._exact - self._pathogen_genes(wanted)
        self._contested: set[str] = set()
        self.found = {gene: gene for gene in self._exact}
        self.translated: dict[str, list[str]] = {}

    def _pathogen_genes(self, wanted: set[str]) -> set[str]:
        """Find names such as HIV's tat, which differ from a human gene's only in case."""
        lower = {gene for gene in wanted if gene[0].islower()}
        return lower if self._from_database and len(lower) < 0.05 * len(wanted) else set()

    def through(self, names: Mapping[str, str], how: str, *, reinterprets: bool = False) -> None:
        """Look for the open members under the `names` that the data's genes go by."""
        if reinterprets:
            names = {gene: name for gene, name in names.items() if gene not in self._exact}
        if not (names and self._open):
            return
        self._join(names, str, how)
        respelled = {
            gene: name
            for gene, name in names.items()
            if not (self._from_database and gene in self._exact)
        }
        self._join(respelled, plain, how if reinterprets else "by ignoring case and versions")
        if not self._open:
            return
        table = self._pathways.gene_table
        self._join(names, table.current, how)
        if table.species == HUMAN and usual_kind(names.values()) == "title_case":
            return  # Human aliases say nothing about a mouse's symbols.
        # A gene that matched already is what its name says, whatever else that name has meant.
        taken = set(self.found.values())
        free = {
            gene: name
            for gene, name in names.items()
            if gene not in taken or (not self._from_database and table.current(name))
        }
        self._join(free, table.any_name, how if reinterprets else "by a previous symbol or alias")

    def _join(self, names: Mapping[str, str], key: Key, how: str) -> None:
        keys = {member: key(member) for member in sorted(self._open)}
        sought = set(keys.values()) - {None}
        candidates: dict[str | None, list[str]] = {}
        for gene, name in names.items():
            if (its_key := key(name)) in sought:
                candidates.setdefault(its_key, []).append(gene)
        for member, its_key in keys.items():
            if genes := candidates.get(its_key):
                self.found[member] = genes[0] if len(genes) == 1 else min(genes, key=self._rank)
                self._open.remove(member)
                self.translated.setdefault(how, []).append(member)
                if len(genes) > 1:
                    self._contested.add(member)

    def _rank(self, gene: str) -> tuple[float, str]:
        # Rounding keeps the order in which samples were summed from breaking ties.
        return (0.0 if self._means is None else -round(self._means[gene], 10), gene)

    def notes(self, *, by_mean: bool) -> list[str]:
        """Say which members were translated, and which had several candidates."""
        notes = [
            f"Matched {counted(len(members), 'gene')} {how}, such as '{members[0]}' to the "
            f"data's '{self.found[members[0]]}'."
            for how, members in self.translated.items()
        ]
        if self._contested:
            rule = "with the highest mean" if by_mean else "first in alphabetical order"
            notes.append(
                f"Of several rows for one gene, the one {rule} was used, for "
                f"{counted(len(self._contested), 'gene')}: {listed(sorted(self._contested))}."
            )
        return notes


def _known_symbols(
    pathways: Pathways, genes: list[str], kind: str, mapped: list[dict[str, str]]
) -> dict[str, str]:
    known: dict[str, str] = {}
    if kind in ("ensembl", "foreign_ensembl", "entrez"):
        table = pathways.gene_table
        known = {gene: symbol for gene in genes if (symbol := table.current(gene))}
    foreign = kind in ("foreign_ensembl", "title_case") or (kind == "entrez" and not known)
    for names in mapped:
        style = usual_kind(names.values())
        if style == "title_case" or (style == "other" and not foreign):
            return known | names
        if style in ("ensembl", "entrez") and not foreign:
            symbols = {gene: human_genes().current(name) for gene, name in names.items()}
            known |= {gene: symbol for gene, symbol in symbols.items() if symbol}
    return known


def _likely_cause(data_kind: str, pathway_kind: str) -> str:
    if data_kind in ("other", "ensembl") and pathway_kind in ("entrez", "foreign_ensembl"):
        return f"The pathways may be another species'. {_TRANSPOSED}"
    return _LIKELY_CAUSES.get(data_kind, _TRANSPOSED)


def _examples(identifiers: Collection[str]) -> str:
    ordered = sorted(identifiers)
    return listed(ordered[:: len(ordered) // 4 + 1])
