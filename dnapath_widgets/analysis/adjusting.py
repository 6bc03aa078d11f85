"""What ``adjust_for`` names, as covariates."""

from collections.abc import Iterable, Mapping
from numbers import Integral
from typing import Any

import pandas as pd

from ..errors import InputError
from ..genesets.matching import match_pathways
from ..genesets.pathways import Pathways, as_pathways
from ..prepare.broad_factors import component_scores, gene_set_scores
from ..wording import listed
from .request import Request
from .study import Study


def broad_covariates(
    study: Study, pathways: Pathways | None, request: Request
) -> tuple[pd.DataFrame, Any]:
    """Return the covariates, and ``adjust_for`` as plain data that give them again.

    They are centred within the groups, so that taking them out changes no group's mean.
    """
    wanted, values = request.adjust_for, study.values
    if wanted is None:
        return values[[]], None
    if isinstance(wanted, Integral) and not isinstance(wanted, bool):
        if not 0 <= (wanted := int(wanted)) < min(values.shape):
            raise InputError(
                f"adjust_for takes from 0 to {min(values.shape) - 1:,} components, not {wanted}."
            )
        scores = component_scores(values, wanted)
    else:
        wanted = _measured_members(study, _gene_sets(wanted, pathways), request.mapping)
        scores = gene_set_scores(values, wanted)
    design = study.cohort.design
    return scores - design.membership.T @ (design.shares @ scores.to_numpy()), wanted


def _gene_sets(wanted: Any, pathways: Pathways | None) -> Pathways:
    if isinstance(wanted, str) and pathways is not None and wanted in pathways:
        return pathways.select([wanted])
    if isinstance(wanted, str) or not isinstance(wanted, Iterable):
        raise InputError(
            "adjust_for takes a number of components, the name of one of the pathways, a list of "
            f"genes, or a mapping from names to such lists, and not {wanted!r}."
        )
    return as_pathways(wanted if isinstance(wanted, Mapping) else {"the given genes": wanted})


def _measured_members(study: Study, sets: Pathways, mapping: Any) -> dict[str, list[str]]:
    values = study.values
    try:
        members = match_pathways(
            sets, values.columns, symbols=study.symbols, mapping=mapping, means=values.mean()
        ).members
    except InputError as error:
        raise InputError(f"adjust_for: {error}") from None
    if empty := [name for name in sets if not members.get(name)]:
        raise InputError(f"adjust_for: no gene of {listed(empty)} is measured. Choose other genes.")
    return {name: sorted(genes) for name, genes in members.items()}
