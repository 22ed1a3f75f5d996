"""Solving many plain puzzles at once: blocks from the fast reader, and users' arrays."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, cast

import numpy as np
from numpy.typing import NDArray

from sudoku_cp.engines.registry import Configuration, is_installed
from sudoku_cp.engines.stop import Stop
from sudoku_cp.errors import EngineError, InputError
from sudoku_cp.formats.blocks import Block, Bytes, Flags, are_sound
from sudoku_cp.formats.entry import Entry
from sudoku_cp.model.geometry import Geometry
from sudoku_cp.model.puzzle import Puzzle
from sudoku_cp.solving.request import Request, check_positive
from sudoku_cp.solving.result import DECIDED, Result

if TYPE_CHECKING:
    from sudoku_cp.engines.propagate.engine import Propagate

BUDGET = 4000
"""Guesses in one lane, about 5 ms, before a puzzle is taken out of its batch."""
ROW_SECONDS = 0.01
"""Likewise for `propagate`, which has so long for a solution, and as long for a second."""
ARRAY_ROWS = 4096
"""An array is solved in parts of this many rows, whatever the number of threads."""


@dataclass(frozen=True)
class UniqueRows:
    """Consecutive rows of a block, all unique, none with a wrong stated solution."""

    block: Block
    start: int
    stop: int
    solutions: Bytes
    engine: str

    def __len__(self) -> int:
        return self.stop - self.start


def _solve(givens: Bytes, stop: Stop, simd: str = "auto") -> tuple[Bytes, NDArray[np.int64]]:
    """Checked solutions and counts up to 2. A negative count marks a row to solve singly."""
    from sudoku_cp.engines.native.engine import check_batch, solve_batch

    solutions, counts = solve_batch(givens, 2, stop, BUDGET, simd)
    counts[(counts > 0) & ~check_batch(givens, solutions)] = -1
    return solutions, counts


def _solve_by(engine: Configuration, block: Block, stop: Stop) -> tuple[Bytes, NDArray[np.int64]]:
    """The same for a block of any size, by either engine that takes one."""
    if engine.name == "native":
        return _solve(block.givens, stop, engine.settings["simd"])
    with engine.prepared(Puzzle.on(block.geometry).structure) as prepared:
        solutions, counts = cast("Propagate", prepared).solve_batch(block.givens, ROW_SECONDS, stop)
    counts[(counts > 0) & ~are_solutions(solutions, block.givens, block.geometry)] = -1
    return solutions, counts


def are_solutions(grids: Bytes, givens: Bytes, geometry: Geometry) -> Flags:
    """Whether each grid solves its givens, by code that shares nothing with the search."""
    fits = (grids >= 1) & (grids <= geometry.size) & ((givens == 0) | (givens == grids))
    sound: Flags = fits.all(axis=1) & are_sound(grids, geometry)
    return sound


def solve_block(
    block: Block, request: Request, stop: Stop
) -> Iterator[tuple[Entry, Result] | UniqueRows]:
    """Runs of good rows stay arrays. Any other row takes the general path, for its full result."""
    engine = request.block_engine(block.geometry.size)
    if engine is None:
        raise EngineError(f"{request.engine} takes no blocks of {block.geometry.shape}")
    solutions, counts = _solve_by(engine, block, stop)
    good = counts == 1
    if block.stated is not None and not np.array_equal(block.stated, solutions):
        good &= (block.stated == solutions).all(axis=1)
    start = 0
    for row in [*np.flatnonzero(~good).tolist(), len(block)]:
        if start < row:
            yield UniqueRows(block, start, row, solutions[start:row], str(engine))
        if row < len(block):
            stop.check()
            entry = block.entry(row)
            yield entry, request(entry, stop)
        start = row + 1


def solve_array(puzzles: NDArray[np.integer[Any]], *, jobs: int = 1) -> tuple[Bytes, Bytes]:
    """Solve an integer array of 9x9 puzzles, of shape (n, 81) or (n, 9, 9), with 0 for a blank.

    Returns `(solutions, counts)`, both uint8. `solutions` has the same shape, with zeros where
    there is none. A count is 0, 1, or 2 for two or more. `jobs` is the number of threads.
    """
    check_positive("jobs", jobs)
    rows = _validated(puzzles)
    solutions, counts = np.zeros(rows.shape, np.uint8), np.zeros(len(rows), np.uint8)
    stop = Stop()

    def solve_part(start: int) -> None:
        part = slice(start, start + ARRAY_ROWS)
        givens = rows[part].astype(np.uint8, copy=False)
        found = np.full(len(givens), -1)
        if is_installed("native"):
            solutions[part], found = _solve(givens, stop)
        counts[part] = found
        for row in np.flatnonzero(found < 0).tolist():
            result = Request()(Entry(Puzzle(givens[row])), stop)
            if result.status not in DECIDED:
                raise EngineError(f"puzzle {start + row}: {result.reason}")
            solutions[start + row] = result.solution.flat if result.solution else 0
            counts[start + row] = bool(result.solution) + bool(result.other_solution)

    starts = range(0, len(rows), ARRAY_ROWS)
    if jobs == 1:
        for start in starts:
            solve_part(start)
    else:
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(jobs) as pool:
            try:
                list(pool.map(solve_part, starts))
            finally:
                stop.cancel()
    return solutions.reshape(np.shape(puzzles)), counts


def _validated(puzzles: object) -> NDArray[np.integer[Any]]:
    try:
        array = np.asarray(puzzles)
    except ValueError:
        raise InputError(
            "expected shape (n, 81) or (n, 9, 9), but the rows differ in length"
        ) from None
    if array.shape[1:] not in ((81,), (9, 9)):
        raise InputError(f"expected shape (n, 81) or (n, 9, 9), not {array.shape}")
    if not np.issubdtype(array.dtype, np.integer):
        raise InputError(f"expected an array of integers, not of {array.dtype}")
    rows = array.reshape(len(array), 81)
    unsigned = rows.view(rows.dtype.str.replace("i", "u"))  # a negative value becomes a large one
    if len(rows) and unsigned.max() > 9:
        row, cell = np.argwhere(unsigned > 9)[0].tolist()
        raise InputError(
            f"puzzle {row}, r{cell // 9 + 1}c{cell % 9 + 1}: {rows[row, cell]} is outside 0 to 9"
        )
    return rows
