"""Rebuilds the JupyterLab extension: ``python -m dnapath_widgets.lab.bundling``.

The bundle is committed, so only whoever changes its source needs Node.
"""

import hashlib
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

EXTENSION = Path(__file__).parent / "extension"
BUNDLE = EXTENSION / "bundle"
STAMP = BUNDLE / "source.sha256"


def source_hash(folder: Path = EXTENSION) -> str:
    """Hash what the bundle is built from. The bundle's own bytes differ from build to build."""
    digest = hashlib.sha256()
    for name in sorted(file.relative_to(folder).as_posix() for file in _sources(folder)):
        text = (folder / name).read_text(encoding="utf-8")  # As text: git may change line ends.
        digest.update(f"{name}\0{text}\0".encode())
    return digest.hexdigest()


def build() -> None:
    """Build in a copy, which keeps ``node_modules`` out of the package."""
    npm = shutil.which("npm")
    if npm is None:
        raise SystemExit("Building the extension needs Node.js and npm on PATH.")
    with TemporaryDirectory() as temporary:
        copy = Path(temporary) / EXTENSION.name
        shutil.copytree(EXTENSION, copy, ignore=shutil.ignore_patterns(BUNDLE.name))
        install = [npm, "install", "--no-package-lock", "--ignore-scripts", "--no-audit"]
        subprocess.run(install, cwd=copy, check=True)
        subprocess.run([npm, "run", "build"], cwd=copy, check=True)
        if BUNDLE.exists():
            shutil.rmtree(BUNDLE)
        shutil.copytree(copy / BUNDLE.name, BUNDLE)
        STAMP.write_text(source_hash(copy) + "\n")


def _sources(folder: Path) -> list[Path]:
    return [*folder.glob("*.json"), *folder.glob("src/**/*.ts")]


if __name__ == "__main__":
    build()
