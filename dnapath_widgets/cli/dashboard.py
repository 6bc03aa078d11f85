"""``dnapath dashboard``: the explorer as a web page."""

from argparse import ArgumentParser
from collections.abc import Callable


def declare(add_parser: Callable[..., ArgumentParser]) -> None:
    add_parser("dashboard", help="open the explorer in a browser")
