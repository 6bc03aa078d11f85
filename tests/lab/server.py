"""Starts ``dnapath dashboard`` as a user would."""

import re
import socket
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass

import psutil

# A test run in a shell's background would pass on an ignored SIGINT, which a terminal does not.
LAUNCH = (
    "import signal, sys; signal.signal(signal.SIGINT, signal.default_int_handler); "
    "from dnapath_widgets.cli import main; sys.exit(main())"
)


@dataclass
class Dashboard:
    process: subprocess.Popen
    address: str

    @property
    def origin(self):
        return self.address.partition("/?")[0]

    def kernel_of(self, page):
        """The process behind a browser's page."""
        config = "JSON.parse(document.querySelector('#jupyter-config-data').text)"
        kernel, children = (
            page.evaluate(f"{config}.kernelId"),
            psutil.Process(self.process.pid).children(),
        )
        return next(child for child in children if kernel in " ".join(child.cmdline()))


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def dashboard(*arguments, **keywords):
    command = [sys.executable, "-c", LAUNCH, "dashboard", "--port", str(free_port()), *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **keywords) as process:
        try:
            yield Dashboard(process, re.search(r"http\S+", process.stdout.readline())[0])
        finally:
            process.terminate()
