"""Small generated inputs."""

import numpy as np
import pandas as pd

import dnapath_widgets as dw


def correlated(n_samples, n_genes, seed=0):
    random = np.random.default_rng(seed)
    steps = np.abs(np.subtract.outer(range(n_genes), range(n_genes)))
    values = random.normal(size=(n_samples, n_genes)) @ np.linalg.cholesky(0.6**steps).T
    return values * random.uniform(0.5, 2, n_genes) + random.normal(5, 1, n_genes)


def study(sizes=(12, 15), n_genes=12, seed=0):
    """A samples-by-genes table, and its groups 'a', 'b', ... in no particular order."""
    table = pd.DataFrame(
        correlated(sum(sizes), n_genes, seed),
        index=[f"s{number:03}" for number in range(sum(sizes))],
        columns=[f"g{number:02}" for number in range(n_genes)],
    )
    labels = np.random.default_rng(seed).permutation(np.repeat(list("abcdef"[: len(sizes)]), sizes))
    return table, pd.Series(labels, table.index, name="group")


def mostly_zero(x):
    x = x.copy()
    x[2:, :3] = 0
    return x


def one_huge_value(x):
    x = x.copy()
    x[3, 1] = 1e7
    return x


# Each spoils samples-by-genes values in its own way.
AWKWARD = {
    "plain": lambda x: x,
    "near 1e9": lambda x: x + 1e9,
    "near 1e-9": lambda x: x * 1e-9,
    "ties": np.round,
    "a gene twice": lambda x: np.column_stack([x[:, 1], x[:, 1:]]),
    "a sample twice": lambda x: np.vstack([x[:1], x[:1], x[2:]]),
    "samples twice": lambda x: x[np.arange(len(x)) // 2 * 2],
    "a gene in one sample": lambda x: np.column_stack([np.eye(len(x))[0], x[:, 1:]]),
    "constant in some permutations": mostly_zero,
    "one huge value": one_huge_value,
}


PATHWAYS = {
    "first": [f"g{number:02}" for number in range(7)],
    "second": [f"g{number:02}" for number in range(4, 12)],
    "third": [f"g{number:02}" for number in range(0, 12, 2)],
}


def run(table, groupby, pathways=PATHWAYS, **keywords):
    defaults = {"n_permutations": 99, "progress": False, "scale": "log"}
    return dw.compare(table, pathways, groupby=groupby, **defaults | keywords)


def assert_same(first, second, **tolerance):
    pd.testing.assert_frame_equal(first.pathways, second.pathways, **tolerance)
    pd.testing.assert_frame_equal(first.genes, second.genes, **tolerance)
    for name in first.pathways.index:
        pd.testing.assert_frame_equal(first.edges(name), second.edges(name), **tolerance)
