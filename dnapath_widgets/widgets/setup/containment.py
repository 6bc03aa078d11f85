"""Keeps an uploaded file from standing for other files of the machine that reads it."""

from collections.abc import Iterable
from io import BytesIO
from pathlib import Path

from ...data.files import load, parsing
from ...errors import InputError


def require_self_contained(paths: Iterable[Path]) -> None:
    """Refuse HDF5 files with parts that lie elsewhere, which h5py would go and fetch."""
    for file in map(load, paths):
        if file.kind == "h5ad":
            with parsing(file.name, OSError, KeyError, RuntimeError):
                refers = _refers_to_other_files(file.content)
            if refers:
                raise InputError(
                    f"{file.name} refers to other files, which an upload may not. Save it again "
                    "with write_h5ad."
                )


def _refers_to_other_files(content: bytes) -> bool:
    import h5py

    def is_outside(name: str, link: object) -> bool | None:
        if not isinstance(link, h5py.HardLink):
            return True
        part = store[name]
        # Anything but None ends the walk.
        return (isinstance(part, h5py.Dataset) and bool(part.external or part.is_virtual)) or None

    with h5py.File(BytesIO(content)) as store:
        return bool(store.visititems_links(is_outside))
