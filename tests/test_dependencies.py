"""What pyproject.toml declares is what the package imports, and it fits beside what users have."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
DECLARED = [Requirement(line) for line in PROJECT["dependencies"]]
# Those with a marker only hold a package back on one platform.
REQUIRED = [needed for needed in DECLARED if needed.marker is None]
OPTIONAL = [Requirement(line) for line in PROJECT["optional-dependencies"]["dask"]]


def imported_modules():
    for file in (ROOT / "dnapath_widgets").rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.level == 0:
                yield node.module


def allows(name, version, system="linux", machine="x86_64"):
    platform = {"sys_platform": system, "platform_machine": machine}
    return all(
        version in needed.specifier
        for needed in DECLARED
        if needed.name == name and (needed.marker is None or needed.marker.evaluate(platform))
    )


def test_all_that_is_imported_is_declared_and_nothing_else():
    packages = {module.partition(".")[0] for module in imported_modules()}
    packages -= {*sys.stdlib_module_names, "dnapath_widgets"}
    providers = packages_distributions()
    imported = {canonicalize_name(providers.get(name, [name])[0]) for name in packages}
    assert imported == {needed.name for needed in REQUIRED + OPTIONAL}


def test_every_dependency_has_a_lower_bound():
    assert [needed.name for needed in REQUIRED if allows(needed.name, "0")] == []


@pytest.mark.parametrize(
    ("name", "version"), [("ipykernel", "6.17.1"), ("requests", "2.32.4"), ("pandas", "2.2.2")]
)
def test_colabs_pins_are_allowed(name, version):
    assert allows(name, version)


def test_numba_is_capped_and_lower_where_its_wheels_end():
    assert not allows("numba", "1.0")
    assert allows("numba", "0.63", "darwin", "arm64")
    assert allows("numba", "0.62.1", "darwin", "x86_64")
    assert not allows("numba", "0.63", "darwin", "x86_64")
