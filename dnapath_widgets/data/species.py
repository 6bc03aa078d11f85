"""The species that Reactome covers, and NCBI's tables of their genes."""

from typing import NamedTuple

import pandas as pd

from ..errors import InputError
from .identifiers import HUMAN
from .table import Table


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
    "Plasmodium falciparum": Species("malaria parasite", None),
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
    return {"tax_id", "GeneID", "Symbol", "Synonyms", "dbXrefs"} <= set(table.header)


def gene_info(table: Table) -> pd.DataFrame:
    """Take the ``entrez``, ``symbol``, ``ensembl`` and ``aliases`` columns of a ``gene_info``."""
    if not is_gene_info(table) or not table.lines:
        raise InputError(f"{table.name} is not a gene table in NCBI's gene_info layout.")
    headings = ("tax_id", "GeneID", "Symbol", "Synonyms", "dbXrefs")
    genes = table.frame([table.header.index(heading) for heading in headings])
    # The files also list a few genes of subspecies, such as the Neanderthals'.
    genes = genes[genes["tax_id"] == genes["tax_id"].mode()[0]]
    links = genes["dbXrefs"].str.findall(r"(?:Ensembl|FLYBASE|WormBase):(\w+)")
    return pd.DataFrame(
        {
            "entrez": genes["GeneID"],
            "symbol": genes["Symbol"],
            "ensembl": links.str.join("|"),
            "aliases": genes["Synonyms"].replace("-", ""),
        }
    )
