"""Loops that tell direct from indirect dependence, on stacks of matrices with zero diagonals."""

import numpy as np

from ..design import Floats
from .jit import kernel

# Rank statistics tie often, and rounding must not decide between equals.
_TIE = 1e-12


@kernel
def aracne(dependences: Floats, pruned: Floats) -> None:
    """Drop the weakest edge of every triangle (Margolin et al. 2006)."""
    size = dependences.shape[1]
    for b in range(len(dependences)):
        for i in range(size):
            detours = pruned[b, i]
            detours[:] = 0.0
            for k in range(size):
                first, seconds = dependences[b, i, k], dependences[b, k]
                for j in range(size):
                    weakest = first if first < seconds[j] else seconds[j]
                    detours[j] = weakest if weakest > detours[j] else detours[j]
            for j in range(size):
                direct = dependences[b, i, j]
                pruned[b, i, j] = 0.0 if direct < detours[j] - _TIE else direct


@kernel
def mrnet(dependences: Floats, gains: Floats) -> None:
    """Pick each gene's partners by relevance less mean redundancy (Meyer et al. 2007)."""
    size = dependences.shape[1]
    relevance, redundancy = np.empty(size), np.empty(size)
    for b in range(len(dependences)):
        for target in range(size):
            for j in range(size):
                relevance[j], redundancy[j] = dependences[b, target, j], 0.0
                gains[b, target, j] = 0.0
            relevance[target] = -np.inf
            for n_chosen in range(size - 1):
                best, best_gain, share = -1, 0.0, 1 / max(n_chosen, 1)
                for j in range(size):
                    gain = relevance[j] - redundancy[j] * share
                    if gain > best_gain + _TIE:
                        best, best_gain = j, gain
                if best < 0:
                    break
                gains[b, target, best], relevance[best] = best_gain, -np.inf
                for j in range(size):
                    redundancy[j] += dependences[b, best, j]
