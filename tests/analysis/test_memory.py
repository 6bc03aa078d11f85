"""A run stays within the machine's memory."""

import threading
import tracemalloc
from types import SimpleNamespace

import numpy as np
import psutil
import pytest

import dnapath_widgets as dw
from dnapath_widgets.analysis import resources, workers
from tests.samples import run, study


def peak_bytes(table, groups, *pathways, **keywords):
    tracemalloc.start()
    try:
        run(table, groups, *pathways, n_jobs=1, **keywords)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def pretend(monkeypatch, total, available):
    machine = SimpleNamespace(total=total, available=available)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: machine)
    monkeypatch.setattr(workers, "usable_cores", lambda: 8)


def test_memory_does_not_grow_with_the_permutations():
    table, groups = study((40, 40))
    _, few, many = (peak_bytes(table, groups, n_permutations=n) for n in (9, 3000, 30_000))
    assert many < 1.1 * few


@pytest.mark.parametrize("sizes", [(20, 20), (20,) * 6])
def test_a_network_is_refused_only_if_it_would_hardly_fit(monkeypatch, sizes):
    table, groups = study(sizes, n_genes=300)
    _, peak = (peak_bytes(table, groups, None, n_permutations=n) for n in (1, 23))
    pretend(monkeypatch, total=2 * peak, available=0)
    assert len(run(table, groups, None, n_permutations=1).genes) == 300
    pretend(monkeypatch, total=peak, available=peak)
    with pytest.raises(dw.InputError, match=f"300 genes in {len(sizes)} groups takes about"):
        run(table, groups, None)


@pytest.mark.parametrize(("available", "alone"), [(10**4, True), (10**10, False)])
def test_fewer_threads_work_when_memory_is_short(monkeypatch, available, alone):
    threads = set()

    def measure(values):
        threads.add(threading.get_ident())
        return np.corrcoef(values, rowvar=False)

    pretend(monkeypatch, total=10**10, available=available)
    run(*study(), measure=measure)
    assert (len(threads) == 1) == alone


GB = 10**9
NONE_IN_V1 = 2**63 - 4096


def v2(limit, used=0, cache=0):
    stat = f"anon 1\nactive_file {cache // 2}\ninactive_file {cache // 2}\n"
    return {"memory.max": limit, "memory.current": used, "memory.stat": stat}


def v1(limit, used=0, cache=0, inherited=NONE_IN_V1):
    stat = f"total_inactive_file {cache}\nhierarchical_memory_limit {inherited}\n"
    return {
        "memory.limit_in_bytes": limit,
        "memory.usage_in_bytes": used,
        "memory.stat": stat,
    }


@pytest.fixture
def container(monkeypatch, tmp_path):
    """A large machine, whose control groups are described by the files in this folder."""
    pretend(monkeypatch, total=500 * GB, available=400 * GB)
    monkeypatch.delenv("MEM_LIMIT", raising=False)
    monkeypatch.setattr(resources, "OWN_CGROUPS", tmp_path / "own")
    monkeypatch.setattr(resources, "CGROUP_ROOT", tmp_path)
    return tmp_path


@pytest.mark.parametrize(
    ("own", "folders"),
    [
        ("0::/", {"": v2(2 * GB)}),
        ("0::/", {"": v2(3 * GB, used=GB)}),
        ("0::/", {"": v2(2 * GB, used=2 * GB, cache=2 * GB)}),
        ("0::/pods/mine", {"pods": v2(2 * GB), "pods/mine": v2("max"), "pods/other": v2(1)}),
        ("0::/pods/mine", {"pods": v2(9 * GB), "pods/mine": v2(2 * GB)}),
        ("5:cpu:/a\n4:memory:/job\n0::/", {"memory": v1(NONE_IN_V1), "memory/job": v1(2 * GB)}),
        ("4:memory:/docker/1", {"memory": v1(3 * GB, used=2 * GB, cache=GB)}),
        ("4:memory:/docker/1/job", {"memory": v1(9 * GB), "memory/job": v1(2 * GB)}),
        ("4:memory:/pod/1", {"memory": v1(NONE_IN_V1, inherited=2 * GB)}),
    ],
)
def test_a_container_limits_the_run(container, own, folders):
    (container / "own").write_text(own)
    for folder, files in folders.items():
        (container / folder).mkdir(parents=True, exist_ok=True)
        for name, content in files.items():
            (container / folder / name).write_text(f"{content}\n")
    assert resources.affordable_threads([1800], 2) == 1
    with pytest.raises(dw.InputError, match=r"about 2\.2 GB, and this .* limit leaves 2 GB"):
        resources.affordable_threads([2000], 2)


@pytest.mark.parametrize("limit", ["2147483648", "2G", "2048Mi"])
def test_jupyterhubs_limit_counts(container, monkeypatch, limit):
    monkeypatch.setenv("MEM_LIMIT", limit)
    assert len(run(*study()).pathways) == 3
    with pytest.raises(dw.InputError, match="2,000 genes in 2 groups"):
        run(*study(n_genes=2000), None, independent=True)
    with pytest.raises(dw.InputError, match="A run of 900 pathways"):
        resources.affordable_threads([300] * 900, 2)


@pytest.mark.parametrize("limit", ["", "0", "plenty"])
def test_without_a_limit_the_machine_counts(container, monkeypatch, limit):
    monkeypatch.setenv("MEM_LIMIT", limit)
    assert resources.affordable_threads([2000], 2) > 50
