"""Keeps samples' names out of exports, which travel, since samples are often patients."""

import re

from ..results.result import Result

WITHHELD = "[withheld]"
_QUOTED = re.compile(r"""(?<!\w)(['"])(.*?)(?:\1(?!\w)|\Z)""", re.DOTALL)
_COLUMN_PARAMETERS = ("groupby", "covariates", "paired_by", "strata", "platforms")


def public_notes(result: Result) -> list[str]:
    """Return the notes, with no quoted name but those that the export gives anyway.

    A note may be worded in any way, and the samples that it names may not be in the result. So
    nothing is recognised as private: names are withheld unless they are known to be public.
    """
    public, parameters = {*result.groups, *result.pathways.index}, result.parameters
    public.update(result.symbols[result.blocks.silent.any(axis=0)])
    for given in map(parameters.get, _COLUMN_PARAMETERS):
        public.update(map(str, given if isinstance(given, list) else [given] * bool(given)))
    # What adjust_for stands for, as the notes name it.
    if isinstance(broad := parameters.get("adjust_for") or 0, dict):
        public.update(f"score of {name}" for name in broad)
    else:
        public.update(
            f"component {number + 1}" for number in range(min(broad, len(result.samples)))
        )
    return [withhold_names(note, public) for note in result.notes]


def withhold_names(note: str, public: set[str]) -> str:
    """Cut from the first name that is not public to the last, since a name may hold quotes.

    Examples
    --------
    >>> withhold_names("Left out 9 of the group 'B': 'O'Neill', 'Ng' and 7 more.", {"B"})
    "Left out 9 of the group 'B': [withheld] and 7 more."
    """
    for quoted in _QUOTED.finditer(note):
        if quoted[2] not in public:
            end = max(quoted.end(), note.rfind("'") + 1, note.rfind('"') + 1)
            return note[: quoted.start()] + WITHHELD + note[end:]
    return note
