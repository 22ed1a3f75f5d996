"""The verdicts on a block's rows, as arrays: all that a `Result` for each would say."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from sudoku_cp.formats.blocks import Block, Bytes, Flags, are_sound
from sudoku_cp.formats.frames import Rows
from sudoku_cp.model.geometry import Geometry
from sudoku_cp.model.grid import Grid
from sudoku_cp.solving.reasons import clash_reasons, first_faults
from sudoku_cp.solving.result import NO_ANSWER, Result, Status

STATUSES: tuple[Status, ...] = ("unsolvable", "unique", "multiple")
"""By the count of solutions."""


def are_solutions(grids: Bytes, givens: Bytes, geometry: Geometry) -> Flags:
    """Whether each grid solves its givens, by code that shares nothing with the search."""
    fits = (grids >= 1) & (grids <= geometry.size) & ((givens == 0) | (givens == grids))
    sound: Flags = fits.all(axis=1) & are_sound(grids, geometry)
    return sound


@dataclass(frozen=True)
class BlockResults:
    block: Block
    counts: NDArray[np.int64]  # 0, 1, or 2 for two or more
    solutions: Bytes  # zeros where there is none
    others: Bytes  # likewise, the second solutions
    engine: str
    needs_answers: bool = False  # whether a row that states no solution is wrong

    def __len__(self) -> int:
        return len(self.block)

    def take(self, rows: Rows) -> "BlockResults":
        return replace(
            self,
            block=self.block.take(rows),
            counts=self.counts[rows],
            solutions=self.solutions[rows],
            others=self.others[rows],
        )

    @cached_property
    def are_stated(self) -> Flags:
        answers = self.block.answers
        return answers.are_stated if answers else np.zeros(len(self), np.bool_)

    @cached_property
    def are_right(self) -> Flags:
        """Which rows state a grid that solves their puzzle."""
        block, answers = self.block, self.block.answers
        if answers is None:
            return np.zeros(len(self), np.bool_)
        right = answers.are_grids & (self.counts > 0)
        if not np.array_equal(answers.digits, self.solutions):
            right &= (answers.digits == self.solutions).all(axis=1)
        if (rows := np.flatnonzero(answers.are_grids & (self.counts > 1))).size:
            right[rows] = are_solutions(answers.digits[rows], block.givens[rows], block.geometry)
        return right

    @property
    def are_graded(self) -> Flags:
        return self.are_stated | self.needs_answers

    @property
    def are_wrong(self) -> Flags:
        return self.are_graded & ~self.are_right

    def statuses(self) -> list[Status]:
        return [STATUSES[count] for count in self.counts.tolist()]

    def matches(self) -> list[bool | None]:
        matches: list[bool | None] = np.where(self.are_graded, self.are_right, None).tolist()  # type: ignore[call-overload]
        return matches

    def wrong_cells(self) -> list[tuple[str, ...] | None]:
        answers, found = self.block.answers, list[tuple[str, ...] | None]()
        if answers is None:
            return [None] * len(self)
        are_compared = answers.are_grids & (self.counts == 1)
        found = [() if is_compared else None for is_compared in are_compared.tolist()]
        rows = np.flatnonzero(are_compared & ~self.are_right)
        differ = answers.digits[rows] != self.solutions[rows]
        names = tuple(np.array(self.block.geometry.cells, object)[differ.nonzero()[1]].tolist())
        start = 0
        for row, stop in zip(rows.tolist(), differ.sum(axis=1).cumsum().tolist(), strict=True):
            found[row], start = names[start:stop], stop
        return found

    def reasons(self) -> list[str | None]:
        block = self.block
        reasons: list[str | None] = [None] * len(self)
        if (rows := np.flatnonzero(self.counts == 0)).size:
            clashes = clash_reasons(block.givens[rows], block.geometry)
            for row, reason in zip(rows.tolist(), clashes, strict=True):
                reasons[row] = reason
        for row, fault in self._stated_faults():
            reasons[row] = f"{reasons[row]}; {fault}" if reasons[row] else fault
        return reasons

    def _stated_faults(self) -> Iterator[tuple[int, str]]:
        block, answers, wrong = self.block, self.block.answers, self.are_wrong
        for row in np.flatnonzero(wrong & ~self.are_stated).tolist():
            yield row, NO_ANSWER
        if answers is None or not wrong.any():
            return
        for row in np.flatnonzero(self.are_stated & ~answers.are_grids).tolist():
            yield row, f"stated solution: malformed: {answers.errors[row]}"
        rows = np.flatnonzero(wrong & answers.are_grids)
        faults = first_faults(answers.digits[rows], block.givens[rows], block.geometry)
        for row, fault in zip(rows.tolist(), faults, strict=True):
            yield row, f"stated solution: {fault}"

    def results(self) -> Iterator[Result]:
        block, geometry = self.block, self.block.geometry
        counts, names, lines = self.counts.tolist(), block.names(), block.lines.tolist()
        matches, reasons, wrong_cells = self.matches(), self.reasons(), self.wrong_cells()

        def grid(grids: Bytes, row: int) -> Grid:
            return Grid(tuple(grids[row].tobytes()), geometry)

        for row, count in enumerate(counts):
            yield Result(
                status=STATUSES[count],
                file=block.file,
                line=lines[row] or None,
                name=names[row],
                puzzle=block.puzzle(row),
                solution=grid(self.solutions, row) if count > 0 else None,
                other_solution=grid(self.others, row) if count > 1 else None,
                solution_matches=matches[row],
                reason=reasons[row],
                engine=self.engine,
                wrong_cells=wrong_cells[row],
            )
