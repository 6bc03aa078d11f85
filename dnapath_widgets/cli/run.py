"""``dnapath run``: one comparison, from files to a saved result."""

import shlex
from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, BooleanOptionalAction
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from textwrap import fill, shorten
from typing import TYPE_CHECKING, Any

from ..analysis.request import N_JOBS, SHARED_OPTIONS
from ..core.measures import MEASURES, Measure
from ..core.options import Option
from ..errors import InputError
from ..methods import METHODS, Method
from ..wording import listed

if TYPE_CHECKING:
    from anndata import AnnData
    from pandas import DataFrame

    from ..genesets.pathways import Pathways
    from ..results.result import Result

_READER_KEYWORDS = {
    "genes_in": "rows or columns",
    "id_column": "the column that names the rows",
    "value_column": "the column to take from each single sample's file",
    "sample_column": "the sample sheet's column of sample names",
    "sheet": "the workbook sheet of values",
    "samples_sheet": "the workbook sheet of annotations",
    "layer": "the layer of an h5ad file",
    "separator": "the character between columns",
    "decimal": "the decimal mark",
}
_NAME_WIDTH, _LINE_WIDTH = 50, 100
_CONNECT_SECONDS = 10


def declare(add_parser: Callable[..., ArgumentParser]) -> None:
    parser = add_parser(
        "run",
        help="compare groups of samples and save the result",
        description="Compare groups of samples, print the top pathways and save the result.",
        argument_default=SUPPRESS,
    )
    parser.set_defaults(command=run)
    data = parser.add_argument_group("input and output")
    data.add_argument(
        "expression",
        nargs="*",
        default=[],
        metavar="EXPRESSION",
        help="one table, several to put side by side, or GROUP=FILE for each group's file",
    )
    data.add_argument("--samples", nargs="+", metavar="FILE", help="sample sheets or a CLS file")
    data.add_argument("--pathways", metavar="FILE", help="gene sets (default: bundled Reactome)")
    data.add_argument("--all-genes", action="store_true", help="one network, without pathways")
    data.add_argument("--species", help="whose Reactome to download, or to take from --pathways")
    data.add_argument("--mapping", metavar="FILE", help="a table of equivalent gene identifiers")
    data.add_argument("--example", action="store_true", help="use the bundled leukaemia cohort")
    data.add_argument(
        "--out",
        type=Path,
        metavar="RESULT",
        help="the .dnapath file to write, or an .xlsx, .html or .graphml export",
    )
    data.add_argument(
        "--top", type=int, metavar="N", help="pathways and genes to print (default: 10)"
    )

    reading = parser.add_argument_group("corrections, if a file is read wrongly")
    for name, text in _READER_KEYWORDS.items():
        reading.add_argument(_flag(name), metavar="TEXT", help=text)
    reading.add_argument("--ignore-columns", nargs="+", metavar="COLUMN", help="not samples")

    design = parser.add_argument_group("design")
    design.add_argument(
        "--groupby",
        nargs="+",
        metavar="COLUMN",
        help="the column of group labels, or one column of probabilities for each group",
    )
    design.add_argument("--groups", nargs="+", metavar="GROUP", help="levels to compare, in order")
    design.add_argument("--covariates", nargs="+", metavar="COLUMN", help="columns to regress out")
    design.add_argument(
        "--adjust-for",
        nargs="+",
        metavar="WHAT",
        help="also regress out a number of leading components, or the score of a pathway, of "
        "some genes, or of each gene set in a file",
    )
    design.add_argument("--paired-by", metavar="COLUMN", help="the column of subjects")
    design.add_argument("--strata", metavar="COLUMN", help="permute only within its levels")

    test = parser.add_argument_group("test")
    test.add_argument("--method", help=f"{', '.join(METHODS)} (default: the first)")
    test.add_argument("--measure", help=f"{', '.join(MEASURES)} (default: the first)")
    for option in (*SHARED_OPTIONS.values(), N_JOBS):
        _add_option(test, option)
    test.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")

    own = parser.add_argument_group("options of some methods and measures")
    owned: list[Method | Measure] = [*METHODS.values(), *MEASURES.values()]
    for option in {o.name: o for record in owned for o in record.options}.values():
        _add_option(own, option)


def _flag(keyword: str) -> str:
    return "--" + keyword.replace("_", "-")


def _add_option(group: Any, option: Option) -> None:
    flag, text = _flag(option.name), option.help.replace("%", "%%")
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


