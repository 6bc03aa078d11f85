"""Serves the explorer with Voilà: behind a token, on loopback by default, and nothing else."""

import logging
import secrets
import signal
import socket
import webbrowser
from contextlib import chdir
from html import escape
from ipaddress import ip_address
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from threading import Thread
from typing import Any

import nbformat
import traitlets as t
from jupyter_client.kernelspec import KernelSpecManager
from traitlets.config import Config
from voila.app import Voila
from voila.request_info_handler import RequestInfoSocketHandler
from voila.tornado.handler import TornadoVoilaHandler
from voila.tornado.kernel_websocket_handler import VoilaKernelWebsocketHandler

from .visits import Connection, Visit, require_private_kernels

LOOPBACK = "127.0.0.1"
TEMPLATE = Path(__file__).parent / "template"
EXTENSIONS = [
    "@jupyter-widgets/jupyterlab-manager",
    "@voila-dashboards/widgets-manager8",
    "anywidget",
    "jupyter-cytoscape",
]
# The browser itself then refuses to contact any other host.
CONTENT_POLICY = (
    "default-src 'self' 'unsafe-inline' 'unsafe-eval' blob: data:; frame-ancestors 'self'"
)


def serve(
    result: Path | None = None, *, host: str = LOOPBACK, port: int = 8866, browser: bool = True
) -> None:
    """Print the dashboard's address, and serve it until interrupted.

    Parameters
    ----------
    result
        A ``.dnapath`` file to open. Without one, the dashboard opens on the example.
    host
        The IP address to listen on. Any but loopback lets other computers in, with the token.
    port
        The port to try first; if it is taken, one nearby is used.
    browser
        Open the address in the user's browser.
    """
    require_private_kernels()
    # Tornado warns of Jupyter's ping timeout, but the one that it asks for drops every connection.
    logging.getLogger("tornado.general").setLevel(logging.ERROR)
    content = _notebook(result)
    # Python's helper processes would import from the working folder, whatever lies there.
    # This one is empty, and lies beside the kernels' folders, as their sockets' paths need.
    with TemporaryDirectory(prefix="dnapath-") as folder, chdir(mkdtemp(dir=folder)):
        nbformat.write(content, notebook := Path(folder) / "dnapath.ipynb")
        server = Server(config=_settings(host), port=port, shows_browser=browser)
        server.connection_dir_root = folder
        server.initialize([str(notebook)])
        # Closing the terminal must remove the uploads too, unless nohup has said to go on.
        if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) == signal.SIG_DFL:
            signal.signal(signal.SIGHUP, signal.getsignal(signal.SIGTERM))
        server.start()


def _notebook(result: Path | None) -> nbformat.NotebookNode:
    # Visitors see the file's name in the code on screen, but not where it lies.
    arguments = () if result is None else (str(result.resolve()), result.name)
    code = f"from dnapath_widgets.widgets.explorer import page\n\npage{arguments!a}"
    cell = nbformat.v4.new_code_cell(code)
    kernel = {"name": "python3", "display_name": "Python", "language": "python"}
    return nbformat.v4.new_notebook(cells=[cell], metadata={"kernelspec": kernel})


def _settings(host: str) -> Config:
    return Config(
        Voila={
            "ip": host,
            "token": secrets.token_hex(24),
            "log_level": logging.ERROR,
            "tornado_settings": {
                "allow_remote_access": not ip_address(host).is_loopback,
                "headers": {"Content-Security-Policy": CONTENT_POLICY},
            },
        },
        VoilaConfiguration={
            "file_allowlist": [],
            "extension_allowlist": EXTENSIONS,
            "allow_template_override": "NO",
            "preheat_kernel": True,
            "kernel_spec_manager_class": ThisPython,
        },
        # By default a busy server waits four seconds for the explorer, then serves a blank page.
        VoilaExecutor={"iopub_timeout": 600, "store_widget_state": False},
        # Otherwise whoever logs in may rewrite the user's own Jupyter password.
        PasswordIdentityProvider={"allow_password_change": False},
        VoilaKernelManager={
            "kernel_manager_class": f"{Visit.__module__}.{Visit.__name__}",
            "cull_idle_timeout": 3600,  # For a page that was fetched, but never connected.
        },
    )


class ThisPython(KernelSpecManager):
    """Ignores installed kernels, whose Python may not have this package."""

    @t.default("kernel_dirs")
    def _no_kernel_dirs(self) -> list[str]:
        return []


class Page(TornadoVoilaHandler):
    async def get(self, path: str | None = None) -> None:
        # Reading this sets the cookie without which a closing page cannot end its kernel.
        _ = self.xsrf_token
        await super().get(path)


class Server(Voila):
    shows_browser = t.Bool(True)

    @t.default("config_file_paths")
    def _no_config_files(self) -> list[str]:
        """Keep a voila.json that was meant for other notebooks from opening this server up."""
        return []

    def setup_template_dirs(self) -> None:
        super().setup_template_dirs()
        self.template_paths.insert(0, str(TEMPLATE))

    def init_settings(self) -> dict[str, Any]:
        settings = super().init_settings()
        settings["jinja2_env"].loader.searchpath.insert(0, str(TEMPLATE))
        return settings

    def init_handlers(self) -> list[Any]:
        own = {TornadoVoilaHandler: Page, VoilaKernelWebsocketHandler: Connection}
        return [
            (pattern, own.get(handler, handler), *options)
            for pattern, handler, *options in super().init_handlers()
            # That one needs no token, and repeats the query in which the token came.
            if handler is not RequestInfoSocketHandler
        ]

    def launch_browser(self) -> None:
        """Announce the address. Voilà calls this once it is listening."""
        listening = ip_address(self.ip)
        name = socket.gethostname() if listening.is_unspecified else self.ip
        address = f"http://{f'[{name}]' if ':' in name else name}:{self.port}/?token={self.token}"
        print(f"The dashboard is at {address}\nPress Ctrl+C to stop it.", flush=True)
        if not listening.is_loopback:
            print("Other computers can reach it, and what it sends is not encrypted.", flush=True)
        if self.shows_browser:
            # Through a private file, since other users can read a browser's command line.
            page = Path(self.root_dir) / "open.html"
            page.write_text(f'<meta http-equiv="refresh" content="0;url={escape(address)}">')
            Thread(target=webbrowser.open, args=(page.as_uri(),), daemon=True).start()
