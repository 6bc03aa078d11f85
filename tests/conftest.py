import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def external_data():
    """Real data and R results that the project may not redistribute."""
    folder = os.environ.get("DNAPATH_TEST_DATA")
    if not folder:
        pytest.skip("DNAPATH_TEST_DATA does not name the folder of external test data")
    return Path(folder)


@pytest.fixture(autouse=True)
def rescues_stay_in_the_tests_folders(monkeypatch, tmp_path_factory):
    monkeypatch.setattr("dnapath_widgets.results.drafts.gettempdir", tmp_path_factory.getbasetemp)


@pytest.fixture
def write(tmp_path):
    """Write text or bytes to a named file, and give its path."""

    def write_file(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write_file
