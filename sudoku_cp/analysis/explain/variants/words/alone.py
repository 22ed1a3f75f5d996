"""Why one clue, of any kind, leaves its cells what it does."""

from functools import reduce
from operator import or_
from typing import NamedTuple

from sudoku_cp.analysis.explain.position import Position, listing
from sudoku_cp.analysis.explain.sets import digits_of
from sudoku_cp.analysis.explain.variants.fillings import Fillings
from sudoku_cp.analysis.explain.variants.words.phrases import (
    MOST_LISTED,
    capitalized,
    few_ways,
    holding,
    source_of,
)
from sudoku_cp.analysis.explain.variants.words.rises import about_rises, rises_of
from sudoku_cp.analysis.explain.variants.words.sums import about_sum, cage_options, equation, leaves
from sudoku_cp.model.rules.base import Rule

LONGEST_QUOTED = 120
"""Nor is a longer statement of a rule."""
TIGHT = 3
"""A cell with so few candidates is worth naming as a cause."""


class Reason(NamedTuple):
    technique: str
    because: str


def reason(position: Position, found: Fillings) -> Reason:
    """Why a stated clue has no use for some of its candidates."""
    clue = found.clue
    if clue.total and clue.total.is_plain:
        left = clue.total.given(position.digits)
        said = f"{capitalized(clue.name)} sums to {clue.total.value}"
        if left != clue.total:
            said += f" and has {clue.total.value - left.value} so far"
        return Reason("combinations", said + about_sum(position, found, left))
    if clue.total:
        left = clue.total.given(position.digits)
        said = f"By {clue.name}, {equation(position, clue.total)}"
        if left != clue.total:
            said += f", which with the written digits {leaves(position, left)}"
        return Reason("bounds", said + about_sum(position, found, left))
    if rises := rises_of(clue):
        return Reason("bounds", about_rises(position, found, rises))
    return Reason("rule", _about_any(position, found))


def options(position: Position, found: Fillings) -> str:
    """The combinations of a cage, or else the ways of any clue, if they are few."""
    return cage_options(position, found) or few_ways(position, found)


def by_rule(name: str, rule: Rule, evidence: str = "") -> str:
    """A clue's name, what its rule says if that is short and not in the name, and what follows."""
    sentence = rule.describe().rstrip(".")
    if len(sentence) > LONGEST_QUOTED or sentence in name:
        sentence = ""
    said = "; ".join(filter(None, (sentence[:1].lower() + sentence[1:], evidence)))
    return f"By {name}, {said}" if said else f"By {name}"


def _about_any(position: Position, found: Fillings) -> str:
    clue = found.clue
    if len(clue.cells) == 1:
        return by_rule(clue.name, clue.rules[0])
    evidence = holding(position, source_of(position, found)) or few_ways(position, found)
    return by_rule(clue.name, clue.rules[0], evidence or _about_the_tightest(position, found))


def _about_the_tightest(position: Position, found: Fillings) -> str:
    """With too many ways to list, point to the cells that leave the others least room."""
    cells = position.open_cells(found.clue.cells)
    unused = position.union(cells) & ~reduce(or_, (found.kept[cell] for cell in cells))
    if all(not position.masks[cell] & ~found.kept[cell] & ~unused for cell in cells):
        return f"there is no room in it for {listing(digits_of(unused), 'or')}"
    tight = [cell for cell in found.clue.cells if position.domain(cell).bit_count() <= TIGHT]
    if 0 < len(tight) <= MOST_LISTED:
        return listing(holding(position, cell) for cell in tight)
    return "each digit needs others that fit with it"
