"""``dnapath run``: one comparison, from files to a saved result."""

from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, BooleanOptionalAction
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from ..analysis.options import N_JOBS, SHARED_OPTIONS
from ..core.measures import MEASURES
from ..core.options import Option
from ..errors import InputError
from ..methods import METHODS


def declare(add_parser: Callable[..., ArgumentParser]) -> None:
    parser = add_parser(
        "run",
        help="compare groups of samples and save the result",
        description="Compare groups of samples, print the top pathways and save the result.",
        argument_default=SUPPRESS,
    )
    parser.set_defaults(command=run)
    data = parser.add_argument_group("input and output")
    data.add_argument("--example", action="store_true", help="use the bundled leukaemia cohort")
    data.add_argument("--out", type=Path, metavar="RESULT", help="the .dnapath file to write")
    data.add_argument("--top", type=int, metavar="N", help="pathways to print (default: 10)")

    design = parser.add_argument_group("design")
    design.add_argument(
        "--groupby",
        nargs="+",
        metavar="COLUMN",
        help="the column of group labels, or one column of probabilities for each group",
    )
    design.add_argument("--groups", nargs="+", metavar="GROUP", help="levels to compare, in order")
    design.add_argument("--covariates", nargs="+", metavar="COLUMN", help="columns to regress out")
    design.add_argument("--paired-by", metavar="COLUMN", help="the column of subjects")
    design.add_argument("--strata", metavar="COLUMN", help="relabel only within its levels")

    test = parser.add_argument_group("test")
    test.add_argument("--method", help=f"{', '.join(METHODS)} (default: the first)")
    test.add_argument("--measure", help=f"{', '.join(MEASURES)} (default: the first)")
    for option in (*SHARED_OPTIONS, N_JOBS):
        _add_option(test, option)

    own = parser.add_argument_group("options of some methods and measures")
    owned = [*METHODS.values(), *MEASURES.values()]
    for option in {o.name: o for record in owned for o in record.options}.values():
        _add_option(own, option)


def _add_option(group: Any, option: Option) -> None:
    flag, text = "--" + option.name.replace("_", "-"), option.help.replace("%", "%%")
    if option.default is not None:
        text += f" Default: {str(option.default).lower()}."
    if option.kind is bool:
        group.add_argument(flag, action=BooleanOptionalAction, help=text)
    elif option.choices:
        spellings = {str(choice).lower(): choice for choice in option.choices}
        metavar = "|".join(spellings)
        group.add_argument(flag, type=partial(_choice, spellings), metavar=metavar, help=text)
    else:
        group.add_argument(flag, type=option.kind, metavar="N", help=text)


def _choice(spellings: dict[str, Any], text: str) -> Any:
    if text.lower() not in spellings:
        raise ArgumentTypeError(f"choose from {', '.join(spellings)}")
    return spellings[text.lower()]


def run(example: bool = False, out: Path | None = None, top: int = 10, **keywords: Any) -> None:
    from ..analysis.compare import compare
    from ..data.example import example as load_example
    from ..data.reactome import reactome

    if not example:
        raise InputError("Pass --example.")
    keywords.setdefault("groupby", "lineage")
    result = compare(load_example(), reactome(), **keywords)
    print(result.summary())
    print(result.pathways.head(top))
    if out:
        result.save(out)
