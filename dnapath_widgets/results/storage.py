"""The ``.dnapath`` file: a ZIP archive of JSON, Parquet tables and NumPy arrays."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, fields
from io import BytesIO
from pathlib import Path
from typing import IO, Any
from uuid import uuid4
from zipfile import ZipFile

import numpy as np
import pandas as pd

from ..errors import InputError
from .contents import Contents, Legend

FORMAT_VERSION = 1
_MANIFEST = "manifest.json"
_TABLES = [field.name for field in fields(Contents) if field.type is pd.DataFrame]


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """Open a file that takes the place of `path` only once it is whole and on disk."""
    target = path.expanduser().resolve()
    draft = target.with_name(f".{uuid4().hex}.part")
    try:
        with draft.open("xb") as file:
            if target.is_file():
                draft.chmod(target.stat().st_mode)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        draft.unlink(missing_ok=True)


def write(contents: Contents, path: Path) -> None:
    manifest = {
        "format": "dnapath",
        "format_version": FORMAT_VERSION,
        "package_version": contents.version,
        "groups": contents.groups,
        "parameters": dict(contents.parameters),
        "legend": asdict(contents.legend),
        "notes": contents.notes,
        "details": [[name, list(arrays)] for name, arrays in contents.details.items()],
    }
    arrays = {"expression": contents.expression}
    for number, named in enumerate(contents.details.values()):
        arrays |= {f"details/{number}/{key}": array for key, array in named.items()}
    with replacing(path) as file, ZipFile(file, "w") as archive:
        archive.writestr(_MANIFEST, json.dumps(manifest, indent=1, allow_nan=False))
        for name in _TABLES:
            archive.writestr(f"{name}.parquet", getattr(contents, name).to_parquet())
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.save(member, array, allow_pickle=False)


def read(path: Path) -> Contents:
    try:
        with ZipFile(path.expanduser()) as archive:
            manifest = json.loads(archive.read(_MANIFEST))
            if manifest["format_version"] > FORMAT_VERSION:
                raise InputError(
                    f"'{path}' was saved by dnapath_widgets {manifest['package_version']}, in a "
                    "newer format than this version reads. Upgrade dnapath_widgets to open it."
                )
            return _unpack(archive, manifest)
    except InputError:
        raise
    except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
        raise InputError(f"Cannot open '{path}': {error.strerror}.") from error
    except Exception as error:  # Each library inside fails in its own way on a damaged file.
        raise InputError(
            f"'{path}' is not a whole dnapath result: it is damaged, cut short or another kind "
            "of file. Copy or save it again."
        ) from error


def _unpack(archive: ZipFile, manifest: dict[str, Any]) -> Contents:
    def array(name: str) -> np.ndarray:
        return np.load(BytesIO(archive.read(f"{name}.npy")), allow_pickle=False)

    tables = {name: pd.read_parquet(BytesIO(archive.read(f"{name}.parquet"))) for name in _TABLES}
    tables["pathway_info"]["merged"] = tables["pathway_info"]["merged"].map(tuple)
    legend = manifest["legend"]
    return Contents(
        **tables,
        expression=array("expression"),
        details={
            name: {key: array(f"details/{number}/{key}") for key in keys}
            for number, (name, keys) in enumerate(manifest["details"])
        },
        groups=tuple(manifest["groups"]),
        notes=tuple(manifest["notes"]),
        parameters=manifest["parameters"],
        legend=Legend(**{**legend, "levels": tuple(legend["levels"])}),
        version=manifest["package_version"],
    )
