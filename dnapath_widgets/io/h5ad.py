"""Read AnnData's own files."""

import io
import json
import os
import subprocess
import sys
import warnings
from pathlib import Path

from ..errors import InputError
from ..wording import listed
from .dataset import NOTES_KEY, unpack
from .files import File, parsing, require_few_enough, require_within
from .matrix import Matrix

TRIAL_SECONDS = 20
_TRIAL_BYTES_PER_SECOND = 2_000_000


def read_h5ad(file: File, layer: str | None, genes_in: str | None) -> Matrix:
    """Read ``.X``, or a `layer` (``"raw"`` included), with its annotations and nothing else."""
    import h5py
    from anndata import AnnData
    from anndata.io import read_elem

    layer = layer or "X"
    values = {"X": "X", "raw": "raw/X"}.get(layer, f"layers/{layer}")
    genes, notes = "raw/var" if layer == "raw" else "var", f"uns/{NOTES_KEY}"
    with parsing(file.name), warnings.catch_warnings(action="ignore"):  # of old layouts and repeats
        _try_in_another_process(file, [values, "obs", genes, notes])
        with h5py.File(io.BytesIO(file.content)) as store:
            if not isinstance(store.get("obs"), h5py.Group):
                raise InputError(
                    f"{file.name} is an HDF5 file, but not one of AnnData 0.7 or later. Open it "
                    "with the program that wrote it, and save it with write_h5ad."
                )
            if values not in store:
                others = (name for name in ("raw", "X") if name in store)
                raise InputError(
                    f"{file.name} has no '{layer}'. Give as layer one of "
                    f"{listed([*store.get('layers', ()), *others])}."
                )
            array = read_elem(store[values])
            require_few_enough(file.name, *array.shape)
            if isinstance(store[values], h5py.Group):
                array.check_format()  # SciPy trusts a sparse matrix's indices.
            data = AnnData(array, obs=read_elem(store["obs"]), var=read_elem(store[genes]))
            if notes in store:
                data.uns[NOTES_KEY] = list(read_elem(store[notes]))
        if genes_in == "rows":
            data = data.T
        dataset = unpack(data)
    described = data.var.set_axis(dataset.values.columns)
    return Matrix(dataset.values, dataset.samples, described, list(dataset.notes))


def _try_in_another_process(file: File, parts: list[str]) -> None:
    """Read the `parts` where it does no harm if HDF5 crashes or hangs, as it may on damage."""
    script = Path(__file__).with_name("hdf5_trial.py")
    try:
        trial = subprocess.run(
            [sys.executable, "-P", script, str(file.limit), *parts],
            input=file.content,
            capture_output=True,
            check=True,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            timeout=TRIAL_SECONDS + len(file.content) / _TRIAL_BYTES_PER_SECOND,
        )
    except subprocess.SubprocessError as error:
        raise OSError("the HDF5 library failed on it") from error
    found = json.loads(trial.stdout)
    if found["refers_to_other_files"]:
        raise InputError(
            f"{file.name} refers to other files, which are never opened. Save it again with "
            "write_h5ad, so that it holds all of its data."
        )
    require_within(found["size"], file.name, file.limit)
