"""A design that can only rank is never told that nothing differs."""

import numpy as np
import pandas as pd
import pytest

import dnapath_widgets as dw
from dnapath_widgets.core.null import benjamini_hochberg
from dnapath_widgets.exports.methods_text import methods_paragraph
from dnapath_widgets.pl.detail import pathway_detail
from dnapath_widgets.pl.graph import differential_graph
from dnapath_widgets.results.resolution import ranking_note
from tests.samples import run, study

PATHWAYS = {f"p{k}": [f"g{5 * k + j:02}" for j in range(5)] for k in range(12)}


def null(sizes, **keywords):
    return run(*study(sizes, 60), PATHWAYS, **keywords)


@pytest.mark.parametrize("splits", [35, 126, 1716])
def test_the_note_counts_the_pathways_that_must_reach_the_floor(splits):
    def passes(count):
        return benjamini_hochberg(np.where(np.arange(659) < count, 1 / splits, 1)).min() <= 0.05

    needed = next(filter(passes, range(660)))
    assert f"unless {needed} of 659 pathways" in ranking_note(1 / splits, 659)


@pytest.mark.parametrize(
    ("sizes", "keywords", "words"),
    [
        ((3, 3), {}, "of 0.1 at best, this design can only rank pathways: none can pass"),
        ((3, 3), {"n_permutations": 9}, "of 0.1 at best"),
        ((4, 4), {}, "of 0.029 at best, this design can only rank pathways, unless 7 of 12"),
        ((4, 4), {"n_permutations": 19}, "unless 7 of 12"),
        ((20, 20), {"n_permutations": 9, "max_permutations": 9}, "none can pass"),
        ((20, 20), {"max_permutations": 99}, "unless 3 of 12"),
    ],
)
def test_the_headline_says_that_it_can_only_rank(sizes, keywords, words, tmp_path):
    null(sizes, **keywords).save(tmp_path / "r")
    result = dw.load(tmp_path / "r")
    assert result.summary().startswith("Ranked 12 pathways")
    for text in (result.summary(), result.subset("p0").summary(), methods_paragraph(result)[0]):
        assert words in text


@pytest.mark.parametrize("n_permutations", [19, 999])
def test_six_pairs_have_32_splits(n_permutations):
    table, groups = study((6, 6), 60)
    subjects = pd.Series(groups.groupby(groups).cumcount(), name="mouse")
    result = run(table, groups, PATHWAYS, paired_by=subjects, n_permutations=n_permutations)
    assert "p-values of 0.031 at best" in result.summary()


def test_few_permutations_limit_edges_but_not_pathways_which_get_more():
    result = null((20, 20), n_permutations=9)
    assert result.summary().startswith("0 of 12 pathways")
    assert "No edge can be significant" in differential_graph(pathway_detail(result, "p0")).caption


def test_the_rate_that_is_asked_for_decides():
    assert "only rank" not in null((5, 5), n_permutations=999).summary(fdr=0.1)
