"""The framework of Grimes, Potter and Datta (2019): any measure, estimated in each group."""

from collections.abc import Mapping
from typing import Any

from ..core.measures import MEASURES, Measure
from ..core.problem import Model, Problem
from .record import Method


def _build(problem: Problem, measure: Measure, **options: Any) -> Model:
    return Model(measure.build(problem, **options))


def scores_random_sets(parameters: Mapping[str, Any]) -> bool:
    """Whether a run's own networks are cheap enough for its random gene sets."""
    measure = MEASURES.get(str(parameters.get("measure")))
    return parameters["method"] == DNAPATH.name and measure is not None and measure.fast


DNAPATH = Method(
    name="dnapath",
    label="dnapath",
    summary="Estimates each group's network with the measure that you choose, and tests the gap.",
    citation=(
        "Grimes T, Potter SS, Datta S (2019). Integrating gene regulatory pathways into "
        "differential network analysis of gene expression data. Scientific Reports 9, 5479."
    ),
    edge_score="The size of the gap between the groups' associations.",
    build=_build,
    takes_weights=True,
)
