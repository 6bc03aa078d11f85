"""The biweight midcorrelation (Langfelder and Horvath 2012), without sorting again."""

from typing import NamedTuple

import numpy as np

from ..design import Floats, Integers, Resamples
from ..problem import Estimate, Estimator, Problem
from .edges import allocate_networks, as_estimate, write_correlations
from .jit import inlined, kernel, step
from .lanes import WIDTH, LaneArray, Lanes, allocate, as_lanes, fill, if_above, larger, pick
from .moments import Moments, allocate_moments, gather_rows, multiply_genes
from .sharing import mark_chosen

_CUTOFF = 9.0


class _Sorted(NamedTuple):
    """Each gene's samples and values in rising order, and room for those of one group."""

    order: Integers
    rising: Floats
    chosen: Integers
    members: Floats


def midcorrelations(problem: Problem) -> Estimator:
    """No resample may hold a sample twice in a group, as its members are marked by bits."""
    design, values = problem.design, problem.values
    presorted = _Sorted(
        np.argsort(values.T).astype(np.uint32, order="C"),
        np.ascontiguousarray(np.sort(values.T)),
        chosen=np.empty(design.n_samples, dtype=np.uint8),
        members=allocate(design.n_samples + 1),
    )
    moments = allocate_moments(design, problem.n_genes)

    def estimate(resamples: Resamples) -> Estimate:
        networks = allocate_networks(1, design.n_groups, problem.n_genes, len(resamples))
        _correlate(values[np.newaxis], presorted, resamples, moments, networks[0])
        return as_estimate(networks, len(resamples))

    return estimate


@kernel
def _correlate(
    values: Floats, presorted: _Sorted, resamples: Resamples, moments: Moments, networks: Floats
) -> None:
    size, products, scales = values.shape[2], as_lanes(moments.products), as_lanes(moments.scales)
    for block in range(networks.shape[2]):
        lanes = resamples[block * WIDTH : (block + 1) * WIDTH]
        for group in range(len(networks)):
            start, stop = moments.bounds[group], moments.bounds[group + 1]
            gather_rows(values, lanes, group, moments)
            mark_chosen(lanes, start, stop, presorted.chosen)
            for j in range(size):
                _sort_members(presorted, j)
                origin = pick(values, moments.starts[0], j, size)[0]
                _weigh(as_lanes(presorted.members)[: stop - start], origin, group, j, moments)
            multiply_genes(group, moments, size)
            edges = as_lanes(networks)[group, :, block]
            write_correlations(products[group], scales[group], edges, size)


@step
def _sort_members(presorted: _Sorted, j: int) -> None:
    """Write every value to each lane's next place, which only a member keeps."""
    order, rising, members = presorted.order[j], presorted.rising[j], presorted.members.ravel()
    for lane in range(0, WIDTH, 4):
        a, b, c, d = lane, lane + 1, lane + 2, lane + 3
        for k in range(len(order)):
            value, bits = rising[k], presorted.chosen[order[k]] >> lane
            members[np.uintp(a)] = members[np.uintp(b)] = value
            members[np.uintp(c)] = members[np.uintp(d)] = value
            a, b = a + (bits & 1) * WIDTH, b + (bits >> 1 & 1) * WIDTH
            c, d = c + (bits >> 2 & 1) * WIDTH, d + (bits >> 3 & 1) * WIDTH


@step
def _weigh(rising: LaneArray, origin: Lanes, group: int, j: int, moments: Moments) -> None:
    """Weigh a gene's rows. One that is mostly a single value is only centred, as for Pearson."""
    lower, upper = (len(rising) - 1) // 2, len(rising) // 2
    median = 0.5 * (rising[lower] + rising[upper])
    deviation = 0.5 * (_reach(rising, median, lower) + _reach(rising, median, upper))
    means = as_lanes(moments.means)[group]
    centre = if_above(deviation, 0.0, median - origin, means[j])
    scale = if_above(deviation, 0.0, 1.0 / (_CUTOFF * deviation), 0.0)
    rows = as_lanes(moments.rows)[moments.bounds[group] : moments.bounds[group + 1]]
    for k in range(len(rows)):
        gap = rows[k, j] - centre
        weight = larger(1.0 - (gap * scale) * (gap * scale), 0.0)
        rows[k, j] = gap * weight * weight
    means[j] = fill(0.0)


@inlined
def _reach(rising: LaneArray, centre: Lanes, rank: int) -> Lanes:
    """Return the distance from `centre` of this rank: the nearest values are a run in `rising`."""
    least = fill(np.inf)
    for k in range(len(rising) - rank):
        reach = larger(centre - rising[k], rising[k + rank] - centre)
        least = if_above(least, reach, reach, least)
    return least
