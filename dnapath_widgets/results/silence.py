"""Genes that hardly vary in a group, and so can have no association there."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..core.design import Floats
from ..wording import counted, listed
from .contents import SIGNIFICANCE, Contents

SHARE_AT_FLOOR = 0.8
_SILENT = f"constant, or at its lowest value in {SHARE_AT_FLOOR:.0%} of the samples or more"
MEANINGS = {
    "silent_in": f"The groups in which the gene is silent: {_SILENT}.",
    "n_silent_genes": f"Its genes that are silent in a group: {_SILENT}. They may be all that "
    "sets the groups apart.",
}
_ROUNDING = 1e-9


def silent_genes(values: Floats, membership: Floats) -> NDArray[np.bool_]:
    """Mark, by group and gene, those that are constant or nearly always at their lowest value.

    `values` are by sample and gene, and `membership` holds weights by group and sample. A
    gene with one value in all samples is unmeasured, and not silent.

    Examples
    --------
    >>> counts = np.array([[9, 7, 8, 6, 9, 0, 0, 1, 0, 0]]).T
    >>> silent_genes(counts, np.eye(2).repeat(5, axis=1)).tolist()
    [[False], [True]]
    """
    rounding = _ROUNDING * np.ptp(values, axis=0)
    at_floor = values <= values.min(axis=0) + rounding
    silent = np.zeros((len(membership), values.shape[1]), dtype=bool)
    for group, weights in enumerate(membership):
        if (members := weights > 0).any():
            share = np.average(at_floor[members], axis=0, weights=weights[members])
            constant = np.ptp(values[members], axis=0) <= rounding
            silent[group] = constant | (share >= SHARE_AT_FLOOR - _ROUNDING)
    return silent & (rounding > 0)


def silence_note(contents: Contents, silent: NDArray[np.bool_], pathways: pd.DataFrame) -> str:
    symbols = contents.measured["symbol"]
    by_group = "; ".join(
        f"in '{group}', {listed(symbols[genes], 5)}"
        for group, genes in zip(contents.groups, silent, strict=True)
        if genes.any()
    )
    note = (
        f"Found {counted(int(silent.any(axis=0).sum()), 'gene')} silent in a group, that is, "
        f"{_SILENT}: {by_group}. The edges of such a gene read silent, since they differ in its "
        "expression and not in its wiring."
    )
    affected = (pathways["padj"] <= SIGNIFICANCE) & (pathways["n_silent_genes"] > 0)
    if affected.any():
        note += f" That alone may explain {counted(int(affected.sum()), 'significant pathway')}."
    return note
