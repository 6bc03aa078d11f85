import pytest

import dnapath_widgets as dw
from tests.pl import results


@pytest.fixture
def state():
    """A state on the planted pathway. Widgets report their failures there, and raise none."""
    state = dw.widgets.State(results.planted())
    state.pathway = "Planted"
    yield state
    assert state.error == ""
