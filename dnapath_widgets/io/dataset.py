"""Between users' containers and the plain tables that the analysis works on."""

from __future__ import annotations

import sys
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ..errors import InputError
from ..wording import counted, listed
from .headings import announces
from .labels import text_index

if TYPE_CHECKING:
    from anndata import AnnData

NOTES_KEY = "dnapath_notes"
_SAMPLES_KEY = "dnapath_samples"


@dataclass(frozen=True)
class Dataset:
    """Expression data as plain tables that share no memory with the user's.

    Attributes
    ----------
    values
        Samples by genes, float64, NaN where missing. Sample names are unique; genes may repeat.
    samples
        The samples' annotations, in the order of ``values``.
    symbols
        Gene symbols that the data carry, indexed by identifier, or None.
    notes
        What the reader did to the file.
    """

    values: pd.DataFrame
    samples: pd.DataFrame
    symbols: pd.Series | None = None
    notes: tuple[str, ...] = ()


def unpack(data: AnnData | pd.DataFrame) -> Dataset:
    """Check an AnnData or a samples-by-genes DataFrame, and copy it into a :class:`Dataset`."""
    if isinstance(data, pd.DataFrame):
        values = _as_values(data)
        return Dataset(values, pd.DataFrame(index=values.index))
    # Whoever holds an AnnData has imported anndata; others need not wait for it.
    anndata = sys.modules.get("anndata")
    if anndata is None or not isinstance(data, anndata.AnnData):
        raise InputError(
            f"The data must be an AnnData or a samples-by-genes DataFrame, not a "
            f"{type(data).__name__}. To read a file, use dw.read_expression."
        )
    if data.X is None:
        raise InputError(
            f"The AnnData has no .X. Set it to one of its layers: {listed(data.layers)}."
        )
    values = _as_values((data.to_memory() if data.isbacked else data).to_df())
    return Dataset(
        values,
        data.obs.copy().set_axis(values.index),
        carried_symbols(data.var.set_axis(values.columns)),
        (*map(str, data.uns.get(NOTES_KEY, ())), *_subset_note(data)),
    )


def _subset_note(data: AnnData) -> list[str]:
    """Name the samples that were read and have been taken out since."""
    read = pd.Index(data.uns.get(_SAMPLES_KEY, ()), dtype=str)
    gone = read.difference(data.obs_names)
    if gone.empty or not data.obs_names.isin(read).all():
        return []
    return [f"Left out {counted(len(gone), 'sample')} by choice: {listed(gone)}."]


def pack(
    values: pd.DataFrame,
    samples: pd.DataFrame,
    genes: pd.DataFrame | None = None,
    notes: Iterable[str] = (),
) -> AnnData:
    """Make an AnnData from values and, in the same order, their samples' and genes' annotations."""
    from anndata import AnnData

    gene_names = text_index(values.columns)
    with warnings.catch_warnings():
        # Repeated genes are kept until the scale is known, which decides how they are collapsed.
        warnings.filterwarnings("ignore", "Variable names are not unique")
        return AnnData(
            np.require(values.to_numpy(dtype=float), requirements="W"),
            obs=samples.set_axis(text_index(values.index)),
            var=pd.DataFrame(index=gene_names) if genes is None else genes.set_axis(gene_names),
            uns={NOTES_KEY: list(notes), _SAMPLES_KEY: list(text_index(values.index))},
        )


def carried_symbols(genes: pd.DataFrame) -> pd.Series | None:
    """Pick the symbols out of the genes' annotations, one for each identifier that has one."""
    heading = next((heading for heading in genes if announces(heading, "symbol")), None)
    if heading is None:
        return None
    known = genes[heading].dropna()
    symbols = pd.Series(text_index(known), index=known.index).sort_values()
    symbols = symbols[symbols != ""]
    return symbols[~symbols.index.duplicated()]


def require_unique_samples(names: pd.Index) -> None:
    """Refuse sample names that occur twice, since samples are joined by name."""
    if not names.is_unique:
        raise InputError(
            f"Sample names are repeated: {listed(names[names.duplicated()].unique())}. "
            "Give every sample a name of its own."
        )


def _as_values(frame: pd.DataFrame) -> pd.DataFrame:
    if frame.empty:
        raise InputError("The data are empty: they need samples in rows and genes in columns.")
    samples, genes = text_index(frame.index), text_index(frame.columns)
    require_unique_samples(samples)
    if any(dtype.kind not in "fiub" for dtype in set(frame.dtypes)):
        frame = frame.set_axis(samples).set_axis(range(len(genes)), axis=1).astype(object)
        frame = frame.apply(lambda cells: _as_numbers(cells, genes[cells.name]))
    array = frame.to_numpy(dtype=float, na_value=np.nan, copy=True)
    return pd.DataFrame(array, index=samples, columns=genes, copy=False)


def _as_numbers(cells: pd.Series, gene: str) -> pd.Series:
    numbers = pd.to_numeric(cells, errors="coerce")
    wrong = cells[numbers.isna() & cells.notna()]
    if len(wrong):
        raise InputError(
            f"Gene '{gene}' has the value '{wrong.iloc[0]}' in sample '{wrong.index[0]}', which is "
            "not a number. Correct it, or remove the column if it is an annotation."
        )
    return numbers
