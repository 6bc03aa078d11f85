"""Starts ``dnapath dashboard`` as a user would."""

import re
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import psutil

# A test run in a shell's background would pass on ignored signals, which a terminal does not.
LAUNCH = (
    "import signal, sys; signal.signal(signal.SIGINT, signal.default_int_handler); "
    "hasattr(signal, 'SIGHUP') and signal.signal(signal.SIGHUP, signal.SIG_DFL); "
    "sys.path.remove(''); "  # A script does not import from the working folder either.
    "from dnapath_widgets.cli import main; sys.exit(main())"
)


@dataclass
class Dashboard:
    process: subprocess.Popen
    address: str

    @property
    def origin(self):
        return self.address.partition("/?")[0]

    @property
    def family(self):
        """The server's process, and all that it has started."""
        server = psutil.Process(self.process.pid)
        return [server, *server.children(recursive=True)]

    def kernel_of(self, page):
        """The process behind a browser's page."""
        config = "JSON.parse(document.querySelector('#jupyter-config-data').text)"
        return self.kernel(page.evaluate(f"{config}.kernelId"))

    def kernel(self, kernel_id):
        for process in self.family:
            with suppress(psutil.Error):  # Another visitor's kernel has just ended.
                if kernel_id in process.cwd():
                    return process
        raise LookupError(kernel_id)


def running(processes, timeout=30):
    """Return the processes that do not end. An orphan's end may go unnoticed in a container."""

    def runs(process):
        with suppress(psutil.NoSuchProcess):
            return process.status() != psutil.STATUS_ZOMBIE

    deadline = time.monotonic() + timeout
    while (left := list(filter(runs, processes))) and time.monotonic() < deadline:
        time.sleep(0.05)
    return left


def sockets(process, kind="inet"):
    # Its name changed in psutil 6.
    return (getattr(process, "net_connections", None) or process.connections)(kind)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def dashboard(*arguments, launch=LAUNCH, **keywords):
    command = [sys.executable, "-c", launch, "dashboard", "--port", str(free_port()), *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **keywords) as process:
        try:
            yield Dashboard(process, re.search(r"http\S+", process.stdout.readline())[0])
        finally:
            process.terminate()
