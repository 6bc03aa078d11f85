"""A collection of pathways, with where it came from."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from itertools import chain
from pathlib import PurePath
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..errors import InputError
from ..io.headings import simplified
from ..io.labels import as_text
from ..wording import counted, listed
from .identifiers import GeneTable, human_genes, plain

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# Linkage needs every pair's distance, so of more sets only those with a near neighbour take part.
_MOST_AT_ONCE = 8_000
_BLOCK = 100


class Details(NamedTuple):
    """What is known of a pathway besides its genes."""

    id: str = ""
    url: str = ""
    merged: tuple[str, ...] = ()


class Pathways(Mapping[str, tuple[str, ...]]):
    """An immutable mapping from each pathway's name to its genes.

    Parameters
    ----------
    members
        Each pathway's genes. Numbers become text, and repeats and blanks are dropped.
    source
        Where the pathways came from, with the version, in one phrase.
    details
        Identifiers, links and merged names, for the pathways that have them.
    gene_table
        The identifiers of the pathways' species, if it is not human.

    Examples
    --------
    >>> import dnapath_widgets as dw
    >>> pathways = dw.Pathways({"Repair": ["BRCA1", "TP53"], "Growth": ["EGFR", "KRAS"]})
    >>> list(pathways.search("repair")), list(pathways.with_gene("7157"))
    (['Repair'], ['Repair'])
    """

    def __init__(
        self,
        members: Mapping[Any, Iterable[object]],
        source: str = "the user's own pathways",
        details: Mapping[str, Details] | None = None,
        gene_table: GeneTable | None = None,
    ) -> None:
        self._members = {as_text(name): _as_genes(name, genes) for name, genes in members.items()}
        if len(self._members) < len(members):
            names = pd.Index([as_text(name) for name in members])
            raise InputError(
                f"Pathway names are repeated: {listed(names[names.duplicated()])}. Rename them."
            )
        self._source = source
        self._details = {name: (details or {}).get(name, Details()) for name in self._members}
        self._gene_table = gene_table
        self._notes: tuple[str, ...] = ()

    def __getitem__(self, name: str) -> tuple[str, ...]:
        return self._members[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._members)

    def __len__(self) -> int:
        return len(self._members)

    def __repr__(self) -> str:
        return f"<Pathways: {counted(len(self), 'pathway')} from {self.source}>"

    @property
    def source(self) -> str:
        """Where the pathways came from, with the version."""
        return self._source

    @property
    def notes(self) -> tuple[str, ...]:
        """How the pathways were narrowed down, which decides what a correction covers."""
        return self._notes

    @property
    def info(self) -> pd.DataFrame:
        """Each pathway's ``id``, ``url`` and the names ``merged`` into it; empty where unknown."""
        names = pd.Index(list(self), name="pathway")
        return pd.DataFrame(list(self._details.values()), index=names, columns=Details._fields)

    @property
    def gene_table(self) -> GeneTable:
        """The identifiers of the pathways' species: the bundled human ones by default."""
        return self._gene_table or human_genes()

    def select(self, names: Iterable[str]) -> "Pathways":
        """Keep the named pathways.

        Parameters
        ----------
        names
            One name, or several.

        Returns
        -------
        Pathways
            A new collection, whose `notes` record any narrowing.

        Raises
        ------
        InputError
            If a name is not in the collection.
        """
        names = [names] if isinstance(names, str) else list(names)
        if unknown := [name for name in names if name not in self]:
            raise InputError(f"There is no pathway {listed(unknown)}. Look for it with search().")
        return self._narrowed(names, "by name")

    def search(self, text: str) -> "Pathways":
        """Keep the pathways that have every word of `text` in their name, id or merged names.

        Parameters
        ----------
        text
            Words separated by spaces, in any order and any case.

        Returns
        -------
        Pathways
            A new collection, whose `notes` record any narrowing.
        """
        words = [simplified(word) for word in text.split()]

        def found_in(label: str) -> bool:
            return all(word in simplified(label) for word in words)

        found = (
            name
            for name, details in self._details.items()
            if any(map(found_in, (name, details.id, *details.merged)))
        )
        return self._narrowed(found, f"by a search for “{text}”")

    def with_gene(self, gene: str | int) -> "Pathways":
        """Keep the pathways that hold a gene, given by any of its identifiers.

        Parameters
        ----------
        gene
            A symbol, or another identifier that `gene_table` knows.

        Returns
        -------
        Pathways
            A new collection, whose `notes` record any narrowing.
        """
        table, wanted = self.gene_table, as_text(gene)
        genes = set().union(*self.values())
        spellings = {member for member in genes if plain(member) == plain(wanted)}
        if not spellings and (symbol := table.any_name(wanted)):
            spellings = {member for member in genes if table.any_name(member) == symbol}
        holders = (name for name in self if not spellings.isdisjoint(self[name]))
        return self._narrowed(holders, f"for holding {wanted}")

    def sized(self, min_genes: int = 1, max_genes: int | None = None) -> "Pathways":
        """Keep the pathways that list from `min_genes` to `max_genes` genes.

        Parameters
        ----------
        min_genes, max_genes
            Both limits are included. ``None`` sets no upper limit.

        Returns
        -------
        Pathways
            A new collection.

        Raises
        ------
        InputError
            If `max_genes` is below `min_genes`.
        """
        if max_genes is not None and max_genes < min_genes:
            raise InputError(f"max_genes ({max_genes}) must be at least min_genes ({min_genes}).")
        names = (
            name
            for name, genes in self.items()
            if min_genes <= len(genes) and (max_genes is None or len(genes) <= max_genes)
        )
        return self._derive(names, self._details)

    def merge_similar(self, distance: float = 0.1) -> "Pathways":
        """Let the largest of each cluster of near-duplicates stand for the others.

        Clusters come from complete linkage on one minus the Jaccard index, cut at `distance`
        (Grimes, Potter and Datta 2019). ``info["merged"]`` names the pathways that were absorbed.

        Parameters
        ----------
        distance
            The largest Jaccard distance within a cluster, from 0 to below 1.

        Returns
        -------
        Pathways
            One pathway for each cluster, sorted by name.

        References
        ----------
        Grimes T, Potter SS, Datta S (2019). Integrating gene regulatory pathways into differential
        network analysis of gene expression data. Scientific Reports 9, 5479.
        """
        if not 0 <= distance < 1:
            raise InputError(f"The merging distance must be from 0 to below 1, not {distance}.")
        # A fixed order settles both the linkage's ties and which pathway leads its cluster.
        names = sorted(self, key=lambda name: (-len(self[name]), name))
        clusters: dict[int, list[str]] = {}
        labels = jaccard_clusters([self[name] for name in names], distance)
        for name, label in zip(names, labels, strict=True):
            clusters.setdefault(label, []).append(name)
        details = {}
        for leader, *others in clusters.values():
            earlier = (old for name in (leader, *others) for old in self._details[name].merged)
            details[leader] = self._details[leader]._replace(
                merged=tuple(sorted({*others, *earlier}))
            )
        return self._derive(sorted(details), details)

    def _narrowed(self, names: Iterable[str], how: str) -> "Pathways":
        kept = self._derive(names, self._details)
        if len(kept) < len(self):
            kept._notes += (f"Chose {len(kept):,} of {counted(len(self), 'pathway')} {how}.",)
        return kept

    def _derive(self, names: Iterable[str], details: Mapping[str, Details]) -> "Pathways":
        derived = copy(self)
        derived._members = {name: self[name] for name in names}
        derived._details = {name: details[name] for name in derived}
        return derived


