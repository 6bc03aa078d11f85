"""The methods, in the order that pickers offer them."""

from ..core.options import Registry
from .dnapath import DNAPATH
from .record import Method

METHODS: Registry[Method] = Registry("method", [DNAPATH])

__all__ = ["METHODS", "Method"]
