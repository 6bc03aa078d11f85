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
