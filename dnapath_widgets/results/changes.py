"""Words for what happened to an edge. They describe, and test nothing."""

import numpy as np
from numpy.typing import ArrayLike

from ..core.design import TIE, Floats, Integers

CHANGES = ("unchanged", "flipped", "gained", "lost", "stronger", "weaker", "silent")
RULE = (
    "Gained or lost: the smaller association is under a quarter of the larger. Flipped: the signs "
    "differ, and the smaller is at least that quarter, or two standard errors from zero. Stronger "
    "or weaker: the sign stays. Silent: one of the genes hardly varies in one of the groups. It "
    "is no test."
)


def classify_changes(
    before: Floats, after: Floats, n_samples: ArrayLike = 1, silent: ArrayLike = False
) -> Integers:
    """Name each edge's change from one group to the next, by its position in `CHANGES`.

    `n_samples` is the size of the group where the edge is weaker, and `silent` marks the edges
    of a gene that is silent in either group.

    Examples
    --------
    >>> before, after = np.array([0.4, 0.05, 0.4, 0.9]), np.array([-0.11, 0.4, 0.2, -0.2])
    >>> [CHANGES[position] for position in classify_changes(before, after, n_samples=200)]
    ['flipped', 'gained', 'weaker', 'flipped']
    """
    weaker = np.minimum(np.abs(before), np.abs(after))
    stronger = np.maximum(np.abs(before), np.abs(after))
    rose, faint = np.abs(after) > np.abs(before), weaker < stronger / 4
    # A correlation of zero has a standard error of about 1 / sqrt(n).
    off_zero = ~faint | (weaker * np.sqrt(n_samples) >= 2)
    rules = {
        "unchanged": np.abs(after - before) <= TIE * stronger.max(initial=0),
        "silent": np.asarray(silent),
        "flipped": (np.sign(before) == -np.sign(after)) & off_zero,
        "gained": faint & rose,
        "lost": faint,
        "stronger": rose,
    }
    positions = list(map(CHANGES.index, rules))
    return np.select(list(rules.values()), positions, default=CHANGES.index("weaker"))
