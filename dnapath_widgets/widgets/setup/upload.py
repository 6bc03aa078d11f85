"""Takes files from the browser in pieces. ipywidgets' own button fails silently above 10 MiB."""

from contextlib import ExitStack
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory

import traitlets as t

from ...errors import InputError
from ...io.files import MAX_BYTES
from ...wording import listed
from ..assets import script
from ..parts import View
from ..sending import CHUNK_BYTES
from ..state import State

MAX_FILES = 5000


class Upload(View):
    """A place to drop files. They keep their names, in a private folder that goes with it.

    Attributes
    ----------
    value
        The paths of the last files that arrived whole.
    """

    _esm = script("upload")
    actions = ("begin", "append", "finish", "clear")

    label = t.Unicode().tag(sync=True)
    help = t.Unicode().tag(sync=True)
    multiple = t.Bool().tag(sync=True)
    names = t.List(t.Unicode()).tag(sync=True)
    value = t.List(t.Instance(Path))

    def __init__(self, state: State, label: str, help: str, *, multiple: bool = False) -> None:
        super().__init__(state, "dp-upload")
        self.label, self.help, self.multiple = label, help, multiple
        self._folder = ExitStack()
        self._expected: list[tuple[Path, int]] = []
        self._on_close.push(self._folder)

    def begin(self, files: list[tuple[str, int]]) -> int:
        """Expect files of these names and sizes, and say how large a piece may be."""
        names = [name for name, _ in files]
        if odd := [n for n in names if n != PureWindowsPath(n).name or not n.strip(". ")]:
            raise InputError(f"{listed(odd)} cannot be a file's name. Rename it.")
        if len({name.casefold() for name in names}) < len(names):
            raise InputError("Two of these files have the same name. Rename one.")
        if len(files) > MAX_FILES or sum(max(size, 0) for _, size in files) > MAX_BYTES:
            raise InputError(
                f"An upload can hold {MAX_FILES:,} files and {MAX_BYTES / 2**30:g} GiB. "
                "Compress the files, or choose fewer."
            )
        self.state.error = ""
        self.clear()
        folder = self._folder.enter_context(TemporaryDirectory(prefix="dnapath-upload-"))
        self._expected = [(Path(folder, name), size) for name, size in files]
        for path, _ in self._expected:
            path.touch()
        return CHUNK_BYTES

    def append(self, position: int, chunk: memoryview) -> None:
        path, size = self._expected[position]
        if path.stat().st_size + len(chunk) > size:
            raise InputError(f"{path.name} grew while it was sent. Choose it again.")
        with path.open("ab") as file:
            file.write(chunk)

    def finish(self) -> None:
        if short := [path.name for path, size in self._expected if path.stat().st_size != size]:
            raise InputError(f"{listed(short)} did not arrive whole. Choose the files again.")
        self.names = [path.name for path, _ in self._expected]
        self.value = [path for path, _ in self._expected]

    def clear(self) -> None:
        self.names, self.value, self._expected = [], [], []
        self._folder.close()
