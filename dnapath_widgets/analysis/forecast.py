"""How long a run will take, from timing networks of growing size."""

from dataclasses import replace
from time import thread_time

import numpy as np

from ..core.design import Floats, Integers, Resamples
from ..core.permutation import PathwayTest, PermutationTest
from ..methods.chain import Chain
from .resources import single_threaded_blas

_FEWEST_GENES, _GROWTH = 8, 1.5
_PATIENCE_SECONDS = 2


def forecast(
    test: PermutationTest, values: Floats, pathways: list[Integers], trial: Resamples, count: int
) -> float:
    """Estimate one worker's seconds for `count` permutations of each pathway's columns of `values`.

    It times the permutations in `trial`. Extra ones for the strongest pathways are unforeseeable.
    """
    if isinstance(chain := test.build, Chain):
        pathways = [pathways[0][genes] for genes in chain.genes_by_stage()]
        test = replace(test, build=chain.build)
    largest, timed = max(pathways, key=len), {}
    n_steps = max(1, int(np.log(len(largest) / _FEWEST_GENES) / np.log(_GROWTH)))
    with single_threaded_blas():
        _seconds(test, values[:, largest[:3]], trial[:1], 1)  # Compiles the kernels.
        started = thread_time()
        for size in np.ceil(len(largest) / _GROWTH ** np.arange(n_steps, -1, -1)).clip(2):
            timed[size] = _seconds(test, values[:, largest[: int(size)]], trial, count)
            if len(timed) > 1 and (thread_time() - started) * _GROWTH**2 > _PATIENCE_SECONDS:
                break
    sizes = np.log([len(columns) for columns in pathways])
    steps = np.log(list(timed.values())).T
    return sum(float(_power_law(np.log(list(timed)), step, sizes).sum()) for step in steps)


def _seconds(test: PermutationTest, values: Floats, trial: Resamples, count: int) -> Floats:
    """Return the seconds to build a pathway, to describe it, and for all of its permutations."""
    # This thread's own time, as whatever else the machine does just now must not be scaled up.
    started = thread_time()
    pathway = PathwayTest(test, values)
    built = thread_time()
    pathway.describe()
    described = thread_time()
    pathway.permute(trial)
    return (np.diff([started, built, described, thread_time()]) * [1, 1, count / len(trial)]) + 1e-9


def _power_law(log_sizes: Floats, log_seconds: Floats, wanted: Floats) -> Floats:
    """Interpolate between the sizes that were timed, and go on beyond them as a power."""
    power = np.polyfit(log_sizes[-3:], log_seconds[-3:], 1)[0] if len(log_sizes) > 1 else 1
    beyond = np.clip(power, 1, 3) * (wanted - log_sizes[-1]).clip(0)
    return np.exp(np.interp(wanted, log_sizes, log_seconds) + beyond)
