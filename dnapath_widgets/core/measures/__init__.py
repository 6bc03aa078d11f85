"""The association measures, in the order that pickers offer them."""

from ..options import Registry
from .forests import GENIE3
from .information import ARACNE, BC3NET, C3NET, CLR, MRNET, MUTUAL_INFORMATION
from .marginal import BICOR, GAUSSIAN_RANK, KENDALL, PEARSON, SPEARMAN
from .partial import GLASSO, PCOR, PCOR_MLE
from .record import Measure
from .silencer import SILENCER

MEASURES: Registry[Measure] = Registry(
    "measure",
    [
        PCOR,
        PEARSON,
        SPEARMAN,
        KENDALL,
        GAUSSIAN_RANK,
        BICOR,
        PCOR_MLE,
        GLASSO,
        MUTUAL_INFORMATION,
        ARACNE,
        CLR,
        MRNET,
        C3NET,
        BC3NET,
        SILENCER,
        GENIE3,
    ],
)

__all__ = ["MEASURES", "Measure"]
