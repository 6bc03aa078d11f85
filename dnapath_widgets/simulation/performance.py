"""The paper's six measures of how well calls match the truth."""

from collections.abc import Set
from math import nan, sqrt


def performance(called: Set[object], true: Set[object], n_candidates: int) -> dict[str, float]:
    """Compare what was called with what is true. A share of nothing is NaN.

    Examples
    --------
    >>> performance({"a", "b"}, {"a", "c", "d"}, n_candidates=10)["tdr"]
    0.5
    """
    tp, fp, fn = len(called & true), len(called - true), len(true - called)
    tn = n_candidates - tp - fp - fn
    return {
        "sensitivity": _share(tp, tp + fn),
        "specificity": _share(tn, tn + fp),
        "tdr": _share(tp, tp + fp),
        "tndr": _share(tn, tn + fn),
        "f1": _share(2 * tp, 2 * tp + fp + fn),
        "mcc": _share(tp * tn - fp * fn, sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))),
    }


def _share(part: float, whole: float) -> float:
    return part / whole if whole else nan
