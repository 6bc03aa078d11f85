"""Random forests that are grown only to learn which genes their splits use."""

from typing import NamedTuple

import numpy as np

from ..design import TIE, Floats, Integers
from .jit import inlined, kernel
from .lanes import lowest_bit


class Genes(NamedTuple):
    """By gene: each sample's value and place in rising order, and the sample in each place."""

    values: Floats
    places: Integers
    order: Integers


def sort_genes(samples: Floats) -> Genes:
    order = np.argsort(samples.T).astype(np.uint32, order="C")
    return Genes(np.ascontiguousarray(samples.T), np.argsort(order).astype(np.uint32), order)


@kernel
def grow_forest(
    genes: Genes, target: int, n_trees: int, random: np.random.Generator, explained: Floats
) -> None:
    """Add to `explained` how much of gene `target`'s variation the splits on each gene remove.

    Trees are fully grown on bootstrap samples. Each split is the best among as many of the other
    genes as the square root of their number (Breiman 2001).
    """
    n_genes, n_samples = genes.values.shape
    response, counts = genes.values[target], np.empty(n_samples)
    others, samples = np.empty(n_genes - 1, np.intp), np.empty(n_samples, np.uint32)
    marks, nodes = np.zeros(n_samples // 64 + 1, np.int64), np.empty((n_samples, 2), np.intp)
    for k in range(len(others)):
        others[k] = k + (k >= target)
    for _ in range(n_trees):
        counts[:] = 0.0
        for _ in range(n_samples):
            counts[int(random.random() * n_samples)] += 1.0
        n_drawn = 0
        for sample in range(n_samples):
            samples[n_drawn] = sample
            n_drawn += counts[sample] > 0
        nodes[0, 0], nodes[0, 1], n_waiting = 0, n_drawn, 1
        while n_waiting:
            n_waiting -= 1
            start, stop = nodes[n_waiting, 0], nodes[n_waiting, 1]
            node, best, best_gain, best_cut = samples[start:stop], 0, 0.0, 0
            weight, mean = _weight_and_mean(node, response, counts)
            for tried in range(len(others)):
                # Where no gene so far can split the node, more are tried.
                if (tried + 1) ** 2 > len(others) and best_cut:
                    break
                drawn = tried + int(random.random() * (len(others) - tried))
                others[drawn], others[tried] = others[tried], others[drawn]
                _sort(node, genes, others[tried], marks)
                values = genes.values[others[tried]]
                gain, cut = _best_cut(node, values, response, counts, weight, mean)
                # Of genes that split a node alike, the one drawn first wins.
                if cut and (gain > best_gain * (1 + TIE) or not best_cut):
                    best, best_gain, best_cut = others[tried], gain, cut
            explained[best] += best_gain
            _sort(node, genes, best, marks)
            for first, last in ((start, start + best_cut), (start + best_cut, stop)):
                nodes[n_waiting, 0], nodes[n_waiting, 1] = first, last
                n_waiting += best_cut > 0 and last - first > 1


@inlined
def _weight_and_mean(node: Integers, response: Floats, counts: Floats) -> tuple[float, float]:
    weight = total = 0.0
    for sample in node:
        weight += counts[sample]
        total += counts[sample] * response[sample]
    return weight, total / weight


@inlined
def _sort(node: Integers, genes: Genes, gene: int, marks: Integers) -> None:
    """Sort samples by a gene, by marking their places in a set of bits and reading it out."""
    for sample in node:
        place = genes.places[gene, sample]
        marks[place >> 6] |= 1 << (place & 63)
    k = 0
    for word in range(len(marks)):
        bits, marks[word] = marks[word], 0
        while bits:
            node[k] = genes.order[gene, 64 * word + lowest_bit(bits)]
            bits, k = bits & (bits - 1), k + 1


@inlined
def _best_cut(
    node: Integers, values: Floats, response: Floats, counts: Floats, weight: float, mean: float
) -> tuple[float, int]:
    """Return the largest fall in the sum of squares, and how many samples then go left."""
    left = excess = 0.0
    best_gain, best_cut = -1.0, 0
    for k in range(1, len(node)):
        sample = node[k - 1]
        left += counts[sample]
        excess += counts[sample] * (response[sample] - mean)
        gain = excess * excess / (left * (weight - left))
        if (gain > best_gain) & (values[sample] < values[node[k]]):
            best_gain, best_cut = gain, k
    return weight * best_gain, best_cut
