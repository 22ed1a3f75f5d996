"""Why clues that must be filled together leave their cells what they do."""

from collections.abc import Sequence

from sudoku_cp.analysis.explain.position import Position
from sudoku_cp.analysis.explain.sets import digits_of
from sudoku_cp.analysis.explain.variants.clue import Clue
from sudoku_cp.analysis.explain.variants.fillings import Fillings, fillings_of
from sudoku_cp.analysis.explain.variants.words.phrases import (
    MOST_LISTED,
    a_number,
    about_ways,
    readings,
)
from sudoku_cp.analysis.explain.variants.words.sums import as_sums, is_cage


def about_joint(position: Position, found: Fillings, clues: Sequence[Clue], whole: str) -> str:
    """The ways of some clues together; or what is left to each; or why one candidate fails.

    `whole` names all that must be filled, as in "row 3".
    """
    if ways := about_ways(position, found):
        return ways
    if left := [said for clue in clues if (said := _left_to(position, found, clue))]:
        return f", which leaves only {', and '.join(left)}"
    return f"; {_one_failure(position, found, clues, whole)}"


def _left_to(position: Position, joint: Fillings, clue: Clue) -> str:
    """A cage's combinations, or another clue's ways, if the rest leave it fewer, and few."""
    cells = position.open_cells(clue.cells)
    alone = fillings_of(clue, tuple(map(position.domain, clue.variables)))
    if is_cage(position, clue):
        left = joint.combinations(cells)
        if 0 < len(left) <= MOST_LISTED and left != alone.combinations(cells):
            return f"{as_sums(left)} for {position.named(cells)}"
    left = joint.ways(cells, MOST_LISTED)
    if left and left != alone.ways(cells, MOST_LISTED):
        return f"{readings(left)} for {position.named(cells)}"
    return ""


def _one_failure(position: Position, joint: Fillings, clues: Sequence[Clue], whole: str) -> str:
    """What the first candidate to go would leave to each clue."""
    lost = [
        (cell, digit)
        for cell in sorted(joint.kept)
        for digit in digits_of(position.masks[cell] & ~joint.kept[cell])
    ]
    cell, digit = lost[0]
    opening = "for instance, " if len(lost) > 1 else ""
    supposed = f"{opening}{a_number(digit)} in {position.names[cell]} would leave"
    left = []
    for clue in clues:
        found = _supposing(position, clue, cell, digit)
        if not found.ends:
            return f"{supposed} no way to fill {clue.name}"
        cells = position.open_cells(clue.cells)
        if ways := found.ways(cells, MOST_LISTED):
            left.append(f"{readings(ways)} for {position.named(cells)}")
    if not left:
        return f"{supposed} no way to fill {whole}"
    return f"{supposed} only {', and '.join(left)}, and with that no way to fill {whole}"


def _supposing(position: Position, clue: Clue, cell: int, digit: int) -> Fillings:
    """The ways to fill a clue once a digit is written, in it or elsewhere."""
    masks = {variable: position.domain(variable) for variable in clue.variables}
    for other in clue.cells:
        if other == cell:
            masks[other] = 1 << digit
        elif position.layout.peers[cell] >> other & 1:
            masks[other] &= ~(1 << digit)
    return Fillings(clue, tuple(masks.values()))
