import json
import os
import re
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import psutil
import pytest
import zmq
from zmq.utils.monitor import recv_monitor_message

from dnapath_widgets.cli import main
from dnapath_widgets.errors import InputError
from dnapath_widgets.lab import visits
from dnapath_widgets.lab.bundling import BUNDLE
from tests.lab.server import LAUNCH, dashboard, running, sockets

WIDGET = "application/vnd.jupyter.widget-view+json"
linux_only = pytest.mark.skipif(
    sys.platform != "linux", reason="it needs signals, and all of 127/8"
)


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
    (folder / "labextensions").mkdir()
    (folder / "labextensions" / "dnapath-widgets").symlink_to(BUNDLE)
    (folder / "anndata.py").write_text("raise SystemExit")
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
    opened = sockets(psutil.Process(server.process.pid))
    assert {s.laddr.ip for s in opened if s.status == psutil.CONN_LISTEN} == {"127.0.0.1"}


def test_the_token_opens_the_explorer_without_the_lab_extension(server):
    status, _, page = get(server, "/", token=True)
    assert status == 200
    assert WIDGET in page
    settings = next(line for line in page.splitlines() if '"federated_extensions"' in line)
    assert '"anywidget"' in settings
    assert '"dnapath-widgets"' not in settings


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


def test_five_visitors_at_once_get_a_kernel_and_a_private_folder_each(server):
    with ThreadPoolExecutor(5) as visitors:
        pages = list(visitors.map(lambda _: get(server, "/", token=True)[2], range(5)))
    assert all(WIDGET in page for page in pages)
    kernels = {server.kernel(re.search(r'"kernelId": "(.+?)"', page)[1]) for page in pages}
    folders = {Path(kernel.cwd()) for kernel in kernels}
    assert len(kernels) == len(folders) == 5
    assert {folder.stat().st_mode & 0o077 for folder in folders} == {0}
    assert get(server, "/api/kernels", token=True)[0] != 200  # It would list the others' kernels.


def visit(server):
    """Return a new visitor's kernel, and the settings by which the server reaches it."""
    page = get(server, "/", token=True)[2]
    assert WIDGET in page
    kernel_id = re.search(r'"kernelId": "(.+?)"', page)[1]
    kernel = server.kernel(kernel_id)
    (file,) = Path(kernel.cwd()).parent.glob(f"*/kernel-{kernel_id}.json")
    return kernel, json.loads(file.read_text())


def assert_reached_through_a_private_folder(server):
    kernel, settings = visit(server)
    folder = Path(kernel.cwd())
    channels = [port for name, port in settings.items() if name.endswith("_port")]
    paths = {(folder / f"{settings['ip']}-{port}").resolve() for port in channels}
    assert settings["transport"] == "ipc"
    assert len(paths) == 5
    assert all(path.is_socket() and path.parent == folder for path in paths)
    assert folder.stat().st_mode & 0o077 == folder.parent.stat().st_mode & 0o077 == 0
    # The one port is ipykernel's inlet for what its subprocesses print. Nothing leaves by it.
    assert [s.status for s in sockets(kernel)] in ([], [psutil.CONN_LISTEN])


@linux_only
def test_a_kernel_is_reached_only_through_a_private_folder(server):
    assert_reached_through_a_private_folder(server)


@linux_only
def test_a_long_temporary_path_and_a_lax_umask_leave_a_kernel_private(tmp_path):
    (scratch := tmp_path / ("too long for a socket " * 5)).mkdir()
    with dashboard("--no-browser", env=os.environ | {"TMPDIR": str(scratch)}, umask=0) as server:
        assert_reached_through_a_private_folder(server)


