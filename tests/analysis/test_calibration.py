"""A small slice of the calibration study in benchmarks/."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from benchmarks import calibration, datasets
from benchmarks.designs import NESTED

# With this many data sets, the limit is 4.4 standard errors above a rate of 5% and 3.2 below 10%.
COUNT, LIMIT = 1500, 7.5


@pytest.mark.parametrize(
    ("kind", "measure", "sizes", "n_genes"),
    [
        (datasets.gaussian, "pcor", (4, 4), 12),
        (datasets.example_cohort, "pcor", (12, 40), 12),
        (datasets.heavy_tailed, "pearson", (16, 16), 40),
        (datasets.log_counts, "spearman", (7, 7), 12),
    ],
)
def test_shifted_genes_do_not_pass_for_rewiring(kind, measure, sizes, n_genes):
    assert calibration.false_positives(kind, sizes, n_genes, COUNT, measure=measure).max() <= LIMIT


def test_without_alignment_they_do():
    cell = datasets.gaussian, (16, 16), 30, 250
    assert calibration.false_positives(*cell, measure="pearson", align=False).max() > 2 * LIMIT


@pytest.mark.parametrize("design", calibration.DESIGNS)
def test_every_design_holds_its_level(design):
    assert calibration.design_errors(design, 12, 16, COUNT).max() <= LIMIT


@pytest.mark.parametrize("batches", NESTED)
def test_batches_within_one_group_hold_the_level(batches):
    assert calibration.study_errors(NESTED[batches], datasets.gaussian, 12, COUNT).max() <= LIMIT


def test_random_designs_hold_the_level():
    rates = pd.DataFrame(calibration.random_designs(range(2000, 2008), COUNT, [datasets.gaussian]))
    assert rates["pathway"].count() >= 6
    assert rates[["pathway", "gene", "edge"]].max(axis=None) <= LIMIT


def test_alignment_keeps_the_power_of_raw_permutation():
    found = calibration.power(datasets.redrawn, (16, 16), 12, 400)
    assert found["auto"] >= 0.85 * found["raw"] > 20


def test_a_rewired_half_does_not_implicate_the_other():
    found = calibration.partly_rewired(datasets.redrawn, (100, 100), 40, 100)
    assert found[["gene error", "edge error"]].max() <= LIMIT
    assert found[["gene found", "edge found"]].min() > 70


def test_a_lone_rewired_pathway_among_a_thousand_is_found():
    data, labels = datasets.lone_among_null(np.random.default_rng(0), n_genes=10)
    keywords = {"groupby": labels, "n_permutations": None}
    extended = datasets.compare_all(data, max_permutations=None, **keywords).pathways
    assert extended.at["0", "padj"] <= 0.05
    assert extended["pvalue"].min() > 0
    assert extended["n_permutations"].sum() <= 1.5 * 999 * len(data)
    assert (
        stats.kstest(extended["pvalue"].drop("0"), "uniform", alternative="greater").statistic
        < 0.07
    )
    assert (
        datasets.compare_all(data, max_permutations=999, **keywords).pathways["padj"].min() > 0.05
    )


def test_extended_pvalues_are_valid_far_below_the_fixed_floor():
    random, labels = np.random.default_rng(0), np.repeat([0, 1], 15)
    keywords = {"groupby": labels, "n_permutations": 9, "max_permutations": 999, "align": False}
    pvalues = np.concatenate(
        [
            datasets.compare_all(
                random.normal(size=(300, 30, 5)), measure="pearson", seed=seed, **keywords
            ).pathways["pvalue"]
            for seed in range(10)
        ]
    )
    assert pvalues.min() < 0.002
    for level in (0.05, 0.0125, 0.003125):
        count = int((pvalues <= level).sum())
        assert stats.binomtest(count, len(pvalues), level, alternative="greater").pvalue > 1e-3
