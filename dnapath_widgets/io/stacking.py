"""Put several files' values side by side: one file per sample, or one per group."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from ..errors import InputError
from ..wording import counted, listed
from .dataset import require_unique_samples
from .files import require_few_enough
from .headings import position_among, simplified
from .labels import text_index
from .matrix import STAR_COLUMNS, Matrix
from .sample_names import without_file_suffixes

# What quantifiers call their columns, the most useful first.
_PREFERRED = (
    *("expectedcount", "numreads", "estcounts", "rawcount", "readcount", "count", "counts"),
    *("unstranded", "tpm", "fpkm", "rpkm", "cpm"),
)
_ANY_QUANTITY = re.compile(
    r"count|reads|tpm|[fr]pkm|cpm|strand|forward|reverse|coverage|estimate", re.IGNORECASE
)
_TAG = r"(?P<quantity>(?:(?:read|raw|expected)[_. ]?)?counts?|tpm|[fr]pkm|cpm)"
_TAGGED = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (rf"(?P<sample>.+?)[-_. :]{_TAG}", rf"{_TAG}[-_. :](?P<sample>.+)")
]
_STRANDS = (STAR_COLUMNS, ["unstranded", "stranded_first", "stranded_second"])


@dataclass(frozen=True)
class Source:
    """One file's matrix, its path, and the group that the user put it in."""

    matrix: Matrix
    path: Path
    group: str | None


def stack(sources: Sequence[Source], value_column: str | None) -> tuple[Matrix, list[str]]:
    """Make one matrix. Also give each sample's heading, which may differ from its name."""
    matrices = [source.matrix for source in sources]
    keep_one_quantity(matrices, [source.path.name for source in sources], value_column)
    notes = [note for matrix in matrices for note in matrix.notes]
    headings = [heading for matrix in matrices for heading in matrix.values.index]
    stems = _distinct_stems([source.path for source in sources])
    names = _sample_names(sources, stems, notes)

    samples = pd.concat([matrix.samples.reset_index(drop=True) for matrix in matrices])
    sizes = [len(matrix.values) for matrix in matrices]
    if sources[0].group is not None:
        samples["group"] = np.repeat([str(source.group) for source in sources], sizes)
    elif len(sources) > 1 and max(sizes) > 1:
        samples["file"] = np.repeat(stems, sizes)
    values, genes = _aligned(sources, notes)
    values.index = samples.index = names
    return Matrix(values, samples, genes, list(dict.fromkeys(notes))), headings


def _distinct_stems(paths: list[Path]) -> list[str]:
    """Name files by their stems or, where those repeat, by their folders too."""
    stems = [without_file_suffixes(path.name) for path in paths]
    folders = [path.absolute().parent.name for path in paths]
    if len(set(stems)) == len(stems) and all(stems):
        return stems
    if len(set(stems)) == 1:
        return folders
    return [f"{folder}_{stem}" for folder, stem in zip(folders, stems, strict=True)]


def _sample_names(sources: Sequence[Source], stems: list[str], notes: list[str]) -> pd.Index:
    per_file = []
    for source, stem in zip(sources, stems, strict=True):
        headings = source.matrix.values.index
        require_unique_samples(headings)
        if len(headings) == 1:
            per_file.append([stem])
        elif all(heading.lower().endswith((".bam", ".sam", ".cram")) for heading in headings):
            per_file.append(_distinct_stems([Path(h.replace("\\", "/")) for h in headings]))
        else:
            per_file.append(headings.tolist())
    names = text_index(name for names in per_file for name in names)
    if not names.is_unique:
        groups = [source.group for source in sources]
        prefixes = groups if None not in groups and len(set(groups)) == len(groups) else stems
        pairs = zip(prefixes, per_file, strict=True)
        names = text_index(f"{prefix}_{name}" for prefix, names in pairs for name in names)
        notes.append(f"The files share sample names, so each was prefixed, as in '{names[0]}'.")
    require_unique_samples(names)
    return names


