"""No save or export destroys another file, and none that fails loses the result."""

import errno
import re
import sys
from pathlib import Path
from unittest.mock import Mock
from zipfile import ZIP_DEFLATED, ZipFile

import pandas as pd
import pytest

import dnapath_widgets as dw
from dnapath_widgets.results import drafts
from tests.results.archives import RELEASED, packed
from tests.samples import assert_same


@pytest.fixture
def result():
    return dw.load(RELEASED)


def kept(error):
    return Path(re.search(r"is kept in '(.+?)' instead", str(error))[1])


@pytest.mark.parametrize("name", ["mydata.csv", "mydata", "mydata.dnapath"])
def test_a_save_replaces_no_other_file(result, name, tmp_path):
    (tmp_path / name).write_text("gene,s1\n")
    with pytest.raises(dw.InputError, match="exists and is no result") as caught:
        result.save(tmp_path / name)
    assert (tmp_path / name).read_text() == "gene,s1\n"
    assert_same(dw.load(kept(caught.value)), result)


def test_another_programs_archive_is_no_result(result, tmp_path):
    with ZipFile(tmp_path / "archive", "w") as archive:
        archive.writestr("manifest.json", '{"format": "other"}')
    with pytest.raises(dw.InputError, match="exists and is no result"):
        result.save(tmp_path / "archive")


@pytest.mark.parametrize("earlier", [b"", packed({}), packed({})[:900], packed({}, ZIP_DEFLATED)])
@pytest.mark.parametrize("name", ["r.dnapath", "R.DNAPATH", "r", "fdr0.05", "run.v2"])
def test_a_save_replaces_an_earlier_result(result, name, earlier, tmp_path):
    (tmp_path / name).write_bytes(earlier)
    result.save(tmp_path / name)
    assert_same(dw.load(tmp_path / name), result)


@pytest.mark.parametrize("name", ["r.xlsx", "r.CSV", "r.h5ad", "r.dnapath.gz"])
def test_no_archive_gets_another_formats_ending(result, name, tmp_path):
    with pytest.raises(dw.InputError, match="another format's ending"):
        result.save(tmp_path / name)
    assert not (tmp_path / name).exists()


@pytest.mark.parametrize("name", ["counts.xlsx", "page.html", "string.graphml"])
def test_an_export_replaces_only_an_export(result, name, tmp_path):
    for _ in range(2):
        result.export(tmp_path / name)
    if name.endswith("xlsx"):
        pd.DataFrame({"Summary": ["TP53"]}).to_excel(tmp_path / name, index=False)
    else:
        (tmp_path / name).write_text("<mine/>")
    mine = (tmp_path / name).read_bytes()
    with pytest.raises(dw.InputError, match="exists and is no earlier export"):
        result.export(tmp_path / name)
    assert (tmp_path / name).read_bytes() == mine


def test_a_failed_save_keeps_the_result_in_a_private_folder(result, tmp_path):
    with pytest.raises(FileNotFoundError, match="gone") as caught:
        result.save(tmp_path / "gone/r.dnapath")
    assert_same(dw.load(kept(caught.value)), result)
    assert sys.platform == "win32" or kept(caught.value).parent.stat().st_mode & 0o077 == 0


def test_the_home_folder_serves_if_the_temporary_one_fails(result, tmp_path, monkeypatch):
    monkeypatch.setattr(drafts, "gettempdir", lambda: tmp_path / "gone")
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    with pytest.raises(FileNotFoundError) as caught:
        result.save(tmp_path / "gone/r.dnapath")
    assert kept(caught.value).parents[1] == tmp_path
    monkeypatch.setattr("os.fsync", Mock(side_effect=OSError(errno.ENOSPC, "No space")))
    with pytest.raises(OSError, match=r"could not be kept .* No space"):
        result.save(tmp_path / "r.dnapath")
    assert list(tmp_path.iterdir()) == [kept(caught.value).parent]
