"""Many plain puzzles as arrays, with no Python object for each. Any container may yield them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sudoku_cp.formats.columns.grids import coding_of, grid_column, with_grids
from sudoku_cp.formats.columns.houses import are_sound
from sudoku_cp.formats.columns.texts import Bytes, Flags, Indexes, Texts
from sudoku_cp.formats.entry import Entry, Origin, amended
from sudoku_cp.formats.frames import Frame, Rows, values_of
from sudoku_cp.model.geometry import CLASSIC, Geometry
from sudoku_cp.model.grid import Grid
from sudoku_cp.model.puzzle import Puzzle

__all__ = ["Answers", "Block", "Bytes", "Flags", "Indexes", "with_puzzle"]

FEWEST_ROWS = 4  # a shorter run of plain rows is not worth a block


class Answers(NamedTuple):
    """The solutions that rows state, right or wrong."""

    digits: Bytes  # zeros where there is no grid
    are_grids: Flags
    errors: NDArray[np.object_]  # why what a row states is no grid; None if it is, or is nothing

    @property
    def are_stated(self) -> Flags:
        return self.are_grids if self.are_grids.all() else self.are_grids | self.errors.astype(bool)

    def take(self, rows: Rows) -> "Answers":
        return Answers(self.digits[rows], self.are_grids[rows], self.errors[rows])


@dataclass(frozen=True)
class Block:
    """Records of one input, in order, each a plain puzzle of one size."""

    geometry: Geometry
    lines: Indexes
    givens: Bytes  # (n, cells) digits
    answers: Answers | None  # if the input has a place for them
    frame: Frame  # the rows as the input has them
    texts: Texts | None = None  # what `--passed` copies
    warnings: tuple[str, ...] = ()  # that go for every row
    file: str | None = None
    origin: Origin = Origin()

    def __len__(self) -> int:
        return len(self.givens)

    @property
    def stated(self) -> Bytes | None:
        return self.answers.digits if self.answers else None

    def names(self) -> list[str | None]:
        if self.frame.name is None:
            return [None] * len(self)
        values = values_of(self.frame.columns[self.frame.name])
        return [
            str(value).strip() or None if type(value) in (str, int) else None for value in values
        ]

    def take(self, rows: Rows) -> "Block":
        """The rows of a slice, of an array of flags, or of an array of indexes."""
        if not isinstance(rows, slice) and rows.dtype == np.bool_:
            if rows.all():
                return self
            rows = np.flatnonzero(rows)
        return replace(
            self,
            lines=self.lines[rows],
            givens=self.givens[rows],
            answers=self.answers.take(rows) if self.answers else None,
            frame=self.frame.take(rows),
            texts=None if self.texts is None else self.texts[rows],
        )

    def with_grids(self, givens: Bytes, stated: Bytes | None) -> "Block":
        """The same rows with other puzzles and solutions."""
        answers = self.answers
        if answers and stated is not None:
            answers = answers._replace(digits=stated)
        has_stated = answers.are_grids if answers else np.zeros(len(self), np.bool_)
        frame = with_grids(self.frame, givens, stated, has_stated)
        return replace(self, givens=givens, answers=answers, frame=frame, texts=None)

    def __getstate__(self) -> dict[str, object]:
        """Another process needs only the digits."""
        return self.__dict__ | {"frame": Frame({}), "texts": None}

    def puzzle(self, row: int) -> Puzzle:
        return Puzzle._plain(self.geometry, tuple(self.givens[row].tobytes()))

    def entry(self, row: int) -> Entry:
        return next(self.take(slice(row, row + 1)).entries())

    def entries(self) -> Iterator[Entry]:
        """The rows as they would be read singly."""
        nothing = [None] * len(self)
        answers, geometry = self.answers, self.geometry
        texts = nothing if self.texts is None else self.texts.raws()
        errors = answers.errors.tolist() if answers else nothing
        shared = Entry(file=self.file, warnings=self.warnings, _origin=self.origin)
        for row, (line, name) in enumerate(zip(self.lines.tolist(), self.names(), strict=True)):
            solution = None
            if answers and answers.are_grids[row]:
                solution = Grid(tuple(answers.digits[row].tobytes()), geometry)
            yield amended(
                shared,
                puzzle=self.puzzle(row),
                line=line or None,
                name=name,
                solution=solution,
                solution_error=errors[row],
                _text=texts[row],
                _row=(self.frame, row),
            )

    def runs(self, plain: Flags, margin: int) -> Iterator[slice]:
        """The runs of plain rows that are worth a block, less a margin at each end.

        A small puzzle whose givens clash is not plain: it may get a warning about its boxes.
        """
        if self.geometry != CLASSIC:
            plain = plain & are_sound(self.givens, self.geometry)
        edges = np.flatnonzero(np.diff(plain, prepend=False, append=False))
        for start, stop in edges.reshape(-1, 2).tolist():
            if stop - start >= (FEWEST_ROWS + 2 * margin if margin else 1):
                yield slice(start + margin, stop - margin)


def with_puzzle(entry: Entry, puzzle: Puzzle, solution: Grid | None) -> Entry:
    """The same record with another puzzle and solution, written as its own were."""
    frame, row = entry._frame, None
    if frame and frame.puzzle and puzzle.is_plain:
        row = (_with_grid(frame, puzzle, solution), 0)
    elif frame:
        row = (Frame(frame.others(), name=frame.name), 0)
    return amended(entry, puzzle=puzzle, solution=solution, _text=None, _row=row)


def _with_grid(frame: Frame, puzzle: Puzzle, solution: Grid | None) -> Frame:
    def coding(names: tuple[str, ...], known: Any) -> Any:
        found = known or coding_of(grid_column(frame, names))
        return found if found and found.size == puzzle.size else _OneLine(puzzle.geometry)

    codings = coding(frame.puzzle, frame.codings[0]), coding(frame.solution, frame.codings[1])
    stated = np.array([solution.flat], np.uint8) if solution else None
    givens = np.array([puzzle.givens], np.uint8)
    return with_grids(frame._replace(codings=codings), givens, stated, np.ones(1, np.bool_))


class _OneLine(NamedTuple):
    """Writes grids whose own layout is not known."""

    geometry: Geometry

    def write(self, digits: Bytes) -> list[str]:
        return [str(Grid(tuple(row), self.geometry)) for row in digits.tolist()]
