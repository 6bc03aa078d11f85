"""Loops that tell direct from indirect dependence, on stacks of matrices with zero diagonals."""

from ..design import TIE, Floats
from .jit import kernel
from .lanes import WIDTH, as_lanes, fill, if_set, larger, largest_lane, lowest_bit, where_above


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
                pruned[b, i, j] = 0.0 if direct < detours[j] - TIE else direct


@kernel
def mrnet(dependences: Floats, scratch: Floats, gains: Floats) -> None:
    """Pick each gene's partners by relevance less mean redundancy (Meyer et al. 2007).

    The rows of `dependences` are cut up by `in_blocks`, `scratch` has room for three of them,
    and `gains` starts as zeros.
    """
    size, n_blocks = dependences.shape[1:3]
    relevance, redundancy, offers = as_lanes(scratch)[0], as_lanes(scratch)[1], as_lanes(scratch)[2]
    for b in range(len(dependences)):
        rows = as_lanes(dependences)[b]
        for target in range(size):
            for block in range(n_blocks):
                relevance[block], redundancy[block] = rows[target, block], fill(0.0)
            for n_chosen in range(size - 1):
                share, leading = 1 / max(n_chosen, 1), fill(0.0)
                for block in range(n_blocks):
                    offers[block] = relevance[block] - redundancy[block] * share
                    leading = larger(offers[block], leading)
                gain, best = largest_lane(leading), 0
                if gain <= TIE:
                    break
                for block in range(n_blocks - 1, -1, -1):
                    tied = where_above(offers[block], gain - TIE)
                    best = WIDTH * block + lowest_bit(tied) if tied else best
                gains[b, target, best] = gain
                for block in range(n_blocks):
                    taken = 1 << best % WIDTH if block == best // WIDTH else 0
                    relevance[block] = if_set(taken, fill(0.0), relevance[block])
                    redundancy[block] += rows[best, block]
