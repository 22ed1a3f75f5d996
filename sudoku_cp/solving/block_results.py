"""The verdicts on a block's rows, as arrays: all that a `Result` for each would say."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sudoku_cp.formats.blocks import Block, Bytes, Flags
from sudoku_cp.formats.columns.houses import are_sound
from sudoku_cp.formats.frames import Rows
from sudoku_cp.model.geometry import Geometry
from sudoku_cp.model.grid import Grid
from sudoku_cp.solving.reasons import Sentences, clash_reasons, first_faults
from sudoku_cp.solving.result import NO_ANSWER, STATED, Result, Status

STATUSES: tuple[Status, ...] = ("unsolvable", "unique", "multiple")
"""By the count of solutions."""


def are_solutions(grids: Bytes, givens: Bytes, geometry: Geometry) -> Flags:
    """Whether each grid solves its givens, by code that shares nothing with the search."""
    fits = (grids >= 1) & (grids <= geometry.size) & ((givens == 0) | (givens == grids))
    sound: Flags = fits.all(axis=1) & are_sound(grids, geometry)
    return sound


def are_right(
    stated: Bytes, givens: Bytes, solutions: Bytes, counts: NDArray[Any], geometry: Geometry
) -> Flags:
    """Whether each stated grid solves its puzzle, given a solution and the count of them."""
    right = counts > 0
    if not np.array_equal(stated, solutions):
        right &= (stated == solutions).all(axis=1)
    if (several := ~right & (counts > 1)).any():
        right[several] = are_solutions(stated[several], givens[several], geometry)
    return right


@dataclass(frozen=True)
class BlockResults:
    block: Block
    counts: NDArray[np.int64]  # 0, 1, or 2 for two or more
    solutions: Bytes  # zeros where there is none
    others: Bytes  # likewise, the second solutions
    engine: str
    are_right: Flags  # which rows state a grid that solves their puzzle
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
            are_right=self.are_right[rows],
        )

    @cached_property
    def are_stated(self) -> Flags:
        answers = self.block.answers
        return answers.are_stated if answers else np.zeros(len(self), np.bool_)

    @property
    def are_graded(self) -> Flags:
        return self.are_stated | self.needs_answers

    @property
    def are_wrong(self) -> Flags:
        return self.are_graded & ~self.are_right

    def statuses(self) -> list[Status]:
        return [STATUSES[count] for count in self.counts.tolist()]

    def matches(self) -> list[bool | None]:
        matches = self.are_right.astype(object)
        matches[~self.are_graded] = None
        return list(matches.tolist())

    def wrong_cells(self) -> list[tuple[str, ...] | None]:
        answers = self.block.answers
        if answers is None:
            return [None] * len(self)
        are_compared = answers.are_grids & (self.counts == 1)
        found: list[tuple[str, ...] | None] = [
            () if is_compared else None for is_compared in are_compared.tolist()
        ]
        rows = np.flatnonzero(are_compared & ~self.are_right)
        differ = answers.digits[rows] != self.solutions[rows]
        names = tuple(np.array(self.block.geometry.cells, object)[differ.nonzero()[1]].tolist())
        start = 0
        for row, stop in zip(rows.tolist(), differ.sum(axis=1).cumsum().tolist(), strict=True):
            found[row], start = names[start:stop], stop
        return found

    def reasons(self) -> list[str | None]:
        block, unsolvable = self.block, self.counts == 0
        reasons = self._stated_faults()
        if unsolvable.any():
            clashes = np.empty(len(self), object)
            clashes[unsolvable] = clash_reasons(block.givens[unsolvable], block.geometry)
            both = clashes.astype(bool) & self.are_wrong
            clashes[both] += "; " + reasons[both]
            reasons = np.where(clashes.astype(bool), clashes, reasons)
        return list(reasons.tolist())

    def _stated_faults(self) -> Sentences:
        block, answers, wrong = self.block, self.block.answers, self.are_wrong
        faults = np.empty(len(self), object)
        faults[wrong & ~self.are_stated] = NO_ANSWER
        if answers and wrong.any():
            rows = self.are_stated & ~answers.are_grids
            faults[rows] = f"{STATED}malformed: " + answers.errors[rows]
            rows = wrong & answers.are_grids
            faults[rows] = first_faults(
                answers.digits[rows], block.givens[rows], block.geometry, STATED
            )
        return faults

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
