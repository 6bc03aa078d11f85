"""What the set-up's data look like, before anything is run."""

from dataclasses import dataclass, field

from ..pl.spec import Spec


@dataclass(frozen=True, eq=False)
class Preview:
    """The data's size, what was detected, their first rows under a row of headings, and a PCA."""

    size: str
    notes: list[str]
    corner: list[list[str]]
    pca: Spec = field(default_factory=dict)
