"""Where the set-up's data come from."""

from collections.abc import Callable
from functools import cache, partial
from os import PathLike, fspath
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import ipywidgets as w
import pandas as pd

from ...analysis.annotations import look_up
from ...analysis.platforms import stack_platforms
from ...core.options import Option
from ...errors import InputError
from ...io.dataset import pack, unpack
from ...io.example import example
from ...io.expression import read_expression
from ...simulation.study import simulate
from ...wording import counted
from ..parts import show
from ..recipes import Recipe, as_code, make
from ..state import State
from .controls import Checklist, Hint, fold
from .loading import Fixed, NotReadyError, Source, SourceSection
from .options import OptionSection, options_of
from .upload import Upload

if TYPE_CHECKING:
    from anndata import AnnData

OwnData: TypeAlias = "AnnData | pd.DataFrame | str | PathLike[str]"

CORRECTIONS = (
    Option("genes_in", str, None, "Where the genes are.", choices=("rows", "columns")),
    Option("id_column", str, None, "The column that names the rows."),
    Option("ignore_columns", str, None, "Columns to leave out, separated by commas."),
    Option("value_column", str, None, "The column to take from each sample's file, such as TPM."),
    Option("sample_column", str, None, "The sample sheet's column of sample names."),
    Option("sheet", str, None, "The workbook's sheet of values."),
    Option("samples_sheet", str, None, "The workbook's sheet that describes the samples."),
    Option("layer", str, None, "The layer of an h5ad file, or raw."),
    Option("separator", str, None, "What stands between columns.", choices=("\t", ",", ";", " ")),
    Option("decimal", str, None, "The decimal mark.", choices=(".", ",")),
)
SIMULATION = {
    "n_samples": "Samples in each group.",
    "n_genes": "Genes in all.",
    "n_pathways": "Pathways of about 20 genes.",
    "n_hubs": "Genes linked to half of each of their pathways.",
    "seed": "The same seed gives the same study.",
}
_FORMATS = "Text, Excel, Parquet, h5ad, GCT or GEO files, compressed or not"


class Files(Source):
    """Uploaded files, or the one whose `path` the explorer was opened with."""

    doing = "Reading the files…"

    def __init__(self, state: State, path: str | None = None) -> None:
        self._path = path
        self.values = Upload(state, "Expression files", _FORMATS, multiple=True)
        self.samples = _sample_sheets(state)
        self.by_file = w.Checkbox(description="Each file is one group", indent=False)
        self.corrections = OptionSection(CORRECTIONS, while_typing=False)
        folded = fold({"Correct a wrong guess": w.VBox([self.by_file, self.corrections])})
        super().__init__([self.values, self.samples, folded])
        show(self.values, path is None)
        self.count_edits(self.values, self.samples, self.by_file, self.corrections)

    def prepare(self) -> Callable[[], Recipe]:
        paths = self.values.value
        show(self.by_file, len(paths) > 1)
        if not (self._path or paths):
            raise NotReadyError("Choose an expression file: a table of genes by samples.")
        files: Any = self._path or (paths if len(paths) > 1 else paths[0])
        if self.by_file.value and len(paths) > 1:
            files = _by_name(paths)
        keywords = self.corrections.keywords()
        if ignored := keywords.get("ignore_columns"):
            keywords["ignore_columns"] = [name.strip() for name in ignored.split(",")]
        return partial(make, "data", read_expression, files, **_sheets(self.samples), **keywords)


class Simulated(Source):
    doing = "Simulating…"

    def __init__(self) -> None:
        self.settings = OptionSection(options_of(simulate, SIMULATION), while_typing=False)
        hint = Hint("Two groups from known networks, which differ in a few genes.")
        super().__init__([hint, fold({"Change the simulation": self.settings})])
        self.count_edits(self.settings)

    def prepare(self) -> Callable[[], Recipe]:
        keywords = self.settings.keywords()

        def work() -> Recipe:
            study = make("study", simulate, **keywords)
            return study.then(study.value.data, "study.data", "data")

        return work


