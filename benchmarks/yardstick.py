"""The standard workload, and the plain NumPy that it is measured against."""

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

import dnapath_widgets as dw

from .report import best_seconds

SIZES = (176, 322)


def cohort(genes, sizes=SIZES, seed=0):
    """Samples with a few shared factors, and their groups."""
    random = np.random.default_rng(seed)
    values = random.normal(size=(sum(sizes), 5)) @ random.normal(0, 0.4, (5, len(genes)))
    values += random.normal(8, 1, values.shape)
    table = pd.DataFrame(values, [f"s{number:04}" for number in range(len(values))], genes)
    return table, pd.Series(random.permutation(np.repeat(range(len(sizes)), sizes)), table.index)


def reactome_workload(every=1, sizes=SIZES, **limits):
    """The size of the paper's neuroblastoma study: 498 samples, and all genes of Reactome."""
    pathways = dw.reactome(**limits)
    pathways = pathways.select(list(pathways)[::every])
    return *cohort(sorted(set().union(*pathways.values())), sizes), pathways


def batched_numpy(values, labels, n_permutations, batch=32):
    """Score one pathway under permutations: index, standardise, multiply, shrink, invert."""
    random, size = np.random.default_rng(0), values.shape[1]
    first, scores = int((labels == 0).sum()), []
    for _ in range(n_permutations // batch):
        orders = random.random((batch, len(values))).argsort(axis=1)
        networks = []
        for z in (values[orders[:, :first]], values[orders[:, first:]]):
            n = z.shape[1]
            z -= z.mean(axis=1, keepdims=True)
            z /= np.sqrt(np.einsum("bki,bki->bi", z, z))[:, np.newaxis]
            r = z.mT @ z
            z *= z
            squares = np.einsum("bij,bij->b", r, r) - size
            fourths = (z.sum(axis=2) ** 2).sum(axis=1) - np.einsum("bki,bki->b", z, z)
            shrinkage = np.clip((n * fourths - squares) / (n - 1) / squares, 0, 1)[:, None, None]
            precision = np.linalg.inv((1 - shrinkage) * r + shrinkage * np.eye(size))
            scales = np.einsum("bii->bi", precision) ** -0.5
            networks.append(precision * scales[:, :, np.newaxis] * scales[:, np.newaxis])
        scores.append(
            np.sqrt(((networks[0] - networks[1]) ** 2).sum(axis=(1, 2)) / size / (size - 1))
        )
    return np.concatenate(scores)


def arithmetic(n_genes, inversions, sizes=SIZES):
    """Floating-point operations of one permutation, counted as in textbooks.

    They are the smaller group's cross-products, the fourth moments, and the inversions.
    """
    return min(sizes) * n_genes**2 + 5 * sum(sizes) * n_genes + inversions * n_genes**3


def peak_rate(side=1500):
    """The operations a second of a large matrix product on one core."""
    left, right = np.random.default_rng(0).random((2, side, side))
    with threadpool_limits(1):
        return 2 * side**3 / best_seconds(lambda: left @ right, 5)
