"""Read AnnData's own files."""

import io
import warnings
from typing import TYPE_CHECKING

from ..errors import InputError
from ..wording import listed
from .dataset import NOTES_KEY, unpack
from .files import File, parsing, require_few_enough
from .matrix import Matrix

if TYPE_CHECKING:
    import h5py


def read_h5ad(file: File, layer: str | None, genes_in: str | None) -> Matrix:
    """Read ``.X``, or a `layer` (``"raw"`` included), with its annotations and nothing else."""
    import h5py
    from anndata import AnnData
    from anndata.io import read_elem

    errors = (OSError, KeyError, ValueError, TypeError, RuntimeError)
    with (
        parsing(file.name, *errors),
        h5py.File(io.BytesIO(file.content)) as store,
        warnings.catch_warnings(action="ignore"),  # about old layouts and repeated names
    ):
        if _refers_to_other_files(store):
            raise InputError(
                f"{file.name} refers to other files, which are never opened. Save it again with "
                "write_h5ad, so that it holds all of its data."
            )
        if "obs" not in store:
            raise InputError(f"{file.name} is an HDF5 file, but not AnnData's. Save it as .h5ad.")
        places = {name: f"layers/{name}" for name in store.get("layers", ())}
        places |= {name: place for name, place in (("raw", "raw/X"), ("X", "X")) if place in store}
        if (place := places.get(layer or "X")) is None:
            raise InputError(
                f"{file.name} has no '{layer or 'X'}'. Give as layer one of {listed(places)}."
            )
        stored = store[place]
        shape = stored.attrs["shape"] if isinstance(stored, h5py.Group) else stored.shape
        require_few_enough(file.name, int(shape[0]), int(shape[1]))
        genes = read_elem(store["raw/var" if place == "raw/X" else "var"])
        data = AnnData(read_elem(stored), obs=read_elem(store["obs"]), var=genes)
        notes = read_elem(store["uns"][NOTES_KEY]) if NOTES_KEY in store.get("uns", ()) else ()
        if genes_in == "rows":
            data = data.T
    dataset = unpack(data)
    genes = data.var.set_axis(dataset.values.columns)
    return Matrix(dataset.values, dataset.samples, genes, [str(note) for note in notes])


def _refers_to_other_files(store: "h5py.File") -> bool:
    """Look for parts that h5py would fetch from anywhere on the reader's machine."""
    import h5py

    def is_outside(name: str, link: object) -> bool:
        if not isinstance(link, h5py.HardLink):
            return not isinstance(link, h5py.SoftLink)
        part = store[name]
        return isinstance(part, h5py.Dataset) and bool(part.external or part.is_virtual)

    # Anything but None ends the walk.
    return bool(store.visititems_links(lambda name, link: is_outside(name, link) or None))
