"""Two networks of overlapping pathways that differ in a few genes."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..core.design import Floats, Integers
from ..core.glasso import partial_correlations

Adjacency: TypeAlias = NDArray[np.bool_]

_MEAN_SIZE, _DISPERSION = 20, 5
_RING_REWIRING = 0.15
_HUB_LINKING = 0.5
_OTHERS_REWIRED, _OTHERS_LINKING = 0.025, 0.02
_CONDITION_NUMBER = 10


def draw_graphs(
    n_genes: int, n_pathways: int, n_hubs: int, random: np.random.Generator
) -> tuple[list[Integers], Adjacency]:
    """Return each pathway's genes, and both groups' edges, of shape ``(2, genes, genes)``.

    In the second network a third of the hubs lose their edges, another third get new ones,
    and 2.5% of the other genes are all but cut off.
    """
    share = _DISPERSION / (_DISPERSION + _MEAN_SIZE)
    sizes = random.negative_binomial(_DISPERSION, share, n_pathways).clip(2, n_genes)
    drawn = [random.permutation(n_genes)[:size] for size in sizes]
    hubs = random.permutation(np.unique(np.concatenate(drawn)))[:n_hubs]
    pathways, graphs = [], []
    for genes in drawn:
        graph = _relink(_ring(len(genes), random), np.isin(genes, hubs), _HUB_LINKING, random)
        kept = _largest_component(graph)
        pathways.append(genes[kept])
        graphs.append(graph[np.ix_(kept, kept)])

    n_silenced, n_redrawn = len(hubs) // 3, -(-len(hubs) // 3)
    others = random.permutation(np.setdiff1d(np.concatenate(pathways), hubs))
    changes = [
        (others[: round(_OTHERS_REWIRED * n_genes)], _OTHERS_LINKING),
        (hubs[n_silenced : n_silenced + n_redrawn], _HUB_LINKING),
        (hubs[:n_silenced], 0.0),
    ]
    edges = np.zeros((2, n_genes, n_genes), dtype=bool)
    for genes, graph in zip(pathways, graphs, strict=True):
        edges[0][np.ix_(genes, genes)] |= graph
        for changed, linking in changes:
            graph = _relink(graph, np.isin(genes, changed), linking, random)
        edges[1][np.ix_(genes, genes)] |= graph
    return [np.sort(genes) for genes in pathways], edges


def draw_partial_correlations(edges: Adjacency, random: np.random.Generator) -> Floats:
    """Weigh a stack of graphs, so that an edge that they share is the same in each."""
    shape = edges.shape[1:]
    weights = np.triu(random.uniform(0.5, 1, shape) * random.choice([-1, 1], shape), 1)
    precisions = np.eye(shape[0]) + edges * (weights + weights.T)
    eigenvalues = np.linalg.eigvalsh(precisions)
    ridge = max(0, (eigenvalues[:, -1] / _CONDITION_NUMBER - eigenvalues[:, 0]).max())
    return partial_correlations(precisions + ridge * np.eye(shape[0])) * edges


def draw_samples(network: Floats, n_samples: int, random: np.random.Generator) -> Floats:
    """Draw Gaussian samples of unit variance that have these partial correlations."""
    covariance = np.linalg.inv(np.eye(len(network)) - network)
    samples = random.standard_normal((n_samples, len(network))) @ np.linalg.cholesky(covariance).T
    return samples / np.sqrt(covariance.diagonal())


def _ring(size: int, random: np.random.Generator) -> Adjacency:
    import networkx as nx

    ring: Any = nx.watts_strogatz_graph(size, 2, _RING_REWIRING, seed=random)
    return nx.to_numpy_array(ring, range(size), dtype=bool)


def _relink(
    graph: Adjacency, chosen: Adjacency, linking: float, random: np.random.Generator
) -> Adjacency:
    """Replace the chosen genes' edges by independent ones."""
    fresh = np.triu(random.random(graph.shape) < linking, 1)
    return np.where(chosen | chosen[:, np.newaxis], fresh | fresh.T, graph)


def _largest_component(graph: Adjacency) -> Adjacency:
    from scipy.sparse.csgraph import connected_components

    labels = connected_components(graph, directed=False)[1]
    return labels == np.bincount(labels).argmax()
