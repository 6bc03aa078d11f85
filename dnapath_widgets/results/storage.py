"""The ``.dnapath`` file: a ZIP archive of JSON, Parquet tables and NumPy arrays."""

import json
from dataclasses import fields
from pathlib import Path
from typing import IO, Any
from zipfile import ZipFile, is_zipfile

import numpy as np
import pandas as pd

from ..errors import InputError
from .consistency import MisfitError, check_consistency
from .contents import StoredResult
from .drafts import ending, holds_other_work, replacing
from .manifest import FORMAT_VERSION, manifest_of, parts_in
from .members import Members

_MANIFEST = "manifest.json"
_FORMAT = b'"format": "dnapath"'
_TABLES = [field.name for field in fields(StoredResult) if field.type is pd.DataFrame]
_SINCE_FORMAT_2 = ("all_genes", "random_sets", "factors")
_ZIP_SIGNATURE, _FIRST_NAME_AT = b"PK\x03\x04", 30


def check_replaceable(path: Path) -> None:
    """Refuse a name that another file has, or that would mislead about what the file is."""
    if holds_other_work(path, _is_a_result):
        raise InputError(f"'{path}' exists and is no result. Choose a new name ending in .dnapath.")
    if ending(path) not in ("", ".dnapath"):
        raise InputError(
            f"'{path}' has another format's ending. A result is saved under a name ending in "
            ".dnapath, and exported as .xlsx, .html, .graphml or a folder of CSV files."
        )


def write(contents: StoredResult, path: Path) -> None:
    check_replaceable(path)
    arrays = {"expression": contents.expression}
    for number, named in enumerate(contents.details.values()):
        arrays |= {f"details/{number}/{key}": array for key, array in named.items()}
    with replacing(path) as (file,), ZipFile(file, "w") as archive:
        archive.writestr(_MANIFEST, json.dumps(manifest_of(contents), indent=1, allow_nan=False))
        for name in _TABLES:
            archive.writestr(f"{name}.parquet", getattr(contents, name).to_parquet())
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.save(member, array, allow_pickle=False)


def read(path: Path) -> StoredResult:
    try:
        file = path.expanduser().open("rb")
    except OSError as error:
        raise InputError(f"Cannot open '{path}': {error.strerror}.") from error
    try:
        with file:
            return _read(file, path)
    except InputError:
        raise
    except MemoryError as error:
        raise InputError(f"There is not enough memory to open '{path}'.") from error
    except Exception as error:  # Each library inside fails in its own way on a damaged file.
        cause = f": {error}" if isinstance(error, MisfitError) else ""
        raise InputError(f"'{path}' is damaged{cause}. Copy or save it again.") from error


def _read(file: IO[bytes], path: Path) -> StoredResult:
    foreign = InputError(f"'{path}' is not a dnapath result. Choose a file that result.save wrote.")
    start, size = file.read(_FIRST_NAME_AT + len(_MANIFEST)), file.seek(0, 2)
    if size == 0 or not is_zipfile(file):
        if not _starts_like_a_result(start):
            raise foreign
        raise InputError(f"'{path}' is cut short, after {size:,} bytes. Copy or save it again.")
    with ZipFile(file) as archive:
        members = Members(archive, size)
        if _MANIFEST not in archive.namelist() and "edges.parquet" not in archive.namelist():
            raise foreign
        match manifest := members.json("manifest"):
            case {"format_version": int(version), "package_version": str(package)} if (
                version > FORMAT_VERSION
            ):
                raise InputError(
                    f"'{path}' was saved by dnapath_widgets {package[:20]}, in a newer format "
                    "than this version reads. Upgrade dnapath_widgets to open it."
                )
            case {"format": "dnapath"}:
                return _unpack(members, manifest)
        raise foreign


def _is_a_result(file: IO[bytes]) -> bool:
    """One that is cut short or damaged counts too, since saving it again is the remedy."""
    start = file.read(200)
    if _starts_like_a_result(start[: _FIRST_NAME_AT + len(_MANIFEST)]) and _FORMAT in start:
        return True
    with ZipFile(file) as archive:
        return Members(archive, file.seek(0, 2)).json("manifest")["format"] == "dnapath"


def _starts_like_a_result(start: bytes) -> bool:
    signature, first_name = start[: len(_ZIP_SIGNATURE)], start[_FIRST_NAME_AT:]
    return _ZIP_SIGNATURE.startswith(signature) and _MANIFEST.encode().startswith(first_name)


def _unpack(members: Members, manifest: Any) -> StoredResult:
    parts = parts_in(manifest)
    lacking = _SINCE_FORMAT_2 if manifest["format_version"] == 1 else ()
    tables = {name: members.table(name) for name in _TABLES if name not in lacking}
    contents = StoredResult(
        **parts,
        **tables,
        expression=members.array("expression"),
        details={
            name: {key: members.array(f"details/{number}/{key}") for key in keys}
            for number, (name, keys) in enumerate(manifest["details"])
        },
    )
    check_consistency(contents)
    contents.pathway_info["merged"] = contents.pathway_info["merged"].map(tuple)
    return contents
