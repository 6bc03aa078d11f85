"""Numbers and names as views show them."""

import re
from html import escape
from math import isnan
from numbers import Integral
from typing import Any

import numpy as np

from ..results.columns import Column
from .marks import BOLD_FROM

_IN_EVERY_OBJECT = re.compile(
    r"__\w+__|constructor|to(Locale)?String|valueOf|hasOwnProperty|isPrototypeOf"
    r"|propertyIsEnumerable"
)


def number(value: float) -> str:
    """Write three significant digits, or a dash for a value that is missing.

    Examples
    --------
    >>> [number(value) for value in (0.2, -0.04649, 8.7e-06, 1234.5, float("nan"))]
    ['0.200', '−0.0465', '8.70e−6', '1,234', '–']
    """
    if isnan(value):
        return "–"
    if value == 0 or abs(value) >= 100:
        text = f"{value:,.0f}"
    elif abs(value) < 0.001:
        text = f"{value:.2e}".replace("e-0", "e-")
    else:
        text = f"{value:#.3g}".rstrip(".")
    return text.replace("-", "−")


def literal(text: str) -> str:
    """Keep plotly from reading text as markup or mathematics. Lines stay lines."""
    return escape(text, quote=False).replace("$", "&#36;").replace("\n", "<br>")


def category(text: str) -> str:
    """Write a name for an axis, from which plotly drops those that JavaScript's objects have."""
    return f"&#{ord(text[0])};{text[1:]}" if _IN_EVERY_OBJECT.fullmatch(text) else literal(text)


def cell_text(value: Any) -> str:
    """Write a table's cell, for the explorer and the report."""
    if isinstance(value, float):
        return number(value)
    if isinstance(value, bool | np.bool_):
        return "yes" if value else ""
    return f"{value:,}" if isinstance(value, Integral) else str(value)


def heading_of(column: Column) -> dict[str, Any]:
    """Describe a column to a table's script."""
    return {
        "name": column.name,
        "heading": column.label,
        "help": column.meaning,
        "boldFrom": BOLD_FROM.get(column.name),
        "numeric": column.is_numeric,
        "kind": "number" if column.is_numeric else column.kind,
    }
