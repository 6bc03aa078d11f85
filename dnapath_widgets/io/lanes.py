"""Combine the sequencing lanes of each sample."""

import re
from collections.abc import Callable, Hashable
from dataclasses import replace

import numpy as np
import pandas as pd

from ..errors import InputError
from ..prepare.scale import detect_scale
from ..wording import counted, listed
from .dataset import Dataset
from .headings import announces
from .labels import cell_texts, text_index
from .sample_names import without_file_suffixes

# L1 and L01 are left out: they are as often cell lines, litters or larval stages.
_LANE = re.compile(
    r"(?:^|[-_. ])(?:L(?=0\d\d)|lane[-_. ]?)(\d+)(?:[-_.]R[12])?(?:[-_.]001)?(?![^-_. ])",
    re.IGNORECASE,
)
_ILLUMINA_NUMBER = re.compile(r"(?<=.)_S\d+$")
_LANES_OF_A_FLOW_CELL = 8
_SMALLEST_STUDY = 6


def samples_of_lanes(annotations: pd.DataFrame) -> pd.Index | None:
    """Name each row's sample, or give None if no sample has several lanes."""
    for samples in (_by_name(annotations.index.tolist()), _by_columns(annotations)):
        if samples is not None and len(set(samples)) < len(samples):
            return text_index(samples)
    return None


def _by_name(names: list[str]) -> list[str] | None:
    found = [_LANE.search(without_file_suffixes(name)) for name in names]
    lanes = [int(match[1]) for match in found if match]
    # Otherwise the numbers count libraries or patients, or each sample has a lane to itself.
    if not lanes or max(lanes) > _LANES_OF_A_FLOW_CELL or len(set(lanes)) == len(names):
        return None
    samples = [
        (_LANE.sub("", match.string, count=1).strip("-_. ") if match else "") or name
        for name, match in zip(names, found, strict=True)
    ]
    # In L001_tumour and L002_tumour the number is a patient's.
    inside = any(match.end() < len(match.string) for match in found if match)
    if inside and len(set(samples)) < _SMALLEST_STUDY:
        return None
    short = [_ILLUMINA_NUMBER.sub("", sample) for sample in samples]
    return short if len(set(short)) == len(set(samples)) else samples


def _by_columns(annotations: pd.DataFrame) -> list[str] | None:
    """Read a sheet with a row for each lane, whose rows of one sample are otherwise alike."""
    lane = next((column for column in annotations if announces(column, "lane")), None)
    for column in annotations.columns if lane else ():
        if not announces(column, "specimen") or annotations.duplicated([column, lane]).any():
            continue
        samples = cell_texts(annotations[column])
        if all(samples) and len(set(samples)) >= _SMALLEST_STUDY:
            disputed = merged_annotations(annotations, pd.Index(samples))[1]
            if all(announces(c, "about runs") or annotations[c].is_unique for c in disputed):
                return samples
    return None


def merged_annotations(
    annotations: pd.DataFrame, samples: pd.Index
) -> tuple[pd.DataFrame, dict[Hashable, list[str]]]:
    """Give each sample one row, and name, by column, the samples whose rows disagree.

    Such a sample gets all its values, as in ``L001+L002``.
    """
    merged, disputes = {}, {}
    for heading, cells in annotations.set_axis(samples).items():
        texts = pd.Series(cell_texts(cells), samples)
        known = (texts != "").to_numpy()
        order = np.argsort(~known, kind="stable")
        merged[heading] = cells.iloc[order][~samples[order].duplicated()]
        counts = texts[known].groupby(level=0).nunique()
        if (counts > 1).any():
            disputes[heading] = counts.index[counts > 1].tolist()
            merged[heading] = texts[known].groupby(level=0).agg(lambda v: "+".join(sorted(set(v))))
    return pd.DataFrame(merged, index=samples.unique()), disputes


def combine_lanes(dataset: Dataset, scale: str, must_agree: Callable[[Hashable], bool]) -> Dataset:
    """Add up each sample's lanes if they hold counts, and otherwise average them.

    `must_agree` tells by its heading whether an annotation has to be the same in all lanes.
    """
    samples = samples_of_lanes(dataset.samples)
    if samples is None:
        return dataset
    annotations, disputes = merged_annotations(dataset.samples, samples)
    for heading in filter(must_agree, disputes):
        raise InputError(
            f"{listed(dataset.values.index[samples == disputes[heading][0]])} are named as lanes "
            f"of one sample, but disagree about '{heading}'. Correct that or, if they are "
            "different samples, rename them."
        )
    values = dataset.values.where(np.isfinite(dataset.values))
    if scale == "auto" and values.notna().any(axis=None):
        scale = detect_scale(values.dropna(axis=1, how="all"))
    lanes = values.groupby(samples, sort=False)
    if scale == "counts":
        verb, combined = "Added up", lanes.sum()
        combined = combined.mask(values.isna().groupby(samples, sort=False).any().to_numpy())
    else:
        verb, combined = "Averaged", lanes.mean()
    several = samples.duplicated(keep=False)
    first = samples[several][0]
    note = (
        f"{verb} {several.sum():,} lanes into {counted(samples[several].nunique(), 'sample')}, "
        f"such as {listed(values.index[samples == first])} into '{first}'."
    )
    return replace(dataset, values=combined, samples=annotations, notes=(*dataset.notes, note))
