"""How long a run will take, from timing networks of growing size."""

from dataclasses import replace
from time import thread_time

import numpy as np

from ..core.design import Floats, Integers, Resamples
from ..core.permutation import PathwayTest, PermutationTest
from ..methods.chain import Chain
from .resources import single_threaded_blas

_FEWEST_GENES, _GROWTH = 8, 1.5
_PATIENCE_SECONDS = 1.5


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
    # Between and beyond the sizes that were timed, the time grows as a power of the size.
    known, logs = np.log(list(timed)), np.log(list(timed.values()))
    power = np.polyfit(known[-3:], logs[-3:], 1)[0].clip(1, 3) if len(timed) > 1 else 1
    wanted = np.log([len(columns) for columns in pathways])
    return float(
        np.exp(np.interp(wanted, known, logs) + power * (wanted - known[-1]).clip(0)).sum()
    )


def _seconds(test: PermutationTest, values: Floats, trial: Resamples, count: int) -> float:
    # This thread's own time, as whatever else the machine does just now must not be scaled up.
    started = thread_time()
    pathway = PathwayTest(test, values)
    pathway.describe()
    described = thread_time()
    pathway.permute(trial)
    return max(described - started + (thread_time() - described) * count / len(trial), 1e-6)
