"""Kinds of gene identifier, the species, and the table that links a species' identifiers."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import pandas as pd

from ..bundled import BUNDLED
from ..errors import InputError
from ..io.table import Table

HUMAN = "Homo sapiens"

_EMBEDDED = re.compile(
    r"(ENS[A-Z]*G\d{11}).*"  # with a version, or with a symbol behind it
    r"|[^|]*\|(\d+)"  # TCGA's TP53|7157
    r"|\S+ \((\d+)\)"  # DepMap's TP53 (7157)
    r"|(\d+)\.0"
)
# NCBI and HGNC name the human mitochondrial genes differently.
_MITOCHONDRIAL = {
    **{f"MT-{name}": name for name in ("ATP6", "ATP8", "ND4L", *(f"ND{n}" for n in range(1, 7)))},
    **{"MT-CO1": "COX1", "MT-CO2": "COX2", "MT-CO3": "COX3", "MT-CYB": "CYTB"},
}
_MONTH = "(?:jan|feb|mar|mär|mrz|apr|sep|oct|okt|nov|dec|dez)"
_KINDS = {
    "ensembl": r"ENSG\d{11}.*",
    "foreign_ensembl": r"ENS[A-Z]{3,4}G\d{11}.*|FBgn\d+|WBGene\d+",
    "transcript": r"ENS[A-Z]*T\d{11}.*|[NX][MR]_\d+(\.\d+)?|uc\d{3}[a-z]{3}\.\d+",
    "probe": r".+_(at|st)|ILMN_\d+|A_\d+_P\d+|cg\d{8}|\d{7,8}|TC\d+\.\w+\.\d",
    "entrez": r"0|[1-9]\d{0,17}|[^|]*\|\d+|\S+ \(\d+\)",
    "date": rf"(?i:\d\d?[-./ ]+{_MONTH}[a-z]?\.?([-/ ]\d+)?|{_MONTH}[- ]\d\d?)"
    r"|\d{4}-\d\d-\d\d( 00:00:00)?|\d\d?[/.]\d\d?[/.]\d{2,4}",
    "accession": r"(HGNC|MGI|RGD):\d+|[OPQ]\d[A-Z\d]{3}\d",
    "title_case": r"[A-Z][a-z][a-z0-9-]*",
}
_KIND = re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _KINDS.items()))

_HEADINGS = ("tax_id", "GeneID", "Symbol", "Synonyms", "dbXrefs")
# Data name yeast genes by locus (YAL001C), and mouse mitochondrial genes as MGI does (mt-Nd1).
_OTHER_NAMES = ("Synonyms", "LocusTag", "Symbol_from_nomenclature_authority")


def kind_of(identifier: str) -> str:
    """Name the kind of an identifier from its look; ``"other"`` includes human symbols."""
    match = _KIND.fullmatch(identifier)
    return (match and match.lastgroup) or "other"


def usual_kind(identifiers: Iterable[str]) -> str:
    """Name the commonest kind among an even spread of the identifiers."""
    ordered = sorted(identifiers)
    kinds = [kind_of(identifier) for identifier in ordered[:: len(ordered) // 500 + 1]]
    kind = max(sorted(set(kinds)), key=kinds.count, default="other")
    return "position" if kind == "entrez" and _are_positions(ordered) else kind


def _are_positions(identifiers: Collection[str]) -> bool:
    """Tell row numbers from Entrez identifiers, which always leave gaps."""
    numbers = {int(each) for each in identifiers if each.isdecimal() and len(each) <= 18}
    return bool(numbers) and len(numbers) > 0.85 * max(numbers)


def plain(identifier: str) -> str:
    """Strip what does not change the gene: case, versions, and the dots that R puts for dashes."""
    identifier = identifier.upper()
    if identifier.isalnum():
        return identifier
    if match := _EMBEDDED.fullmatch(identifier):
        return match[match.lastindex or 0]
    return identifier.replace(".", "-")


@dataclass(frozen=True)
class GeneTable:
    """One species' identifiers, each in its :func:`plain` form, leading to the current symbol.

    Attributes
    ----------
    species
        The scientific name.
    official
        Symbols, Entrez and Ensembl identifiers.
    aliases
        Previous symbols and other names that belong to one gene only.
    """

    species: str
    official: dict[str, str]
    aliases: dict[str, str]

    @classmethod
    def from_frame(cls, species: str, genes: pd.DataFrame) -> "GeneTable":
        """Index the text columns ``entrez``, ``symbol``, ``ensembl`` and ``aliases`` (``a|b``)."""
        symbols = genes["symbol"].tolist()
        official = _unambiguous(genes["ensembl"].tolist(), symbols)
        official.update(zip(genes["entrez"].tolist(), symbols, strict=True))
        official.update((plain(symbol), symbol) for symbol in symbols)
        # The fly has genes, such as dl and Dl, that differ only in case.
        official.update(zip(symbols, symbols, strict=True))
        if species == HUMAN:
            official.update(_MITOCHONDRIAL)
        aliases = _unambiguous(genes["aliases"].tolist(), symbols)
        # Names of one or two letters, such as N and HA, are as often a virus's genes.
        usable = {
            alias: symbol
            for alias, symbol in aliases.items()
            if len(alias) > 2 and alias not in official and not alias.isdecimal()
        }
        return cls(species, official, usable)

    def current(self, identifier: str) -> str | None:
        """Find the symbol for a current symbol, or an Entrez or Ensembl identifier."""
        return self.official.get(identifier) or self.official.get(plain(identifier))

    def any_name(self, identifier: str) -> str | None:
        """Find the symbol for any name of a gene, aliases included."""
        return self.current(identifier) or self.aliases.get(plain(identifier))


def _unambiguous(joined_names: list[str], symbols: list[str]) -> dict[str, str]:
    owners: dict[str, str] = {}
    shared: dict[str, set[str]] = {}
    for joined, symbol in zip(joined_names, symbols, strict=True):
        for name in joined.upper().replace(".", "-").split("|"):
            if owners.setdefault(name, symbol) != symbol:
                shared.setdefault(name, {owners[name]}).add(symbol)
    for name, rivals in shared.items():
        heirs = [symbol for symbol in rivals if name and _is_renaming(name, symbol)]
        owners[name] = heirs[0] if len(heirs) == 1 else ""
    return {name: symbol for name, symbol in owners.items() if name and symbol}


def _is_renaming(old: str, new: str) -> bool:
    """Tell a previous symbol from a mere alias by its form: SEPT2 became SEPTIN2, MARS MARS1."""
    stem = old.rstrip("0123456789")
    number = old[len(stem) :] or "1"
    return (
        new.startswith(stem)
        and new.endswith(number)
        and (new[len(stem) : -len(number)].isalpha() if stem != old else new == old + number)
    )


@cache
def human_genes() -> GeneTable:
    """Load the bundled table of human protein-coding genes."""
    genes = pd.read_csv(BUNDLED / "ids.tsv.gz", sep="\t", dtype=object, na_filter=False)
    return GeneTable.from_frame(HUMAN, genes)


class Species(NamedTuple):
    """A species' everyday name, and the folder of its own gene table at NCBI, if it has one."""

    common_name: str
    ncbi_folder: str | None


