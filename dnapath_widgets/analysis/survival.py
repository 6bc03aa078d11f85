"""Groups from survival times, and Cox models of genes (Ha et al. 2015, section 3)."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ..core.cox import fit_cox
from ..core.design import Floats
from ..core.null import benjamini_hochberg
from ..core.options import Option
from ..core.standardising import standardise
from ..errors import InputError
from ..io.dataset import require_unique_samples
from ..prepare.values import prepare_values
from ..wording import listed
from .annotations import Column, look_up, unpack_annotated

if TYPE_CHECKING:
    from anndata import AnnData

_SHARE = Option("share", float, 0.45, "The share at each extreme.", minimum=0.01, maximum=0.5)


def split_by_survival(
    data: "AnnData | pd.DataFrame",
    *,
    time: Column,
    event: Column,
    share: float = _SHARE.default,
    cutoffs: tuple[float, float] | None = None,
) -> pd.Series:
    """Label the longest and shortest survivors, by the extreme discordant phenotype design.

    A patient is ``"short"`` who had the event by the first cutoff, and ``"long"`` who is known
    to have outlived the second. The rest, those censored earlier included, have no label.

    Parameters
    ----------
    data
        An AnnData, or a DataFrame with samples in rows.
    time, event
        Columns, or Series indexed by sample name: the length of follow-up, and 1 or ``True``
        where it ended in the event, 0 or ``False`` where it was censored.
    share
        The cutoffs are the times at which the Kaplan-Meier curve has lost this share of the
        patients, and has this share left.
    cutoffs
        The two times, in place of `share`.

    Returns
    -------
    pandas.Series
        For ``groupby``. Its ``attrs["cutoffs"]`` are the times used.

    References
    ----------
    Ha MJ, Baladandayuthapani V, Do KA (2015). DINGO: differential network analysis in genomics.
    Bioinformatics 31, 3413-3420.

    Examples
    --------
    >>> patients = pd.DataFrame({"days": [5, 9, 20, 31, 44, 80], "died": [1, 0, 1, 1, 1, 0]})
    >>> split_by_survival(patients, time="days", event="died", share=0.35).tolist()
    ['short', nan, 'short', nan, nan, 'long']
    """
    samples = data if isinstance(data, pd.DataFrame) else unpack_annotated(data, [])[1]
    names = samples.index.astype(str)
    require_unique_samples(names)
    times, events = _follow_up(samples.set_axis(names), time, event)
    early, late = (
        _quantiles(times, events, _SHARE.check(share)) if cutoffs is None else _checked(cutoffs)
    )
    # A patient censored exactly at the cutoff is known to have survived past it.
    outlived = (times > late) | ((times == late) & ~events)
    codes = np.select([outlived, (times <= early) & events], [0, 1], default=-1)
    labels = pd.Series(pd.Categorical.from_codes(codes, ["long", "short"]), times.index)
    labels = labels.reindex(names).set_axis(samples.index).rename("survival")
    labels.attrs["cutoffs"] = float(early), float(late)
    return labels


def cox_models(
    data: "AnnData | pd.DataFrame",
    genes: Iterable[str],
    *,
    time: Column,
    event: Column,
    scale: str = "auto",
) -> pd.DataFrame:
    """Fit a proportional hazards model to each gene on its own, with Efron's rule for ties.

    Give it all patients: a model of only the extreme survivors would be biased.

    Parameters
    ----------
    data, scale
        As in `compare`.
    genes
        The data's own identifiers, such as ``result.hubs()``.
    time, event
        As in `split_by_survival`.

    Returns
    -------
    pandas.DataFrame
        One row a gene, most significant first: the ``hazard_ratio`` for one standard deviation
        of its log values, the 95% interval from ``lower`` to ``upper``, Wald's ``pvalue``, and
        ``padj`` (Benjamini-Hochberg across these genes).

    Raises
    ------
    InputError
        If a gene is unknown, incomplete or constant, or its hazard ratio is not finite.

    References
    ----------
    Ha MJ, Baladandayuthapani V, Do KA (2015). DINGO: differential network analysis in genomics.
    Bioinformatics 31, 3413-3420.

    Examples
    --------
    >>> patients = pd.DataFrame(
    ...     {"days": [5, 9, 20, 31, 44], "died": [1, 1, 1, 0, 1], "MYC": [3.1, 2.0, 2.6, 1.2, 2.2]}
    ... )
    >>> list(cox_models(patients, ["MYC"], time="days", event="died").columns)
    ['hazard_ratio', 'lower', 'upper', 'pvalue', 'padj']
    """
    from scipy.special import ndtr, ndtri

    dataset, samples = unpack_annotated(data, [time, event])
    times, events = _follow_up(samples, time, event)
    values = prepare_values(dataset.values.loc[times.index], scale=scale)[0]
    chosen = pd.Index([genes] if isinstance(genes, str) else list(genes), dtype=str).unique()
    if len(unknown := chosen.difference(values.columns[values.max() > values.min()])):
        raise InputError(
            f"The data have no complete, varying values for {listed(unknown)}. Use the data's "
            "own identifiers, and leave such genes out."
        )
    times, events = times[values.index].to_numpy(), events[values.index].to_numpy()
    slopes, errors = fit_cox(standardise(values[chosen].to_numpy()), times, events)
    if len(endless := chosen[np.isnan(slopes)]):
        raise InputError(
            f"The events follow the values of {listed(endless)} in perfect order, or nearly, so "
            "the hazard ratio is not finite. Leave such genes out, or add patients."
        )
    margins = -ndtri(0.025) * errors
    pvalues = (2 * ndtr(-np.abs(slopes / errors))).clip(np.finfo(np.float64).tiny)
    with np.errstate(over="ignore"):
        ratios = np.exp([slopes, slopes - margins, slopes + margins])
    table = pd.DataFrame(ratios.T, chosen.rename("gene"), ["hazard_ratio", "lower", "upper"])
    table = table.assign(pvalue=pvalues, padj=benjamini_hochberg(pvalues))
    return table.sort_values(["pvalue", "gene"])


def _follow_up(samples: pd.DataFrame, time: Column, event: Column) -> tuple[pd.Series, pd.Series]:
    """Return the times and events of the samples that have both."""
    times, events = look_up(time, samples, "time"), look_up(event, samples, "event")
    known = times.notna() & events.notna()
    times, events = times[known], events[known]
    lengths = pd.to_numeric(times.astype(object), errors="coerce").astype(np.float64)
    if len(wrong := times[~(np.isfinite(lengths) & (lengths >= 0))].unique()):
        raise InputError(f"time must hold numbers from 0 up, but it has {listed(wrong, 3)}.")
    happened = pd.to_numeric(events.astype(object), errors="coerce").astype(np.float64)
    if len(wrong := events[~happened.isin([0, 1])].unique()):
        raise InputError(
            f"event must be 1 for an event and 0 for censoring, but it has {listed(wrong, 3)}. "
            "Recode it, as in data.obs['status'].map({'dead': 1, 'alive': 0})."
        )
    if not happened.any():
        raise InputError("No sample has both a time and an event. Check time and event.")
    return lengths, happened == 1


def _checked(cutoffs: tuple[float, float]) -> Floats:
    given = np.array(cutoffs)
    if given.shape != (2,) or given.dtype.kind not in "fiu" or not given[0] <= given[1]:
        raise InputError(f"cutoffs must be an earlier and a later time, not {cutoffs!r}.")
    return given


def _quantiles(times: pd.Series, events: pd.Series, share: float) -> Floats:
    from scipy.stats import CensoredData, ecdf

    curve = ecdf(CensoredData.right_censored(times.to_numpy(), ~events.to_numpy())).sf
    reached = curve.probabilities[:, np.newaxis] <= np.array([1 - share, share]) + 1e-9
    if not reached[-1].all():
        raise InputError(
            f"An estimated {curve.probabilities[-1]:.0%} of the patients outlive the follow-up, so "
            f"the longest-lived {share:.0%} cannot be told from the rest. Give cutoffs instead."
        )
    return curve.quantiles[reached.argmax(axis=0)]
