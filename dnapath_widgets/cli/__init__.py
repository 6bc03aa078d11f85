"""The ``dnapath`` command."""

import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from importlib.metadata import version

from ..errors import InputError
from . import dashboard, export, run


def main(arguments: Sequence[str] | None = None) -> int:
    parser = ArgumentParser(
        prog="dnapath",
        description="Find the gene pathways that are wired differently between groups of samples.",
    )
    parser.add_argument("--version", action="version", version=version("dnapath-widgets"))
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for command in (dashboard, run, export):
        command.declare(commands.add_parser)
    given = vars(parser.parse_args(arguments))
    try:
        given.pop("command")(**given)
    except InputError as error:
        return _fail(str(error))
    except BrokenPipeError:
        return 141
    except OSError as error:
        return _fail(f"{error.strerror}: '{error.filename}'." if error.filename else str(error))
    except KeyboardInterrupt:
        return 130
    return 0


def _fail(message: str) -> int:
    print(f"dnapath: {message}", file=sys.stderr)
    return 1
