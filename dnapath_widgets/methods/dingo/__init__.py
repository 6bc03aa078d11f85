"""DINGO (Ha et al. 2015): a network that all groups share, and a factor for each of them."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ...core.design import Floats
from ...core.measures.partial import GLASSO
from ...core.options import Option
from ...core.precision_regression import group_networks
from ...core.problem import Model, Problem
from ...core.scores import to_square
from ..record import Method, PathwayEvidence
from .fit import EDGE_CUTOFF, Dingo

_HUB_DEGREE = 5

_N_BOOTSTRAPS = Option(
    "n_bootstraps",
    int,
    100,
    "Resamples behind each edge's standard error.",
    minimum=2,
    maximum=100_000,
)
_RESIDUALS = Option(
    "residuals",
    str,
    "auto",
    "How the shared network is taken out: the paper's 'regression' overstates links and finds "
    "far fewer true changes than 'whitened', so 'auto' uses it only when align is false.",
    choices=("auto", "whitened", "regression"),
)


def _build(problem: Problem, **options: Any) -> Model:
    dingo = Dingo(problem, **options)
    return Model(dingo.estimate, dingo.describe, dingo.statistic)


def _hubs(tested: PathwayEvidence) -> dict[str, np.ndarray]:
    """The paper's degree ignores the pathway's size, so alone it finds hubs in most large ones."""
    degrees = np.count_nonzero(np.abs(to_square(tested.edges["score"])) > EDGE_CUTOFF, axis=1)
    return {"degree": degrees, "hub": (degrees >= _HUB_DEGREE) & tested.rewired_genes}


def _network_at(arrays: Mapping[str, Floats], value: float) -> Floats:
    loadings = (arrays["Q"] @ [1, value]).reshape(1, 1, -1)
    return group_networks(arrays["G"], loadings, arrays["Psi"][np.newaxis])[0, 0]


DINGO = Method(
    name="dingo",
    label="DINGO",
    summary=(
        "Fits a network that all groups share, and then what each adds to it. It finds hubs, and "
        "can follow a number such as age."
    ),
    citation=(
        "Ha MJ, Baladandayuthapani V, Do KA (2015). DINGO: differential network analysis in "
        "genomics. Bioinformatics 31, 3413-3420."
    ),
    edge_score=(
        "The first group's Fisher-transformed partial correlation minus the second's, in "
        "bootstrap standard errors."
    ),
    build=_build,
    association="partial correlation",
    conditional=True,
    options=(_N_BOOTSTRAPS, *GLASSO.options, _RESIDUALS),
    edge_cutoff=EDGE_CUTOFF,
    tested_column="fisher_gap",
    gene_columns=_hubs,
    columns={
        "gene": {
            "degree": f"How many of its edges have a score above {EDGE_CUTOFF:g} in size.",
            "hub": f"Whether it is significantly rewired, and {_HUB_DEGREE} or more of its edges "
            f"have a score above {EDGE_CUTOFF:g} in size.",
        },
        "edge": {
            "fisher_gap": "The size of the gap between the groups' Fisher-transformed partial "
            "correlations, which is what the p-values test.",
            "bootstrap_se": "The bootstrap standard error of the gap between the groups' "
            "Fisher-transformed partial correlations.",
            "kind": f"Where the score is above {EDGE_CUTOFF:g} in size: conserved if the groups' "
            "signs agree, and differential if not.",
        },
    },
    network_at=_network_at,
    n_permutations=199,
)
