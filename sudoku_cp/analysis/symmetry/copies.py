"""Shuffled copies of entries, blocks, arrays and tables, with their solutions in step."""

from collections.abc import Collection, Iterator
from typing import Any

import numpy as np

from sudoku_cp.analysis.symmetry.moves import Shuffler
from sudoku_cp.formats.blocks import Answers, Block, Bytes, Indexes, with_puzzle
from sudoku_cp.formats.columns.grids import coding_of, grid_column, with_grids
from sudoku_cp.formats.entry import Entry
from sudoku_cp.formats.frames import Frame, values_of
from sudoku_cp.formats.given import frame_of, read_answer_grids, read_puzzles
from sudoku_cp.formats.reading import Item
from sudoku_cp.model.geometry import Geometry
from sudoku_cp.model.grid import Grid
from sudoku_cp.model.puzzle import Puzzle

FEWEST_FOR_BLOCK = 4
"""To make a block of a single row costs about as much as so many single copies."""


def refusal(puzzle: Puzzle) -> str | None:
    """Why a move might change the meaning of this puzzle, if it might."""
    if puzzle.rules:
        return f"shuffling could change the meaning of the rule {puzzle.rules[0].kind}"
    if puzzle.candidates:
        return "a puzzle with candidate limits is not shuffled"
    if puzzle.geometry.variables or not puzzle.geometry.is_usual:
        return "only N x N grids with houses, the digits 1 to N and no named variables are shuffled"
    return None


def of_entry(entry: Entry, copies: int, shuffler: Shuffler) -> Iterator[Entry]:
    """Its puzzle must have met with no `refusal`."""
    puzzle = entry.require()
    geometry = puzzle.geometry
    givens = np.array([puzzle.givens], np.uint8)
    stated = np.array([entry.solution.flat], np.uint8) if entry.solution else givens
    for rows, moves in shuffler.copies(1, copies, geometry):
        pairs = zip(moves.apply(givens[rows]), moves.apply(stated[rows]), strict=True)
        for moved, answer in pairs:
            solution = Grid(tuple(answer.tolist()), geometry) if entry.solution else None
            yield with_puzzle(entry, Puzzle.on(geometry, moved.tolist()), solution)


def of_item(item: Item, copies: int, shuffler: Shuffler) -> Iterator[Item]:
    """The copies come in blocks, if that is quicker and they would be written alike."""
    if isinstance(item, Entry) and copies >= FEWEST_FOR_BLOCK:
        item = _as_block(item) or item
    if isinstance(item, Entry):
        return of_entry(item, copies, shuffler)
    return _of_block(item, copies, shuffler)


def _as_block(entry: Entry) -> Block | None:
    """A block of one row, unless the entry has more than a block could write."""
    puzzle, frame, origin = entry.require(), entry._frame, entry._origin
    if frame is None and entry.name is None:
        grids = {"puzzle": puzzle, "solution": entry.solution}
        columns = {name: [str(grid)] for name, grid in grids.items() if grid}
        frame = Frame(columns, ("puzzle",), ("solution",) if entry.solution else ())
        origin = origin._replace(delimiter=" ")
    if frame is None or not puzzle.is_plain:
        return None
    frame = _with_codings(frame)
    sizes = [coding.size if coding else None for coding in frame.codings]
    if sizes[0] != puzzle.size or (entry.solution and sizes[1] != puzzle.size):
        return None
    answers = None
    if entry.solution:
        stated = np.array([entry.solution.flat], np.uint8)
        answers = Answers(stated, np.array([True]), np.array([None]))
    lines, givens = np.array([entry.line or 0]), np.array([puzzle.givens], np.uint8)
    return Block(puzzle.geometry, lines, givens, answers, frame, file=entry.file, origin=origin)


def _with_codings(frame: Frame) -> Frame:
    """So that new grids are written as the frame's own are."""
    puzzle = frame.codings[0] or coding_of(grid_column(frame, frame.puzzle))
    solution = frame.codings[1] or coding_of(grid_column(frame, frame.solution))
    return frame._replace(codings=(puzzle, solution))


def _of_block(block: Block, copies: int, shuffler: Shuffler) -> Iterator[Block]:
    for rows, moves in shuffler.copies(len(block), copies, block.geometry):
        part = block.take(rows)
        stated = None if part.stated is None else moves.apply(part.stated)
        yield part.with_grids(moves.apply(part.givens), stated)


def of_arrays(arrays: list[Bytes], size: int, copies: int, shuffler: Shuffler) -> list[Bytes]:
    """Of (n, cells) arrays, whose rows go together."""
    count, done = len(arrays[0]), 0
    results = [np.empty((count * copies, size**2), np.uint8) for _ in arrays]
    for rows, moves in shuffler.copies(count, copies, Geometry.of(size)):
        for array, result in zip(arrays, results, strict=True):
            result[done : done + len(rows)] = moves.apply(array[rows])
        done += len(rows)
    return results


def of_table(table: Any, copies: int, shuffler: Shuffler) -> Any:
    """A DataFrame for a DataFrame, and otherwise Arrow's table."""
    frame = frame_of(table)
    puzzles = read_puzzles(frame)
    arrays, has_stated = [puzzles.digits], np.zeros(len(puzzles.digits), np.bool_)
    if frame.solution:
        answers = read_answer_grids(frame, Geometry.of(puzzles.size))
        arrays, has_stated = [*arrays, answers.digits], answers.are_grids
    givens, *stated = of_arrays(arrays, puzzles.size, copies, shuffler)

    rows = np.arange(len(givens)) // copies
    repeated = _with_codings(frame).take(rows)
    moved = with_grids(repeated, givens, stated[0] if stated else None, has_stated[rows])
    return _repeated_with(table, rows, moved, (*frame.puzzle, *frame.solution))


def _repeated_with(table: Any, rows: Indexes, moved: Frame, names: Collection[str]) -> Any:
    """These rows of the table, but with the named columns taken from `moved`."""
    if hasattr(table, "to_arrow"):  # Polars
        table = table.to_arrow()
    table = table.take(rows)
    for at, (name, column) in enumerate(moved.columns.items()):
        if name not in names:
            continue
        if hasattr(table, "isetitem"):  # pandas
            table.isetitem(at, values_of(column))
        else:
            table = table.set_column(at, table.field(at), column)
    return table
