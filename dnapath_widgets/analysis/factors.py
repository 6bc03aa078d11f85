"""Explains the factors behind a broad difference, by genes, pathways and the samples' columns."""

from contextlib import suppress

import numpy as np
import pandas as pd

from ..core.all_genes import GenesAgainstAll
from ..core.design import Design, Floats, Integers
from ..core.regression import residuals, span
from ..core.standardising import standardise
from ..errors import InputError
from ..prepare.covariates import predictors_of
from .annotations import look_up, settled
from .plan import Plan

_GENES_NAMED, _GENES_MATCHED, _MOST_NAMED = 10, 100, 3
# After Bonferroni's correction for the pathways or columns that were tried.
_LEVEL = 0.01
_LEAST_SHARE = 0.1


def factor_table(plan: Plan, genes: GenesAgainstAll) -> pd.DataFrame:
    design, rows = plan.cohort.design, []
    if len(genes.factors):
        within = standardise(residuals(plan.values, span(design.membership.T)))
        columns = _sample_columns(plan)
    for loadings, share in zip(genes.factors, genes.shares, strict=True):
        leading = np.argsort(-np.abs(loadings))[: min(_GENES_MATCHED, len(loadings) // 5 + 1)]
        scores = within @ loadings
        rows.append(
            (
                share,
                plan.cohort.groups[_strengths(within, loadings, design).argmax()],
                ", ".join(plan.symbols.iloc[leading[:_GENES_NAMED]]),
                "; ".join(_enriched_pathways(plan, leading)),
                "; ".join(_columns_followed(scores, columns, design)),
            )
        )
    headings = ["share", "stronger_in", "genes", "pathways", "follows"]
    numbers = pd.RangeIndex(1, len(rows) + 1, name="factor")
    return pd.DataFrame(rows, numbers, headings).astype({"share": float})


def _strengths(within: Floats, loadings: Floats, design: Design) -> Floats:
    """Return the factor's variance in each group, where every gene's is one."""
    spreads = np.sqrt(design.shares @ within**2).clip(1e-300)
    scores = within @ (loadings / spreads).T
    return np.vecdot(design.shares, scores.T**2)


def _enriched_pathways(plan: Plan, leading: Integers) -> list[str]:
    """Name the tested pathways that hold more of the genes than chance would."""
    from scipy.special import bdtrc

    marked = np.zeros(plan.values.shape[1], dtype=bool)
    marked[leading] = True
    counts, sizes = np.array(
        [(marked[genes].sum(), len(genes)) for genes in plan.columns.values()]
    ).T
    pvalues = pd.Series(bdtrc(counts - 1, sizes, marked.mean()), list(plan.columns))
    return list(pvalues[pvalues * len(pvalues) <= _LEVEL].nsmallest(_MOST_NAMED).index)


def _sample_columns(plan: Plan) -> dict[str, tuple[np.ndarray, Floats]]:
    """Return, by usable column, the samples that have a value and their predictors."""
    columns, samples = {}, plan.annotations
    for name in samples:
        with suppress(InputError):
            column = settled(look_up(samples[name], samples, "covariates"))
            known = column.notna().to_numpy()
            numeric = pd.api.types.is_float_dtype(column) or pd.api.types.is_integer_dtype(column)
            if column.nunique() > 1 and (numeric or column.nunique() <= known.sum() / 3):
                columns[str(name)] = known, predictors_of(column[known].to_frame())
    return columns


def _columns_followed(
    scores: Floats, columns: dict[str, tuple[np.ndarray, Floats]], design: Design
) -> list[str]:
    """Name the columns that explain the scores within the groups, with the share explained."""
    from scipy.special import fdtrc

    shares = {}
    for name, (known, predictors) in columns.items():
        groups = span(design.membership.T[known])
        basis, left = span(residuals(predictors, groups)), residuals(scores[known], groups)
        used, free = basis.shape[1], known.sum() - basis.shape[1] - groups.shape[1]
        if used and free > 0 and left.any():
            share = min(((basis.T @ left) ** 2).sum() / (left @ left), 1 - 1e-12)
            pvalue = fdtrc(used, free, share / used / ((1 - share) / free))
            if share >= _LEAST_SHARE and pvalue * len(columns) <= _LEVEL:
                shares[name] = share
    strongest = sorted(shares, key=shares.__getitem__, reverse=True)[:_MOST_NAMED]
    return [f"{name} ({shares[name]:.0%})" for name in strongest]
