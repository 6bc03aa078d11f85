"""``dnapath export``: a saved result in another program's format."""

from argparse import ArgumentParser
from collections.abc import Callable
from pathlib import Path


def declare(add_parser: Callable[..., ArgumentParser]) -> None:
    parser = add_parser(
        "export",
        help="write a result as a workbook, a report, a network or CSV files",
        description="Write a saved result for another program, or for a colleague.",
    )
    parser.set_defaults(command=export)
    parser.add_argument("result", type=Path, metavar="RESULT", help="a .dnapath file")
    parser.add_argument(
        "target",
        type=Path,
        metavar="TARGET",
        help="NAME.xlsx for Excel, NAME.html for an offline report, NAME.graphml for Cytoscape, "
        "or a folder for CSV files",
    )
    parser.add_argument(
        "--pathway",
        action="append",
        dest="pathways",
        metavar="NAME",
        help="export this pathway alone; repeat it for several",
    )


def export(result: Path, target: Path, pathways: list[str] | None) -> None:
    from ..results.result import load

    found = load(result)
    (found if pathways is None else found.subset(pathways)).export(target)
    print(f"Wrote {target}")
