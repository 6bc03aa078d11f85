"""The methods, in the order that pickers offer them."""

from ..core.options import Registry
from .dgca import DGCA
from .dingo import DINGO
from .dnapath import DNAPATH
from .indeed import INDEED
from .jdinac import JDINAC
from .record import Method

METHODS: Registry[Method] = Registry("method", [DNAPATH, DINGO, DGCA, INDEED, JDINAC])

__all__ = ["METHODS", "Method"]
