"""Read pathways from GMT and GMX files, tables, and Reactome's mapping files."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import NamedTuple

from ..errors import InputError
from ..io.files import CELLS_PER_BYTE, File, FilePath, load, require_few_enough
from ..io.headings import announces, simplified
from ..io.numbers import NO_LABEL
from ..io.orientation import gene_share
from ..io.table import Table
from ..io.tabular import read_tables
from ..wording import listed
from .identifiers import GeneTable, scientific_name, usual_kind
from .pathways import Details, Pathways

_REACTOME_ID = re.compile(r"R-[A-Z]{3}-\d+")
_REACTOME_MAPPING = re.compile(r'\t"?R-[A-Z]{3}-\d+"?\t"?https?://')
_ACCESSION = re.compile(r"R-[A-Z]{3}-\d+|GO:\d+|WP\d+|[a-z]{3}\d{5}")
_WIKIPATHWAYS = re.compile(r"(.+)%WikiPathways_(\d+)%(WP\d+)%(.+)")
_WEIGHT = re.compile(r",-?[\d.]+$")
_NAME_HEADING = re.compile(r"(pathway|geneset|set|term|module|signature|gs)s?(name|id)?|source")


class GeneSet(NamedTuple):
    """A pathway as a file lists it. The description may be its identifier or its address."""

    name: str
    description: str
    genes: Sequence[str]


def read_pathways(path: FilePath, *, species: str = "human", sheet: str | None = None) -> Pathways:
    """Read a file of pathways or other gene sets, compressed or not.

    Parameters
    ----------
    path
        GMT, GMX, a table with a column of pathways and a column of genes, or one of Reactome's
        mapping files, such as ``NCBI2Reactome_All_Levels.txt``.
    species
        Whose pathways to take from a Reactome mapping file, which holds many species'.
    sheet
        The sheet of a workbook; by default the first.

    Returns
    -------
    Pathways
        All of the file's sets. ``.sized(10, 100).merge_similar()`` prepares them as the paper did.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> import dnapath_widgets as dw
    >>> path = pathlib.Path(tempfile.mkdtemp(), "sets.csv")
    >>> _ = path.write_text("pathway,gene\\nRepair,BRCA1\\nRepair,TP53\\n")
    >>> dict(dw.read_pathways(path))
    {'Repair': ('BRCA1', 'TP53')}
    """
    file = load(path)
    sets = parse_gene_sets(file, species, sheet)
    release = _WIKIPATHWAYS.fullmatch(sets[0].name)
    return collect(sets, f"WikiPathways {release[2]} ({file.name})" if release else file.name)


def parse_gene_sets(file: File, species: str = "human", sheet: str | None = None) -> list[GeneSet]:
    """List a file's gene sets, of which there is at least one."""
    lines = [] if file.kind != "text" or sheet else file.lines()
    lines = [line for line in lines if line.strip() and not line.startswith("#")]
    is_gmt = file.name.lower().endswith(".gmt")
    if file.name.lower().endswith(".gmx"):
        sets = _from_gmx(lines, file)
    elif not is_gmt and any(map(_REACTOME_MAPPING.search, lines[:50])):
        sets = _from_reactome_mapping(lines, scientific_name(species), file.name)
    elif is_gmt or _looks_like_gmt([_cells(line) for line in lines[:50]]):
        sets = from_gmt(map(_cells, lines))
    else:
        sets = _from_table(read_tables(file, sheet)[0])
    if not sets:
        raise InputError(
            f"{file.name} holds no gene sets. A GMT file has a line for each: its name, a "
            "description and its genes, separated by tabs. A GMX file has a column for each."
        )
    return sets


def collect(sets: Iterable[GeneSet], source: str, gene_table: GeneTable | None = None) -> Pathways:
    """Make a collection in which sets that share a name are told apart by their identifiers."""
    described = list(dict.fromkeys((*_describe(each), tuple(each.genes)) for each in sets))
    uses = Counter(name for name, _, _ in described)
    members: dict[str, tuple[str, ...]] = {}
    details = {}
    for number, (name, about, genes) in enumerate(described, 1):
        if uses[name] > 1:
            by_id = f"{name} ({about.id})"
            name = by_id if about.id and by_id not in members else f"{name} (set {number})"
        members[name], details[name] = genes, about
    return Pathways(members, source, details, gene_table)


def _describe(gene_set: GeneSet) -> tuple[str, Details]:
    name, description, _ = gene_set
    url = description if description.startswith(("http://", "https://")) else ""
    identifier = description if _ACCESSION.fullmatch(description) else ""
    if fields := _WIKIPATHWAYS.fullmatch(name):
        name, identifier = fields[1].strip(), fields[3]
    if _REACTOME_ID.fullmatch(identifier):
        url = f"https://reactome.org/content/detail/{identifier}"
    return name, Details(identifier, url)


