"""How long a test takes."""

from collections.abc import Iterable
from time import thread_time

from ..core.design import Draws, Floats
from ..core.permutation import PermutationTest

_LONG_ENOUGH_TO_TIME = 0.01


def cost_of(n_genes: int) -> int:
    """Return the relative cost of one relabelling, as timed for partial correlations."""
    return 40 * n_genes + n_genes**2 + n_genes**3 // 100


def time_test(test: PermutationTest, values: Floats, trials: Iterable[Draws], count: int) -> float:
    """Estimate the seconds for `count` relabellings, from the first of `trials` that is long."""

    def seconds(draws: Draws, describe: bool = False) -> float:
        started = thread_time()  # Whatever else the machine does just now must not be scaled up.
        test.run(values, draws, describe=describe)
        return thread_time() - started

    none = test.design.observed[:0]
    set_up, each = seconds(none), 0.0
    for draws in trials:
        each = max(seconds(draws) - set_up, 0) / len(draws)
        if each * len(draws) > _LONG_ENOUGH_TO_TIME:
            break
    return seconds(none, describe=True) + each * count
