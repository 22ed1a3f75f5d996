"""Bounds along thermometers and their like."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sudoku_cp.analysis.explain.position import Position, listing
from sudoku_cp.analysis.explain.sets import digits_of
from sudoku_cp.analysis.explain.variants.clue import Clue
from sudoku_cp.analysis.explain.variants.fillings import Fillings
from sudoku_cp.model.primitives import Table


class Rise(NamedTuple):
    low: int
    high: int
    is_strict: bool


def rises_of(clue: Clue) -> list[Rise]:
    """The clue as comparisons of two cells, if that is all that it says."""
    digits = range(1, clue.layout.size + 1)
    rises = []
    for primitive, cells, _ in clue.conditions:
        if not isinstance(primitive, Table) or len(cells) != 2 or clue.cells != clue.variables:
            return []
        for is_strict in (True, False):
            rising = {(a, b) for a in digits for b in digits if b - a >= is_strict}
            if set(primitive.rows) == rising:
                rises.append(Rise(cells[0], cells[1], is_strict))
            elif {(b, a) for a, b in primitive.rows} == rising:
                rises.append(Rise(cells[1], cells[0], is_strict))
    return rises if len(rises) == len(clue.conditions) else []


def about_rises(position: Position, found: Fillings, rises: Sequence[Rise]) -> str:
    chain, last = "", None
    for low, high, is_strict in rises:
        if low != last:
            chain += f" and {position.names[low]}" if chain else position.names[low]
        chain += f" {'<' if is_strict else '≤'} {position.names[high]}"
        last = high
    said = f"By {found.clue.name}, {chain}"
    anchors = _anchors(position, found, rises)
    return f"{said}; {listing(anchors)}" if anchors else said


def _anchors(position: Position, found: Fillings, rises: Iterable[Rise]) -> list[str]:
    """The cells whose own bounds push those of their neighbours."""
    digits = position.puzzle.geometry.digits
    bounds: dict[int, dict[str, int]] = defaultdict(dict)
    for low, high, _ in rises:
        for cell, pushed, end, word in ((low, high, 0, "least"), (high, low, -1, "most")):
            own, other = (digits_of(position.domain(c))[end] for c in (cell, pushed))
            goes_without_saying = own == digits[end] and not position.digits[cell]
            pushes = found.kept[cell] >> own & 1 and not found.kept[pushed] >> other & 1
            if pushes and not goes_without_saying:
                bounds[cell][word] = own
    said = []
    for cell, limits in bounds.items():
        span = " and ".join(f"at {word} {limits[word]}" for word in sorted(limits))
        said.append(f"{position.names[cell]} is {position.digits[cell] or span}")
    return said
