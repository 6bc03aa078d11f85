"""A script that reads parts of the HDF5 file on its standard input, and reports on them as JSON.

Its arguments are the most bytes to read, and the parts' names.
"""

import io
import json
import sys

import h5py


def _refers_to_other_files(store: h5py.File) -> bool:
    """Look for parts that h5py would fetch from anywhere on the reader's machine."""

    def is_outside(name: str, link: object) -> bool:
        if not isinstance(link, h5py.HardLink):
            return not isinstance(link, h5py.SoftLink)
        part = store[name]
        return isinstance(part, h5py.Dataset) and bool(part.external or part.is_virtual)

    # Anything but None ends the walk.
    return bool(store.visititems_links(lambda name, link: is_outside(name, link) or None))


def _datasets(part: h5py.Group | h5py.Dataset) -> list[h5py.Dataset]:
    """List the datasets at or below a part, reading every attribute on the way."""
    dict(part.attrs)
    if isinstance(part, h5py.Dataset):
        return [part]
    return [dataset for child in part.values() for dataset in _datasets(child)]


def _report(store: h5py.File, limit: int, parts: list[str]) -> dict[str, int]:
    if _refers_to_other_files(store):
        return {"refers_to_other_files": True}
    datasets = [dataset for name in parts if name in store for dataset in _datasets(store[name])]
    size = sum(dataset.nbytes for dataset in datasets)
    if size <= limit:
        for dataset in datasets:
            dataset[()]
    return {"refers_to_other_files": False, "size": size}


if __name__ == "__main__":
    with h5py.File(io.BytesIO(sys.stdin.buffer.read())) as file:
        print(json.dumps(_report(file, int(sys.argv[1]), sys.argv[2:])))
