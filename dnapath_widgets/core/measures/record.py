"""What an association measure declares."""

from collections.abc import Callable
from dataclasses import dataclass

from ..design import Design
from ..options import Option
from ..problem import Estimator
from ..resampling import USUAL_PERMUTATIONS


@dataclass(frozen=True)
class Measure:
    """A way to estimate a network from one group's samples.

    Attributes
    ----------
    name
        The value of ``measure=``.
    label
        Its name in the middle of a sentence.
    summary
        When to choose it, for a biologist.
    build
        Takes a `Problem`, and the options as keywords.
    options
        The keywords that it adds to `compare`.
    takes_weights
        It can weight samples by their group probabilities.
    max_genes
        Gives the largest network that it can estimate in a design, if there is a limit.
    n_permutations
        The default, which is lower for slow measures.
    fast
        It is cheap enough to be run on hundreds of random gene sets as well.
    conditional
        It measures association given the pathway's other genes.
    """

    name: str
    label: str
    summary: str
    build: Callable[..., Estimator]
    options: tuple[Option, ...] = ()
    takes_weights: bool = False
    max_genes: Callable[[Design], int] | None = None
    n_permutations: int = USUAL_PERMUTATIONS
    conditional: bool = False
    fast: bool = False
