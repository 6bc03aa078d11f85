"""Recognise a sample under the names that R, spreadsheets and pipelines give it."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

# The annotation that holds each sample's entry in a sheet, if several samples share one.
SHEET_ROW = "sheet_row"

_FILE_SUFFIXES = re.compile(
    r"([._-]?(ReadsPerGene|Aligned|sortedByCoord)"
    r"|\.(gz|bz2|xz|zst|zip|txt|tsv|csv|tab|out|xlsx?|parquet|h5ad|gct|sf|bam|sam|cram|cel"
    r"|sorted|genes|results|htseq|counts?|quant)){1,8}$",
    re.IGNORECASE,
)


def without_file_suffixes(name: str) -> str:
    """Strip extensions and aligners' endings: ``S1_ReadsPerGene.out.tab`` gives ``S1``."""
    return _FILE_SUFFIXES.sub("", name)


def is_damaged_copy(copy: str, original: str) -> bool:
    """Tell whether `copy` is what R, a spreadsheet or a file name makes of `original`."""
    in_r = re.sub(r"^(?=[\d_])", "X", re.sub(r"[^\w.]", ".", original))
    return copy in (in_r, original.lstrip("0")) or without_file_suffixes(copy) != copy


def match_names(samples: Sequence[str], entries: Iterable[str]) -> dict[str, str]:
    """Find each sample's entry in a sheet, by ever looser rules that never reuse an entry.

    Only the last rule gives several samples one entry: a patient's, that their names begin with.
    """
    free = set(filter(None, entries))
    found = {sample: sample for sample in samples if sample in free}
    for key in (_normalised, _without_zeros, _letters_and_numbers):
        free.difference_update(found.values())
        unmatched = [sample for sample in samples if sample not in found]
        if not (free and unmatched):
            return found
        by_key = _unique_keys(free, key)
        for name, sample in _unique_keys(unmatched, key).items():
            if name in by_key:
                found[sample] = by_key[name]

    by_key = _unique_keys(free.difference(found.values()), _without_zeros)
    for sample in samples:
        prefix = "" if sample in found else _without_zeros(sample)
        while prefix := prefix.rpartition(".")[0]:
            if prefix in by_key:
                found[sample] = by_key[prefix]
                break
    return found


@lru_cache(2**16)
def _normalised(name: str) -> str:
    dotted = re.sub(r"[\W_]", ".", without_file_suffixes(name).casefold())
    return re.sub(r"^x(?=[\d.])", "", dotted)


def _without_zeros(name: str) -> str:
    return re.sub(r"(?<!\d)0+(?=\d)", "", _normalised(re.sub(r"^(\d+)\.0$", r"\1", name)))


def _letters_and_numbers(name: str) -> str:
    """Let ``Pt1`` meet ``Pt_1``, but keep ``S1_1`` from ``S11``."""
    return ".".join(re.findall(r"\d+|[^\d.]+", _without_zeros(name)))


def _unique_keys(names: Iterable[str], key: Callable[[str], str]) -> dict[str, str]:
    pairs = [(key(name), name) for name in names]
    uses = Counter(simple for simple, _ in pairs)
    return {simple: name for simple, name in pairs if uses[simple] == 1}
