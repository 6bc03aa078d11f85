"""Public docstrings name every argument, and say what is returned."""

import inspect
import re
from functools import cached_property

import pytest

import dnapath_widgets as dw
from dnapath_widgets.core.measures.bases import correlations, transformed
from dnapath_widgets.widgets.parts import Group

PUBLIC = [getattr(module, name) for module in (dw, dw.pl, dw.widgets) for name in module.__all__]
MEMBERS = {
    f"{owner.__name__}.{name}": member
    for owner in (dw.Result, dw.Plan, dw.Pathways, dw.Simulation, dw.widgets.State)
    for name, member in vars(owner).items()
    if not name.startswith("_")
}
FUNCTIONS = list(
    filter(inspect.isfunction, [*PUBLIC, *MEMBERS.values(), correlations, transformed])
)
WIDGETS = [each for each in PUBLIC if inspect.isclass(each) and hasattr(each, "follow")]


def sections(documented):
    parts = re.split(r"^(\w+)\n-{3,}\n", inspect.cleandoc(documented.__doc__), flags=re.MULTILINE)
    return dict(zip(parts[1::2], parts[2::2], strict=True))


def label(documented):
    return documented.__qualname__


@pytest.mark.parametrize(
    "documented", [*FUNCTIONS, *WIDGETS, Group, dw.Pathways, dw.widgets.State], ids=label
)
def test_parameters_are_the_arguments(documented):
    lines = re.findall(r"^\S.*", sections(documented).get("Parameters", ""), flags=re.MULTILINE)
    named = {name.strip(" *") for line in lines for name in line.split(",")}
    function = documented.__init__ if inspect.isclass(documented) else documented
    assert named == set(inspect.signature(function).parameters) - {"self"}


@pytest.mark.parametrize("function", FUNCTIONS, ids=label)
def test_what_is_returned_is_described(function):
    if inspect.signature(function).return_annotation not in (None, "None"):
        assert sections(function).keys() & {"Returns", "Yields"}


def test_properties_are_described():
    kinds = property | cached_property
    assert not [
        name for name, each in MEMBERS.items() if isinstance(each, kinds) and not each.__doc__
    ]
