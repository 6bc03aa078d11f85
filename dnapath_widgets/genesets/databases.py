"""Reactome, WikiPathways, MSigDB's Hallmark sets and NCBI's gene tables."""

import gzip
import re
from functools import cache, partial

from ..bundled import BUNDLED
from ..errors import InputError
from ..io.files import File
from ..io.tabular import read_tables
from ..wording import listed
from .downloads import fetch
from .gene_sets import collect, from_gmt, parse_gene_sets
from .identifiers import HUMAN, SPECIES, GeneTable, gene_info, scientific_name
from .pathways import Pathways

REACTOME_URL = "https://reactome.org/download/current"

NCBI_URL = "https://ftp.ncbi.nlm.nih.gov/gene/DATA/GENE_INFO"
WIKIPATHWAYS_URL = "https://data.wikipathways.org"
MSIGDB_URL = "https://data.broadinstitute.org/gsea-msigdb/msigdb/release"

_HALLMARK_FILES = {HUMAN: ("Hs", "h"), "Mus musculus": ("Mm", "mh")}


def reactome(
    species: str = "human",
    *,
    min_genes: int = 10,
    max_genes: int | None = 100,
    merge: float | None = 0.1,
    download: bool = False,
    refresh: bool = False,
) -> Pathways:
    """Load Reactome's pathways, sized and merged as by Grimes, Potter and Datta (2019).

    Parameters
    ----------
    species
        An everyday or scientific name. The human pathways of January 2025 are bundled. Other
        species' are downloaded once, with their gene symbols, and kept.
    min_genes, max_genes
        The sizes to keep, by listed genes; None for no upper limit.
    merge
        The Jaccard distance up to which pathways are near-duplicates, of which the largest is
        kept; None keeps all. ``info["merged"]`` names the others.
    download
        Use the current release for human too.
    refresh
        Download again even if there is a copy.

    Returns
    -------
    Pathways
        The pathways of those sizes, with near-duplicates merged.

    References
    ----------
    Grimes T, Potter SS, Datta S (2019). Integrating gene regulatory pathways into differential
    network analysis of gene expression data. Scientific Reports 9, 5479.

    Examples
    --------
    >>> import dnapath_widgets as dw
    >>> list(dw.reactome().search("DAP12"))
    ['DAP12 interactions', 'DAP12 signaling']
    """
    species = scientific_name(species)
    bundled = species == HUMAN and not (download or refresh)
    pathways = (_bundled() if bundled else _current(species, refresh)).sized(min_genes, max_genes)
    return pathways if merge is None else pathways.merge_similar(merge)


@cache
def _bundled() -> Pathways:
    with gzip.open(BUNDLED / "reactome.gmt.gz", "rt", encoding="utf-8") as file:
        sets = from_gmt(line.rstrip("\n").split("\t") for line in file)
    return collect(sets, "Reactome, January 2025")


def _current(species: str, refresh: bool) -> Pathways:
    url = f"{REACTOME_URL}/NCBI2Reactome_All_Levels.txt"
    sets, date = fetch(url, partial(parse_gene_sets, species=species), refresh=refresh)
    table = download_gene_table(species, refresh)
    named = (
        each._replace(genes=sorted(table.current(gene) or gene for gene in each.genes))
        for each in sets
    )
    return collect(named, f"Reactome of {date}, {species}", table)


def wikipathways(
    species: str = "human", *, release: str = "current", refresh: bool = False
) -> Pathways:
    """Download WikiPathways (CC0), or load the copy from an earlier call.

    Parameters
    ----------
    species
        An everyday or scientific name.
    release
        ``"current"``, or a monthly release's date, such as ``"20250110"``.
    refresh
        Download again even if there is a copy.

    Returns
    -------
    Pathways
        All of the species' pathways, of any size.

    Raises
    ------
    InputError
        If the release has no pathways of that species.

    Examples
    --------
    >>> import dnapath_widgets as dw
    >>> pathways = dw.wikipathways("mouse").sized(10, 100)  # doctest: +SKIP
    """
    species = scientific_name(species)
    folder = f"{WIKIPATHWAYS_URL}/{release}/gmt/"

    def find_file(listing: File) -> tuple[str, str]:
        found = re.findall(r"(wikipathways-(\d{8})-gmt-(\w+)\.gmt)", "\n".join(listing.lines()))
        by_species = {name.replace("_", " "): (file, date) for file, date, name in sorted(found)}
        if species not in by_species:
            raise InputError(
                f"{folder} lists no pathways of '{species}'. It has {listed(by_species, 30)}."
            )
        return by_species[species]

    (name, date), _ = fetch(folder, find_file, refresh=refresh)
    return _download_gmt(folder + name, f"WikiPathways {date}", species, refresh)


def hallmark(species: str = "human", *, release: str = "2026.1", refresh: bool = False) -> Pathways:
    """Download MSigDB's Hallmark sets (CC BY 4.0), or load the copy from an earlier call.

    Parameters
    ----------
    species
        Human or mouse.
    release
        An MSigDB release, without the species' suffix.
    refresh
        Download again even if there is a copy.

    Returns
    -------
    Pathways
        The sets, as gene symbols.

    Raises
    ------
    InputError
        If the species is neither human nor mouse.

    Examples
    --------
    >>> import dnapath_widgets as dw
    >>> pathways = dw.hallmark()  # doctest: +SKIP
    """
    species = scientific_name(species)
    if species not in _HALLMARK_FILES:
        raise InputError(f"MSigDB has Hallmark sets for human and mouse, not for '{species}'.")
    suffix, collection = _HALLMARK_FILES[species]
    version = f"{release}.{suffix}"
    url = f"{MSIGDB_URL}/{version}/{collection}.all.v{version}.symbols.gmt"
    return _download_gmt(url, f"MSigDB Hallmark {version}", species, refresh)


def download_gene_table(species: str, refresh: bool) -> GeneTable:
    """Fetch a species' identifiers. The table is empty if NCBI has no file for that species."""
    folder = SPECIES[species].ncbi_folder if species in SPECIES else None
    if folder is None:
        return GeneTable(species, {}, {})
    url = f"{NCBI_URL}/{folder}/{species.replace(' ', '_')}.gene_info.gz"
    genes, _ = fetch(url, lambda file: gene_info(read_tables(file, None, "\t")[0]), refresh=refresh)
    return GeneTable.from_frame(species, genes)


def _download_gmt(url: str, source: str, species: str, refresh: bool) -> Pathways:
    sets, _ = fetch(url, parse_gene_sets, refresh=refresh)
    table = None if species == HUMAN else download_gene_table(species, refresh)
    return collect(sets, f"{source}, {species}", table)