def run(
    expression: list[str],
    *,
    example: bool = False,
    pathways: str | None = None,
    all_genes: bool = False,
    species: str | None = None,
    out: Path | None = None,
    top: int = 10,
    scheduler: str | None = None,
    **keywords: Any,
) -> None:
    from ..analysis.compare import compare

    if out is not None:
        _check_target(out := out.expanduser())
    if all_genes and (pathways or species):
        raise InputError("--all-genes uses no pathways, so leave out --pathways and --species.")
    names = ("samples", "ignore_columns", *_READER_KEYWORDS)
    reading = {name: keywords.pop(name) for name in names if name in keywords}
    data = _read_data(expression, example, reading)
    if example or "group" in data.obs:
        keywords.setdefault("groupby", "lineage" if example else "group")
    if "groupby" not in keywords:
        columns = f"one of {listed(data.obs, 30)}" if data.obs.shape[1] else "a column of --samples"
        raise InputError(f"Say which column holds the groups: give --groupby {columns}.")
    gene_sets = None if all_genes else _read_pathways(pathways, species)
    if "adjust_for" in keywords:
        keywords["adjust_for"] = _broad_factors(keywords["adjust_for"], gene_sets)
    with _workers(scheduler) as workers:
        result = compare(data, gene_sets, **workers | keywords)
    try:
        outcome = "" if out is None else f"\n\n{_write(result, out)}"
    except (InputError, OSError):
        with suppress(OSError):  # The output may be on the same full disk.
            print(_report(result, top), flush=True)
        raise
    print(_report(result, top) + outcome)


def _check_target(out: Path) -> None:
    """A mistyped name should neither cost a finished run nor replace someone's data."""
    from .. import exports
    from ..results import drafts, storage

    if not out.resolve().parent.is_dir():
        raise InputError(f"There is no folder '{out.parent}' for --out. Make it first.")
    (exports if drafts.ending(out) in exports.FORMATS else storage).check_replaceable(out)
    drafts.check_writable(out)


def _write(result: "Result", out: Path) -> str:
    """Save or export the result, as the ending asks, and say which."""
    from ..exports import FORMATS
    from ..results.drafts import ending, rescuing
    from ..results.result import write

    if ending(out) not in FORMATS:
        result.save(out)
        return f"Saved. To explore it: dnapath dashboard {shlex.quote(str(out))}"
    with rescuing(partial(write, result)):
        result.export(out)
    return f"Exported to {out}. For a result that the explorer opens, end --out in .dnapath."


def _read_data(expression: list[str], example: bool, reading: dict[str, Any]) -> "AnnData":
    from ..io.example import example as read_example
    from ..io.expression import read_expression

    if example == bool(expression) or (example and reading):
        raise InputError("Give either your expression files or --example.")
    if example:
        return read_example()
    if not all("=" in argument and not Path(argument).exists() for argument in expression):
        return read_expression(expression, **reading)
    files = defaultdict(list)
    for argument in expression:
        group, _, path = argument.partition("=")
        files[group].append(path)
    return read_expression(files, **reading)


def _read_pathways(path: str | None, species: str | None) -> "Pathways":
    from ..genesets.databases import reactome
    from ..genesets.gene_sets import read_pathways

    chosen: dict[str, Any] = {} if species is None else {"species": species}
    return reactome(**chosen) if path is None else read_pathways(path, **chosen)


def _broad_factors(words: list[str], pathways: "Pathways | None") -> Any:
    """Read ``--adjust-for`` as one of the forms that `compare` takes."""
    if len(words) > 1:
        return words
    (word,) = words
    if word.removeprefix("-").isdecimal():
        return int(word)
    if word in (pathways or ()):
        return word
    if Path(word).is_file():
        return _read_pathways(word, None)
    if " " in word:
        raise InputError(f"--adjust-for: {word!r} is no pathway and no file. Check its spelling.")
    return words


@contextmanager
def _workers(scheduler: str | None) -> Iterator[dict[str, Any]]:
    """Give the keywords of `compare` that send its work to a cluster, if there is one."""
    if scheduler is None:
        yield {}
        return
    if find_spec("distributed") is None:
        raise InputError('--scheduler needs Dask. Install the package with its "dask" extra.')
    from distributed import Client

    try:
        client = Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at '{scheduler}'. Check the address."
        ) from error
    with client:
        threads = sum(client.nthreads().values())
        yield {"executor": client.get_executor(pure=False), "n_jobs": threads or None}


def _report(result: "Result", top: int) -> str:
    from ..exports.tables import top_genes
    from ..results.columns import telling

    pathways = result.pathways.head(top)
    parts = [result.summary(), _table(pathways[telling("pathways", pathways)])]
    if (background := result.background) is not None:
        parts.append(_bullets(background.summary().splitlines()))
        parts.append(f"Top genes, against all others:\n{_table(top_genes(result, top))}")
    return "\n\n".join([*parts, _bullets(result.notes)])


def _table(table: "DataFrame") -> str:
    names = [shorten(name, _NAME_WIDTH, placeholder="...") for name in table.index]
    return table.set_axis(names).to_string(float_format="{:.3g}".format)


def _bullets(lines: list[str]) -> str:
    indents: dict[str, Any] = {"initial_indent": "- ", "subsequent_indent": "  "}
    return "\n".join(fill(line, _LINE_WIDTH, **indents) for line in lines)
