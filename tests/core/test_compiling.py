"""Kernels suit any processor, and are kept on disk also when the package is read-only."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.footprint import read_only_install

PROGRAM = """
import numpy as np
from dnapath_widgets.core import kernels

sums = np.zeros((2, 8))
kernels.sum_by_gene(kernels.in_blocks(np.ones((1, 8))), kernels.in_blocks(sums))
print(sums.sum(), "loaded" if kernels.sum_by_gene.stats.cache_hits else "compiled")
"""
ON_THE_OTHER_KIND = """
import pytest
from dnapath_widgets.core.kernels import jit

jit.HAS_AVX512 = not jit.HAS_AVX512
chosen = "pcor or partial or bicor or mrnet or scores or tally"
raise SystemExit(pytest.main(["test_kernels.py", "-q", "-pno:cacheprovider", "-k", chosen]))
"""


def outcome(folder, cache):
    environment = {k: v for k, v in os.environ.items() if k != "NUMBA_CACHE_DIR"}
    environment |= {"XDG_CACHE_HOME": str(cache), "HOME": str(cache)}
    command = [sys.executable, "-c", PROGRAM]
    return subprocess.check_output(command, cwd=folder, env=environment, text=True).strip()


def test_a_read_only_install_compiles_once(tmp_path):
    folder = read_only_install(tmp_path)
    assert [outcome(folder, tmp_path) for _ in range(2)] == ["16.0 compiled", "16.0 loaded"]


def test_kernels_run_where_nothing_can_be_written(tmp_path):
    assert outcome(read_only_install(tmp_path), os.devnull) == "16.0 compiled"


def test_kernels_equal_their_twins_as_laid_out_for_the_other_kind_of_processor():
    subprocess.run([sys.executable, "-c", ON_THE_OTHER_KIND], cwd=Path(__file__).parent, check=True)


@pytest.mark.parametrize(("features", "width"), [("", 4), ("+avx2,+avx512f", 8)])
def test_the_layout_follows_the_processor_that_numba_compiles_for(features, width):
    program = "from dnapath_widgets.core.kernels.lanes import WIDTH; print(WIDTH)"
    environment = os.environ | {"NUMBA_CPU_FEATURES": features}
    assert int(subprocess.check_output([sys.executable, "-c", program], env=environment)) == width


@pytest.mark.parametrize("ending", ["nbi", "nbc"])
def test_a_cut_cache_file_is_compiled_again(tmp_path, ending):
    folder = read_only_install(tmp_path)
    outcome(folder, tmp_path)
    (file,) = tmp_path.rglob(f"*.{ending}")
    file.write_bytes(file.read_bytes()[: file.stat().st_size // 2])
    assert [outcome(folder, tmp_path) for _ in range(2)] == ["16.0 compiled", "16.0 loaded"]
