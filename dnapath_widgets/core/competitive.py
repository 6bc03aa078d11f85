"""Competitive tests: is a set or a gene more rewired than others like it?

Everything here takes and gives normal scores, of which a typical one is zero.
"""

import numpy as np

from .design import TIE, Floats, Integers

VIEWS = {"network": 0.05, "correlations": 0.05, "genes": 0.9}
"""Each view's weight. A set's genes recur best between cohorts, so they decide unless the
evidence within the set is far stronger."""

N_RANDOM_SETS = 600
# The spread of the preference for highly or lowly expressed genes among random sets.
_EXPRESSION_TILT = 3.0
_TAIL = 0.2


def quantiles(values: Floats) -> Floats:
    """Return ranks from -0.5 to 0.5. Values that differ only by rounding share theirs."""
    rounded = values.round(9)
    ordered = np.sort(rounded)
    twice = ordered.searchsorted(rounded, "left") + ordered.searchsorted(rounded, "right")
    return twice / (2 * len(values)) - 0.5


def random_sets(levels: Floats, smallest: int, largest: int, seed: int) -> list[Integers]:
    """Draw sets of every size, most of them small, that lean to every level of expression."""
    random = np.random.default_rng([seed, 2])
    sizes = smallest * (largest / smallest) ** (np.linspace(0, 1, N_RANDOM_SETS) ** 2)
    sets: list[Integers] = []
    for size in sizes.round().astype(int):
        clocks = random.standard_exponential(len(levels))
        clocks *= np.exp(random.normal(0, _EXPRESSION_TILT) * levels)
        sets.append(np.sort(np.argpartition(clocks, size)[:size]))
    return sets


def against_peers(values: Floats, traits: Floats, peers: slice) -> Floats:
    """Compare each value with those of the `peers` that have like `traits`.

    The peers' mean is fitted as a quadratic surface in the first two traits, with a slope for any
    others that changes with the first. Their spread is a curve in the first, and what is left
    has one skewness.
    """
    traits = traits.clip(traits[peers].min(axis=0), traits[peers].max(axis=0))
    first, second, *others = (traits - traits[peers].mean(axis=0)).T
    slopes = [trait * first**power for trait in (second, *others) for power in (0, 1)]
    terms = np.column_stack([first**0, first, first**2, second**2, *slopes])
    gaps = values - _fitted(values, terms, peers)
    usual = np.abs(gaps[peers]).mean()
    if usual < TIE:
        return np.zeros_like(gaps)
    gaps /= _fitted(np.abs(gaps), terms[:, :3], peers).clip(usual / 3)
    gaps = (gaps - gaps[peers].mean()) / gaps[peers].std()
    return _without_skew(gaps, np.mean(gaps[peers] ** 3))


def mean_of_genes(excess: Floats, permuted: Floats, levels: Floats, sets: list[Integers]) -> Floats:
    """Compare each set's mean `excess` with that of as many genes of like expression.

    A set's genes are correlated and random ones are not, which would inflate the test (Wu and
    Smyth 2012). So the covariances among their `permuted` excesses are added to the variance.
    """
    gaps = excess - _fitted(excess, np.column_stack([levels**0, levels]), slice(None))
    variance, sizes = gaps.var() + TIE, np.array([len(genes) for genes in sets])
    noise = permuted - permuted.mean(axis=0)
    own = noise.var(axis=1)
    shared = np.array([noise[genes].sum(axis=0).var() - own[genes].sum() for genes in sets])
    variances = sizes * variance * (1 - sizes / len(gaps)) + shared.clip(0)
    totals = np.array([gaps[genes].sum() for genes in sets])
    return _without_skew(totals / np.sqrt(variances), np.mean(gaps**3) / variance**1.5 / sizes**0.5)


def combined(views: Floats, peers: slice) -> tuple[Floats, Integers]:
    """Combine normal scores by view and set, and say which view carries each set.

    The views' p-values are dependent, so their weighted harmonic mean (Wilson 2019) is itself
    ranked among the peers'. Past the peers' highest fifth, the tail is fitted as a power law.
    """
    from scipy.special import log_ndtr, ndtri_exp

    parts = np.log(list(VIEWS.values()))[:, np.newaxis] - log_ndtr(-views)
    evidence = np.logaddexp.reduce(parts)
    ranked = np.sort(evidence[peers])
    start = np.quantile(ranked, 1 - _TAIL)
    # A valid p-value's own tail has the scale 1, and a fit below that would be chance.
    scale = max(1, (ranked - start).clip(0).mean() / _TAIL)
    above = np.linspace(1, 0, len(ranked) + 2)[:-1]
    body = np.log(np.interp(evidence, np.append(0, ranked), above).clip(_TAIL, 1 - TIE))
    log_pvalues = body - (evidence - start).clip(0) / scale
    return -ndtri_exp(log_pvalues), parts.argmax(axis=0)


def _fitted(values: Floats, terms: Floats, peers: slice) -> Floats:
    return terms @ np.linalg.lstsq(terms[peers], values[peers], rcond=TIE)[0]


def _without_skew(standardised: Floats, skewness: Floats | float) -> Floats:
    """Take the values for a gamma distribution's, by Wilson and Hilferty's cube root."""
    skewness = np.clip(skewness, 0.01, 2)
    # The curve goes on as a line below the mean, where the cube root has a cliff.
    upper = 6 / skewness * (np.cbrt(1 + skewness * standardised.clip(0) / 2) - 1)
    return upper + standardised.clip(max=0) + skewness / 6
