"""The warning for a line that leaps between two cells, which is usually a slip in typing."""

from collections.abc import Iterator
from itertools import islice

from sudoku_cp.model.puzzle import Puzzle
from sudoku_cp.model.rules.base import briefly, with_parts
from sudoku_cp.model.rules.paths import gap_in

MOST_GAPS = 3
"""A puzzle with more than these has such lines on purpose."""


def gap_warnings(puzzle: Puzzle) -> tuple[str, ...]:
    return tuple(islice(_gaps(puzzle), MOST_GAPS))


def _gaps(puzzle: Puzzle) -> Iterator[str]:
    for rule in with_parts(puzzle.rules):
        if gap := gap_in(rule):
            yield f"{briefly(rule)} has a gap: {gap[0]} and {gap[1]} do not touch"