def _cells(line: str) -> list[str]:
    cells = list(map(str.strip, line.split("\t")))
    return [cell.strip('"') for cell in cells] if '"' in line else cells


def _looks_like_gmt(rows: list[list[str]]) -> bool:
    """Recognise a GMT file under another suffix, as Enrichr saves them."""
    wide = [row for row in rows if len(row) > 3]
    ragged = len({len(row) for row in wide}) > 1
    described = all(
        row[1].lower() in NO_LABEL or row[1].startswith("http") or _ACCESSION.fullmatch(row[1])
        for row in wide
    )
    return len(wide) > len(rows) / 2 and (ragged or described)


def from_gmt(rows: Iterable[Sequence[str]]) -> list[GeneSet]:
    """Take a set from each row of cells: its name, its description and its genes."""
    return [
        GeneSet(
            name,
            description,
            [_WEIGHT.sub("", gene) if "," in gene else gene for gene in genes if gene],
        )
        for name, description, *genes in (row for row in rows if row[0] and any(row[2:]))
    ]


def _from_gmx(lines: list[str], file: File) -> list[GeneSet]:
    rows = list(map(_cells, lines))
    n_sets = max(map(len, rows), default=0)
    require_few_enough(file.name, len(rows), n_sets, CELLS_PER_BYTE * len(file.content))
    return from_gmt(zip_longest(*rows, fillvalue=""))


def _from_reactome_mapping(lines: list[str], species: str, name: str) -> list[GeneSet]:
    members: dict[tuple[str, str], set[str]] = defaultdict(set)
    for line in lines:
        if species in line and len(row := _cells(line.rstrip())) in (6, 8) and row[-1] == species:
            members[row[-3], row[-5]].add(row[0])
    if not members:
        present = sorted({_cells(line.rstrip())[-1] for line in lines})
        raise InputError(f"{name} has no pathways of '{species}'. It has {listed(present, 20)}.")
    # Ensembl's file also lists transcripts and proteins, and NCBI's nucleotide accessions.
    identifiers = set().union(*members.values())
    if not (genes := set(filter(re.compile(r"ENS[A-Z]*G\d.*").fullmatch, identifiers))):
        genes = set(filter(str.isdecimal, identifiers))
        genes = genes if len(genes) > len(identifiers) / 2 else identifiers
    return [
        GeneSet(*key, sorted(kept)) for key in sorted(members) if (kept := members[key] & genes)
    ]


def _from_table(table: Table) -> list[GeneSet]:
    if _REACTOME_ID.fullmatch(table.header[0]) and (
        _REACTOME_ID.fullmatch(table.header[-1]) or " " in table.header[-1]
    ):
        raise InputError(
            f"{table.name} gives the names or the hierarchy of Reactome's pathways, but not their "
            "genes. Use ReactomePathways.gmt, NCBI2Reactome_All_Levels.txt or dw.reactome()."
        )
    names = [i for i, cell in enumerate(table.header) if _NAME_HEADING.fullmatch(simplified(cell))]
    genes = [i for i, cell in enumerate(table.header) if announces(cell, "gene")]
    if names and genes:
        name_column = min(names, key=lambda index: simplified(table.header[index]).endswith("id"))
        gene_column = genes[0]
    elif len(table.header) != 2:
        raise InputError(
            f"{table.name} has no pair of pathway and gene columns, only {listed(table.header)}. "
            "Head them 'pathway' and 'gene', or save the sets as a .gmt or .gmx file."
        )
    elif names or genes:
        gene_column = genes[0] if genes else 1 - names[0]
        name_column = 1 - gene_column
    else:
        gene_column = max((1, 0), key=lambda index: _gene_likeness(table.texts(index)))
        name_column = 1 - gene_column
        first_name, first_genes = table.header[name_column], table.header[gene_column]
        if first_name in table.texts(name_column) or gene_share(_split(first_genes)):
            table = table.headless(["", ""])

    members: dict[str, list[str]] = {}
    name = ""
    for cell, listing in zip(*table.columns([name_column, gene_column]), strict=True):
        name = cell or name  # A spreadsheet's merged cells name only their first row.
        if name and listing:
            members.setdefault(name, []).extend(_split(listing))
    return [GeneSet(name, "", genes) for name, genes in members.items()]


def _split(listing: str) -> list[str]:
    return [listing] if listing.isalnum() else re.split(r"[,;/\s]+", listing)


def _gene_likeness(cells: list[str]) -> tuple[bool, int]:
    genes = [gene for cell in cells for gene in _split(cell)]
    return gene_share(genes) > 0.5 or usual_kind(genes) == "entrez", len(set(cells))
