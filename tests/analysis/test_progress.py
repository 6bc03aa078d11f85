import threading

import numpy as np
import pytest

from tests.samples import run, study


class StopError(Exception):
    pass


def test_progress_rises_from_nothing_to_the_total_in_the_calling_thread():
    calls = []
    run(*study(), progress=lambda *call: calls.append((*call, threading.get_ident())))
    done, totals, threads = zip(*calls, strict=True)
    assert (done[0], done[-1]) == (0, totals[0])
    assert list(done) == sorted(done)
    assert len(set(totals)) == 1
    assert set(threads) == {threading.get_ident()}


@pytest.mark.parametrize("measure", ["pcor", lambda x: np.corrcoef(x.T)])
def test_a_hook_that_raises_stops_the_run_and_its_threads(measure):
    def stop(done, total):
        if 0 < done < total:
            raise StopError

    with pytest.raises(StopError):
        run(*study((40, 40)), measure=measure, n_permutations=10**8, progress=stop)
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("dnapath_")]


def test_slow_measures_take_fewer_permutations_and_say_how_long_first(capsys):
    result = run(*study(), measure="bc3net", n_bags=10, n_permutations=None, progress=True)
    assert result.parameters["n_permutations"] == 99
    assert capsys.readouterr().err.startswith("This will take about ")


def test_a_quiet_run_prints_nothing(capsys):
    run(*study(), measure="bc3net", n_bags=10)
    assert capsys.readouterr() == ("", "")
