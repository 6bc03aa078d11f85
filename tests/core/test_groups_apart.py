"""A group's network is the one that its samples give alone, whatever the other groups hold."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from dnapath_widgets.core.design import Design
from dnapath_widgets.core.measures import MEASURES, bases
from dnapath_widgets.core.options import Registry
from dnapath_widgets.core.problem import Problem
from dnapath_widgets.core.resampling import Permutations
from tests import twins
from tests.samples import correlated

NUMBERS = {"soft_threshold": 3, "hard_threshold": 0.2, "local_fdr": 0.5, "bins": 4, "penalty": 0.3}
# The penalty is otherwise chosen on all samples, and the other two are slow.
ALWAYS = {"penalty": 0.1, "n_bags": 20, "n_trees": 3}


def variants():
    for name, measure in MEASURES.items():
        usual = {o.name: ALWAYS[o.name] for o in measure.options if o.name in ALWAYS}
        yield pytest.param(name, usual, id=name)
        for option in measure.options:
            others = [True] if option.kind is bool else [NUMBERS.get(option.name)]
            for value in set(option.choices or others) - {None, option.default}:
                options = usual | {option.name: value}
                yield pytest.param(name, options, id=f"{name}-{option.name}-{value}")


def design_of(sizes):
    return Design.from_labels(np.repeat(np.arange(len(sizes)), sizes))


@pytest.mark.parametrize("sizes", [(20, 20), (26, 15), (14, 22, 17)])
@pytest.mark.parametrize(("name", "options"), sorted(variants(), key=lambda case: case.id))
def test_every_measure_and_option_equals_the_one_group_path(name, options, sizes):
    design, x = design_of(sizes), correlated(sum(sizes), 7)
    x[: sizes[0], 6] = x[: sizes[0], 0] + 0.1 * x[: sizes[0], 6]
    x[: sizes[0], 3] = 2
    draws = np.vstack([design.observed, Permutations(design, 2, 0).draw_all()])
    together = MEASURES[name].build(Problem(x, design), **options)(draws).networks
    for draw, networks in zip(draws, together, strict=True):
        for columns, network in zip(design.columns, networks, strict=True):
            one = design_of([len(draw[columns])])
            alone = MEASURES[name].build(Problem(x[draw[columns]], one), **options)(one.observed)
            assert_allclose(network, alone.networks[0, 0], atol=1e-6 if name == "glasso" else 1e-9)


@pytest.mark.parametrize("sizes", [(9, 14), (7, 9, 8)])
@pytest.mark.parametrize("partial", [False, True])
def test_correlations_of_bootstrap_draws(sizes, partial):
    design, x, random = design_of(sizes), correlated(sum(sizes), 5), np.random.default_rng(0)
    picks = [random.integers(c.start, c.stop, (11, c.stop - c.start)) for c in design.columns]
    draws, twin = np.hstack(picks).astype(np.int32), twins.pcor if partial else twins.pearson
    estimate = bases.correlations(Problem(x, design), partial=partial, shrink=partial)
    expected = [[twins.condensed(twin(x[draw[c]])) for c in design.columns] for draw in draws]
    assert_allclose(estimate(draws).networks, expected, atol=1e-9)


def test_a_registered_name_may_have_capitals():
    mine, shouted = (replace(MEASURES["pearson"], name=name) for name in ("MyCor", "PCOR"))
    registry = Registry("measure", MEASURES.values())
    registry.register(mine)
    registry.register(shouted)
    assert registry.find("MyCor") is registry.find("mycor") is registry["MyCor"] is mine
    assert (registry.find("PCOR"), registry.find("pcor")) == (shouted, MEASURES["pcor"])
