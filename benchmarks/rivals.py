"""Other ways to rank pathways, each giving their names from the best down."""

from functools import lru_cache

import numpy as np
import pandas as pd

import dnapath_widgets as dw

GSNCA_PERMUTATIONS = 99


def rankings(data, pathways, groupby, result):
    """`result` is the default run's, whose table also holds the simpler tests."""
    table = result.pathways
    cran = {"align": False, "n_permutations": 100, "max_permutations": 100, "background": False}
    unaligned = dw.compare(data, pathways, groupby=groupby, progress=False, **cran).pathways
    return {
        "default": table.index,
        "background=False": table.sort_values(["pvalue", "z"], ascending=[True, False]).index,
        "CRAN dnapath": unaligned.sort_values(["pvalue", "score"], ascending=[True, False]).index,
        "GSNCA": gsnca_table(result).sort_values(["pvalue", "z"], ascending=[True, False]).index,
        "expression": table.sort_values("de_pvalue").index,
    }


def gsnca_table(result):
    values, first = result.expression(), (result.samples["group"] == result.groups[0]).to_numpy()
    rows = {
        name: _gsnca(values[result.members(name)].to_numpy().tobytes(), first.tobytes())
        for name in result.pathways.index
    }
    return pd.DataFrame(rows.values(), rows, ["pvalue", "z"])


@lru_cache(maxsize=2000)
def _gsnca(values, first):
    """Rahmatallah et al. (2014): the L1 distance between the groups' eigenvector centralities."""
    first = np.frombuffer(first, bool)
    values = np.frombuffer(values).reshape(len(first), -1)
    random = np.random.default_rng(0)
    splits = np.vstack([first, random.permuted(np.tile(first, (GSNCA_PERMUTATIONS, 1)), axis=1)])
    one, other = (
        _centralities(values[np.nonzero(rows)[1].reshape(len(splits), -1)])
        for rows in (splits, ~splits)
    )
    observed, *null = np.abs(one - other).sum(axis=1)
    pvalue = (np.sum(null >= observed) + 1) / len(splits)
    return pvalue, (observed - np.mean(null)) / np.std(null)


def _centralities(stack):
    stack = stack - stack.mean(axis=1, keepdims=True)
    stack /= np.linalg.norm(stack, axis=1, keepdims=True)
    links = np.abs(stack.mT @ stack) * (1 - np.eye(stack.shape[2]))
    weights = np.abs(np.linalg.eigh(links)[1][..., -1])
    return weights / weights.mean(axis=1, keepdims=True)
