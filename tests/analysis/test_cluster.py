"""Runs on a real Dask cluster of worker processes, on loopback."""

import os
import signal

import pytest
from distributed import Client, LocalCluster

import dnapath_widgets as dw
from dnapath_widgets.cli import main
from tests.samples import assert_same


@pytest.fixture(scope="module")
def client():
    settings = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with LocalCluster(n_workers=2, **settings) as cluster, Client(cluster) as client:
        yield client


@pytest.fixture(scope="module")
def compare():
    data, pathways = dw.example(), dw.reactome().search("signaling")
    return lambda **keywords: dw.compare(data, pathways, groupby="lineage", **keywords)


@pytest.fixture(scope="module")
def alone(compare):
    return compare(n_jobs=1, progress=False)


def test_the_cluster_gives_what_one_thread_gives(client, compare, alone):
    calls = []
    result = compare(executor=client.get_executor(), progress=lambda *call: calls.append(call))
    assert_same(result, alone, check_exact=True)
    done = [done for done, _ in calls]
    assert done == sorted(done)
    assert len(set(done)) > 2
    assert calls[-1][0] == calls[-1][1]


def test_cancel_takes_the_waiting_tasks_off_the_cluster(client, compare):
    def cancel(done, total):
        if done:
            raise KeyboardInterrupt

    executor = client.get_executor()
    with pytest.raises(KeyboardInterrupt):
        compare(executor=executor, n_permutations=10**7, progress=cancel)
    executor.shutdown()
    assert client.submit(abs, -1, pure=False).result(timeout=10) == 1
    assert sum(map(len, client.processing().values())) <= 2


def test_the_command_line(client, tmp_path):
    out = tmp_path / "cluster.dnapath"
    options = ["--n-permutations", "19", "--max-permutations", "19", "--max-genes", "12"]
    address = client.scheduler.address
    assert main(["run", "--example", *options, "--scheduler", address, "--out", str(out)]) == 0
    loaded = dw.load(out)
    here = dw.compare(dw.example(), dw.reactome(), progress=False, **loaded.parameters)
    assert loaded.genes.equals(here.genes)


def test_a_worker_that_is_killed_changes_nothing(client, compare, alone):
    victims = [min(client.run(os.getpid).values())]

    def kill(done, total):
        if victims and 0 < done < total:
            os.kill(victims.pop(), signal.SIGKILL)

    assert_same(compare(executor=client.get_executor(), progress=kill), alone, check_exact=True)
    assert not victims
