import numpy as np
import pandas as pd
import pytest

import dnapath_widgets as dw
from tests.samples import PATHWAYS, run, study


@pytest.fixture(scope="module")
def example():
    return dw.example()


def no_work(done, total):
    raise AssertionError("Work started.")


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"groupby": "Lineage"}, "no column 'Lineage' for groupby. The columns are 'lineage', "),
        ({"groups": ("B", "NK")}, "no group 'NK', only 'B' and 'T'"),
        ({"groups": ("B", "B")}, "two or more different groups"),
        ({"groups": "B"}, "two or more different groups"),
        ({"groupby": "subtype"}, "at least 3 samples, but 'NUP-98' has 1, .*groups="),
        ({"groupby": "age"}, "at most 20 can be compared"),
        ({"groupby": ["lineage", "sex"]}, "group probabilities"),
        ({"groupby": np.zeros(128)}, "not ndarray"),
        ({"groupby": pd.Series(["a", "b"] * 64)}, "matched to the samples by name"),
        ({"measure": "cosine"}, "no measure 'cosine'. Choose one of 'pcor', "),
        ({"method": "magic"}, "no method 'magic'"),
        ({"n_permutation": 10}, "Did you mean n_permutations"),
        ({"penalty": 0.1}, "penalty does not apply to 'dnapath' with 'pcor', only to .*'glasso'"),
        ({"norm": 0}, "norm must be a number from 0.001 up, not 0"),
        ({"norm": float("nan")}, "norm must be"),
        ({"n_permutations": 9.5}, "whole number"),
        ({"n_permutations": 99, "max_permutations": 9}, "max_permutations .9. is below"),
        ({"align": "yes"}, "one of 'auto', True, False"),
        ({"seed": -1}, "seed must be"),
        ({"n_jobs": 0}, "n_jobs must be"),
        ({"executor": 4}, "get_executor"),
        ({"min_genes": 200}, "No pathway is left.* 2 with fewer than min_genes .200."),
        ({"min_coverage": 1}, "No pathway is left.*min_coverage"),
        ({"covariates": "lineage"}, "can be told from 'lineage' alone"),
        ({"strata": "lineage"}, "No sample can change groups"),
        ({"paired_by": "sex"}, "one sample for each subject and group"),
        ({"edge_sets": {"x": ["SYK", "LCK"]}}, "must list pairs"),
        ({"edge_sets": {"x": [("SYK", "TP53")]}}, "No tested pathway holds all genes"),
    ],
)
def test_the_error_names_the_cause_before_any_work(example, keywords, message):
    pathways = {name: dw.reactome()[name] for name in ("DAP12 signaling", "DAP12 interactions")}
    with pytest.raises(dw.InputError, match=message):
        dw.compare(example, pathways, **{"groupby": "lineage", "progress": no_work} | keywords)


def test_text_among_the_values():
    table, groups = study()
    table = table.astype(object)
    table.loc["s003", "g02"] = "n.d."
    with pytest.raises(dw.InputError, match=r"'g02' has the value 'n\.d\.' in sample 's003'"):
        run(table, groups)


def test_too_many_genes_for_one_network(example):
    with pytest.raises(dw.InputError, match="8,466 genes, and one network can hold at most 4,000"):
        dw.compare(example, None, groupby="lineage", progress=no_work)


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (np.corrcoef, "genes are its columns"),
        (lambda x: np.triu(x.T @ x), "not symmetric"),
        (lambda x: x.T @ x * np.nan, "missing or infinite"),
    ],
)
def test_a_faulty_function(function, message):
    with pytest.raises(dw.InputError, match=message):
        run(*study(), measure=function)


def test_skipped_pathways_say_why():
    pathways = PATHWAYS | {"tiny": ["g00", "g01"], "unmeasured": [*PATHWAYS["first"], *"stuvwxyz"]}
    result = run(*study(), pathways, max_genes=7)
    assert result.skipped["reason"].to_dict() == {
        "second": "8 of its 8 genes measured, more than max_genes (7)",
        "tiny": "2 of its 2 genes measured, fewer than min_genes (5)",
        "unmeasured": "7 of its 15 genes measured, a smaller share than min_coverage (0.5)",
    }
    with pytest.raises(dw.InputError, match="'tiny' was not tested: 2 of its 2"):
        result.edges("tiny")
