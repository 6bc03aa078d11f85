"""Where the set-up's pathways come from."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

import ipywidgets as w

from ...errors import InputError
from ...genesets.databases import hallmark, reactome, wikipathways
from ...genesets.gene_sets import read_pathways
from ...genesets.identifiers import HUMAN, SPECIES
from ...genesets.pathways import Pathways, as_pathways
from ...wording import counted
from ..parts import show
from ..recipes import Recipe, as_code, make
from ..state import State
from .controls import fold, gene_lists
from .loading import Fixed, NotReadyError, Source, SourceSection
from .options import OptionSection, options_of
from .upload import Upload

DATABASES: dict[str, Callable[..., Pathways]] = {
    "Reactome, current": reactome,
    "WikiPathways": wikipathways,
    "MSigDB Hallmark": hallmark,
}
SIZES = {
    "min_genes": "Leave out Reactome's pathways that list fewer genes.",
    "max_genes": "Leave out those that list more.",
    "merge": "Merge those that differ in no more than this share of their genes.",
}
SIMULATED = "The simulation's pathways"


class Bundled(Source):
    def __init__(self, sizes: OptionSection) -> None:
        super().__init__()
        self._sizes = sizes

    def prepare(self) -> Callable[[], Recipe]:
        return partial(make, "pathways", reactome, **self._sizes.keywords())


class Database(Source):
    """Nothing is fetched until the button is pressed."""

    doing = "Downloading the pathways…"

    def __init__(self, sizes: OptionSection) -> None:
        self.database = w.Dropdown(options=list(DATABASES), description="Database")
        self.species = _species_menu()
        self.button = w.Button(description="Download", tooltip="Fetch it once, and keep it")
        super().__init__([self.database, self.species, self.button])
        self._sizes, self._confirmed = sizes, ("", "")
        self.button.on_click(self._confirm)
        self.count_edits(self.database, self.species)

    @property
    def is_reactome(self) -> bool:
        return DATABASES[self.database.value] is reactome

    def prepare(self) -> Callable[[], Recipe]:
        if self._confirmed != (self.database.value, self.species.value):
            raise NotReadyError("Press Download to fetch the pathways. No data of yours are sent.")
        load = DATABASES[self.database.value]
        keywords = {"download": True, **self._sizes.keywords()} if self.is_reactome else {}
        return partial(make, "pathways", load, self.species.value, **keywords)

    def _confirm(self, _: object) -> None:
        self._confirmed = self.database.value, self.species.value
        self.edits += 1


class File(Source):
    doing = "Reading the pathways…"

    def __init__(self, state: State) -> None:
        help = "GMT, GMX, a table of pathways and genes, or one of Reactome's mapping files"
        self.file = Upload(state, "Pathway file", help)
        self.species = _species_menu()
        self.sheet = w.Text(description="Sheet", placeholder="The first", continuous_update=False)
        folded = fold({"Species and sheet": w.VBox([self.species, self.sheet])})
        super().__init__([self.file, folded])
        self.count_edits(self.file, self.species, self.sheet)

    def prepare(self) -> Callable[[], Recipe]:
        if not self.file.value:
            raise NotReadyError("Choose a file of pathways, such as a GMT file.")
        keywords = {} if self.species.value == HUMAN else {"species": self.species.value}
        keywords |= {"sheet": sheet} if (sheet := self.sheet.value.strip()) else {}
        return partial(make, "pathways", read_pathways, self.file.value[0], **keywords)


class Pasted(Source):
    def __init__(self) -> None:
        example = "SYK, LCK, ZAP70, LAT, FYN\nor a line for each set:\nRepair: BRCA1 TP53 ATM …"
        self.text = w.Textarea(description="Gene list", placeholder=example, rows=4)
        super().__init__([self.text])
        self.count_edits(self.text)

    def prepare(self) -> Callable[[], Recipe]:
        lists = gene_lists(self.text.value, "My genes")
        if not lists:
            raise NotReadyError("Paste a list of genes.")
        return partial(make, "pathways", Pathways, lists)


class PathwaySection(SourceSection):
    def __init__(self, state: State, pathways: Mapping[str, Iterable[Any]] | None) -> None:
        self.sizes = OptionSection(options_of(reactome, SIZES), while_typing=False)
        self.bundled, self.database = Bundled(self.sizes), Database(self.sizes)
        self.file, self.pasted = File(state), Pasted()
        self._study = Recipe(None, "None")
        sources: dict[str, Source] = {SIMULATED: Fixed(self._simulated)}
        if pathways is not None:
            note = "# `pathways` are those given to dw.explore."
            given = Recipe(as_pathways(pathways), "pathways", (note,))
            if not isinstance(pathways, Pathways):
                given = given.then(given.value, "dw.Pathways(pathways)")
            sources["Your pathways"] = Fixed(lambda: given)
        sources |= {
            reactome(merge=None).source: self.bundled,
            "Download a database": self.database,
            "Upload a file": self.file,
            "Paste a gene list": self.pasted,
            "None: all genes as one network": Fixed(lambda: Recipe(None, "None")),
        }
        self.search = w.Text(
            description="Search",
            placeholder="Words in their names",
            tooltip="Test only the pathways with these words in their names",
        )
        self._folded_sizes = fold({"Reactome's sizes": self.sizes})
        super().__init__(state, "Pathways", "From", sources, self.search, self._folded_sizes)
        self.sizes.observe(self.reload, "edits")
        self.search.observe(self._searched, "value")
        self.offer_simulated(None)

    def reload(self, _: object = None) -> None:
        source = self.sources.get(self.menu.value)
        sized = source is self.bundled or (source is self.database and self.database.is_reactome)
        show(self._folded_sizes, sized)
        super().reload()

    def offer_simulated(self, study: Recipe | None) -> None:
        """Put a simulation's own pathways first, or with None, take them away."""
        names = tuple(self.sources)[study is None :]
        self._study = study or self._study
        if self.menu.options != names:
            self.search.value = ""
            self.menu.options = names
            self.menu.index = 0
        elif self.menu.value == SIMULATED:
            self.reload()

    def keywords(self) -> dict[str, Any]:
        recipe, text = self.recipe, self.search.value.strip()
        if recipe.value is not None and text:
            recipe = recipe.then(recipe.value.search(text), f"pathways.search({as_code(text)})")
            if not recipe.value:
                raise InputError(f"No pathway's name has “{text}”. Try fewer words.")
        return {"pathways": recipe}

    def _simulated(self) -> Recipe:
        return self._study.then(self._study.value.pathways, "study.pathways", "pathways")

    def _searched(self, _: object) -> None:
        self._settle(self._latest, self._outcome)

    def _describe(self, value: Pathways | None) -> str:
        show(self.search, value is not None)
        if value is None:
            return "Suits a panel of genes, not a whole genome."
        text = self.search.value.strip()
        return (f"{len(value.search(text)):,} of " if text else "") + counted(len(value), "pathway")


def _species_menu() -> w.Dropdown:
    names = [(entry.common_name.capitalize(), name) for name, entry in SPECIES.items()]
    return w.Dropdown(options=names, description="Species")
