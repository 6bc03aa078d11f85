"""A writer runs out of room, or is killed in mid-write."""

import errno
import os
import signal
import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock

import pytest

import dnapath_widgets as dw
from dnapath_widgets.results import drafts
from tests.results.archives import RELEASED

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Uses Linux's limits and signals")

ROOM = 3000
# With this signal's default action, the kernel kills a process in the write that passes the limit.
KILLED_WRITERS = f"""
import os, resource, signal, sys
import dnapath_widgets as dw, dnapath_widgets.exports

result = dw.load(sys.argv[1]).subset("first")
for write, path in ((result.save, "out.dnapath"), (result.export, "out")):
    if os.fork() == 0:
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, ({ROOM}, {ROOM}))
        write(path)
        os._exit(0)
    print(os.waitstatus_to_exitcode(os.wait()[1]), flush=True)
"""


def files_in(folder):
    return {str(p.relative_to(folder)): p.is_file() and p.read_bytes() for p in folder.rglob("*")}


@pytest.fixture
def earlier(tmp_path):
    """The files of an earlier save and of earlier exports."""
    result = dw.load(RELEASED)
    result.save(tmp_path / "out.dnapath")
    for name in ("out", "out.xlsx", "out.html", "out.graphml"):
        result.export(tmp_path / name)
    return files_in(tmp_path)


def test_a_killed_writer_leaves_the_earlier_files(earlier, tmp_path):
    command = [sys.executable, "-B", "-c", KILLED_WRITERS, RELEASED]
    ends = subprocess.check_output(command, cwd=tmp_path).split()
    assert list(map(int, ends)) == [-signal.SIGXFSZ] * 2
    assert {k: v for k, v in files_in(tmp_path).items() if not k.endswith(".part")} == earlier


def test_a_full_disk_leaves_the_earlier_files_and_nothing_else(earlier, tmp_path, monkeypatch):
    import resource

    monkeypatch.setattr(sys, "dont_write_bytecode", True)  # The limit would cut it short.
    result, limits = dw.load(RELEASED).subset("first"), resource.getrlimit(resource.RLIMIT_FSIZE)
    for path in [*tmp_path.iterdir(), tmp_path / "new"]:
        resource.setrlimit(resource.RLIMIT_FSIZE, (ROOM, limits[1]))
        try:
            with pytest.raises(OSError, match="File too large") as caught:
                (result.save if path.suffix == ".dnapath" else result.export)(path)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        assert caught.value.filename == str(path)
    assert files_in(tmp_path) == earlier


@pytest.mark.parametrize("failure", [PermissionError(errno.EACCES, "In use"), KeyboardInterrupt()])
@pytest.mark.parametrize("links", [True, False])
@pytest.mark.parametrize("name", ["pathways.csv", "edges.csv", "about.txt"])
def test_a_file_that_cannot_be_replaced_leaves_the_folder_as_it_was(
    name, links, failure, tmp_path, monkeypatch
):
    def replace(draft, target, replace=os.replace):
        if Path(target).name == name:
            raise failure
        replace(draft, target)

    dw.load(RELEASED).export(tmp_path / "out")
    (tmp_path / "out/genes.csv").unlink()
    before = files_in(tmp_path)
    monkeypatch.setattr(os, "replace", replace)
    if not links:
        monkeypatch.setattr(os, "link", Mock(side_effect=OSError(errno.EPERM, "No links")))
    for folder in ("out", "new"):
        with pytest.raises(type(failure), match=name if isinstance(failure, OSError) else None):
            dw.load(RELEASED).subset([]).export(tmp_path / folder)
    assert files_in(tmp_path) == before


def test_no_file_takes_its_place_if_the_last_cannot_be_flushed(tmp_path, monkeypatch):
    room = iter([True, False])

    def fsync(_):
        if not next(room):
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("os.fsync", fsync)
    with pytest.raises(OSError, match="No space"), drafts.replacing(tmp_path / "a", tmp_path / "b"):
        pass
    assert files_in(tmp_path) == {}


def test_a_private_file_stays_private_and_a_link_a_link(tmp_path):
    (tmp_path / "file").touch(0o600)
    (tmp_path / "link").symlink_to("file")
    drafts.write_whole(tmp_path / "link", b"new")
    assert files_in(tmp_path) == {"file": b"new", "link": b"new"}
    assert (tmp_path / "file").stat().st_mode & 0o777 == 0o600


def test_a_folder_is_not_replaced(tmp_path):
    with pytest.raises(OSError, match="other than a file is in the way"):
        drafts.write_whole(tmp_path, b"")