SPECIES = {
    HUMAN: Species("human", "Mammalia"),
    "Mus musculus": Species("mouse", "Mammalia"),
    "Rattus norvegicus": Species("rat", "Mammalia"),
    "Bos taurus": Species("cow", "Mammalia"),
    "Canis familiaris": Species("dog", "Mammalia"),
    "Sus scrofa": Species("pig", "Mammalia"),
    "Gallus gallus": Species("chicken", "Non-mammalian_vertebrates"),
    "Danio rerio": Species("zebrafish", "Non-mammalian_vertebrates"),
    "Xenopus tropicalis": Species("frog", "Non-mammalian_vertebrates"),
    "Drosophila melanogaster": Species("fly", "Invertebrates"),
    "Caenorhabditis elegans": Species("worm", "Invertebrates"),
    "Saccharomyces cerevisiae": Species("yeast", "Fungi"),
    "Schizosaccharomyces pombe": Species("fission yeast", None),
    "Dictyostelium discoideum": Species("slime mould", None),
    "Plasmodium falciparum": Species("malaria parasite", "Protozoa"),
}


def scientific_name(species: str) -> str:
    """Turn ``mouse`` or ``mus_musculus`` into ``Mus musculus``."""
    typed = " ".join(species.replace("_", " ").lower().split())
    by_common_name = {entry.common_name: name for name, entry in SPECIES.items()}
    if typed not in by_common_name and " " not in typed:
        raise InputError(
            f"The species '{species}' is unknown. Give its scientific name, or one of "
            f"{', '.join(by_common_name)}."
        )
    return by_common_name.get(typed, typed.capitalize())


def is_gene_info(table: Table) -> bool:
    """Tell whether a table is one of NCBI's ``gene_info`` files."""
    return set(_HEADINGS) <= set(table.header)


def gene_info(table: Table) -> pd.DataFrame:
    """Take the ``entrez``, ``symbol``, ``ensembl`` and ``aliases`` columns of a ``gene_info``."""
    if not is_gene_info(table) or not table.n_rows:
        raise InputError(f"{table.name} is not a gene table in NCBI's gene_info layout.")
    genes = table.frame(
        [i for i, cell in enumerate(table.header) if cell in _HEADINGS + _OTHER_NAMES]
    )
    # The files also list a few genes of subspecies, such as the Neanderthals'.
    genes = genes[genes["tax_id"] == genes["tax_id"].mode()[0]]
    links = genes["dbXrefs"].str.findall(r"(?:Ensembl|FLYBASE|WormBase):(\w+)")
    return pd.DataFrame(
        {
            "entrez": genes["GeneID"],
            "symbol": genes["Symbol"],
            "ensembl": links.str.join("|"),
            "aliases": ["|".join(row) for row in genes.filter(_OTHER_NAMES).to_numpy().tolist()],
        }
    )
