"""Writes files whole or not at all, and keeps a result whose file cannot be written."""

import errno
import os
import re
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import gettempdir, mkdtemp
from typing import IO
from uuid import uuid4

from ..errors import InputError


def ending(path: Path) -> str:
    """Return the end of a name that states a format, in lower case. A number or version is none.

    Examples
    --------
    >>> [ending(Path(name)) for name in ("r.XLSX", "fdr0.05", "run.v2", "B.vs_T")]
    ['.xlsx', '', '', '']
    """
    suffix = path.suffix.lower()
    return suffix if re.fullmatch(r"\.(?!v\d)[a-z][a-z0-9]*", suffix) else ""


def holds_other_work(path: Path, is_ours: Callable[[IO[bytes]], bool]) -> bool:
    """Tell if replacing `path` would destroy anything but a file that `is_ours` recognises."""
    path = path.expanduser()
    if not path.is_file():
        return path.exists()
    with path.open("rb") as file:
        try:
            return path.stat().st_size > 0 and not is_ours(file)
        except Exception:  # Each library fails in its own way on a file of another kind.
            return True


def check_writable(path: Path) -> None:
    """Raise the error that `replacing` would meet at its start."""
    with _blaming(path), ExitStack() as cleanup:
        _Draft(path, cleanup)


@contextmanager
def replacing(*paths: Path) -> Iterator[list[IO[bytes]]]:
    """Open a draft for each path. Either all of them take their places, or none does."""
    with _blaming(Path(os.path.commonpath(paths))), ExitStack() as cleanup:
        drafts = [_Draft(path, cleanup) for path in paths]
        yield [draft.file for draft in drafts]
        for draft in drafts:
            draft.file.flush()
            os.fsync(draft.file.fileno())
            draft.file.close()
        _put_in_place(drafts)


def write_whole(path: Path, content: bytes) -> None:
    with replacing(path) as (file,):
        file.write(content)


class _Draft:
    """A hidden file beside its target."""

    def __init__(self, target: Path, cleanup: ExitStack) -> None:
        self.target = target.expanduser().resolve()
        self.replaces = self.target.exists()
        if self.replaces and not self.target.is_file():
            raise OSError(
                errno.EEXIST, f"Something other than a file is in the way of {target.name}"
            )
        if self.replaces and not os.access(self.target, os.W_OK):
            raise OSError(errno.EACCES, f"{target.name} is read-only")
        self.path = self.target.with_name(f".{uuid4().hex}.part")
        self.backup = self.path.with_suffix(".old")
        self.file = self.path.open("xb")
        cleanup.callback(self.path.unlink, missing_ok=True)
        cleanup.enter_context(self.file)
        if self.replaces:
            with suppress(OSError):  # Not every file system has modes.
                shutil.copymode(self.target, self.path)

    def back_up(self) -> None:
        if self.replaces:
            try:
                os.link(self.target, self.backup)
            except OSError:  # Nor does every one have links.
                shutil.copy2(self.target, self.backup)

    def undo(self) -> None:
        if not self.path.exists():
            if self.replaces:
                self.backup.replace(self.target)
            else:
                self.target.unlink()
        self.backup.unlink(missing_ok=True)


def _put_in_place(drafts: Sequence[_Draft]) -> None:
    """Replace the targets. If one fails, as a file open in Excel does, put back those before it."""
    with ExitStack() as undoing:
        for draft in drafts:
            try:
                if len(drafts) > 1:
                    undoing.callback(draft.undo)
                    draft.back_up()
                draft.path.replace(draft.target)
            except OSError as error:
                reason = f"Cannot replace {draft.target.name} ({error.strerror or error})"
                raise OSError(error.errno, reason) from error
        undoing.pop_all()
    for draft in drafts:
        draft.backup.unlink(missing_ok=True)


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    """Have an error name the user's path, and not a draft's."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), str(path)) from error


@contextmanager
def rescuing(write: Callable[[Path], None]) -> Iterator[None]:
    """If the block cannot write its file, `write` the result elsewhere, and say where."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{error} {_rescue(write)}") from error
    except OSError as error:
        reason = f"{_rescue(write)} {error.strerror or error}"
        raise OSError(error.errno, reason, error.filename) from error


def _rescue(write: Callable[[Path], None]) -> str:
    # The temporary folder may be on the disk that is full. Only the user can open a new folder.
    for parent in (gettempdir, Path.home):
        folder = None
        try:
            folder = mkdtemp(prefix="dnapath-unsaved-", dir=parent())
            write(path := Path(folder, "result.dnapath"))
        except (OSError, RuntimeError):  # A container's user may have no home.
            if folder is not None:
                shutil.rmtree(folder, ignore_errors=True)
        else:
            return f"The result is kept in '{path}' instead; move it to a lasting place."
    return "The result could not be kept in the temporary or the home folder either."
