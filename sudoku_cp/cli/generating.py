"""The command generate."""

from collections.abc import Iterator
from typing import Annotated, Literal

from typer import Option

from sudoku_cp.cli.exporting import write_each
from sudoku_cp.cli.feed import Bar, Feed
from sudoku_cp.cli.options import Box, Inputs, Jobs, Size, Writing
from sudoku_cp.cli.output import Output, say
from sudoku_cp.cli.report import UNKNOWN
from sudoku_cp.errors import InputError, ShortfallError
from sudoku_cp.model.puzzle import Puzzle
from sudoku_cp.solving.result import Result
from sudoku_cp.views.records import csv_line, record_line


def generate(
    writing: Writing,
    count: Annotated[int, Option(min=1, metavar="N", help="How many puzzles.")] = 1,
    seed: Annotated[
        int | None, Option(metavar="S", help="The same seed gives the same puzzles.")
    ] = None,
    size: Size = None,
    box: Box = None,
    symmetry: Annotated[
        Literal["none", "rotational", "mirror", "diagonal"], Option(help="Of the givens.")
    ] = "none",
    grade: Annotated[
        Literal["easy", "medium", "hard", "expert", "extreme"] | None,
        Option(help="As `explain` grades it."),
    ] = None,
    rules: Annotated[
        str | None,
        Option(metavar="FILE", help="Find givens for this puzzle's rules; its own are ignored."),
    ] = None,
    timeout: Annotated[float, Option(metavar="SECONDS", help="Time limit for each puzzle.")] = 60.0,
    jobs: Jobs = 1,
) -> int:
    """Make different puzzles, each with one solution.

    Each is minimal for its symmetry, unless the grade needs more givens. The line form is the
    bare puzzle. With --rules they are puzzle files: several go to the folder that -o names.
    Exits 3, keeping what it made, if the next is not found in time or there are no more.

    \b
    Example:
      sudoku-cp generate --count 5 --seed 1 --symmetry rotational --grade hard
    """
    from sudoku_cp.analysis.generate.api import Order, seed_or_random
    from sudoku_cp.formats.setters.toml import write_toml
    from sudoku_cp.formats.writing import write_grid, write_line

    frame = _frame(rules, size, box) if rules else Puzzle(size=size, box=box)
    order = Order(frame, seed_or_random(seed), symmetry, grade, timeout)
    form = writing.form or ("toml" if rules else "grid" if count == 1 else "line")
    if form in ("line", "grid"):
        write_line(frame)  # refuse now what the form cannot hold
    output = Output(writing.output, [rules])
    shortfall: list[ShortfallError] = []

    def made() -> Iterator[tuple[Puzzle, Result]]:
        try:
            with Bar(not output.is_terminal) as bar:
                for done, result in enumerate(order.results(count, jobs), 1):
                    assert result.puzzle
                    yield result.puzzle, result
                    bar.show(done, done / count)
        except ShortfallError as error:
            shortfall.append(error)

    if form == "toml":
        files = ((number, write_toml(puzzle)) for number, (puzzle, _) in enumerate(made(), 1))
        write_each(files, writing.output, ".toml", count == 1, [rules or ""])
    else:
        with output:
            output.write(csv_line(Result.FIELDS) if form == "csv" else "")
            for puzzle, result in made():
                if form in ("line", "grid"):
                    output.write((write_line if form == "line" else write_grid)(puzzle) + "\n")
                else:
                    output.write(record_line(result.record(), form, Result.FIELDS))
            output.may_replace = not shortfall
    for error in shortfall:
        say(f"sudoku-cp: {error}")
    return UNKNOWN if shortfall else 0


def _frame(source: str, size: int | None, box: str | None) -> Puzzle:
    feed = Feed(Inputs([source]))
    if not feed.is_single():
        raise InputError(f"{source}: --rules takes a file with one puzzle")
    puzzle = next(iter(feed.entries())).require()
    if size not in (None, puzzle.geometry.width) or box not in (None, puzzle.geometry.box):
        raise InputError("--size and --box differ from those of the --rules file")
    return puzzle.with_givens(None)
