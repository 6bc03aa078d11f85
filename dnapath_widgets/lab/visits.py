"""Ends a visitor's kernel, with its work and its uploads, when their page has gone."""

from contextlib import suppress
from tempfile import TemporaryDirectory
from typing import Any

from jupyter_server.services.kernels.kernelmanager import ServerKernelManager
from tornado.ioloop import IOLoop
from tornado.web import HTTPError
from voila.tornado.kernel_websocket_handler import VoilaKernelWebsocketHandler

GOING_AWAY = 1001  # The code with which a browser closes the sockets of a closing tab.
SECONDS_TO_RECONNECT = 600


class Visit(ServerKernelManager):
    """A visitor's kernel, whose uploads are removed even if it has to be killed."""

    async def start_kernel(self, **keywords: Any) -> None:  # type: ignore[override]
        self._scratch = TemporaryDirectory(prefix="dnapath-visit-")
        keywords["env"] = {**keywords["env"], "TMPDIR": self._scratch.name}
        await super().start_kernel(**keywords)

    async def shutdown_kernel(  # type: ignore[override]
        self, now: bool = False, restart: bool = False
    ) -> None:
        await super().shutdown_kernel(now, restart)
        self._scratch.cleanup()


class Connection(VoilaKernelWebsocketHandler):
    """Voilà's page asks for its kernel's end as it closes, but that request may never leave."""

    def on_close(self) -> None:
        super().on_close()
        delay = 1 if self.close_code == GOING_AWAY else SECONDS_TO_RECONNECT
        IOLoop.current().call_later(delay, self._end_if_abandoned)

    async def _end_if_abandoned(self) -> None:
        kernels = self.kernel_manager
        with suppress(HTTPError, KeyError):  # It has ended already.
            watched = kernels.kernel_model(self.kernel_id)["connections"]
            if not watched and not kernels.get_kernel(self.kernel_id).shutting_down:
                await kernels.shutdown_kernel(self.kernel_id, now=True)
