"""Cross-products of subsets of the samples, from sums that several subsets share.

Four subsets sort the samples into 16 classes, by which of them hold each sample. Along a Gray
code, one subset begins or ends between any two classes. So one running sum over the classes
serves all four: a subset subtracts it where it begins, and adds it where it ends.

Here the lanes of a running sum are genes. Only the outcome has a permutation in each lane.
"""

from typing import NamedTuple

import numpy as np

from ..design import Floats, Integers, Resamples
from .jit import inlined, step
from .lanes import TILE, WIDTH, LaneArray, allocate, as_lanes, in_blocks, pick
from .tiles import add_multiple, diagonal, read_row, write_row

_SUBSETS = 4
_GRAY_CODE = np.arange(2**_SUBSETS) ^ (np.arange(2**_SUBSETS) >> 1)
_CLASS_OF = np.argsort(_GRAY_CODE)
_CHANGED = _GRAY_CODE ^ np.roll(_GRAY_CODE, -1)
_FOURS = WIDTH // _SUBSETS
# After each class, in every four lanes: the subset that begins (-1) or ends (+1).
_LANES = np.add.outer(range(0, WIDTH, _SUBSETS), np.log2(_CHANGED)).astype(np.uint8).ravel()
_SIGNS = np.tile(np.where(_GRAY_CODE & _CHANGED, 1.0, -1.0), _FOURS)


class Samples(NamedTuple):
    """Values in panels of `WIDTH` columns, each lane's subset of the rows, and scratch space."""

    panels: Floats
    chosen: Integers
    members: Integers
    counts: Integers
    sums: Floats
    starts: Integers


def lay_out(values: Floats) -> Samples:
    blocks = in_blocks(values).transpose(1, 0, 2)
    panels, sums = allocate(*blocks.shape[:2]), allocate(WIDTH, 2 * WIDTH)
    panels[:] = blocks
    return Samples(
        panels,
        chosen=np.empty(len(values), dtype=np.uint8),
        members=np.empty((len(_LANES), len(values)), dtype=np.uint32),
        counts=np.empty(len(_LANES), dtype=np.intp),
        sums=sums,
        starts=np.arange(WIDTH) * sums[0].size,
    )


@step
def mark_chosen(resamples: Resamples, start: int, stop: int, chosen: Integers) -> None:
    """Give each sample a bit for each lane whose resample has it in columns `start` to `stop`."""
    for sample in range(len(chosen)):
        chosen[sample] = 0
    for lane in range(WIDTH):
        for sample in resamples[min(lane, len(resamples) - 1), start:stop]:
            chosen[sample] |= 1 << lane


@step
def multiply_chosen(samples: Samples, products: LaneArray) -> None:
    """Set the lower triangle to the cross-products of the rows that are `chosen` in each lane."""
    _classify(samples)
    for i in range(len(samples.panels)):
        for j in range(0, i, 2):
            _multiply_panels(samples, i, j, 2, products)
        if i % 2 == 0:
            _multiply_panels(samples, i, i, 1, products)


@inlined
def _classify(samples: Samples) -> None:
    members, counts = samples.members, samples.counts
    for each in range(len(counts)):
        counts[each] = 0
    for sample in range(len(samples.chosen)):
        for four in range(_FOURS):
            code = samples.chosen[sample] >> four * _SUBSETS & len(_CLASS_OF) - 1
            each = four * len(_CLASS_OF) + _CLASS_OF[code]
            members[each, counts[each]] = sample
            counts[each] += code > 0


@inlined
def _multiply_panels(samples: Samples, i: int, j: int, count: int, products: LaneArray) -> None:
    """Multiply panel `i` by `count` panels from `j` on. Two keep the processor busier than one."""
    left, right, sums = samples.panels[i], as_lanes(samples.panels), as_lanes(samples.sums)
    a, b, c, d = diagonal(0.0)
    for lane in range(WIDTH):
        for part in range(_FOURS * count):
            write_row(sums, lane, TILE * part, a)
    for each in range(len(_LANES)):
        for k in range(max(samples.counts[each], 0)):
            sample = samples.members[each, k]
            low, high = read_row(left, sample, 0), read_row(left, sample, WIDTH - TILE)
            first, second = right[j, sample], right[j + count - 1, sample]
            a, b = add_multiple(a, first, low), add_multiple(b, first, high)
            c, d = add_multiple(c, second, low), add_multiple(d, second, high)
        lane, sign = _LANES[each], _SIGNS[each]
        # A panel of four columns has no high part.
        parts = (a, b, c, d) if _FOURS == 2 else (a, c, b, d)
        for part in range(_FOURS * count):
            so_far = read_row(sums, lane, TILE * part)
            write_row(sums, lane, TILE * part, add_multiple(so_far, sign, parts[part]))
    for row in range(count * WIDTH):
        for column in range(0, WIDTH, TILE):
            entries = pick(samples.sums, samples.starts, WIDTH * row + column, WIDTH * (row + 1))
            write_row(
                products, WIDTH * i + row % WIDTH, WIDTH * (j + row // WIDTH) + column, entries
            )
