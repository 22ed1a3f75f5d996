"""A block's rows and their verdicts, as the columns of records and as lines."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from sudoku_cp.formats.blocks import Block, Bytes, Flags
from sudoku_cp.formats.columns.texts import LARGEST, one_lines
from sudoku_cp.formats.frames import Column
from sudoku_cp.model.geometry import Geometry
from sudoku_cp.model.grid import one_line
from sudoku_cp.solving.block_results import STATUSES, BlockResults
from sudoku_cp.views.columns import Part, Same, WordLists, Words, fill
from sudoku_cp.views.terminal import Style, safe


class GridColumn(NamedTuple):
    """Grids, which are in the one-line form as text, and digits in an array."""

    digits: Bytes
    geometry: Geometry
    present: Flags | None = None

    def tolist(self) -> Words:
        if self.geometry.size <= LARGEST:
            lines = Words(one_lines(self.digits, self.geometry.size))
        else:
            lines = Words(one_line(row, self.geometry) for row in self.digits.tolist())
        if self.present is not None:
            for row in np.flatnonzero(~self.present).tolist():
                lines[row] = None
        return lines

    def __array__(self, dtype: Any = None, copy: Any = None) -> Bytes:
        return self.digits


def _grids(digits: Bytes | None, geometry: Geometry, present: Flags) -> Column:
    if digits is None or not present.any():
        return Same(None)
    return GridColumn(digits, geometry, present)


def _or_same(values: Sequence[Any]) -> Column:
    """A column is quicker to write if it is known to be the same throughout."""
    return Same(values[0]) if values and values.count(values[0]) == len(values) else values


def place_columns(block: Block) -> dict[str, Column]:
    """The fields of a record that say which row it is about."""
    return {
        "file": Same(block.file),
        "line": block.lines,
        "name": _or_same(block.names()),
        "puzzle": GridColumn(block.givens, block.geometry),
    }


def puzzle_columns(block: Block) -> dict[str, Column]:
    """As `puzzle_record` has them for one row."""
    present = block.answers.are_grids if block.answers else np.zeros(len(block), np.bool_)
    return {
        "name": _or_same(block.names()),
        "puzzle": GridColumn(block.givens, block.geometry),
        "definition": Same(None),
        "solution": _grids(block.stated, block.geometry, present),
    }


def result_columns(results: BlockResults) -> dict[str, Column]:
    geometry = results.block.geometry
    return place_columns(results.block) | {
        "status": _or_same(Words(results.statuses())),
        "solution": _grids(results.solutions, geometry, results.counts > 0),
        "other_solution": _grids(results.others, geometry, results.counts > 1),
        "solution_matches": _or_same(results.matches()),
        "reason": _or_same(results.reasons()),
        "engine": Same(results.engine),
        "wrong_cells": _or_same(WordLists(results.wrong_cells())),
    }


def _statuses(results: BlockResults, style: Style) -> Part:
    words, counts = [style.status(status) for status in STATUSES], results.counts
    if counts.min() == counts.max():
        return words[int(counts[0])]
    return [words[count] for count in counts.tolist()]


def solve_lines(results: BlockResults, style: Style) -> str:
    solutions = GridColumn(results.solutions, results.block.geometry).tolist()
    for row in np.flatnonzero(results.counts == 0).tolist():
        solutions[row] = "-"
    return fill([solutions, " ", _statuses(results, style), "\n"], len(results))


def check_lines(results: BlockResults, style: Style) -> str:
    """A reason is safe to show as it is, since it has the input's symbols only through `repr`."""
    block = results.block
    place = "line " if block.file is None else f"{safe(block.file)}:"
    lines = list(map(str, block.lines.tolist()))
    puzzles = GridColumn(block.givens, block.geometry).tolist()
    reasons = [f" {reason}" if reason else "" for reason in results.reasons()]
    statuses = _statuses(results, style)
    return fill([place, lines, ": ", statuses, ": ", puzzles, reasons, "\n"], len(results))
