"""Phrases that notes and error messages share."""

from collections.abc import Iterable


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """Write a count with its noun: ``1 gene``, ``1,200 genes``."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listed(names: Iterable[object], limit: int = 8) -> str:
    """Quote the first few names, and count the rest: ``'a', 'b' and 3 more``."""
    quoted = [f"'{name}'" for name in names]
    if len(quoted) > limit:
        quoted[limit:] = [f"{len(quoted) - limit:,} more"]
    if len(quoted) < 2:
        return quoted[0] if quoted else "none"
    return f"{', '.join(quoted[:-1])} and {quoted[-1]}"


def roughly(seconds: float) -> str:
    """Write an estimated duration: ``about 12 minutes``."""
    for unit, length in (("day", 86_400), ("hour", 3_600), ("minute", 60)):
        if seconds >= 1.5 * length:
            return f"about {counted(round(seconds / length), unit)}"
    return f"about {counted(max(round(seconds), 1), 'second')}"
