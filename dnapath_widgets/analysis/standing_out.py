"""The tables that say which pathways and genes stand out from their surroundings."""

import numpy as np
import pandas as pd

from ..core import competitive
from ..core.design import Floats
from ..core.expression import name_silent_groups, silent_genes
from ..core.null import benjamini_hochberg, pooled_pvalues
from ..results.contents import SIGNIFICANCE
from .background import FEWEST_GENES, SetsCompared, Surroundings
from .plan import Plan

_NEIGHBOURS_IN_SIZE = 100


def specific_columns(z: Floats, pvalues: Floats, adjusted: Floats) -> dict[str, Floats]:
    """Turn normal scores against peers into p-values. What is not rewired cannot stand out."""
    from scipy.special import ndtr

    specific = ndtr(-z).clip(np.finfo(float).tiny)
    specific = np.where(pvalues > SIGNIFICANCE, np.maximum(specific, pvalues), specific)
    known, corrected = ~np.isnan(specific), np.full(len(z), np.nan)
    corrected[known] = np.fmax(benjamini_hochberg(specific[known]), adjusted[known])
    return {"specific_z": z, "specific_pvalue": specific, "specific_padj": corrected}


def pathways_against_sets(pathways: pd.DataFrame, sets: SetsCompared) -> pd.DataFrame:
    count, index = len(sets.names), pathways.index
    z = pd.Series(sets.z[:count], sets.names).reindex(index).to_numpy()
    views = pd.Series(np.take(list(competitive.VIEWS), sets.views[:count]), sets.names)
    columns = specific_columns(z, pathways["pvalue"].to_numpy(), pathways["padj"].to_numpy())
    return pathways.assign(**columns, specific_view=views.reindex(index, fill_value=""))


def random_set_table(sets: SetsCompared) -> pd.DataFrame:
    """``weight`` gives the random sets the same spread of sizes as the pathways."""
    count = len(sets.names)
    null, sizes = sets.null, sets.sizes[count:]
    middles = (
        sizes.searchsorted(sets.sizes[:count]) + sizes.searchsorted(sets.sizes[:count], "right")
    ) // 2
    weights = np.zeros(len(sizes))
    for start in (middles - _NEIGHBOURS_IN_SIZE // 2).clip(0, len(sizes) - _NEIGHBOURS_IN_SIZE):
        weights[start : start + _NEIGHBOURS_IN_SIZE] += 1
    return pd.DataFrame(
        {
            "n_genes": sizes,
            "score": null.observed[count:],
            "z": null.z_scores()[count:],
            "excess": null.excess()[count:],
            "pvalue": null.pvalues()[count:],
            "weight": weights / weights.sum(),
        }
    )


def genes_against_all(plan: Plan, found: Surroundings) -> pd.DataFrame:
    """Return a row for each column of the plan's values. A silent gene's has no test."""
    null, heard = found.genes.null.of_hypotheses(~found.silent), ~found.silent
    z, pvalues = null.z_scores(), pooled_pvalues([null])
    tests = {"z": z, "excess": null.excess(), "pvalue": pvalues, "fdr": benjamini_hochberg(pvalues)}
    if len(z) >= FEWEST_GENES:
        connectivity = competitive.quantiles(found.genes.connectivity[heard])
        traits = np.column_stack([connectivity, found.levels[heard]])
        against = competitive.against_peers(tests["excess"], traits, slice(None))
        tests |= specific_columns(against, pvalues, tests["fdr"])
    table = pd.DataFrame(tests, np.flatnonzero(heard)).reindex(range(len(heard)))
    if found.silent.any():
        by_group = silent_genes(plan.values, plan.cohort.design.membership)
        table["silent_in"] = name_silent_groups(by_group, plan.cohort.groups)
    symbols = np.append(plan.symbols.to_numpy(dtype=object), "")
    for name, partners in zip(("gained_partners", "lost_partners"), found.partners, strict=True):
        table[name] = [", ".join(filter(None, row)) for row in symbols[partners.T].tolist()]
    return table