def test_without_unix_sockets_a_kernel_answers_only_those_with_its_key(monkeypatch):
    monkeypatch.setattr(visits, "HAS_UNIX_SOCKETS", False)
    try:
        visits.require_private_kernels()
    except InputError:
        pytest.skip("These Jupyter packages cannot encrypt, so the dashboard would not start")
    launch = f"from dnapath_widgets.lab import visits; visits.HAS_UNIX_SOCKETS = False; {LAUNCH}"
    with dashboard("--no-browser", launch=launch) as server:
        _, settings = visit(server)
        assert is_welcome(settings, key=settings["curve_publickey"])
        assert not is_welcome(settings)


def is_welcome(settings, key=None):
    with zmq.Context() as context, context.socket(zmq.SUB) as listener:
        listener.linger = 0
        if key:
            listener.curve_publickey, listener.curve_secretkey = zmq.curve_keypair()
            listener.curve_serverkey = key.encode()
        refusals = zmq.EVENT_HANDSHAKE_FAILED_PROTOCOL | zmq.EVENT_HANDSHAKE_FAILED_NO_DETAIL
        with listener.get_monitor_socket(zmq.EVENT_HANDSHAKE_SUCCEEDED | refusals) as monitor:
            listener.connect(f"tcp://{settings['ip']}:{settings['iopub_port']}")
            assert monitor.poll(60_000), "The kernel neither accepted nor refused"
            event = recv_monitor_message(monitor)["event"]
            listener.disable_monitor()
        return event == zmq.EVENT_HANDSHAKE_SUCCEEDED


@pytest.mark.parametrize(
    ("name", "old", "needed"),
    [
        ("ipykernel", "6.29.5", "7.3"),
        ("jupyter-client", "8.6.3", "8.10"),
        ("jupyter-server", "2.19.0", "2.20"),
    ],
)
def test_without_unix_sockets_or_encryption_nothing_is_served(
    name, old, needed, monkeypatch, capsys
):
    monkeypatch.setattr(visits, "HAS_UNIX_SOCKETS", False)
    monkeypatch.setattr(visits, "version", lambda asked: old if asked == name else "10.0.0rc1")
    monkeypatch.setattr("dnapath_widgets.lab.dashboard.Server", None)
    assert main(["dashboard"]) == 1
    assert capsys.readouterr().err.endswith(f'pip install "{name}>={needed}"\n')


def stop_and_find_nothing_left(server, number, scratch):
    assert get(server, "/", token=True)[0] == 200
    _, *started = server.family
    assert started
    assert list(scratch.iterdir())
    server.process.send_signal(number)
    assert server.process.wait(60) == 0
    assert running(started) == []
    assert list(scratch.iterdir()) == []


@linux_only
def test_an_interrupt_leaves_no_kernel_and_no_file(tmp_path):
    (scratch := tmp_path / ("too long for a socket " * 5)).mkdir()  # So kernels are not forked.
    with dashboard("--no-browser", env=os.environ | {"TMPDIR": str(scratch)}) as server:
        stop_and_find_nothing_left(server, signal.SIGINT, scratch)


@linux_only
def test_another_host_from_opening_the_browser_to_closing_the_terminal(tmp_path):
    environment = os.environ | {"BROWSER": "echo %s", "TMPDIR": str(tmp_path)}
    with dashboard("--host", "127.0.0.2", env=environment) as server:
        assert urlsplit(server.address).hostname == "127.0.0.2"
        assert get(server, "/", token=False)[0] == 302

        server.process.stdout.readline()
        opened = server.process.stdout.readline().strip()
        page = Path(url2pathname(urlsplit(opened).path))
        assert "token" not in opened
        assert server.address in page.read_text()
        assert page.parent.stat().st_mode & 0o077 == 0

        stop_and_find_nothing_left(server, signal.SIGHUP, tmp_path)


def test_a_bad_file_is_reported_before_anything_is_served(tmp_path, capsys):
    path = tmp_path / "notes.dnapath"
    path.write_text("not a result")
    assert main(["dashboard", str(path)]) == 1
    assert "notes.dnapath" in capsys.readouterr().err