def as_pathways(pathways: Mapping[Any, Iterable[object]]) -> Pathways:
    """Check a mapping from names to genes, and make it a :class:`Pathways` if it is not one."""
    if not isinstance(pathways, Mapping):
        hint = " Read a file with dw.read_pathways." if isinstance(pathways, str | PurePath) else ""
        raise InputError(
            "pathways must map each name to a list of genes, such as {'Repair': ['BRCA1', "
            f"'TP53']}}, not be a {type(pathways).__name__}.{hint}"
        )
    if not pathways:
        raise InputError("There are no pathways to test: the collection is empty.")
    return pathways if isinstance(pathways, Pathways) else Pathways(pathways)


def _as_genes(name: object, genes: Iterable[object]) -> tuple[str, ...]:
    if isinstance(genes, str | bytes) or not isinstance(genes, Iterable):
        raise InputError(
            f"The genes of pathway '{name}' must be a list, such as ['BRCA1', 'TP53'], "
            f"not {genes!r}."
        )
    texts = [
        gene.strip() if type(gene) is str else as_text(gene)
        for gene in genes
        if type(gene) is str or pd.isna(gene) is not True
    ]
    if isinstance(genes, set | frozenset):
        texts.sort()
    return tuple(dict.fromkeys(filter(None, texts)))


def jaccard_clusters(gene_sets: Sequence[Sequence[str]], distance: float) -> list[int]:
    """Label each set with its cluster under complete linkage, cut at a Jaccard `distance`."""
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.sparse import csr_array

    genes, names = pd.factorize(np.array(list(chain.from_iterable(gene_sets)), object))
    starts = np.cumsum([0, *map(len, gene_sets)], dtype=np.int32)
    entries = np.ones(len(genes), np.int32), genes.astype(np.int32), starts
    membership = csr_array(entries, (len(gene_sets), len(names) + 1))
    sets = np.arange(len(gene_sets))
    chosen = sets if len(sets) <= _MOST_AT_ONCE else sets[_have_neighbours(membership, distance)]
    labels = -sets
    if len(chosen) > 1:
        tree = linkage(_pairwise(membership[chosen]), "complete")
        labels[chosen] = fcluster(tree, distance, "distance")
    return labels.tolist()


def _have_neighbours(membership: "csr_array", distance: float) -> NDArray[np.bool_]:
    sizes, by_gene = np.diff(membership.indptr), membership.T.tocsr()
    found = np.zeros(len(sizes), bool)
    for start in range(0, len(sizes), _BLOCK):
        shared = (membership[start : start + _BLOCK] @ by_gene).tocoo()
        first, second = start + shared.row, shared.col
        near = _jaccard(shared.data, sizes[first] + sizes[second]) <= distance
        found[first[near & (first != second)]] = True
    return found


def _pairwise(membership: "csr_array") -> NDArray[np.float64]:
    from scipy.spatial.distance import squareform

    sizes = np.diff(membership.indptr)
    shared = squareform((membership @ membership.T).toarray(), checks=False)
    return _jaccard(shared, squareform(sizes[:, None] + sizes, checks=False))


def _jaccard(shared: NDArray[np.int32], summed_sizes: NDArray[np.int32]) -> NDArray[np.float64]:
    either = summed_sizes - shared
    return (either - shared) / np.maximum(either, 1)
