"""A simulated study: data, pathways and the truth behind them."""

from dataclasses import dataclass, replace
from math import comb
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ..core.design import Floats
from ..core.options import Option
from ..genesets.pathways import Pathways
from ..io.dataset import pack
from ..results.contents import SIGNIFICANCE
from ..results.result import Result
from .networks import draw_graphs, draw_partial_correlations, draw_samples
from .performance import performance

if TYPE_CHECKING:
    from anndata import AnnData

GROUPS = ("A", "B")
_SOURCE = "a simulation"
_N_SAMPLES = Option("n_samples", int, 100, "Samples in each group.", minimum=3, maximum=100_000)
_N_GENES = Option("n_genes", int, 500, "Genes in all.", minimum=10, maximum=4000)
_N_PATHWAYS = Option("n_pathways", int, 20, "Pathways of about 20 genes.", minimum=1, maximum=4000)
_N_HUBS = Option("n_hubs", int, 9, "Genes linked to half of each of their pathways.", minimum=0)
_KNOWLEDGE = Option("knowledge", float, 1.0, "The share of genes known.", minimum=0, maximum=1)
_SEED = Option("seed", int, 0, "The same seed gives the same study.", minimum=0)


@dataclass(frozen=True, eq=False, repr=False)
class Simulation:
    """Two groups' samples from known networks.

    Attributes
    ----------
    data
        Samples by genes, with the groups ``"A"`` and ``"B"`` in ``.obs["group"]``.
    pathways
        The true pathways.
    networks
        The groups' true partial correlations, of shape ``(2, genes, genes)``.
    """

    data: "AnnData"
    pathways: Pathways
    networks: Floats

    @property
    def true_edges(self) -> set[tuple[str, str]]:
        """The pairs that are linked in one group only, each in sorted order."""
        genes = self.data.var_names
        first, second = np.nonzero(np.triu((self.networks[0] != 0) != (self.networks[1] != 0)))
        return set(zip(genes[first], genes[second], strict=True))

    @property
    def true_genes(self) -> set[str]:
        """The genes at either end of one of the `true_edges`."""
        return {gene for edge in self.true_edges for gene in edge}

    @property
    def true_pathways(self) -> set[str]:
        """The pathways that hold both ends of one of the `true_edges`."""
        edges = self.true_edges
        return {
            name
            for name, genes in self.pathways.items()
            if any(first in genes and second in genes for first, second in edges)
        }

    def resample(self, n_samples: int, seed: int) -> "Simulation":
        """Draw other samples from the same networks.

        Parameters
        ----------
        n_samples
            Samples in each group.
        seed
            The seed of the random numbers.

        Returns
        -------
        Simulation
            With new `data`, and the same pathways and networks.
        """
        return replace(self, data=_draw_data(self.networks, n_samples, seed))

    def misspecified(self, knowledge: float, seed: int = 0) -> Pathways:
        """Replace some of each pathway's genes by genes from outside it, at random.

        Parameters
        ----------
        knowledge
            The share of each pathway's genes to keep, from 0 to 1.
        seed
            The seed of the random numbers.

        Returns
        -------
        Pathways
            The altered pathways, under the same names.
        """
        knowledge, random = _KNOWLEDGE.check(knowledge), np.random.default_rng(_SEED.check(seed))
        known = {}
        for name, genes in self.pathways.items():
            outsiders = random.permutation(self.data.var_names.difference(genes))
            known[name] = [
                *random.permutation(genes)[: round(knowledge * len(genes))],
                *outsiders[: round((1 - knowledge) * len(genes))],
            ]
        return Pathways(known, f"{_SOURCE}, with {knowledge:.0%} of their genes known")

    def evaluate(self, result: Result, alpha: float = SIGNIFICANCE) -> pd.DataFrame:
        """Score a result against the truth, one row a level.

        As in the paper, a pathway is called by its unadjusted p-value, and a gene or edge by its
        step-down p-value in any pathway.

        Parameters
        ----------
        result
            A comparison of `data`.
        alpha
            The significance level.

        Returns
        -------
        pandas.DataFrame
            For pathways, genes and edges: ``sensitivity``, ``specificity``, the true discovery and
            non-discovery rates ``tdr`` and ``tndr``, ``f1`` and the Matthews correlation ``mcc``.

        References
        ----------
        Grimes T, Potter SS, Datta S (2019). Integrating gene regulatory pathways into differential
        network analysis of gene expression data. Scientific Reports 9, 5479.
        """
        pathways, genes = result.pathways, result.genes
        edges = pd.concat(map(result.edges, pathways.index))
        edges = edges[edges["padj"] <= alpha]
        n_genes = self.data.n_vars
        rows = {
            "pathway": performance(
                set(pathways.index[pathways["pvalue"] <= alpha]) & set(self.pathways),
                self.true_pathways,
                len(self.pathways),
            ),
            "gene": performance(
                set(genes["gene"][genes["padj"] <= alpha]), self.true_genes, n_genes
            ),
            "edge": performance(
                set(zip(edges["gene1"], edges["gene2"], strict=True)),
                self.true_edges,
                comb(n_genes, 2),
            ),
        }
        return pd.DataFrame(rows).T.rename_axis("level")

    def __repr__(self) -> str:
        return (
            f"<Simulation: {self.data.n_obs:,} samples, {self.data.n_vars:,} genes, "
            f"{len(self.true_pathways)} of {len(self.pathways)} pathways rewired>"
        )


