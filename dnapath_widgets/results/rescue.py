"""Keeps a finished result when it cannot be written where the user asked."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import gettempdir, mkdtemp

from ..errors import InputError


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
