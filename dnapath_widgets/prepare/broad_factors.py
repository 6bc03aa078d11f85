"""Covariates that come from the values themselves: principal components, or gene sets' scores."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from ..core.standardising import standardise


def component_scores(values: pd.DataFrame, count: int) -> pd.DataFrame:
    """Return the samples' leading principal components, for which no label is looked at."""
    centred = values.to_numpy() - values.to_numpy().mean(axis=0)
    vectors = np.linalg.eigh(centred @ centred.T)[1][:, ::-1][:, :count]
    return pd.DataFrame(vectors, values.index).rename(columns=lambda k: f"component {k + 1}")


def gene_set_scores(values: pd.DataFrame, members: Mapping[str, list[str]]) -> pd.DataFrame:
    """Return each sample's mean z-score over each set's genes."""
    scores = {
        f"score of {name}": standardise(values[genes].to_numpy()).mean(axis=1)
        for name, genes in members.items()
    }
    return pd.DataFrame(scores, values.index)