def simulate(
    n_samples: int = _N_SAMPLES.default,
    *,
    n_genes: int = _N_GENES.default,
    n_pathways: int = _N_PATHWAYS.default,
    n_hubs: int = _N_HUBS.default,
    seed: int = _SEED.default,
) -> Simulation:
    """Draw two networks that differ in a few genes, and `n_samples` samples from each.

    The design and the defaults are those of Grimes et al. (2019).

    Parameters
    ----------
    n_samples
        Samples in each group.
    n_genes
        Genes in all.
    n_pathways
        The number of pathways, of about 20 genes each.
    n_hubs
        The number of genes that are linked to half of each of their pathways.
    seed
        The same seed gives the same study.

    Returns
    -------
    Simulation
        The data, the pathways and the true networks.

    References
    ----------
    Grimes T, Potter SS, Datta S (2019). Integrating gene regulatory pathways into differential
    network analysis of gene expression data. Scientific Reports 9, 5479.

    Examples
    --------
    >>> import dnapath_widgets as dw
    >>> study = dw.simulate(250, n_genes=100, n_pathways=4, n_hubs=3)
    >>> result = dw.compare(study.data, study.pathways, groupby="group", progress=False)
    >>> list(study.evaluate(result).columns)
    ['sensitivity', 'specificity', 'tdr', 'tndr', 'f1', 'mcc']
    """
    random = np.random.default_rng(_SEED.check(seed))
    members, edges = draw_graphs(
        _N_GENES.check(n_genes), _N_PATHWAYS.check(n_pathways), _N_HUBS.check(n_hubs), random
    )
    networks = draw_partial_correlations(edges, random)
    data = _draw_data(networks, n_samples, seed)
    pathways = {
        name: data.var_names[genes]
        for name, genes in zip(_numbered("Pathway ", n_pathways), members, strict=True)
    }
    return Simulation(data, Pathways(pathways, _SOURCE), networks)


def _draw_data(networks: Floats, n_samples: int, seed: int) -> "AnnData":
    n_samples, random = _N_SAMPLES.check(n_samples), np.random.default_rng([_SEED.check(seed), 1])
    values = np.vstack([draw_samples(network, n_samples, random) for network in networks])
    table = pd.DataFrame(values, _numbered("sample", len(values)), _numbered("gene", len(values.T)))
    return pack(table, pd.DataFrame({"group": np.repeat(GROUPS, n_samples)}))


def _numbered(prefix: str, count: int) -> list[str]:
    return [f"{prefix}{number:0{len(str(count))}}" for number in range(1, count + 1)]