class Platforms(Source):
    doing = "Reading the files…"

    def __init__(self, state: State) -> None:
        self.values = Upload(state, "One file for each platform", _FORMATS, multiple=True)
        self.order = Checklist(label="Platforms")
        self.samples = _sample_sheets(state)
        self.chain = w.Checkbox(True, description="Chain them into one network", indent=False)
        hint = Hint("Tick them from upstream to downstream, such as microRNA before mRNA.")
        super().__init__([self.values, hint, self.order, self.samples, self.chain])
        self.values.observe(lambda _: self.order.set_trait("value", []), "value")
        self.count_edits(self.values, self.order, self.samples, self.chain)

    def prepare(self) -> Callable[[], Recipe]:
        files, sheets = _by_name(self.values.value), _sheets(self.samples)
        places = {name: str(place) for place, name in enumerate(self.order.value, 1)}
        self.order.items = [{"name": name, "note": places.get(name)} for name in files]
        if len(places) < 2:
            raise NotReadyError("Choose and tick two or more platforms of the same samples.")

        def work() -> Recipe:
            read = {
                name: make(f"platform{place}", read_expression, files[name], **sheets)
                for name, place in places.items()
            }
            # Only the samples are taken from it, so no question of scale may stop it here.
            return make("data", stack_platforms, read, scale="log", impute=True)

        return work


class DataSection(SourceSection):
    def __init__(self, state: State, data: "OwnData | None", groupby: str | None) -> None:
        bundled = cache(partial(make, "data", example))
        self.upload, self.simulated, self.platforms = Files(state), Simulated(), Platforms(state)
        sources: dict[str, Source] = {}
        if isinstance(data, str | PathLike):
            sources[Path(data).name] = Files(state, fspath(data))
        else:
            first = bundled() if data is None else _annotated(data, groupby)
            if groupby is not None:
                look_up(groupby, first.value.obs, "groupby")
            if data is not None:
                sources["Your data"] = Fixed(lambda: first)
        sources |= {
            "Example: leukaemia": Fixed(bundled),
            "Upload files": self.upload,
            "Upload several platforms": self.platforms,
            "Simulate a study": self.simulated,
        }
        super().__init__(state, "Data", "Data set", sources)

    @property
    def is_simulated(self) -> bool:
        return self.source is self.simulated

    def _describe(self, value: "AnnData") -> str:
        return f"{counted(value.n_obs, 'sample')}, {counted(value.n_vars, 'gene')}"


def _sample_sheets(state: State) -> Upload:
    help = "A table with a row for each sample and a column of groups; or a CLS or GEO file"
    return Upload(state, "Sample sheet", help, multiple=True)


def _sheets(upload: Upload) -> dict[str, Any]:
    paths = upload.value
    return {"samples": paths if len(paths) > 1 else paths[0]} if paths else {}


def _by_name(paths: list[Path]) -> dict[str, Path]:
    """Name files without their endings, unless those alone tell them apart."""
    short = {path.name.partition(".")[0]: path for path in paths}
    return short if len(short) == len(paths) else {path.name: path for path in paths}


def _annotated(data: "AnnData | pd.DataFrame", groupby: str | None) -> Recipe:
    from anndata import AnnData

    given = Recipe(data, "data", (f"# `data` is the {type(data).__name__} given to dw.explore.",))
    if isinstance(data, AnnData):
        return given
    if not isinstance(data, pd.DataFrame):
        raise InputError(
            "explore takes an AnnData, a samples-by-genes DataFrame, a Result or a file's path, "
            f"not a {type(data).__name__}."
        )
    describes = [name == groupby or _is_annotation(column) for name, column in data.items()]
    samples = data.loc[:, describes].rename(columns=str)
    values = unpack(data.loc[:, [not annotation for annotation in describes]]).values
    names = as_code(list(samples))
    steps = (
        "import anndata",
        "data = data.rename(index=str, columns=str)",
        f"data = anndata.AnnData(data.drop(columns={names}).astype(float), data[{names}])",
    )
    return Recipe(pack(values, samples), "data", given.statements + steps)


def _is_annotation(column: pd.Series) -> bool:
    """Tell labels from a gene with a stray word among its numbers, which is an error."""
    if column.dtype.kind in "fiu":
        return False
    if column.dtype.kind in "bM" or isinstance(column.dtype, pd.CategoricalDtype):
        return True
    return bool(pd.to_numeric(column, errors="coerce").notna().mean() < 0.5)
