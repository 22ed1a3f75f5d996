"""The library's functions for reading and solving."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, TypeAlias, cast

from sudoku_cp.engines.stop import Stop
from sudoku_cp.errors import InputError
from sudoku_cp.formats.entry import Entry, ReadOptions, amended, attempt
from sudoku_cp.formats.reading import read_entries, read_one
from sudoku_cp.formats.sources import Source
from sudoku_cp.model.geometry import Box
from sudoku_cp.model.grid import Grid, GridLike, read_digits
from sudoku_cp.model.puzzle import Puzzle
from sudoku_cp.solving.isolation import EngineLike, configured
from sudoku_cp.solving.request import Request
from sudoku_cp.solving.result import CountResult, Result
from sudoku_cp.solving.streams import in_order

if TYPE_CHECKING:
    from concurrent.futures import Executor

PuzzleLike: TypeAlias = "Puzzle | Entry | GridLike"


def read(
    source: Source,
    *,
    size: int | None = None,
    box: Box | None = None,
    symbols: str | None = None,
    column: str | None = None,
    solution_column: str | None = None,
    skip_rules: Iterable[str] = (),
    per: str | None = None,
    kind: str | None = None,
) -> Iterator[Entry]:
    """Stream the records of a path, an open file, "-" for standard input, or puzzle text.

    A record that cannot be read is an entry with an `error`; a missing file raises InputError.
    The options settle what the input leaves open, like the command line's flags of the same name;
    `kind` is `--from`.
    """
    skipped = (skip_rules,) if isinstance(skip_rules, str) else tuple(skip_rules)
    return read_entries(
        source, ReadOptions(size, box, symbols, column, solution_column, skipped, per, kind)
    )


def solve(
    puzzle: PuzzleLike,
    *,
    engine: EngineLike = "auto",
    timeout: float | None = None,
    cross_check: bool = False,
) -> Result:
    """Find a solution, and say whether it is the only one. Bad input raises InputError."""
    return Request(configured(engine), timeout, cross_check)(readable(puzzle), Stop())


def count(
    puzzle: PuzzleLike,
    *,
    limit: int = 1000,
    engine: EngineLike = "auto",
    timeout: float | None = None,
    cross_check: bool = False,
    on_solution: Callable[[Grid], object] | None = None,
) -> CountResult:
    """Count solutions up to `limit`. `on_solution` is given each one, perhaps in another thread."""
    if limit is None:
        raise InputError("limit must be a whole number of at least 1, not None")
    request = Request(configured(engine), timeout, cross_check, limit)
    return cast("CountResult", request(readable(puzzle), Stop(), on_solution))


def solve_many(
    puzzles: Iterable[PuzzleLike],
    *,
    engine: EngineLike = "auto",
    timeout: float | None = None,
    cross_check: bool = False,
    jobs: int = 1,
    executor: "Executor | None" = None,
) -> Iterator[Result]:
    """Stream one result for each entry or puzzle, in order. A bad one gives `invalid`.

    The work goes to `jobs` processes, or to `executor`, which is left open.
    """
    request = Request(configured(engine), timeout, cross_check)
    pairs = in_order(
        request,
        request.failed,
        entries_of(puzzles),
        jobs,
        executor,
        lambda entry: "here" if request.is_quick(entry) else "process",
    )
    return (result for _, result in pairs)


def entries_of(puzzles: Iterable[PuzzleLike]) -> Iterator[Entry]:
    """Refuses whatever would give something else than puzzles if it were iterated."""
    if hasattr(puzzles, "columns"):
        raise InputError(
            "expected several puzzles, not a table; pass its puzzle column, as in "
            "frame['puzzle'], or frame.to_numpy() if it has a column for each cell"
        )
    if isinstance(puzzles, Mapping):
        raise InputError("expected several puzzles, not a mapping; pass its values()")
    if isinstance(puzzles, str | bytes | os.PathLike | Puzzle) or not isinstance(puzzles, Iterable):
        raise InputError("expected several puzzles, such as a list or read(path)")
    return map(as_entry, puzzles)


def as_entry(puzzle: PuzzleLike) -> Entry:
    if isinstance(puzzle, Entry):
        return puzzle
    if isinstance(puzzle, str):
        return amended(read_one(puzzle, ReadOptions()), line=None)
    return attempt(
        lambda: Entry(puzzle if isinstance(puzzle, Puzzle) else Puzzle(read_digits(puzzle))), None
    )


def readable(puzzle: PuzzleLike) -> Entry:
    """The entry for a puzzle in any form; raises InputError if there is none."""
    entry = as_entry(puzzle)
    entry.require()
    return entry
