"""The association measures, in the order that pickers offer them."""

from ..options import Registry
from .marginal import PEARSON, SPEARMAN
from .partial import PCOR
from .record import Measure

MEASURES: Registry[Measure] = Registry("measure", [PCOR, PEARSON, SPEARMAN])

__all__ = ["MEASURES", "Measure"]
