"""The manual's examples run, and its links lead somewhere."""

import inspect
import re
from pathlib import Path

import pytest

import dnapath_widgets as dw
from dnapath_widgets.results.columns import COLUMNS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(page):
    """Blocks marked `py` rather than `python` need the reader's own files."""
    return re.findall(r"^```python\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for registry in (dw.MEASURES, dw.METHODS):
        monkeypatch.setattr(registry, "_records", dict(registry))
    monkeypatch.setitem(COLUMNS, "pathways", list(COLUMNS["pathways"]))
    names = {}
    for example in examples(page):
        exec(compile(example, str(page), "exec"), names)
    assert "dw" in names


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_file_and_its_heading(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w\- ]", "", h).lower().replace(" ", "-") for h in headings
            ]


def test_the_readme_lists_every_page_and_the_manual_every_measure():
    readme, measures = (
        (ROOT / name).read_text("utf-8") for name in ("README.md", "docs/measures.md")
    )
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []
    assert [name for name in dw.MEASURES if f"`{name}`" not in measures] == []


def test_the_manual_names_all_that_is_public():
    api, widgets = ((ROOT / "docs" / name).read_text("utf-8") for name in ("api.md", "widgets.md"))
    keywords = list(inspect.signature(dw.compare).parameters)[2:-1]
    assert [name for name in dw.__all__ if not re.search(rf"`dw\.{name}\b", api)] == []
    assert [name for name in keywords if f"`{name}`" not in api] == []
    assert [name for name in dw.widgets.__all__ if not re.search(rf"`{name}\b", widgets)] == []
