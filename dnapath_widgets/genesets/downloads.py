"""Fetch a public file once, and keep it."""

import hashlib
import os
import tempfile
import time
from collections.abc import Callable
from datetime import UTC, datetime
from email.utils import mktime_tz, parsedate_tz
from pathlib import Path
from typing import TypeVar

from ..errors import InputError
from ..io import files

SILENCE_SECONDS = 20
TOTAL_SECONDS = 1800

Parsed = TypeVar("Parsed")


def cache_folder() -> Path:
    """Give the folder that ``DNAPATH_CACHE`` names, or else the system's usual one."""
    from platformdirs import user_cache_path

    return Path(os.environ.get("DNAPATH_CACHE") or user_cache_path("dnapath_widgets"))


def fetch(url: str, parse: Callable[[files.File], Parsed], *, refresh: bool) -> tuple[Parsed, str]:
    """Parse the file at `url`, from the cache if it is there, and give the file's date.

    A download enters the cache only once it has parsed, so that neither a broken transfer nor a
    network's login page can replace a good copy.
    """
    folder = cache_folder() / hashlib.sha256(url.encode()).hexdigest()[:16]
    cached = folder / (url.rpartition("/")[2] or "index.html")
    if cached.is_file() and not refresh:
        try:
            parsed = parse(files.load(cached))
        except InputError as error:
            raise InputError(f"{error} To download the file anew, use refresh=True.") from error
    else:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=folder) as scratch:
                fresh = Path(scratch, cached.name)
                _download(url, fresh)
                parsed = parse(files.load(fresh))
                fresh.replace(cached)
        except OSError as error:
            raise InputError(
                f"Downloads cannot be saved in {folder.parent} ({error.strerror}). Set "
                "DNAPATH_CACHE to a folder that you can write to."
            ) from error
    return parsed, datetime.fromtimestamp(cached.stat().st_mtime, UTC).date().isoformat()


def _download(url: str, target: Path) -> None:
    import requests

    deadline = time.monotonic() + TOTAL_SECONDS
    try:
        with (
            requests.get(url, stream=True, timeout=SILENCE_SECONDS) as response,
            target.open("wb") as file,
        ):
            response.raise_for_status()
            files.require_within(int(response.headers.get("Content-Length", 0)), url)
            for block in response.iter_content(2**16):
                files.require_within(file.tell(), url)
                if time.monotonic() > deadline:
                    raise requests.Timeout
                file.write(block)
    except requests.RequestException as error:
        if isinstance(error, requests.HTTPError):
            cause = f"the server answered {response.status_code} {response.reason}"
        elif isinstance(error, requests.Timeout):
            cause = "the server took too long"
        else:
            cause = "the connection failed, so this computer may be offline"
        raise InputError(
            f"Could not download {url}: {cause}. Try again later, or fetch the pathways elsewhere "
            "and use dw.read_pathways. The bundled dw.reactome() needs no network."
        ) from error
    if modified := parsedate_tz(response.headers.get("Last-Modified")):
        os.utime(target, (time.time(), mktime_tz(modified)))
