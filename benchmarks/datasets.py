"""Many small data sets with known truth, side by side, so that one call tests them all."""

from functools import cache

import numpy as np
import pandas as pd

import dnapath_widgets as dw
from dnapath_widgets.simulation.networks import draw_partial_correlations, draw_samples

SHIFT_SD = 1.5
LOG_SCALE_SD = 0.4


def sparse_networks(count, n_genes, random):
    """Random graphs of mean degree 2.5, weighted as in the paper's simulation."""
    edges = np.triu(random.random((count, n_genes, n_genes)) < 2.5 / n_genes, 1)
    return draw_partial_correlations(edges | edges.mT, random)


def gaussian(n_samples, n_genes, random):
    return draw_samples(sparse_networks(1, n_genes, random)[0], n_samples, random)


def one_factor(n_samples, n_genes, random):
    """Gaussian genes that all correlate at 0.5."""
    return (random.normal(size=(n_samples, n_genes)) + random.normal(size=(n_samples, 1))) / 2**0.5


def heavy_tailed(n_samples, n_genes, random):
    """Multivariate t with 5 degrees of freedom."""
    return gaussian(n_samples, n_genes, random) / np.sqrt(random.chisquare(5, (n_samples, 1)) / 5)


def log_counts(n_samples, n_genes, random):
    """log2(1 + x) of Poisson-lognormal counts, with gene means from 3 to 400."""
    log_rates = random.uniform(1, 6, n_genes) + 0.6 * gaussian(n_samples, n_genes, random)
    return np.log2(1 + random.poisson(np.exp(log_rates)))


def example_cohort(n_samples, n_genes, random):
    """Random patients, and random genes of a random Reactome pathway."""
    values, pathways = _cohort(n_genes)
    genes = random.choice(pathways[random.integers(len(pathways))], n_genes, replace=False)
    return values[np.ix_(random.choice(len(values), n_samples, replace=False), genes)]


@cache
def _cohort(n_genes):
    data = dw.example()
    columns = [data.var_names.get_indexer(genes) for genes in dw.reactome(max_genes=300).values()]
    return data.X, [found[found >= 0] for found in columns if (found >= 0).sum() >= n_genes]


def shifted(values, labels, random):
    """Shift and rescale every gene anew in each group but the first."""
    shape = (labels.max() + 1, values.shape[1])
    shifts = random.normal(0, SHIFT_SD, shape) * values.std(axis=0)
    log_scales = random.normal(0, LOG_SCALE_SD, shape)
    shifts[0] = log_scales[0] = 0
    return (values - values.mean(axis=0)) * np.exp(log_scales[labels]) + shifts[labels]


def redrawn(n_genes, random):
    """Two unrelated sparse networks."""
    return sparse_networks(2, n_genes, random)


def lost(n_genes, random):
    """A chain of genes in the first group, of which nothing is left in the second."""
    chain = 0.44 * (np.eye(n_genes, k=1) + np.eye(n_genes, k=-1))
    return np.array([chain, 0 * chain])


def gained(n_genes, random):
    return lost(n_genes, random)[::-1]


def half_rewired(rewiring, sizes, n_genes, random):
    """The first half of the genes differs between the groups; the other half is independent."""
    half = n_genes // 2
    networks = rewiring(half, random)
    changed = [draw_samples(network, n, random) for network, n in zip(networks, sizes, strict=True)]
    return np.hstack([np.vstack(changed), gaussian(sum(sizes), half, random)])


def compare_all(datasets, **keywords):
    """Test each data set as one pathway, whose genes are named 'number:position'.

    Keywords that are arrays annotate the samples.
    """
    pathways = {
        f"{number}": [f"{number}:{gene:03}" for gene in range(values.shape[1])]
        for number, values in enumerate(datasets)
    }
    genes = [gene for members in pathways.values() for gene in members]
    for key, value in keywords.items():
        if isinstance(value, np.ndarray):
            keywords[key] = pd.Series(value) if value.ndim == 1 else pd.DataFrame(value)
    table = pd.DataFrame(np.hstack(datasets), columns=genes)
    fixed = {"n_permutations": 199, "max_permutations": 199, "scale": "log", "progress": False}
    return dw.compare(table, pathways, **{"background": False} | fixed | keywords)


def rejections(result):
    """For each data set: is its pathway called at 0.05, any of its genes, and any of its edges?"""
    pathways = result.pathways
    calls = (pathways["pvalue"] <= 0.05, pathways["n_dc_genes"] > 0, pathways["n_dc_edges"] > 0)
    return pd.concat(calls, axis=1, keys=["pathway", "gene", "edge"])


def lone_among_null(random, n_genes=20, count=1000):
    """Data sets of 60 + 60, of which only the first differs: half its genes' links change sign."""

    def flipped(half, random):
        return lost(half, random)[0] * np.array([1, -1])[:, np.newaxis, np.newaxis]

    rewired = half_rewired(flipped, (60, 60), n_genes, random)
    return [rewired, *(gaussian(120, n_genes, random) for _ in range(count))], np.repeat([0, 1], 60)
