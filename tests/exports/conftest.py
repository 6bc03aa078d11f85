import pytest

from tests.exports.cases import CASES


@pytest.fixture(params=CASES)
def result(request):
    return CASES[request.param]()
