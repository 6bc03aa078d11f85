"""Data from DINGO's own model (Ha et al. 2015, section 4)."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ..core.design import Floats
from ..core.glasso import partial_correlations
from ..core.scores import to_condensed
from .networks import draw_partial_correlations

_LOADED_SHARE = 0.2


@dataclass(frozen=True, eq=False)
class DingoTruth:
    """``y = G y + e``, where ``Cov(e | x) = Q x x' Q' + Psi``.

    Examples
    --------
    >>> random = np.random.default_rng(0)
    >>> truth = DingoTruth.draw(10, random)
    >>> truth.sample(np.repeat([[1, 1], [1, -1]], 75, axis=0), random).shape
    (150, 10)
    """

    global_component: Floats
    coefficients: Floats
    noise: Floats

    @classmethod
    def draw(
        cls, n_genes: int, random: np.random.Generator, *, effect: float = 1.0, n_terms: int = 2
    ) -> Self:
        """Draw G on a Barabási-Albert tree, and a Q in whose every column a fifth of genes load.

        Loadings are from a half to one times `effect` in size, and Psi is from 0.5 to 1.5.
        """
        import networkx as nx

        tree = nx.barabasi_albert_graph(n_genes, 1, seed=random)
        edges = nx.to_numpy_array(tree, range(n_genes), dtype=bool)
        shape = n_genes, n_terms
        loaded = random.permuted(np.indices(shape)[0], axis=0) < _LOADED_SHARE * n_genes
        sizes = effect * random.uniform(0.5, 1, shape) * random.choice([-1, 1], shape)
        global_component = draw_partial_correlations(edges[np.newaxis], random)[0]
        return cls(global_component, loaded * sizes, random.uniform(0.5, 1.5, n_genes))

    def residuals(self, covariates: Floats, random: np.random.Generator) -> Floats:
        """Draw e for each row x of `covariates`."""
        loadings = covariates @ self.coefficients.T
        factors = random.standard_normal((len(loadings), 1))
        return factors * loadings + random.standard_normal(loadings.shape) * np.sqrt(self.noise)

    def sample(self, covariates: Floats, random: np.random.Generator) -> Floats:
        """Draw y for each row x of `covariates`."""
        return self.residuals(covariates, random) @ np.linalg.inv(self._mixing).T

    def network(self, covariate: Floats) -> Floats:
        """Return the condensed partial correlations at one x (equation 2)."""
        loadings = self.coefficients @ covariate
        local = np.linalg.inv(np.outer(loadings, loadings) + np.diag(self.noise))
        return to_condensed(partial_correlations(self._mixing.T @ local @ self._mixing))

    @property
    def _mixing(self) -> Floats:
        return np.eye(len(self.noise)) - self.global_component
