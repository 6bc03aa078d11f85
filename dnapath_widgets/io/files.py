"""From the paths, folders and patterns that a user gives to bytes or lines, within size limits."""

import io
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import IO, Any, TypeAlias

from ..errors import InputError
from ..wording import counted, listed

FilePath: TypeAlias = str | PathLike[str]

MAX_BYTES = 2 * 2**30
MAX_VALUES = 250_000_000
MAX_LINES = 20_000_000
# Every filled cell of a text file or a workbook takes a byte at least.
CELLS_PER_BYTE = 10
# Real tables shrink about fourfold, and sparse counts up to a hundredfold.
_MAX_EXPANSION = 200
_BYTES_ALWAYS_ALLOWED = 32 * 2**20
_CELLS_ALWAYS_ALLOWED = 8 * 2**20

_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
_COMPRESSED_SUFFIXES = (".gz", ".bgz", ".bz2", ".xz", ".zst", ".zip")
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_SIGNATURES = {
    b"\x89HDF": "h5ad",
    b"PAR1": "parquet",
    b"PK\x03\x04": "workbook",
    b"\xd0\xcf\x11\xe0": "workbook",
}

Files: TypeAlias = FilePath | Sequence[FilePath]


@dataclass(frozen=True)
class File:
    """A file's content, decompressed, under its name without the compression's suffix.

    `limit` is the most bytes that the content may unpack to, given the file's size on disk.
    """

    name: str
    content: bytes
    limit: int

    @property
    def kind(self) -> str:
        """``"h5ad"``, ``"parquet"``, ``"workbook"`` or ``"text"``, whatever the name says."""
        return _SIGNATURES.get(self.content[:4], "text")

    def lines(self) -> list[str]:
        """Decode the file, and split it at any line end."""
        from chardet import detect

        guess = detect(self.content, include_encodings=_ENCODINGS, max_bytes=len(self.content))
        text = self.content.decode(guess["encoding"] or "utf-8", errors="replace")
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
    limit = min(MAX_BYTES, max(_BYTES_ALWAYS_ALLOWED, _MAX_EXPANSION * size))
    require_within(size, path.name)
    name = path.stem if path.suffix.lower() in _COMPRESSED_SUFFIXES else path.name
    with (
        parsing(path.name),
        # Without its name, a file that a browser unpacked but left as .gz is still read.
        io.BytesIO(path.read_bytes()) as raw,
        xopen(raw, "rb", threads=0) as stream,
    ):
        file = File(name, _read_within(limit, stream, path.name, size), limit)
    if not file.content:
        raise InputError(f"{path.name} is empty.")
    return _unzipped(file) if file.content.startswith(b"PK\x03\x04") else file


def require_few_enough(name: str, rows: int, columns: int, plausible: int = MAX_VALUES) -> None:
    """Refuse a table, before it is built, past the limit or what is `plausible` for its file."""
    span = f"{name} spans {rows:,} by {columns:,} cells"
    if rows * columns > MAX_VALUES:
        raise InputError(
            f"{span}, and the limit is {MAX_VALUES:,}. Keep only the samples to compare; add up "
            "single cells by donor."
        )
    if rows * columns > max(plausible, _CELLS_ALWAYS_ALLOWED):
        raise InputError(f"{span}, nearly all of them empty. Delete what lies outside the table.")


@contextmanager
def parsing(name: str) -> Iterator[None]:
    """Turn whatever a library raises over a damaged file into an :class:`InputError`."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        raise InputError(
            f"{name} cannot be read, and may be damaged or incomplete ({str(error)[:200]}). "
            "Save or download it again."
        ) from error


def _unzipped(file: File) -> File:
    with parsing(file.name), zipfile.ZipFile(io.BytesIO(file.content)) as archive:
        require_within(sum(entry.file_size for entry in archive.infolist()), file.name, file.limit)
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
            inner = File(
                Path(names[0]).name, _read_within(file.limit, stream, file.name), file.limit
            )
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
            "compressed files. If it is a real table, save it without compression."
        )


def as_list(given: Any) -> list[Any]:
    """Put a lone item in a list."""
    return list(given) if isinstance(given, list | tuple | Iterator) else [given]


def _resolved(path: FilePath) -> Path:
    return Path(path).expanduser().resolve()


def find_files(
    files: Files | Mapping[str, Files], sheets: list[Any]
) -> list[tuple[Path, str | None]]:
    """List each file with its group, opening folders and patterns and passing over `sheets`."""
    sheet_paths = {_resolved(sheet) for sheet in sheets if isinstance(sheet, str | PathLike)}
    groups = files.items() if isinstance(files, Mapping) else [(None, files)]
    found = [
        (path, None if group is None else str(group))
        for group, entries in groups
        for entry in as_list(entries)
        for path in _expanded(entry, sheet_paths)
    ]
    if not found:
        raise InputError("No expression file was given.")
    seen = set()
    for path, _ in found:
        if _resolved(path) in seen:
            raise InputError(f"{path.name} is given twice. Give each file once.")
        seen.add(_resolved(path))
    return found


def _expanded(entry: object, sheet_paths: set[Path]) -> list[Path]:
    if not isinstance(entry, str | PathLike):
        raise InputError(
            f"read_expression takes the paths of files, not a {type(entry).__name__}. A DataFrame "
            "or an AnnData goes straight into compare."
        )
    path = Path(entry).expanduser()
    if path.is_dir():
        candidates = path.iterdir()
    elif "*" in str(path) and not path.exists():
        candidates = Path(path.anchor).glob(str(path.relative_to(path.anchor)))
    else:
        return [path]
    paths = sorted(
        each
        for each in candidates
        if each.is_file()
        and not each.name.startswith((".", "~$"))
        and each.resolve() not in sheet_paths
    )
    if not paths:
        raise InputError(f"There are no expression files at '{entry}'.")
    return paths
