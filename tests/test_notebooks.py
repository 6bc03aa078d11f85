"""The notebooks are stored without outputs, and run from top to bottom in a real kernel."""

import re
from pathlib import Path

import nbformat
import pytest
from jupyter_client import KernelManager
from nbclient import NotebookClient

from dnapath_widgets.lab.dashboard import ThisPython

ROOT = Path(__file__).parents[1]
NOTEBOOKS = [*sorted(ROOT.glob("notebooks/*.ipynb")), ROOT / "binder/dashboard.ipynb"]
each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


@pytest.fixture(scope="module")
def kernel(tmp_path_factory):
    """One kernel for all, since importing takes longer than most of them do."""
    folder = tmp_path_factory.mktemp("notebooks")
    manager = KernelManager(kernel_spec_manager=ThisPython())
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TMPDIR", str(folder))
        manager.start_kernel(cwd=folder)
    yield manager
    manager.shutdown_kernel(now=True)


@each_notebook
def test_it_is_stored_clean_and_its_links_lead_somewhere(path):
    notebook = nbformat.read(path, 4)
    nbformat.validate(notebook)
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in notebook.cells)
    assert "widgets" not in notebook.metadata
    text = "".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    links = re.findall(r"\]\(([^)]+)\)", text)
    assert [link for link in links if not (path.parent / link).exists()] == []


@each_notebook
def test_it_runs_without_a_warning(path, kernel):
    notebook = nbformat.read(path, 4)
    notebook.cells.insert(0, nbformat.v4.new_code_cell("%reset -f"))
    client = NotebookClient(notebook, kernel, timeout=600, store_widget_state=False)
    client.execute()
    client.kc.stop_channels()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert any("data" in output for output in outputs)
    assert [output.text for output in outputs if "Warning" in output.get("text", "")] == []
