"""A methods paragraph to start a manuscript from, with its references."""

from collections.abc import Callable
from typing import Any

from ..analysis.background import GENE_PERMUTATIONS, SET_PERMUTATIONS
from ..analysis.request import DEFAULT_MEASURE, KEYWORDS
from ..analysis.selection import ALL_GENES
from ..core.all_genes import N_COMPONENTS
from ..core.competitive import VIEWS
from ..core.measures import MEASURES
from ..methods.dnapath import DNAPATH
from ..pl.marks import caveats, has_like_random_sets, has_random_sets, is_run_wide
from ..results.contents import SIGNIFICANCE
from ..results.parts import ranking_limit
from ..results.result import Result
from ..wording import counted, listed
from .privacy import WITHHELD, public_notes

FALSE_DISCOVERY = (
    "Benjamini Y, Hochberg Y (1995). Controlling the false discovery rate: a practical and "
    "powerful approach to multiple testing. Journal of the Royal Statistical Society B 57, 289–300."
)
STEP_DOWN = (
    "Westfall PH, Young SS (1993). Resampling-Based Multiple Testing: Examples and Methods for "
    "p-Value Adjustment. Wiley, New York."
)
HARMONIC_MEAN = (
    "Wilson DJ (2019). The harmonic mean p-value for combining dependent tests. Proceedings of "
    "the National Academy of Sciences 116, 1195–1200."
)
POOLING = (
    "Storey JD, Tibshirani R (2003). Statistical significance for genomewide studies. Proceedings "
    "of the National Academy of Sciences 100, 9440–9445."
)
ROTATION = (
    "Theil H (1965). The analysis of disturbances in regression analysis. Journal of the American "
    "Statistical Association 60, 1067–1079."
)
Cite = Callable[[str], str]
_PREPARATIONS = {
    "mapping": "Gene identifiers were matched to the pathways' with a supplied table.",
    "independent": "Every sample was taken to be independent of the others.",
    "impute": "Any missing values were imputed.",
    "centre_samples": "Each sample's overall level was subtracted on the log scale.",
}


def methods_paragraph(result: Result) -> tuple[str, list[str]]:
    """Return the paragraph, and the references that it cites by number."""
    legend, parameters = result.legend, result.parameters
    references: list[str] = []

    def cite(reference: str) -> str:
        if reference not in references:
            references.append(reference)
        return f"[{references.index(reference) + 1}]"

    sentences = [
        f"Gene networks were compared {_contrast(result)} with the {legend.method} method "
        f"{cite(legend.citation)} in dnapath_widgets {result.version}.",
        _pathways(result),
        *_preparation(parameters),
        *_adjustment(result, cite),
        _association(result),
        *_own_options(parameters),
        f"The edges' differences were combined into scores for genes and pathways by "
        f"{_norm(parameters)} {cite(DNAPATH.citation)}.",
    ]
    if legend.levels:
        sentences += _test(result)
    if "pathway" in legend.levels:
        sentences.append(
            "Pathways' p-values were adjusted for the false discovery rate "
            f"{cite(FALSE_DISCOVERY)}."
        )
    if limit := ranking_limit(result):
        sentences.append(limit)
    names = {"gene": "genes", "edge": "edges"}
    if len(result.edge_sets):
        names["edge_set"] = (
            counted(result.edge_sets["edge_set"].nunique(), "named set") + " of edges"
        )
    if within := [name for level, name in names.items() if level in legend.levels]:
        sentences.append(
            f"The p-values of {_series(within)} were adjusted within each pathway by a step-down "
            f"procedure {cite(STEP_DOWN)}."
        )
    sentences += [*_run_wide(result, cite), *_all_genes(result), *_standing_out(result, cite)]
    if legend.levels:
        rates = "False discovery rates" if is_run_wide(result) else "Adjusted p-values"
        sentences.append(f"{rates} of {SIGNIFICANCE} or less were called significant.")
    return " ".join(sentences), references


def about(result: Result, *remarks: str) -> dict[str, list[str]]:
    """Return, by heading, all that a file says beside its tables."""
    paragraph, references = methods_paragraph(result)
    background = result.background
    return {
        "Summary": [result.summary(), *caveats(result), *remarks],
        **({"Background": background.summary().splitlines()} if background else {}),
        "Methods": [paragraph],
        "References": [f"[{number}] {text}" for number, text in enumerate(references, 1)],
        "Notes": public_notes(result),
        "Parameters": [_parameter(*item) for item in result.parameters.items()],
    }


def _parameter(name: str, value: Any) -> str:
    """A mapping is the user's own table or its path, and sets can fill pages."""
    if value and name == "mapping":
        return f"{name} = {WITHHELD}"
    if isinstance(value, dict) and name == "edge_sets":
        return f"{name} = {listed(value, 50)}"
    if isinstance(value, dict) and name == "adjust_for":
        return f"{name} = " + "; ".join(f"{k!r}: {listed(genes, 50)}" for k, genes in value.items())
    return f"{name} = {value!r}"


def _contrast(result: Result) -> str:
    groupby, samples = result.parameters["groupby"], result.samples
    if "covariate" in samples:
        return f"along {groupby} (n = {len(samples):,})"
    if isinstance(groupby, list):
        return f"between {_series(groupby)}, with {len(samples):,} samples weighted by probability,"
    sizes = [f"{group} (n = {size:,})" for group, size in result.group_sizes.items()]
    return f"between {_series(sizes)}"


