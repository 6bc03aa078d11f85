"""A user's own function as a measure."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from ...errors import InputError
from ..design import Floats
from .bases import group_by_group
from .record import Measure

AssociationFunction = Callable[[Floats], ArrayLike]


def from_function(function: AssociationFunction) -> Measure:
    """Wrap a function from a samples-by-genes array to a symmetric matrix."""
    name = getattr(function, "__name__", type(function).__name__)
    build = partial(group_by_group, associate=partial(_checked, function, name))
    return Measure(f"function:{name}", f"the function {name}", "Your own function.", build)


def _checked(function: AssociationFunction, name: str, samples: Floats) -> Floats:
    size = samples.shape[1]
    matrix = np.array(function(samples), dtype=np.float64)
    if matrix.shape != (size, size):
        raise InputError(
            f"The measure {name} returned shape {matrix.shape} for {len(samples)} samples and "
            f"{size} genes. It must return a {size} by {size} matrix: genes are its columns."
        )
    np.fill_diagonal(matrix, 0)
    if not np.isfinite(matrix).all():
        raise InputError(
            f"The measure {name} returned a missing or infinite association. "
            "Return 0 for a pair that it cannot estimate."
        )
    if np.abs(matrix - matrix.T).max() > 1e-6 * np.abs(matrix).max():
        raise InputError(
            f"The measure {name} returned a matrix that is not symmetric. "
            "Return (matrix + matrix.T) / 2."
        )
    return matrix
