"""The command generate."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

from sudoku_cp.cli.exits import DONE, UNKNOWN
from sudoku_cp.cli.feed import Feed
from sudoku_cp.cli.messages import say
from sudoku_cp.cli.options import Box, Inputs, Jobs, Size, Writing
from sudoku_cp.cli.output import Output, write_each
from sudoku_cp.cli.progress import Bar
from sudoku_cp.cli.rows import RowWriter
from sudoku_cp.errors import InputError, ShortfallError
from sudoku_cp.formats.entry import TYPED_KINDS, Entry
from sudoku_cp.formats.frames import Frame
from sudoku_cp.formats.writing import write_grid, write_line
from sudoku_cp.model.puzzle import Puzzle
from sudoku_cp.solving.result import Result
from sudoku_cp.views.records import csv_line, record_line

if TYPE_CHECKING:
    from sudoku_cp.analysis.generate.api import Order


def generate(
    writing: Writing,
    count: Annotated[int, Option(min=1, metavar="N", help="How many puzzles.")] = 1,
    seed: Annotated[
        int | None, Option(metavar="S", help="The same seed gives the same puzzles.")
    ] = None,
    size: Size = None,
    box: Box = None,
    symmetry: Annotated[
        Literal["none", "rotational", "mirror", "diagonal"],
        Option(help="The symmetry of the givens, and of invented cages."),
    ] = "none",
    grade: Annotated[
        Literal["easy", "medium", "hard", "expert", "extreme"] | None,
        Option(help="The grade that `explain` is to give each."),
    ] = None,
    rating: Annotated[
        str | None, Option(metavar="A-B", help="A range of `explain`'s ratings, as in 4.5-6.")
    ] = None,
    givens: Annotated[
        str | None, Option(metavar="A-B", help="How many givens, as in 28 or 24-30.")
    ] = None,
    clues: Annotated[
        list[str] | None,
        Option(
            metavar="KIND",
            help="Clues to invent: cage, thermometer, arrow, dot, jigsaw. Repeatable.",
        ),
    ] = None,
    rules: Annotated[
        str | None,
        Option(metavar="FILE", help="Use the rules of this puzzle, but not its givens."),
    ] = None,
    rate: Annotated[
        bool, Option("--rate", help="Add the rating and grade to each record.")
    ] = False,
    timeout: Annotated[float, Option(metavar="SECONDS", help="Time limit for each puzzle.")] = 60.0,
    jobs: Jobs = 1,
) -> int:
    """Make different puzzles, each with one solution.

    Each is minimal for its symmetry, unless an option needs more givens. The line form is the
    bare puzzle. With --rules or --clues they are puzzle files: several go to the folder that -o
    names. Exits 3, keeping what it made, if the next is not found in time or there are no more.

    \b
    Example:
      sudoku-cp generate --count 5 --seed 1 --symmetry rotational --grade hard
      sudoku-cp generate --clues cage -o killer.toml
    """
    from sudoku_cp.analysis.generate.api import Order, seed_or_random
    from sudoku_cp.analysis.generate.recipe import JIGSAW, Recipe
    from sudoku_cp.analysis.generate.target import Span, Target

    target = Target(grade, Span.read("--rating", rating), Span.read("--givens", givens))
    frame = _frame(rules, size, box) if rules else Puzzle(size=size, box=box)
    recipe = Recipe.of(frame, clues or (), symmetry, target)
    if JIGSAW in recipe.kinds and box and frame.geometry.boxes:
        raise InputError("jigsaw regions take the place of boxes; give --size, not --box")
    order = Order(recipe, count, seed_or_random(seed), timeout, rate)
    form = writing.chosen_form() or _usual_form(writing, count, is_variant=bool(rules or clues))
    _check_form(form, order, writing.output)
    run = _Run(order, jobs, writing.output, rules)
    if form == "toml":
        run.write_files()
    elif form in TYPED_KINDS:
        run.write_table(form)
    else:
        run.write_text(form)
    if run.shortfall:
        say(f"sudoku-cp: {run.shortfall}")
        return UNKNOWN
    return DONE


def _frame(source: str, size: int | None, box: str | None) -> Puzzle:
    feed = Feed(Inputs([source]))
    if not feed.is_single():
        raise InputError(f"{source}: --rules takes a file with one puzzle")
    [entry] = feed.entries()
    puzzle = entry.require()
    if size not in (None, puzzle.geometry.width) or box not in (None, puzzle.geometry.box):
        raise InputError("--size and --box differ from those of the --rules file")
    return puzzle.with_givens(None)


def _usual_form(writing: Writing, count: int, is_variant: bool) -> str:
    if is_variant or (count == 1 and writing.names_puzzle_file):
        return "toml"
    return "grid" if count == 1 else "line"


def _check_form(form: str, order: "Order", path: Path | None) -> None:
    """Refuse, before any work, what the form cannot hold."""
    if order.is_rated and form not in ("jsonl", "csv", "parquet", "npz"):
        raise InputError("--rate adds fields to records; choose --format jsonl or csv")
    if form in ("line", "grid", "npy", "npz"):
        if order.recipe.kinds:
            raise InputError(
                f"the {form} form cannot hold --clues; leave --format out, or try jsonl"
            )
        write_line(order.recipe.frame)  # which refuses any rules
    if form == "toml" and order.count > 1 and path is None:
        raise InputError("for a set of variants, name a folder with -o, or use --format jsonl")


class _Run:
    """Writes an order's puzzles as they come. Those made before a shortfall are kept."""

    def __init__(self, order: "Order", jobs: int, path: Path | None, rules: str | None) -> None:
        self._order, self._jobs, self._path = order, jobs, path
        self._sources = [rules] if rules else []
        self._output = Output(path, self._sources)
        self.shortfall: ShortfallError | None = None

    def _made(self) -> Iterator[tuple[Puzzle, Result]]:
        try:
            with Bar(wanted=not self._output.is_terminal) as bar:
                for done, result in enumerate(self._order.results(self._jobs), 1):
                    assert result.puzzle
                    yield result.puzzle, result
                    bar.show(done, done / self._order.count)
        except ShortfallError as error:
            self.shortfall = error

    def write_files(self) -> None:
        from sudoku_cp.formats.setters.toml import write_toml

        texts = (write_toml(puzzle) for puzzle, _ in self._made())
        is_single = self._order.count == 1
        write_each(enumerate(texts, 1), self._path, ".toml", is_single, self._sources)

    def write_table(self, form: str) -> None:
        added = ("rating", "grade") if self._order.is_rated else ()
        with RowWriter(self._path, self._sources) as rows:
            for puzzle, result in self._made():
                columns = Frame({name: [getattr(result, name)] for name in added})
                solution = None if form == "npy" else result.solution
                rows.add(Entry(puzzle, solution=solution, _row=(columns, 0)))
            rows.output.may_replace = not self.shortfall

    def write_text(self, form: str) -> None:
        from sudoku_cp.analysis.generate.api import Rated

        fields = Rated.FIELDS if self._order.is_rated else Result.FIELDS
        with self._output as output:
            if form == "csv":
                output.write(csv_line(fields))
            for puzzle, result in self._made():
                if form == "line":
                    output.write(write_line(puzzle) + "\n")
                elif form == "grid":
                    output.write(write_grid(puzzle) + "\n")
                else:
                    output.write(record_line(result.record(), form, fields))
            output.may_replace = not self.shortfall
