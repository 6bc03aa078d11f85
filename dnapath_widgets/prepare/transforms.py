"""The preparations that the dnapath and DINGO papers applied to their data."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..errors import InputError
from ..genesets.mapping import GeneMapping, translations
from ..io.dataset import Dataset, pack, unpack
from ..io.labels import as_text, text_index
from ..wording import counted, listed

if TYPE_CHECKING:
    from anndata import AnnData


def log_tpm(data: AnnData | pd.DataFrame, lengths: pd.Series | Mapping[Any, float]) -> AnnData:
    """Turn counts into log2(1 + transcripts per million), as the dnapath paper does.

    Parameters
    ----------
    data
        Counts, samples by genes.
    lengths
        Each gene's length, in any one unit. Genes without one are left out.

    Returns
    -------
    AnnData
        Samples by the genes that have a length.

    Raises
    ------
    InputError
        If a count is negative, a gene has several lengths, or no gene has one.

    References
    ----------
    Grimes T, Potter SS, Datta S (2019). Integrating gene regulatory pathways into differential
    network analysis of gene expression data. Scientific Reports 9, 5479.

    Examples
    --------
    >>> import pandas as pd
    >>> import dnapath_widgets as dw
    >>> counts = pd.DataFrame({"TP53": [10], "EGFR": [30]}, index=["S1"])
    >>> dw.log_tpm(counts, {"TP53": 1000, "EGFR": 3000}).X.round(2).tolist()
    [[18.93, 18.93]]
    """
    dataset = unpack(data)
    genes = dataset.values.columns
    given = pd.to_numeric(pd.Series(lengths), errors="coerce")
    known = given.set_axis(text_index(given.index))[lambda length: length > 0]
    if (conflicts := known.groupby(level=0).nunique() > 1).any():
        raise InputError(f"lengths has several for {listed(conflicts.index[conflicts])}. Keep one.")
    measured = genes.isin(known.index)
    if not measured.any():
        raise InputError(
            f"lengths has none of the data's genes: the data have {listed(genes, 3)}, and lengths "
            f"has {listed(given.index, 3)}. Index it by the data's identifiers."
        )
    counts = dataset.values.loc[:, measured]
    if (counts < 0).any(axis=None):
        raise InputError("The data have negative values, and TPM needs counts.")
    rates = counts / known[~known.index.duplicated()][counts.columns].to_numpy()
    values = np.log2(1 + 1e6 * rates.div(rates.sum(axis=1), axis=0))
    notes = ["The counts were turned into log2(1 + TPM)."]
    if lacking := genes[~measured].tolist():
        notes.append(f"Left out {counted(len(lacking), 'gene')} with no length: {listed(lacking)}.")
    return _repack(dataset, values, notes)


def filter_zeros(
    data: AnnData | pd.DataFrame,
    max_fraction: float = 1 / 3,
    *,
    groupby: str | None = None,
    zero_out: bool = False,
) -> AnnData:
    """Leave out genes that are zero in too many samples, as the dnapath paper does.

    Parameters
    ----------
    data
        Values, samples by genes, on a scale where zero means not detected.
    max_fraction
        The largest share of zeros that a gene may have.
    groupby
        A column of ``.obs``. A gene then stays if it passes in any one group.
    zero_out
        Also set a gene to zero throughout the groups in which it fails. The paper did, but it
        makes the groups differ by more than was measured.

    Returns
    -------
    AnnData
        Samples by the genes that were kept.

    Raises
    ------
    InputError
        If no gene would be left.

    References
    ----------
    Grimes T, Potter SS, Datta S (2019). Integrating gene regulatory pathways into differential
    network analysis of gene expression data. Scientific Reports 9, 5479.

    Examples
    --------
    >>> import pandas as pd
    >>> import dnapath_widgets as dw
    >>> values = pd.DataFrame({"TP53": [5, 0, 7], "INS": [0, 0, 2]})
    >>> list(dw.filter_zeros(values).var_names)
    ['TP53']
    """
    if not 0 <= max_fraction <= 1:
        raise InputError(f"max_fraction must be from 0 to 1, not {max_fraction}.")
    dataset = unpack(data)
    if groupby is not None and groupby not in dataset.samples:
        raise InputError(f"There is no column '{groupby}'. There are {listed(dataset.samples)}.")
    values = dataset.values
    groups = pd.Series(0, values.index) if groupby is None else dataset.samples[groupby]
    zeros = (values == 0).astype(float).mask(values.isna())
    fails = zeros.groupby(groups, observed=True).mean() > max_fraction
    kept = ~fails.all().to_numpy()
    if not kept.any():
        raise InputError(f"Every gene is zero in over {max_fraction:.0%}. Raise max_fraction.")
    scope = "the samples" if groupby is None else "every group's samples"
    notes = [
        f"Left out {counted(int((~kept).sum()), 'gene')} with zeros in over {max_fraction:.0%} "
        f"of {scope}."
    ]
    if zero_out:
        values = values.mask(fails.reindex(groups, fill_value=False).to_numpy(), 0)
        notes.append("The other genes were set to zero in the groups where they had as many zeros.")
    return _repack(dataset, values.loc[:, kept], notes)


def first_components(data: AnnData | pd.DataFrame, genes: GeneMapping) -> AnnData:
    """Summarise each gene's sites by their first principal component, as the DINGO paper does.

    Parameters
    ----------
    data
        Methylation or copy number, samples by sites. Sites with gaps are left out.
    genes
        Each site's gene: a dict, a Series, a two-column DataFrame or a file.

    Returns
    -------
    AnnData
        Samples by genes. Each component is centred, and rises with the mean of the gene's sites.

    References
    ----------
    Ha MJ, Baladandayuthapani V, Do KA (2015). DINGO: differential network analysis in genomics.
    Bioinformatics 31, 3413-3420.

    Examples
    --------
    >>> import pandas as pd
    >>> import dnapath_widgets as dw
    >>> sites = pd.DataFrame({"cg1": [0.2, 0.8], "cg2": [0.1, 0.9]})
    >>> dw.first_components(sites, {"cg1": "MGMT", "cg2": "MGMT"}).X.round(2).tolist()
    [[-0.5], [0.5]]
    """
    dataset = unpack(data)
    sites = dataset.values.columns.tolist()
    owners = translations(genes, sites)[0]
    array = dataset.values.to_numpy()
    columns: dict[str, list[int]] = {}
    for index in np.flatnonzero(np.isfinite(array).all(axis=0)).tolist():
        if sites[index] in owners:
            columns.setdefault(as_text(owners[sites[index]]), []).append(index)
    if not columns:
        raise InputError("No site has both a gene and complete values. Check genes and the data.")
    components = {gene: _first_component(array[:, columns[gene]]) for gene in sorted(columns)}
    n_used = sum(map(len, columns.values()))
    note = (
        f"Each gene is the first principal component of its sites. Of {len(sites):,} sites, "
        f"{n_used:,} had one gene and no gaps, and were used."
    )
    values = pd.DataFrame(components, index=dataset.values.index)
    return pack(values, dataset.samples, notes=[*dataset.notes, note])


def _first_component(sites: np.ndarray) -> np.ndarray:
    left, singular, right = np.linalg.svd(sites - sites.mean(axis=0), full_matrices=False)
    return left[:, 0] * singular[0] * (1 if right[0].sum() >= 0 else -1)


def _repack(dataset: Dataset, values: pd.DataFrame, notes: list[str]) -> AnnData:
    genes = None
    if dataset.symbols is not None:
        genes = dataset.symbols.reindex(values.columns, fill_value="").to_frame("symbol")
    return pack(values, dataset.samples, genes, [*dataset.notes, *notes])
