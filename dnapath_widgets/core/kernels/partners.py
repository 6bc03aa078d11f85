"""Picks each gene's most changed correlations."""

from ..design import Floats, Integers
from .jit import inlined, kernel


@kernel
def keep_partners(
    before: Floats, after: Floats, start: int, changes: Floats, partners: Integers
) -> None:
    """Offer each pair of genes to both genes' lists of gains and of losses.

    The correlations' rows and columns both begin at the gene `start`. `changes` and `partners`
    are by kind, place and gene, with the largest change first.
    """
    last = changes.shape[1] - 1
    for row in range(len(before)):
        gene = start + row
        for column in range(row + 1, before.shape[1]):
            other, gain = start + column, abs(after[row, column]) - abs(before[row, column])
            if gain > min(changes[0, last, gene], changes[0, last, other]):
                _offer(changes[0], partners[0], gene, other, gain)
                _offer(changes[0], partners[0], other, gene, gain)
            if -gain > min(changes[1, last, gene], changes[1, last, other]):
                _offer(changes[1], partners[1], gene, other, -gain)
                _offer(changes[1], partners[1], other, gene, -gain)


@inlined
def _offer(changes: Floats, partners: Integers, gene: int, partner: int, change: float) -> None:
    for place in range(len(changes)):
        if change > changes[place, gene]:
            change, changes[place, gene] = changes[place, gene], change
            partner, partners[place, gene] = partners[place, gene], partner
