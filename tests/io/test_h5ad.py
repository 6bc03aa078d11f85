import anndata
import h5py
import numpy as np
import pandas as pd
import pytest
import scipy.sparse

import dnapath_widgets as dw
from dnapath_widgets.io import h5ad

pytestmark = pytest.mark.usefixtures("any_strings")


@pytest.fixture
def any_strings():
    with anndata.settings.override(allow_write_nullable_strings=True):
        yield


@pytest.fixture
def path(tmp_path, any_strings):
    anndata.AnnData(scipy.sparse.csr_matrix(np.eye(3))).write_h5ad(tmp_path / "x.h5ad")
    return tmp_path / "x.h5ad"


def test_h5ad_layers_and_raw_can_be_chosen(tmp_path):
    data = anndata.AnnData(pd.DataFrame([[1.0, 2.0]], ["s"], ["TP53", "MYC"]))
    data.raw = data.copy()
    data = data[:, :1].copy()
    data.layers["counts"] = np.array([[7]])
    data.write_h5ad(path := tmp_path / "x.h5ad")
    with h5py.File(path, "a") as store:
        store.move("layers/counts", "kept")
        store["layers/counts"] = h5py.SoftLink("/kept")
    assert dw.read_expression(path, layer="counts").X.tolist() == [[7]]
    assert dw.read_expression(path, layer="raw").X.tolist() == [[1, 2]]
    with pytest.raises(dw.InputError, match="one of 'counts', 'raw' and 'X'"):
        dw.read_expression(path, layer="tpm")


@pytest.mark.parametrize("reference", ["storage", "link", "virtual"])
def test_an_h5ad_file_cannot_stand_for_another_file(tmp_path, reference):
    path, other = tmp_path / "x.h5ad", str(tmp_path / "other.h5ad")
    for name in (path, other):
        anndata.AnnData(np.eye(3)).write_h5ad(name)
    with h5py.File(path, "a") as store:
        del store["X"]
        store["X"], layers = h5py.SoftLink("/layers/elsewhere"), store["layers"]
        if reference == "storage":
            layers.create_dataset("elsewhere", (3, 3), "u1", external=[(other, 0, 9)])
        elif reference == "link":
            layers["elsewhere"] = h5py.ExternalLink(other, "X")
        else:
            layout = h5py.VirtualLayout((3, 3), float)
            layout[:] = h5py.VirtualSource(other, "X", (3, 3))
            layers.create_virtual_dataset("elsewhere", layout)
    with pytest.raises(dw.InputError, match="refers to other files"):
        dw.read_expression(path)


def test_a_sparse_index_outside_the_matrix_is_refused(path):
    with h5py.File(path, "a") as store:
        store["X/indices"][0] = 4
    with pytest.raises(dw.InputError, match="damaged"):
        dw.read_expression(path)


def test_a_small_file_that_declares_a_huge_column_is_refused(path):
    with h5py.File(path, "a") as store:
        store["obs"].create_dataset("age", (10**9,), "f8", chunks=True)
    with pytest.raises(dw.InputError, match="more than 2 GiB"):
        dw.read_expression(path)


def test_damage_that_crashes_the_hdf5_library_is_refused(write, path):
    utf8_string_type = b"\x19\x01\x01\x00\x10\x00\x00\x00"
    assert utf8_string_type in path.read_bytes()
    damaged = path.read_bytes().replace(utf8_string_type, b"\x19\x3f" + utf8_string_type[2:])
    with pytest.raises(dw.InputError, match="the HDF5 library failed"):
        dw.read_expression(write("damaged.h5ad", damaged))


def test_a_read_that_does_not_end_is_given_up(path, monkeypatch):
    monkeypatch.setattr(h5ad, "TRIAL_SECONDS", 0)
    with pytest.raises(dw.InputError, match="the HDF5 library failed"):
        dw.read_expression(path)
