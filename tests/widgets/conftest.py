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


@pytest.fixture
def open_setup(state):
    opened = []

    def open_setup(data=None, **keywords):
        data = results.cohort() if data is None else data
        opened.append(dw.widgets.Setup(state, data, results.PATHWAYS, **keywords))
        return opened[-1]

    yield open_setup
    for setup in opened:
        setup.close()


@pytest.fixture
def setup(open_setup):
    return open_setup()
