import itertools

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy import stats

from dnapath_widgets.core.design import Design
from dnapath_widgets.core.resampling import Permutations


def partition(design, draw):
    return frozenset(frozenset(draw[columns].tolist()) for columns in design.columns)


@pytest.mark.parametrize(
    ("labels", "strata"),
    [
        ([0, 1, 0, 1, 1, 0], None),
        ([1, 0, 0, 1, 0, 1, 0], None),
        ([2, 0, 1, 1, 0, 2], None),
        ([2, 0, 1, 1, 0, 2, 2], None),
        ([0, 0, 0, 1, 1, 1], [0, 1, 2, 2, 1, 0]),
        ([0, 0, 1, 0, 1, 1], [0, 0, 0, 1, 1, 1]),
        ([0, 1, 2, 2, 0, 1], [0, 0, 0, 1, 1, 1]),
    ],
)
def test_few_splits_are_each_taken_once(labels, strata):
    design = Design.from_labels(np.array(labels), strata and np.array(strata))
    orders = np.array(list(itertools.permutations(range(len(labels)))))
    allowed = orders[(design.strata[orders] == design.strata).all(axis=1)]
    every_split = {partition(design, order[design.observed[0]]) for order in allowed}

    permutations = Permutations(design, 999, seed=0)
    draws = np.vstack(
        [design.observed, permutations.draw(range(2)), permutations.draw(range(2, 999))]
    )
    assert permutations.exhaustive
    assert len(draws) == permutations.count + 1 == len(every_split)
    assert {partition(design, draw) for draw in draws} == every_split


def test_enumeration_starts_when_it_costs_no_more():
    design = Design.from_labels(np.repeat([0, 1], 4))
    assert Permutations(design, 34, seed=0).exhaustive
    assert not Permutations(design, 33, seed=0).exhaustive


def test_random_permutations_are_uniform_within_strata():
    strata = np.tile([0, 1], 10)
    design = Design.from_labels(np.repeat([0, 1], [6, 14]), strata)
    draws = Permutations(design, 5000, seed=3).draw_all()
    assert_array_equal(np.sort(draws), np.tile(np.arange(20), (5000, 1)))
    assert (strata[draws] == strata[design.observed]).all()
    assert stats.chisquare(np.bincount(draws[:, :6].ravel())).pvalue > 1e-3


def test_the_sequence_does_not_depend_on_the_blocks():
    design = Design.from_labels(np.repeat([0, 1], 20))
    whole, parts = Permutations(design, 50, seed=0), Permutations(design, 50, seed=0)
    assert_array_equal(
        whole.draw_all(), np.vstack([parts.draw(range(13)), parts.draw(range(13, 50))])
    )
    assert (
        Permutations(design, 50, seed=1).draw_all() != Permutations(design, 50, 0).draw_all()
    ).any()
