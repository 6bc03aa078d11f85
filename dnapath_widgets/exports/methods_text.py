"""A methods paragraph to start a manuscript from, with its references."""

from typing import Any

from ..analysis.request import KEYWORDS
from ..analysis.selection import ALL_GENES
from ..methods.dnapath import DNAPATH
from ..results.contents import SIGNIFICANCE
from ..results.result import Result, ranking_limit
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
    if legend.levels:
        sentences.append(f"Adjusted p-values of {SIGNIFICANCE} or less were called significant.")
    return " ".join(sentences), references


def about(result: Result, *remarks: str) -> dict[str, list[str]]:
    """Return, by heading, all that a file says beside its tables."""
    paragraph, references = methods_paragraph(result)
    return {
        "Summary": [result.summary(), *remarks],
        "Methods": [paragraph],
        "References": [f"[{number}] {text}" for number, text in enumerate(references, 1)],
        "Notes": public_notes(result),
        "Parameters": [_parameter(*item) for item in result.parameters.items()],
    }


def _parameter(name: str, value: Any) -> str:
    """A mapping is the user's own table or its path, and sets of edges can fill pages."""
    if value and name == "mapping":
        return f"{name} = {WITHHELD}"
    if isinstance(value, dict) and name == "edge_sets":
        return f"{name} = {listed(value, 50)}"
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
    sentences = [sentence for name, sentence in _PREPARATIONS.items() if parameters.get(name)]
    if covariates := parameters.get("covariates"):
        sentences.append(f"Expression was adjusted for {_series(covariates)}.")
    return sentences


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
