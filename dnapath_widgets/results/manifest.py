"""The part of a ``.dnapath`` file that is neither a table nor an array."""

import sys
from collections.abc import Callable
from dataclasses import asdict
from functools import cache
from typing import Any

from .consistency import MisfitError
from .contents import Legend, StoredResult

FORMAT_VERSION = 2


def _record(**parts: Any) -> dict[str, Any]:
    return {"type": "object", "properties": parts, "required": list(parts)}


def _list_of(part: Any) -> dict[str, Any]:
    return {"type": "array", "items": part}


def _mapping_to(part: Any) -> dict[str, Any]:
    return {"type": "object", "additionalProperties": part}


_TEXT, _COUNT, _ANYTHING = {"type": "string"}, {"type": "integer"}, True
_NUMBER = {"type": "number", "minimum": -sys.float_info.max, "maximum": sys.float_info.max}
_SCHEMA = _record(
    format={"const": "dnapath"},
    format_version={"enum": list(range(1, FORMAT_VERSION + 1))},
    package_version=_TEXT,
    groups=_list_of(_TEXT) | {"minItems": 2, "uniqueItems": True},
    notes=_list_of(_TEXT),
    details=_list_of({"type": "array", "items": [_TEXT, _list_of(_TEXT)], "minItems": 2}),
    parameters=_record(
        groupby={"anyOf": [_TEXT, _list_of(_TEXT) | {"minItems": 1}]},
        covariates={"type": ["array", "null"]},
        method=_TEXT,
        norm={"anyOf": [_NUMBER, {"const": "inf"}]},
        n_permutations=_COUNT,
        max_permutations={"type": ["integer", "null"], "minimum": 1},
        align=_ANYTHING,
        min_genes=_COUNT,
        max_genes=_COUNT,
        min_coverage=_NUMBER,
        seed=_COUNT,
    ),
    legend=_record(
        method=_TEXT,
        citation=_TEXT,
        association=_TEXT,
        signed={"type": "boolean"},
        edge_score=_TEXT,
        edge_cutoff=_NUMBER | {"type": ["number", "null"]},
        levels=_list_of(_TEXT),
        pathway_source=_TEXT,
        columns=_mapping_to(_mapping_to(_TEXT)),
    ),
)


def manifest_of(contents: StoredResult) -> dict[str, Any]:
    return {
        "format": "dnapath",
        "format_version": FORMAT_VERSION,
        "package_version": contents.version,
        "groups": contents.groups,
        "parameters": dict(contents.parameters),
        "legend": asdict(contents.legend),
        "notes": contents.notes,
        "details": [[name, list(arrays)] for name, arrays in contents.details.items()],
    }


def parts_in(manifest: Any) -> dict[str, Any]:
    """Check a manifest, and return the fields of `StoredResult` that it holds."""
    from fastjsonschema import JsonSchemaValueException

    try:
        _validator()(manifest)
    except JsonSchemaValueException as error:
        raise MisfitError(error.message.replace("data", "manifest", 1)) from error
    legend = manifest["legend"]
    return {
        "groups": tuple(manifest["groups"]),
        "notes": tuple(manifest["notes"]),
        "parameters": manifest["parameters"],
        "legend": Legend(**legend | {"levels": tuple(legend["levels"])}),
        "version": manifest["package_version"],
    }


@cache
def _validator() -> Callable[[Any], Any]:
    import fastjsonschema

    return fastjsonschema.compile(_SCHEMA)
