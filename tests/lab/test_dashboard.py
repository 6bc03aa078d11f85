import json
import os
import signal
import sys
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import psutil
import pytest

from dnapath_widgets.cli import main
from tests.lab.server import dashboard


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """It starts among files and settings that were meant for something else."""
    folder = tmp_path_factory.mktemp("work")
    (folder / "private.png").write_bytes(b"private")
    lax = {
        "Voila": {"ip": "0.0.0.0", "token": ""},
        "VoilaConfiguration": {"file_allowlist": [".*"]},
    }
    (folder / "voila.json").write_text(json.dumps(lax))
    kernel = folder / "kernels" / "python3"
    kernel.mkdir(parents=True)
    (kernel / "kernel.json").write_text(json.dumps({"argv": ["false"], "language": "python"}))
    environment = os.environ | {"JUPYTER_PATH": str(folder)}
    with dashboard("--no-browser", cwd=folder, env=environment) as server:
        yield server


def get(server, path, *, token, headers=None):
    address = urlsplit(server.address)
    connection = HTTPConnection(address.netloc, timeout=60)
    connection.request("GET", f"{path}?{address.query}" if token else path, headers=headers or {})
    with connection.getresponse() as response:
        return response.status, response.getheader("Location"), response.read().decode()


def test_it_listens_on_loopback_alone(server):
    sockets = psutil.Process(server.process.pid).net_connections()
    assert {s.laddr.ip for s in sockets if s.status == psutil.CONN_LISTEN} == {"127.0.0.1"}


def test_the_token_opens_the_explorer(server):
    status, _, page = get(server, "/", token=True)
    assert status == 200
    assert "application/vnd.jupyter.widget-view+json" in page


@pytest.mark.parametrize("path", ["/", "/?token=wrong"])
def test_a_request_without_the_token_is_sent_to_log_in(server, path):
    status, location, _ = get(server, path, token=False)
    assert status == 302
    assert location.startswith("/login")


@pytest.mark.parametrize("name", ["private.png", "voila.json", "dnapath.ipynb"])
def test_no_file_is_served_even_with_the_token(server, name):
    assert get(server, f"/voila/files/{name}", token=True)[0] == 403


def test_a_request_under_another_host_name_is_refused(server):
    assert get(server, "/", token=True, headers={"Host": "example.org"})[0] == 403


@pytest.mark.skipif(os.name == "nt", reason="it sends a POSIX signal")
def test_an_interrupt_leaves_no_kernel_and_no_file(tmp_path):
    with dashboard("--no-browser", env=os.environ | {"TMPDIR": str(tmp_path)}) as server:
        assert get(server, "/", token=True)[0] == 200
        kernels = psutil.Process(server.process.pid).children(recursive=True)
        assert kernels
        assert list(tmp_path.iterdir())
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(60) == 0
    assert psutil.wait_procs(kernels, timeout=10)[1] == []
    assert list(tmp_path.iterdir()) == []


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has all of 127/8 on loopback")
def test_it_listens_elsewhere_when_told_and_still_wants_the_token():
    with dashboard("--no-browser", "--host", "127.0.0.2") as server:
        assert urlsplit(server.address).hostname == "127.0.0.2"
        assert get(server, "/", token=False)[0] == 302


def test_a_bad_file_is_reported_before_anything_is_served(tmp_path, capsys):
    path = tmp_path / "notes.dnapath"
    path.write_text("not a result")
    assert main(["dashboard", str(path)]) == 1
    assert "notes.dnapath" in capsys.readouterr().err


@pytest.mark.skipif(os.name == "nt", reason="its browser is a POSIX command")
def test_the_browser_gets_the_token_in_a_private_file_and_not_on_its_command_line():
    with dashboard(env=os.environ | {"BROWSER": "echo %s"}) as server:
        server.process.stdout.readline()
        opened = server.process.stdout.readline().strip()
        page = Path(url2pathname(urlsplit(opened).path))
        assert "token" not in opened
        assert server.address in page.read_text()
        assert page.parent.stat().st_mode & 0o077 == 0
