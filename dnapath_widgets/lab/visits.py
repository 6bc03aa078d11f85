"""A visitor's kernel, which ends with its work and its uploads when their page has gone."""

import re
import sys
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from jupyter_server.services.kernels.kernelmanager import ServerKernelManager
from tornado.ioloop import IOLoop
from tornado.web import HTTPError
from voila.tornado.kernel_websocket_handler import VoilaKernelWebsocketHandler

from ..errors import InputError

GOING_AWAY = 1001  # The code with which a browser closes the sockets of a closing tab.
SECONDS_TO_RECONNECT = 600
# Any local user can listen to a kernel's TCP ports. Windows offers Jupyter nothing else, so there
# the traffic is encrypted, which takes these releases.
HAS_UNIX_SOCKETS = sys.platform != "win32"
ENCRYPTING = {"ipykernel": (7, 3), "jupyter-client": (8, 10), "jupyter-server": (2, 20)}


def require_private_kernels() -> None:
    """Refuse to serve where other local users could listen to a kernel."""
    outdated = [
        f'"{name}>={major}.{minor}"'
        for name, (major, minor) in ENCRYPTING.items()
        if tuple(map(int, re.findall(r"\d+", version(name)))) < (major, minor)
    ]
    if outdated and not HAS_UNIX_SOCKETS:
        raise InputError(
            "On Windows, the dashboard needs newer Jupyter packages to keep its data from this "
            f"computer's other users. Run: pip install {' '.join(outdated)}"
        )


class Visit(ServerKernelManager):
    """A kernel with a folder of its own, in the server's, for its sockets and temporary files."""

    async def start_kernel(self, **keywords: Any) -> None:  # type: ignore[override]
        if "kernel_id" in keywords:  # A restart has none, and keeps what its first start was given.
            keywords |= self._prepare(keywords)
        await super().start_kernel(**keywords)

    def _prepare(self, keywords: dict[str, Any]) -> dict[str, Any]:
        kernel_id = keywords["kernel_id"]
        self._folder = TemporaryDirectory(prefix=f"{kernel_id}-", dir=keywords["cwd"])
        if sys.platform == "linux":  # Windows cannot fork, and macOS's libraries do not survive it.
            from .forking import Forking

            self.provisioner = Forking(
                kernel_id=kernel_id, kernel_spec=self.kernel_spec, parent=self
            )
        if HAS_UNIX_SOCKETS:
            # A socket's path holds about 100 bytes, so it is relative. The server works in a
            # sibling of this folder, so the path means the same to both ends.
            self.transport, self.ip = "ipc", f"../{Path(self._folder.name).name}/socket"
        else:
            self.transport_encryption = "required"
        return {
            "cwd": self._folder.name,
            "env": {**keywords["env"], "TMPDIR": self._folder.name},
            "extra_arguments": ["--HistoryManager.enabled=False"],  # That is the user's own.
        }

    async def shutdown_kernel(  # type: ignore[override]
        self, now: bool = False, restart: bool = False
    ) -> None:
        await super().shutdown_kernel(now=True, restart=restart)  # It has nothing to save.
        if not restart:
            self._folder.cleanup()


class Connection(VoilaKernelWebsocketHandler):
    """Voilà's page asks for its kernel's end as it closes, but not in every case."""

    def on_close(self) -> None:
        super().on_close()
        delay = 1 if self.close_code == GOING_AWAY else SECONDS_TO_RECONNECT
        IOLoop.current().call_later(delay, self._end_if_abandoned)

    async def _end_if_abandoned(self) -> None:
        kernels = self.kernel_manager
        with suppress(HTTPError, KeyError):  # It has ended already.
            watched = kernels.kernel_model(self.kernel_id)["connections"]
            if not watched and not kernels.get_kernel(self.kernel_id).shutting_down:
                await kernels.shutdown_kernel(self.kernel_id)
