"""A methods paragraph to start a manuscript from, with its references."""

from typing import Any

from ..results.contents import SIGNIFICANCE
from ..results.result import Result
from ..wording import counted

FRAMEWORK = (
    "Grimes T, Potter SS, Datta S (2019). Integrating gene regulatory pathways into "
    "differential network analysis of gene expression data. Scientific Reports 9, 5479."
)
FALSE_DISCOVERY = (
    "Benjamini Y, Hochberg Y (1995). Controlling the false discovery rate: a practical and "
    "powerful approach to multiple testing. Journal of the Royal Statistical Society B 57, 289–300."
)
STEP_DOWN = "Westfall PH, Young SS (1993). Resampling-Based Multiple Testing. Wiley, New York."


def methods_paragraph(result: Result) -> tuple[str, list[str]]:
    """Return the paragraph, and the references that it cites by number."""
    legend, parameters = result.legend, result.parameters
    references: list[str] = []

    def cite(reference: str) -> str:
        if reference not in references:
            references.append(reference)
        return f"[{references.index(reference) + 1}]"

    groups = _series([f"{group} (n = {size:,})" for group, size in result.group_sizes.items()])
    source = f" from {legend.pathway_source}" if legend.pathway_source else ""
    sentences = [
        f"Gene networks were compared between {groups} in "
        f"{counted(len(result.pathways), 'pathway')}{source}, with the {legend.method} method "
        f"{cite(legend.citation)} in dnapath_widgets {result.version}.",
        *_design(parameters),
        f"Within each pathway, each group's network was estimated by {legend.association}, and "
        f"the differences were scored with {_norm(parameters)} {cite(FRAMEWORK)}.",
    ]
    if legend.levels:
        sentences += _test(result)
    if "pathway" in legend.levels:
        sentences.append(
            "Pathways' p-values were adjusted for the false discovery rate "
            f"{cite(FALSE_DISCOVERY)}."
        )
    if within := [f"{level}s" for level in ("gene", "edge") if level in legend.levels]:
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
        "Notes": result.notes,
        "Parameters": [f"{name} = {value!r}" for name, value in result.parameters.items()],
    }


def _design(parameters: dict[str, Any]) -> list[str]:
    covariates = parameters.get("covariates")
    return [f"Expression was adjusted for {_series(covariates)}."] if covariates else []


def _norm(parameters: dict[str, Any]) -> str:
    norm = float(parameters["norm"])
    return "the maximum norm" if norm == float("inf") else f"a p-norm (p = {norm:g})"


def _test(result: Result) -> list[str]:
    parameters, counts = result.parameters, result.pathways["n_permutations"]
    if counts.empty:
        return []
    # The table has the counts that were used: a small design has fewer than were asked for.
    usual, most = min(counts.min(), parameters["n_permutations"]), counts.max()
    block = parameters.get("paired_by") or parameters.get("strata")
    within = f" within each level of {block}" if block else ""
    followed = f", and up to {most:,} for the strongest pathways" if most > usual else ""
    sentences = [
        f"Significance was assessed with {counted(usual, 'permutation')} of the group "
        f"labels{within}{followed} (seed {parameters['seed']})."
    ]
    if parameters["align"]:
        sentences.append("The groups' means and spreads were aligned before permuting.")
    return sentences


def _series(names: list[str]) -> str:
    *first, last = names
    return f"{', '.join(first)} and {last}" if first else last
