"""The options that all methods share."""

from ..core.options import Option

NORM = Option(
    "norm",
    float,
    2.0,
    "The power p in the score: larger values stress a few big changes over many small ones.",
    minimum=0.001,
)
N_PERMUTATIONS = Option(
    "n_permutations",
    int,
    None,
    "Random relabellings for every pathway: 999, or fewer for slow measures and methods.",
    minimum=1,
    maximum=10**8,
)
MAX_PERMUTATIONS = Option(
    "max_permutations",
    int,
    None,
    "How far the strongest pathways are followed, for finer p-values; automatic by default.",
    minimum=1,
    maximum=10**9,
)
ALIGN = Option(
    "align",
    str,
    "auto",
    "Keeps differences in expression from passing for rewiring; false is the R packages' way.",
    choices=("auto", True, False),
)
SCALE = Option(
    "scale",
    str,
    "auto",
    "What the values are; log values are used as they are.",
    choices=("auto", "counts", "linear", "log"),
)
IMPUTE = Option("impute", bool, False, "Fill in missing values instead of leaving genes out.")
CENTRE_SAMPLES = Option(
    "centre_samples", bool, False, "Take out each sample's overall level, on the log scale."
)
INDEPENDENT = Option(
    "independent",
    bool,
    False,
    "Take every row as an independent sample, though some look like copies or single cells.",
)
MIN_GENES = Option(
    "min_genes", int, 5, "Skip pathways with fewer measured genes than this.", minimum=2
)
MAX_GENES = Option(
    "max_genes", int, 300, "Skip pathways with more measured genes than this.", minimum=2
)
MIN_COVERAGE = Option(
    "min_coverage",
    float,
    0.5,
    "Skip pathways with a smaller share of their genes measured than this.",
    minimum=0,
    maximum=1,
)
SEED = Option("seed", int, 0, "The same seed gives the same answer.", minimum=0)
N_JOBS = Option("n_jobs", int, None, "Threads to use; all usable cores by default.", minimum=1)

SHARED_OPTIONS = (
    NORM,
    N_PERMUTATIONS,
    MAX_PERMUTATIONS,
    ALIGN,
    SCALE,
    IMPUTE,
    CENTRE_SAMPLES,
    INDEPENDENT,
    MIN_GENES,
    MAX_GENES,
    MIN_COVERAGE,
    SEED,
)
