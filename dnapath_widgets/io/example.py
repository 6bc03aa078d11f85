"""The bundled leukaemia cohort."""

from __future__ import annotations

from typing import TYPE_CHECKING

import pandas as pd

from ..bundled import BUNDLED
from .dataset import pack

if TYPE_CHECKING:
    from anndata import AnnData


def example() -> AnnData:
    """Load 128 patients with acute lymphoblastic leukaemia (Chiaretti et al. 2004).

    Returns
    -------
    AnnData
        A fresh copy: log2 microarray intensities, 128 samples by 8,466 gene symbols. ``.obs`` holds
        ``lineage`` (B or T), ``subtype``, ``sex``, ``age`` and ``relapse``.

    Examples
    --------
    >>> import dnapath_widgets as dw
    >>> dw.example().obs["lineage"].value_counts().to_dict()
    {'B': 95, 'T': 33}
    """
    values = pd.read_csv(BUNDLED / "all_expr.tsv.gz", sep="\t", index_col="gene").T
    samples = pd.read_csv(BUNDLED / "all_samples.tsv", sep="\t", dtype=str).set_index("sample")
    samples["relapse"] = samples["relapse"].map({"TRUE": "yes", "FALSE": "no"})
    labels = dict.fromkeys(["lineage", "subtype", "sex", "relapse"], "category")
    return pack(values, samples.astype({**labels, "age": float}).loc[values.index])