def _pathways(result: Result) -> str:
    if "platforms" in result.parameters:
        if result.parameters.get("chain"):
            return "The platforms were chained into one network."
        return "Each platform was treated as one network."
    if list(result.pathways.index) == [ALL_GENES]:
        return "All genes were treated as one network."
    limits = result.parameters
    return (
        f"Pathways ({result.legend.pathway_source}) were tested if "
        f"{limits['min_genes']:,} to {limits['max_genes']:,} of their genes, and at least "
        f"{limits['min_coverage']:.0%} of them, had been measured."
    )


def _association(result: Result) -> str:
    measure = result.parameters.get("measure")
    named = f" (the measure '{measure}')" if measure else ""
    return f"Association was measured by {result.legend.association}{named}."


def _own_options(parameters: dict[str, Any]) -> list[str]:
    """List the options of the method and the measure that were in force."""
    own = [
        f"{name} = {value}"
        for name, value in parameters.items()
        if name not in KEYWORDS and value is not None and value is not False
    ]
    return [f"The analysis used {_series(own)}."] if own else []


def _preparation(parameters: dict[str, Any]) -> list[str]:
    return [sentence for name, sentence in _PREPARATIONS.items() if parameters.get(name)]


def _adjustment(result: Result, cite: Cite) -> list[str]:
    parameters = result.parameters
    terms, broad = list(parameters.get("covariates") or ()), parameters.get("adjust_for")
    if isinstance(broad, dict):
        terms += [
            f"the mean z-score of {name} ({counted(len(broad[name]), 'gene')})" for name in broad
        ]
    elif broad:
        components = counted(broad, "leading principal component")
        terms.append(f"{components} (computed without the group labels)")
    if not terms:
        return []
    sentences = [f"Expression was adjusted for {_series(terms)}."]
    if is_run_wide(result):
        sentences.append(
            "The residuals were rotated into independent samples before permuting "
            f"{cite(ROTATION)}."
        )
    return sentences


def _run_wide(result: Result, cite: Cite) -> list[str]:
    tested = [f"{level}s" for level in ("gene", "edge") if level in result.legend.levels]
    if not tested:
        return []
    if not is_run_wide(result):
        return [f"The {_series(tested)} were not corrected for the number of pathways."]
    return [
        f"Whether {_series(tested)} were rewired was decided by their false discovery rate over "
        f"the whole run {cite(FALSE_DISCOVERY)}, for which their scores were studentised and the "
        f"smallest p-values taken from the permuted scores of all of them, pooled {cite(POOLING)}.",
        "For edges, half of that error rate was shared equally among the pathways.",
    ]


def _all_genes(result: Result) -> list[str]:
    if result.background is None:
        return []
    peers = ", and compared with genes of like expression and connectivity"
    return [
        "Every measured gene was tested for a change in its correlations with all other genes "
        f"(on within-group ranks, with up to {N_COMPONENTS} principal components and "
        f"{GENE_PERMUTATIONS} permutations){peers * ('specific_padj' in result.gene_summary)}."
    ]


def _standing_out(result: Result, cite: Cite) -> list[str]:
    if (background := result.background) is None or not has_random_sets(result):
        return []
    measure = result.legend.association
    if not has_like_random_sets(result):
        measure = f"{MEASURES[DEFAULT_MEASURE].label}, standing in for the run's own networks"
    weights = _series([f"{VIEWS[view]:g}" for view in ("network", "correlations", "genes")])
    return [
        f"To find the pathways that stand out, each of them and {len(background.sets):,} random "
        f"gene sets were scored in three views: the z-score, over up to {SET_PERMUTATIONS} "
        f"permutations, of the set's differential connectivity (δ_E) under {measure}; the same "
        "for the correlations of within-group ranks; and the mean of its genes' scores against "
        "all other genes, each divided by its root mean square under permutation.",
        "Each view was standardised against random sets of like size and expression, and the "
        "first two also against the third.",
        f"The three p-values were combined by their harmonic mean {cite(HARMONIC_MEAN)}, with "
        f"weights of {weights}, which was calibrated on the random sets and adjusted for the "
        f"false discovery rate {cite(FALSE_DISCOVERY)}.",
        "A pathway that was not itself rewired could not stand out.",
    ]


def _norm(parameters: dict[str, Any]) -> str:
    norm = float(parameters["norm"])
    return "the maximum norm" if norm == float("inf") else f"a p-norm (p = {norm:g})"


def _test(result: Result) -> list[str]:
    parameters, counts = result.parameters, result.pathways["n_permutations"]
    if counts.empty:
        return []
    usual, most = result.n_permutations, counts.max()
    block = parameters.get("paired_by") or parameters.get("strata")
    within = f" within each level of {block}" if block else ""
    extended = f", and up to {most:,} for the strongest pathways" if most > usual else ""
    sentences = [
        f"Significance was assessed with {counted(usual, 'permutation')} of the group "
        f"labels{within}{extended} (seed {parameters['seed']})."
    ]
    if parameters["align"]:
        sentences.append("The groups' means and spreads were aligned before permuting.")
    return sentences


def _series(names: list[str]) -> str:
    *first, last = map(str, names)
    return f"{', '.join(first)} and {last}" if first else last
