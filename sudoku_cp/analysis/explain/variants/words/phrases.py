"""Small pieces of sentences about numbers, cells and the ways to fill a clue."""

from collections.abc import Iterable, Sequence

from sudoku_cp.analysis.explain.position import Position, listing
from sudoku_cp.analysis.explain.sets import digits_of
from sudoku_cp.analysis.explain.variants.fillings import Fillings
from sudoku_cp.model.masks import mask_of

MOST_LISTED = 6
"""A longer list of combinations, ways or values is no help to a reader."""
COUNTS = ["no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]


def capitalized(text: str) -> str:
    return text[:1].upper() + text[1:]


def spelled(count: int) -> str:
    return COUNTS[count] if count < len(COUNTS) else str(count)


def a_number(number: int) -> str:
    """As in "a 4" and "an 18"."""
    return f"an {number}" if number in (11, 18) or str(number)[0] == "8" else f"a {number}"


def holding(position: Position, cell: int | None) -> str:
    """What is known of a cell, if anything."""
    if cell is None:
        return ""
    name, mask = position.names[cell], position.domain(cell)
    lacks = mask_of(position.puzzle.geometry.digits) & ~mask
    if not lacks:
        return ""
    if lacks.bit_count() < mask.bit_count():
        return f"{name} is not {listing(digits_of(lacks), 'or')}"
    return f"{name} is {listing(digits_of(mask), 'or')}"


def source_of(position: Position, found: Fillings) -> int | None:
    """Of a clue's two cells, or two open cells, the one that narrows the other."""
    cells = found.clue.cells
    pair = cells if len(cells) == 2 else position.open_cells(cells)
    steady = [cell for cell in pair if found.kept[cell] == position.domain(cell)]
    return steady[0] if len(pair) == 2 and len(steady) == 1 else None


def about_ways(position: Position, found: Fillings) -> str:
    said = few_ways(position, found)
    return f"; {said}" if said else ""


def few_ways(position: Position, found: Fillings) -> str:
    """The ways to fill the open cells, if they are few."""
    cells = position.open_cells(found.clue.cells)
    ways = found.ways(cells, MOST_LISTED)
    if not ways:
        return ""
    if len(ways) == 1 or len(cells) == 1:
        return "nothing else fits"
    return f"{position.named(cells)} can only read {readings(ways)}"


def readings(ways: Iterable[Sequence[int]]) -> str:
    """As in "1-2-4 or 4-2-1"."""
    return listing(("-".join(map(str, way)) for way in ways), "or")
