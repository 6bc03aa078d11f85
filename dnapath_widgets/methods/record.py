"""What a method declares. Views and pickers read this, and never a method's name."""

from collections.abc import Callable
from dataclasses import dataclass

from ..core.options import Option
from ..core.problem import Model
from ..core.relabelling import USUAL_PERMUTATIONS
from ..core.scores import LEVELS


@dataclass(frozen=True)
class Method:
    """A way to compare the groups' networks within one pathway.

    Attributes
    ----------
    name
        The value of ``method=``.
    label
        Its name on screen.
    summary
        When to choose it, for a biologist.
    edge_score
        What an edge's ``score`` means.
    build
        Takes a `Problem`, and the options as keywords.
    association
        What its networks hold. ``None`` leaves that to ``measure=``, which `build` then receives
        together with that measure's options.
    edge_cutoff
        If its paper picks edges by the size of their score, the size that they must exceed.
    levels
        What it gives p-values for.
    max_groups
        The most groups that it can compare, if there is a limit.
    takes_weights
        It can weight samples by their group probabilities.
    n_permutations
        The default, which is lower for slow methods.
    """

    name: str
    label: str
    summary: str
    citation: str
    edge_score: str
    build: Callable[..., Model]
    association: str | None = None
    options: tuple[Option, ...] = ()
    edge_cutoff: float | None = None
    levels: tuple[str, ...] = LEVELS
    max_groups: int | None = None
    takes_weights: bool = False
    n_permutations: int = USUAL_PERMUTATIONS

    @property
    def takes_measure(self) -> bool:
        return self.association is None
