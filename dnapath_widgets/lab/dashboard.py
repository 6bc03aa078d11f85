"""Serves the explorer with Voilà: on loopback, behind a token, and nothing else."""

import logging
import secrets
import webbrowser
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from typing import Any

import nbformat
import traitlets as t
from jupyter_client.kernelspec import KernelSpecManager
from traitlets.config import Config
from voila.app import Voila
from voila.request_info_handler import RequestInfoSocketHandler
from voila.tornado.handler import TornadoVoilaHandler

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


def serve(result: Path | None = None, *, port: int = 8866, browser: bool = True) -> None:
    """Print the dashboard's address, and serve it until interrupted.

    Parameters
    ----------
    result
        A ``.dnapath`` file to open. Without one, the dashboard opens on the example.
    port
        The port to try first; if it is taken, one nearby is used.
    browser
        Open the address in the user's browser.
    """
    with TemporaryDirectory(prefix="dnapath-") as folder:
        notebook = Path(folder) / "dnapath.ipynb"
        nbformat.write(_notebook(result), notebook)
        server = Server(config=_settings(), port=port, shows_browser=browser)
        server.connection_dir_root = folder
        server.initialize([str(notebook)])
        server.start()


def _notebook(result: Path | None) -> nbformat.NotebookNode:
    argument = "" if result is None else ascii(str(result.resolve()))
    cell = nbformat.v4.new_code_cell(f"import dnapath_widgets as dw\n\ndw.explore({argument})")
    kernel = {"name": "python3", "display_name": "Python", "language": "python"}
    return nbformat.v4.new_notebook(cells=[cell], metadata={"kernelspec": kernel})


def _settings() -> Config:
    return Config(
        Voila={
            "ip": "127.0.0.1",
            "token": secrets.token_hex(24),
            "log_level": logging.ERROR,
            "tornado_settings": {
                "allow_remote_access": False,
                "ws_ping_timeout": 30_000,  # Tornado complains of a longer one than the interval.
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
        # Otherwise whoever logs in may rewrite the user's own Jupyter password.
        PasswordIdentityProvider={"allow_password_change": False},
        VoilaKernelManager={
            "fill_delay": 3,  # The next visitor's kernel should not slow this one's first paint.
            "transport_encryption": "auto",  # Any local user could listen to a kernel otherwise.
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
        return [
            (pattern, Page if handler is TornadoVoilaHandler else handler, *options)
            for pattern, handler, *options in super().init_handlers()
            # That one needs no token, and repeats the query in which the token came.
            if handler is not RequestInfoSocketHandler
        ]

    def launch_browser(self) -> None:
        """Announce the address. Voilà calls this once it is listening."""
        address = f"{self.connection_url}?token={self.token}"
        print(f"The dashboard is at {address}\nPress Ctrl+C to stop it.", flush=True)
        if self.shows_browser:
            # Through a private file, since other users can read a browser's command line.
            page = Path(self.root_dir) / "open.html"
            page.write_text(f'<meta http-equiv="refresh" content="0;url={escape(address)}">')
            Thread(target=webbrowser.open, args=(page.as_uri(),), daemon=True).start()