def _aligned(sources: Sequence[Source], notes: list[str]) -> tuple[pd.DataFrame, pd.DataFrame]:
    first, *rest = matrices = [source.matrix for source in sources]
    if not rest:
        return first.values, first.genes
    n_samples = sum(len(matrix.values) for matrix in matrices)
    if all(matrix.values.columns.equals(first.values.columns) for matrix in rest):
        require_few_enough("The set of files", len(first.genes), n_samples)
        array = np.vstack([matrix.values.to_numpy() for matrix in matrices])
        return pd.DataFrame(array, columns=first.values.columns, copy=False), first.genes

    keys = [_numbered(matrix.values.columns) for matrix in matrices]
    for source, key in zip(sources, keys, strict=True):
        if not key.isin(keys[0]).any():
            raise InputError(
                f"{sources[0].path.name} and {source.path.name} have no gene in common: one has "
                f"{listed(first.values.columns, 3)}, the other "
                f"{listed(source.matrix.values.columns, 3)}. Give files of one kind."
            )
    genes = pd.concat(
        matrix.genes.set_axis(key) for matrix, key in zip(matrices, keys, strict=True)
    )
    genes = genes[~genes.index.duplicated()].fillna("")
    require_few_enough("The set of files", len(genes), n_samples)
    values = pd.concat(
        matrix.values.set_axis(key, axis=1).reindex(columns=genes.index)
        for matrix, key in zip(matrices, keys, strict=True)
    )
    if partial := len(genes) - len(set(keys[0]).intersection(*keys[1:])):
        notes.append(f"Some files lack {counted(partial, 'gene')}, which count as missing there.")
    names = genes.index.get_level_values(0)
    return values.set_axis(names, axis=1), genes.set_axis(names)


def _numbered(genes: pd.Index) -> pd.MultiIndex:
    """Tell repeated genes apart by their order of appearance."""
    return pd.MultiIndex.from_arrays([genes, genes.to_series().groupby(level=0).cumcount()])


def keep_one_quantity(matrices: Sequence[Matrix], names: Sequence[str], wanted: str | None) -> None:
    """Reduce each matrix, from the file of that name, to the same kind of value."""
    mixed = []
    for matrix, name in zip(matrices, names, strict=True):
        headings = matrix.values.index.tolist()
        if parts := _split_headings(headings, forced=wanted is not None):
            mixed.append((matrix, name, *parts))
    if not mixed:
        return
    offered = list(dict.fromkeys(mixed[0][3]))
    chosen = wanted or _strand([matrix.values for matrix, *_ in mixed]) or min(offered, key=_rank)
    for matrix, name, samples, quantities in mixed:
        complaint = f"value_column: {name} has no column"
        quantity = quantities[position_among(quantities, chosen, complaint)]
        rows = [row for row, each in enumerate(quantities) if each == quantity]
        kept = text_index(samples[row] for row in rows)
        matrix.values = matrix.values.iloc[rows].set_axis(kept)
        matrix.samples = matrix.samples.iloc[rows].set_axis(kept)
        matrix.notes.append(f"The values are the files' '{chosen}', out of {listed(offered)}.")


def _split_headings(headings: list[str], *, forced: bool) -> tuple[list[str], list[str]] | None:
    """Give each heading's sample and quantity, or None if the headings are simply samples."""
    for pattern in _TAGGED:
        matches = [match for heading in headings if (match := pattern.fullmatch(heading))]
        samples = [match["sample"] for match in matches]
        repeated = len(set(samples)) < len(samples) and len(set(headings)) == len(headings)
        if len(matches) == len(headings) and (repeated or forced):
            return samples, [match["quantity"] for match in matches]
    of_one_sample = (
        len(headings) > 1
        and min(map(_rank, headings)) < len(_PREFERRED)
        and all(map(_ANY_QUANTITY.search, headings))
    )
    return (headings, headings) if forced or of_one_sample else None


def _rank(quantity: str) -> int:
    return (*_PREFERRED, simplified(quantity)).index(simplified(quantity))


def _strand(tables: list[pd.DataFrame]) -> str | None:
    """Tell from all of STAR's files together which strand the reads are on."""
    for unstranded, *strands in _STRANDS:
        if all({unstranded, *strands} <= set(table.index) for table in tables):
            totals = pd.concat([table.loc[strands].sum(axis=1) for table in tables], axis=1)
            shares = totals.sum(axis=1) / max(1, totals.to_numpy().sum())
            # An unstranded library splits its reads evenly between the strands.
            return shares.idxmax() if shares.max() > 0.8 else unstranded
    return None
