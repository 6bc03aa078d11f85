"""The cores and the memory that a run may use, on a machine or in its container."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, suppress
from functools import cache
from math import comb
from pathlib import Path

import psutil
from threadpoolctl import ThreadpoolController

from ..errors import InputError
from ..wording import counted

OWN_CGROUPS, CGROUP_ROOT = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")
# For each edge and array, a thread holds eight permutations at a time.
_BYTES_PER_EDGE = 64


def usable_cores() -> int:
    """Count cores by affinity and container quota."""
    from joblib import cpu_count

    return cpu_count()


def single_threaded_blas() -> AbstractContextManager[object]:
    """Keep BLAS from starting threads inside the run's own."""
    return _thread_pools().limit(limits=1)


@cache
def _thread_pools() -> ThreadpoolController:
    import scipy.linalg  # noqa: F401  SciPy's own BLAS must be loaded to be found.

    return ThreadpoolController()


def affordable_threads(pathway_sizes: Iterable[int], n_groups: int) -> int:
    """Return how many threads fit in half the free memory, and refuse a run if not even one can."""
    sizes, memory = sorted(pathway_sizes), psutil.virtual_memory()
    n_arrays = 4 * n_groups + comb(n_groups, 2) + 8  # As measured for partial correlations.
    per_thread = _BYTES_PER_EDGE * n_arrays * comb(sizes[-1], 2)
    # The other pathways' counts and tables are kept until the end.
    kept = 8 * (2 * n_groups + 24) * sum(comb(size, 2) for size in sizes[:-1])
    # The machine can swap others out, but a process that passes a container's limit is killed.
    # The tenth lets small runs through where a limit is stated and not enforced.
    rooms = [max(limit - used, limit // 10) for limit, used in _limits()]
    most, free = min([memory.total, *rooms]), min([memory.available, *rooms])
    if per_thread + kept > most:
        what, fewer = f"A network of {sizes[-1]:,} genes", "genes"
        if per_thread <= most:
            what, fewer = f"A run of {counted(len(sizes), 'pathway')}", "pathways, genes"
        has = "this machine has" if most == memory.total else "this session's memory limit leaves"
        raise InputError(
            f"{what} in {n_groups} groups takes about {_gigabytes(per_thread + kept)}, and {has} "
            f"{_gigabytes(most)}. Use fewer {fewer} or groups, or more memory."
        )
    return max(1, (free - kept) // 2 // per_thread)


def _gigabytes(size: int) -> str:
    return f"{size / 1e9:,.0f} GB" if size >= 1e10 else f"{size / 1e9:.2g} GB"


def _limits() -> Iterator[tuple[int, int]]:
    """Yield each limit on this process's memory, and how much of it is in use."""
    # JupyterHub, and so Binder, states its limit here.
    stated = re.fullmatch(r"(\d+\.?\d*) ?([KMGT]?)I?B?", os.environ.get("MEM_LIMIT", "").upper())
    if stated and float(stated[1]):
        unit = 1024 ** " KMGT".index(stated[2] or " ")
        yield int(float(stated[1]) * unit), psutil.Process().memory_info().rss
    for folder in _cgroup_folders():
        for limit_file, usage_file, prefix in (
            ("memory.max", "memory.current", ""),
            ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_"),
        ):
            if limit := _number_in(folder / limit_file):
                counts = _statistics(folder)
                # The system gives up its cache of files before it kills anything.
                cache = sum(counts.get(f"{prefix}{kind}active_file", 0) for kind in ("", "in"))
                limit = min(limit, counts.get("hierarchical_memory_limit", limit))
                yield limit, max(_number_in(folder / usage_file) - cache, 0)


def _cgroup_folders() -> Iterator[Path]:
    """Yield the folders of this process's control groups, v1 or v2, and of all their parents."""
    for line in _text_of(OWN_CGROUPS).splitlines():
        _, controllers, path = line.split(":", 2)
        if controllers and "memory" not in controllers.split(","):
            continue
        root, parts = CGROUP_ROOT / ("memory" if controllers else ""), Path(path).parts[1:]
        # A container may have its own group mounted as the root, and still be told the whole path.
        while parts and not os.path.isdir(root.joinpath(*parts)):  # noqa: PTH112 (never raises)
            parts = parts[1:]
        yield from (root.joinpath(*parts[:depth]) for depth in range(len(parts) + 1))


def _statistics(folder: Path) -> dict[str, int]:
    lines = re.findall(r"^(\w+) (\d+)$", _text_of(folder / "memory.stat"), re.MULTILINE)
    return {name: int(count) for name, count in lines}


def _number_in(path: Path) -> int:
    text = _text_of(path).strip()
    return int(text) if text.isdecimal() else 0


def _text_of(path: Path) -> str:
    with suppress(OSError):
        return path.read_text(errors="replace")
    return ""
