"""``dnapath dashboard``: the explorer as a web page."""

from argparse import ArgumentParser
from collections.abc import Callable
from ipaddress import IPv4Address, IPv6Address, ip_address
from pathlib import Path

from ..core.options import Option

PORT = Option("port", int, 8866, "the port to try first", minimum=1, maximum=65535)


def declare(add_parser: Callable[..., ArgumentParser]) -> None:
    parser = add_parser(
        "dashboard",
        help="open the explorer in a browser",
        description="Serve the explorer behind a token, and print its address.",
    )
    parser.set_defaults(command=dashboard)
    parser.add_argument(
        "result",
        nargs="?",
        type=Path,
        metavar="RESULT",
        help="a .dnapath file to open (default: set up a run on the example)",
    )
    parser.add_argument(
        "--host",
        type=ip_address,
        default="127.0.0.1",
        metavar="IP",
        help="the address to listen on (default: %(default)s, for this computer alone)",
    )
    parser.add_argument(
        "--port",
        type=int,
        default=PORT.default,
        metavar="N",
        help=f"{PORT.help} (default: %(default)s)",
    )
    parser.add_argument(
        "--no-browser", dest="browser", action="store_false", help="only print the address"
    )


def dashboard(
    result: Path | None, host: IPv4Address | IPv6Address, port: int, browser: bool
) -> None:
    from ..lab.dashboard import serve

    if result is not None:
        from ..results.result import load

        load(result)  # A bad file is reported here, where the user is looking.
    serve(result, host=str(host), port=PORT.check(port), browser=browser)
