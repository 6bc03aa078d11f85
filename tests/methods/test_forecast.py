"""The forecast, on a clock that only a made-up method winds on."""

from dataclasses import replace
from math import comb

import numpy as np
import pytest

from dnapath_widgets.analysis import forecast
from dnapath_widgets.core.design import Design
from dnapath_widgets.core.permutation import PathwayTest, PermutationTest
from dnapath_widgets.core.problem import Description, Estimate, Model
from dnapath_widgets.core.resampling import Permutations
from dnapath_widgets.methods.chain import Chain

DESIGN = Design.from_labels(np.arange(20) % 2)
VALUES = np.random.default_rng(0).normal(size=(20, 120))


class Method:
    """Its set-up, permutations and description each grow with their own power of the genes."""

    def __init__(self, powers, slowness):
        self.seconds, self.powers, self.slowness = 0.0, powers, slowness

    def __call__(self, problem):
        set_up, each, describing = self.slowness * (problem.n_genes / 30) ** np.array(self.powers)
        self.seconds += 10 * set_up

        def estimate(draws):
            self.seconds += len(draws) * each
            return Estimate(np.zeros((len(draws), 2, comb(problem.n_genes, 2))))

        def describe(networks):
            self.seconds += 100 * describing
            return Description(networks)

        return Model(estimate, describe)


@pytest.mark.parametrize("powers", [(1, 1, 1), (3, 2, 1)])
@pytest.mark.parametrize(
    ("sizes", "slowness", "chained"),
    [([5, 8, 14, 20, 20, 33, 70], 1e-4, False), ([120], 0.01, False), ([60], 1e-3, True)],
    ids=["many pathways", "one that is too slow to time whole", "a chain"],
)
def test_the_forecast_follows_each_methods_own_growth(
    powers, sizes, slowness, chained, monkeypatch
):
    method = Method(powers, slowness)
    monkeypatch.setattr(forecast, "thread_time", lambda: method.seconds)
    test, pathways = PermutationTest(method, DESIGN, aligned=False), list(map(np.arange, sizes))
    if chained:
        test = replace(test, build=Chain(method, "abc", np.arange(60) % 3))
    resamples = Permutations(DESIGN, 99, 0).draw_all()
    for columns in pathways:
        pathway = PathwayTest(test, VALUES[:, columns])
        pathway.permute(resamples)
        pathway.describe()
    taken = method.seconds
    expected = forecast.forecast(test, VALUES, pathways, resamples[:2], 99)
    assert expected == pytest.approx(taken, rel=0.1)
