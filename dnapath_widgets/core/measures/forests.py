"""GENIE3: how much each gene helps to predict each other one (Huynh-Thu et al. 2010)."""

from functools import partial

import numpy as np

from ..design import Floats
from ..options import Option
from ..problem import Estimator, Problem
from .bases import group_by_group
from .record import Measure

_N_TREES = Option("n_trees", int, 50, "Trees in each gene's random forest.", minimum=1)


def _importances(problem: Problem, n_trees: int, samples: Floats) -> Floats:
    from sklearn.ensemble import RandomForestRegressor

    scores = (samples - samples.mean(axis=0)) / samples.std(axis=0)
    size = samples.shape[1]
    importances = np.zeros((size, size))
    for target in range(size):
        problem.checkpoint()
        others = np.arange(size) != target
        forest = RandomForestRegressor(
            n_trees, max_features="sqrt", random_state=problem.seed % 2**32
        )
        forest.fit(scores[:, others], scores[:, target])
        importances[target, others] = forest.feature_importances_
    return (importances + importances.T) / 2


def _genie3(problem: Problem, n_trees: int = 50) -> Estimator:
    return group_by_group(problem, partial(_importances, problem, n_trees))


GENIE3 = Measure(
    "genie3",
    "GENIE3 importance",
    "Random forests that catch curved and joint effects. Very slow: use it on a few pathways.",
    _genie3,
    (_N_TREES,),
    n_permutations=49,
)
