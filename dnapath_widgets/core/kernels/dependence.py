"""Dependences that are not correlations of transformed values."""

import numpy as np

from ..design import Floats, Integers, Networks, Resamples
from .jit import kernel, step
from .lanes import count_bits

_WORD = 64


@kernel
def kendall(levels: Integers, resamples: Resamples, bounds: Integers, networks: Networks) -> None:
    """Fill `networks` with Kendall's tau-b, from each gene's `levels` in rising order."""
    size = levels.shape[1]
    below = np.empty((levels.max() + 2, size), np.int64)
    concordance, words = np.empty((size, size), np.int64), np.zeros((2, size), np.int64)
    for b in range(len(resamples)):
        for group in range(len(bounds) - 1):
            samples = resamples[b, bounds[group] : bounds[group + 1]]
            concordance[:] = 0
            for first in range(0, len(samples), _WORD):
                _mark_below(levels, samples[first : first + _WORD], below)
                _compare(levels, samples[first:], below, words, concordance)
            edge = 0
            for i in range(size):
                for j in range(i + 1, size):
                    scale = np.sqrt(float(concordance[i, i]) * concordance[j, j])
                    networks[b, group, edge] = concordance[j, i] / scale if scale else 0.0
                    edge += 1


@step
def _mark_below(levels: Integers, samples: Integers, below: Integers) -> None:
    """Give ``below[level, gene]`` a bit for each of these samples that is below that level."""
    below[:] = 0
    for bit in range(len(samples)):
        for j in range(levels.shape[1]):
            below[levels[samples[bit], j] + 1, j] |= 1 << bit
    for level in range(1, len(below)):
        lower, upper = below[level - 1], below[level]
        for j in range(len(upper)):
            upper[j] |= lower[j]


@step
def _compare(
    levels: Integers, samples: Integers, below: Integers, words: Integers, concordance: Integers
) -> None:
    """Pair each sample with the marked ones before it, in words that hold a bit for each pair."""
    rising, untied, used = words[0], words[1], 0
    for k in range(1, len(samples)):
        earlier, own = (1 << k) - 1 if k < _WORD else -1, levels[samples[k]]
        for j in range(len(own)):
            lower, not_higher = below[own[j], j], below[own[j] + 1, j]
            rising[j] |= (lower & earlier) << used
            untied[j] |= ((lower | ~not_higher) & earlier) << used
        used += k
        if used + k + 1 > _WORD or k == len(samples) - 1:
            for i in range(len(own)):
                row, up, counted = concordance[i], rising[i], untied[i]
                for j in range(min(len(own), (i | 15) + 1)):  # The triangle, in whole vectors.
                    both = counted & untied[j]
                    row[j] += count_bits(both) - 2 * count_bits(both & (up ^ rising[j]))
            words[:], used = 0, 0


@kernel
def mutual_information(bins: Integers, n_bins: int, count_logs: Floats, edges: Floats) -> None:
    """Fill ``edges[b]`` from ``bins[b, gene, sample]``, with the Miller-Madow correction.

    ``count_logs[c]`` is what a cell of c samples adds to an entropy.
    """
    size, n_samples = bins.shape[1:]
    cells, entropies = np.empty(n_bins * n_bins, np.uint32), np.empty(size)
    for b in range(len(bins)):
        for i in range(size - 1, -1, -1):
            start = i * (2 * size - i - 1) // 2 - i - 1
            for j in range(i, size):
                cells[:] = 0
                for k in range(n_samples):
                    cells[np.uint64(bins[b, i, k] * n_bins + bins[b, j, k])] += 1
                entropy = -0.5 / n_samples
                for cell in range(len(cells)):
                    entropy += count_logs[cells[cell]]
                if j == i:
                    entropies[i] = entropy
                else:
                    shared = entropies[i] + entropies[j] - entropy
                    edges[b, start + j] = shared if shared > 1e-12 else 0.0
