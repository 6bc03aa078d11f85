"""From a path to bytes or lines of text, within the size limits."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import IO, TypeAlias

from ..errors import InputError
from ..wording import counted, listed

FilePath: TypeAlias = str | PathLike[str]

MAX_BYTES = 2 * 2**30
MAX_VALUES = 250_000_000
MAX_LINES = 20_000_000
# Real tables shrink about fourfold, and sparse counts up to a hundredfold.
_MAX_EXPANSION = 200
_ALWAYS_ALLOWED = 32 * 2**20

ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)

_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
_COMPRESSED_SUFFIXES = (".gz", ".bgz", ".bz2", ".xz", ".zst", ".zip")
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_SIGNATURES = {
    b"\x89HDF": "h5ad",
    b"PAR1": "parquet",
    b"PK\x03\x04": "workbook",
    b"\xd0\xcf\x11\xe0": "workbook",
}


@dataclass(frozen=True)
class File:
    """A file's content, decompressed, under its name without the compression's suffix."""

    name: str
    content: bytes

    @property
    def kind(self) -> str:
        """``"h5ad"``, ``"parquet"``, ``"workbook"`` or ``"text"``, whatever the name says."""
        return _SIGNATURES.get(self.content[:4], "text")

    def lines(self) -> list[str]:
        """Decode the file, and split it at any line end."""
        from chardet import detect

        encoding = detect(self.content, include_encodings=_ENCODINGS)["encoding"]
        text = self.content.decode(encoding or "utf-8", errors="replace")
        if "\0" in text:
            raise InputError(
                f"{self.name} is not text in UTF-8, UTF-16 or Windows-1252. Save it as a "
                "'CSV UTF-8' or Excel file, and unpack it first if it is an archive."
            )
        text = text.replace("\u00a0", " ")
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        lines = text.lstrip("\ufeff").rstrip("\x1a").split("\n", MAX_LINES)
        if len(lines) > MAX_LINES:
            raise InputError(f"{self.name} has more than {MAX_LINES:,} lines, which is the limit.")
        return lines


def load(path: FilePath) -> File:
    """Read a file, decompressing gzip, bzip2, xz, Zstandard and single-file zip archives."""
    from xopen import xopen

    if not isinstance(path, str | PathLike):
        raise InputError(f"Expected the path of a file, not a {type(path).__name__}.")
    path = Path(path).expanduser()
    if not path.is_file():
        raise InputError(f"There is no file '{path}'. Check its name and its folder.")
    size = path.stat().st_size
    limit = min(MAX_BYTES, max(_ALWAYS_ALLOWED, _MAX_EXPANSION * size))
    require_within(size, path.name)
    name = path.stem if path.suffix.lower() in _COMPRESSED_SUFFIXES else path.name
    # Each decompressor that xopen may pick has exception classes of its own.
    with (
        parsing(path.name, Exception),
        # Without its name, a file that a browser unpacked but left as .gz is still read.
        io.BytesIO(path.read_bytes()) as raw,
        xopen(raw, "rb", threads=0) as stream,
    ):
        file = File(name, _read_within(limit, stream, path.name, size))
    if not file.content:
        raise InputError(f"{path.name} is empty.")
    return _unzipped(file, limit) if file.content.startswith(b"PK\x03\x04") else file


def require_few_enough(name: str, rows: int, columns: int, limit: int | None = None) -> None:
    """Refuse a table with more cells than the limit, before it is built."""
    limit = limit or MAX_VALUES
    if rows * columns > limit:
        raise InputError(
            f"{name} spans {rows:,} by {columns:,} cells, and the limit is {limit:,}. Keep only "
            "the samples to compare; add up single cells by donor."
        )


@contextmanager
def parsing(name: str, *errors: type[Exception]) -> Iterator[None]:
    """Turn a library's complaints about a file into an :class:`InputError` that names the file."""
    try:
        yield
    except InputError:
        raise
    except errors as error:
        raise InputError(
            f"{name} cannot be read, and may be damaged or incomplete ({str(error)[:200]}). "
            "Save or download it again."
        ) from error


def _unzipped(file: File, limit: int) -> File:
    with parsing(file.name, *ZIP_ERRORS), zipfile.ZipFile(io.BytesIO(file.content)) as archive:
        require_within(sum(entry.file_size for entry in archive.infolist()), file.name, limit)
        if _WORKBOOK_PARTS.intersection(archive.namelist()):
            return file
        names = [
            entry.filename
            for entry in archive.infolist()
            if not entry.is_dir() and not Path(entry.filename).name.startswith(".")
        ]
        if len(names) != 1:
            raise InputError(
                f"The archive {file.name} holds {counted(len(names), 'file')}: {listed(names)}. "
                "Unpack it, and give the files that you need."
            )
        with archive.open(names[0]) as stream:
            inner = File(Path(names[0]).name, _read_within(limit, stream, file.name))
    if inner.kind == "workbook":
        raise InputError(f"The archive {file.name} holds '{inner.name}'. Unpack it first.")
    return inner


def _read_within(limit: int, stream: IO[bytes], name: str, least: int = 0) -> bytes:
    blocks, size = [], 0
    while block := stream.read(max(least - size, 2**22)):
        blocks.append(block)
        size += len(block)
        require_within(size, name, limit)
    return b"".join(blocks)


def require_within(size: int, name: str, limit: int = MAX_BYTES) -> None:
    """Refuse a size, in bytes, past the overall limit or the `limit` of a compressed file."""
    if size > MAX_BYTES:
        raise InputError(
            f"{name} holds more than {MAX_BYTES / 2**30:g} GiB, which is the limit. Keep only the "
            "samples to compare."
        )
    if size > limit:
        raise InputError(
            f"{name} expands to over {_MAX_EXPANSION} times its size, which is the limit for "
            "compressed files. If it is a real table, unpack it first."
        )
