"""A printable booklet: sheets of puzzles, and their solutions at the back."""

from collections.abc import Iterable, Iterator
from tempfile import TemporaryFile
from typing import NamedTuple

from sudoku_cp.model.puzzle import Puzzle
from sudoku_cp.solving.result import Result
from sudoku_cp.views.pages import CLOSING, figure, opening
from sudoku_cp.views.svg import draw

LARGEST_SMALL_GRID = 12
"""A larger grid needs the whole width of a sheet."""


class Layout(NamedTuple):
    across: int
    down: int

    @property
    def places(self) -> int:
        return self.across * self.down


def booklet(results: Iterable[Result]) -> Iterator[str]:
    """The page in parts, a sheet at a time; nothing if no result has a puzzle.

    The solutions wait in a temporary file, so memory does not grow with the set.
    """
    front, back = _Sheets(), _Sheets()
    number = 0
    with TemporaryFile("w+", encoding="utf-8") as solutions:
        for result in results:
            puzzle = result.puzzle
            if puzzle is None:
                continue
            number += 1
            if number == 1:
                yield opening("Sudoku")
            label = f"{number}. {result.name}" if result.name else str(number)
            note = "" if result.status == "unique" else f" ({result.status})"
            unsolved = figure(draw(puzzle), label, above=True)
            solved = figure(draw(puzzle, result.solution, notes=False), label + note, above=True)
            yield from front.add(unsolved, _front_layout(puzzle))
            solutions.writelines(back.add(solved, _back_layout(puzzle)))
        if number:
            yield from front.finish()
            yield '<h2 class="back">Solutions</h2>\n'
            solutions.seek(0)
            while lines := solutions.readlines(2**16):
                yield "".join(lines)
            yield from back.finish()
            yield CLOSING


def _front_layout(puzzle: Puzzle) -> Layout:
    if puzzle.geometry.width > LARGEST_SMALL_GRID:
        return Layout(1, 2)
    return Layout(2, 2) if puzzle.rules or puzzle.candidates else Layout(2, 3)


def _back_layout(puzzle: Puzzle) -> Layout:
    return Layout(2, 3) if puzzle.geometry.width > LARGEST_SMALL_GRID else Layout(3, 4)


class _Sheets:
    """Fills sheets in turn. Each has the layout of its figure that needs the most room."""

    def __init__(self) -> None:
        self._figures: list[str] = []
        self._layouts: list[Layout] = []

    def add(self, drawn: str, layout: Layout) -> Iterator[str]:
        """Take a figure. If it does not fit, the sheet so far comes out, and it starts the next."""
        if len(self._figures) >= min(other.places for other in [*self._layouts, layout]):
            yield from self.finish()
        self._figures.append(drawn)
        self._layouts.append(layout)

    def finish(self) -> Iterator[str]:
        if self._figures:
            across, down = min(self._layouts, key=lambda layout: layout.places)
            content = "\n".join(self._figures)
            style = f"--across: {across}; --down: {down}"
            yield f'<section class="sheet" style="{style}">{content}</section>\n'
        self._figures, self._layouts = [], []
