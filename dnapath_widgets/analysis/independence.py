"""Asks about rows that do not look independent, as a permutation test needs them to be."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from ..errors import InputError
from ..io.column_types import tidied
from ..io.headings import announces
from ..io.sample_names import SHEET_ROW, without_file_suffixes
from ..prepare.cells import sign_of_cells
from ..prepare.copies import find_copies
from ..prepare.covariates import is_categorical
from ..wording import counted, listed
from .cohort import Cohort

_OTHERWISE = "If the rows are independent samples, say so with independent=True."
# The patient in a barcode of TCGA, TARGET, GTEx or CPTAC, and the sample before an aliquot's mark.
_SOURCE = re.compile(
    r"(TCGA\W\w\w\W\w{4}|TARGET\W\d\d\W\w{6}|GTEX\W\w{4,5}|C3[LN]\W\d{5})(?=\W|$)"
    r"|(.+?)\W(?:aliquot|tech(?:nical)?\W?(?:rep(?:licate)?)?|run|rerun|reseq|dup(?:licate)?)\W?\d*$",
    re.IGNORECASE,
)
# A second sample of a few patients changes little, and large cohorts nearly always have some.
_TOLERATED_REPEATS, _TOLERATED_COPIES = 0.05, 1 / 150


def require_no_cells(values: pd.DataFrame) -> None:
    """`values` are as they were given, on any scale."""
    if sign := sign_of_cells(values.to_numpy(), values.index.tolist()):
        raise InputError(
            f"The {len(values):,} rows, such as {listed(values.index[:2])}, look like single "
            f"cells: {sign}. Cells of one donor are not independent, so nearly every pathway would "
            f"seem to differ. Add up each donor's cells first. {_OTHERWISE}"
        )


def check_sources(cohort: Cohort, samples: pd.DataFrame) -> list[str]:
    """Ask about a patient or specimen that has several rows in one group, or give notes."""
    notes = []
    groups = cohort.membership.idxmax(axis=1)
    for sources, evidence, tolerated in _sources(samples.loc[cohort.names]):
        rows = pd.DataFrame({"source": sources, "group": groups}).dropna().astype(str)
        # A name that a whole group shares, as in ctrl_1 and ctrl_2, is the condition's.
        sizes = rows.groupby(["source", "group"])["group"].transform("size")
        rows = rows[sizes < rows["group"].map(groups.value_counts())]
        surplus = rows.duplicated()
        if not surplus.any() or _is_declared(sources, cohort):
            continue
        first = rows[surplus].iloc[0]
        found = (
            f"{listed(rows.index[(rows == first).all(axis=1)], 4)} are all of '{first['source']}', "
            f"{evidence}, and in the group '{first['group']}'. In all, "
            f"{counted(int(surplus.sum()), 'row')} of {len(groups):,} "
            f"{'repeats' if surplus.sum() == 1 else 'repeat'} another's source."
        )
        if surplus.sum() > tolerated * len(groups):
            raise InputError(
                f"{found} Aliquots, repeated samples and cells of one patient are not "
                "independent, and make pathways seem to differ. Keep one of each, or add them up "
                f"first. {_OTHERWISE}"
            )
        notes.append(f"{found} So few were kept as they are.")
    return notes


def _sources(samples: pd.DataFrame) -> Iterator[tuple[pd.Series, str, float]]:
    """Yield each account of where the rows come from, and the share of repeats it may have."""
    found = (_SOURCE.match(re.sub(r"[._ ]", "-", without_file_suffixes(n))) for n in samples.index)
    named = [match and (match[1] or match[2]) for match in found]
    yield pd.Series(named, samples.index, object), "by their names", 0
    for heading, column in samples.items():
        if heading == SHEET_ROW:
            yield column, "whose one label they share", 0
        elif announces(heading, "subject") or announces(heading, "specimen"):
            sources = tidied(column, [], numbers=False)
            # "Sample" also heads tissues, and "donor" living and deceased.
            numbered = sources.dropna().astype(str).str.contains(r"\d").mean() > 0.5
            if sources.nunique() >= (3 if numbered else 6):
                yield sources, f"by the column '{heading}'", _TOLERATED_REPEATS


def _declared(cohort: Cohort) -> list[pd.Series]:
    """Give the columns by which the design expects samples to be alike."""
    return [column for table in (cohort.strata, cohort.covariates) for _, column in table.items()]


def _is_declared(sources: pd.Series, cohort: Cohort) -> bool:
    known = sources.dropna()
    return any(
        np.array_equal(known.factorize()[0], column[known.index].factorize()[0])
        for column in _declared(cohort)
    )


def check_copies(cohort: Cohort, values: pd.DataFrame) -> list[str]:
    """Ask about samples with nearly the same `values`, which are in the cohort's order."""
    array = values.to_numpy()
    copies = [list(rows) for rows in find_copies(array) if not _is_expected(list(rows), cohort)]
    if not copies:
        return []
    examples = "; ".join(listed(cohort.names[rows]) for rows in copies[:5])
    found = (
        f"{counted(len(copies), 'set')} of samples {'is' if len(copies) == 1 else 'are'} far "
        f"closer than other nearest neighbours are, as copies or technical replicates would be: "
        f"{examples}{'; and more' * (len(copies) > 5)}."
    )
    exact = any(np.allclose(array[rows[0]], array[rows[1]]) for rows in copies)
    if not exact and sum(len(rows) - 1 for rows in copies) <= _TOLERATED_COPIES * len(array):
        return [f"{found} So few were kept as they are."]
    raise InputError(
        f"{found} Those make pathways seem to differ. Keep one of each, or give paired_by if "
        f"they are one subject's samples in different groups. {_OTHERWISE}"
    )


def _is_expected(rows: list[int], cohort: Cohort) -> bool:
    """Tell whether the rows are one subject's, or all that a level of the design has."""
    if cohort.paired and cohort.strata["paired_by"].iloc[rows].nunique() == 1:
        return True
    groups = cohort.membership.idxmax(axis=1)
    # Copies of one sample would have the same age, too.
    factors = [
        column
        for column in _declared(cohort)
        if column.name in cohort.strata or is_categorical(column)
    ]
    for design in ([groups], *([factor] for factor in factors), [groups, *factors]):
        table = pd.concat(design, axis=1).astype(str).to_numpy()
        if np.flatnonzero((table == table[rows[0]]).all(axis=1)).tolist() == rows:
            return True
    return False
