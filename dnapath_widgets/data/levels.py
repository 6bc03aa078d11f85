"""Which of a column's labels mean "not known", and which are one label in several spellings."""

import re
import unicodedata
from collections.abc import Collection, Mapping

from .numbers import NO_LABEL

_UNKNOWN = re.compile(
    r"unk(nown)?|undetermined|unspecified|unavailable|missing|no ?data|tbd|n\.?[ad]|n/d|nat|\?+|\.+"
    r"|not ?(available|applicable|reported|known|done|determined|tested|evaluated|assessed"
    r"|specified|recorded|collected|provided|performed|measured|stated|allowed to collect)|-+"
)
_GENOTYPE = re.compile(r"(([^\W\d])\2)+")
# High-fat and Western diets, type 2 diabetes, Alzheimer's disease: ND is then the control.
_OPPOSITE_OF_ND = re.compile(r"(HF\w*|[A-Z][A-Z\d]{0,3}D|T[12]DM?|DM)\b")


def unknown_labels(labels: Collection[str]) -> set[str]:
    """Pick the labels that stand for a gap. A dash or ND may be a level, by its company."""
    keys = {label: _key(label) for label in labels}
    unknown = {
        label
        for label, key in keys.items()
        if label.lower() in NO_LABEL or _UNKNOWN.fullmatch(key.strip("[]()'") or "?")
    }
    others = {label: key for label, key in keys.items() if label not in unknown}
    real = {"-", "nd"} if len(set(others.values())) == 1 else set()
    if any(re.fullmatch(r"\d?\++|\+/?-|-/?\+", key) for key in others.values()):
        real |= {"-"} if "-" in keys.values() else {"--"}
    if {"+-", "-+"} & set(others.values()):
        real.add("--")
    if any(map(_OPPOSITE_OF_ND.match, others)):
        real.add("nd")
    return {label for label in unknown if keys[label] not in real}


def usual_spellings(uses: Mapping[str, int], keep: Collection[str] = ()) -> dict[str, str]:
    """Give each label its commonest spelling. Genotypes like Aa, and those in `keep`, stay."""
    usual: dict[str, str] = {}
    for label in sorted(uses, key=lambda label: (label not in keep, -uses[label], label)):
        if not _GENOTYPE.fullmatch(_key(label)):
            usual.setdefault(_key(label), label)
    return {label: label if label in keep else usual.get(_key(label), label) for label in uses}


def _key(label: str) -> str:
    text = re.sub("[−–—]", "-", unicodedata.normalize("NFKC", label).casefold())
    text = re.sub(r"(?<=[^\W\d])[-_](?=[^\W\d]{2})", " ", text)
    return re.sub(r"^(\d+)\.0$", r"\1", text).rstrip(".") or label
