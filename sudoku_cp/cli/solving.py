"""The commands solve, check and count."""

from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from sudoku_cp.cli.exits import DONE, NO, NOT_UNIQUE
from sudoku_cp.cli.options import Inputs, KeepColumns, Solving, Writing, workforce
from sudoku_cp.cli.report import Report, Views
from sudoku_cp.cli.rows import RowWriter
from sudoku_cp.cli.single import Single
from sudoku_cp.engines.stop import Stop
from sudoku_cp.errors import InputError
from sudoku_cp.formats.entry import Entry
from sudoku_cp.model.grid import Grid
from sudoku_cp.solving.request import Request
from sudoku_cp.solving.result import LATER_FIELDS, VERDICT_FIELDS, CountResult, Result
from sudoku_cp.solving.score import Score
from sudoku_cp.solving.streams import Outcome, block_sizes, solve_stream
from sudoku_cp.views import terminal
from sudoku_cp.views.totals import score_line, totals_line

if TYPE_CHECKING:
    from sudoku_cp.solving.block_results import BlockResults

LISTED_FIELDS = (*VERDICT_FIELDS, "count", "exact", "solutions", *LATER_FIELDS, "all_variables")
"""Those of `count --list`."""


def _outcomes(report: Report, request: Request, solving: Solving) -> Iterator[Outcome]:
    with workforce(solving.scheduler, solving.jobs) as (executor, jobs):
        yield from solve_stream(report.feed.items(), request, jobs, executor)


def solve(
    inputs: Inputs,
    solving: Solving,
    writing: Writing,
    single: Single,
    keep_columns: KeepColumns = False,
) -> int:
    """Solve puzzles, and say whether each solution is the only one.

    The line form is SOLUTION STATUS, with - for no solution. Exits 1 if a puzzle has none.

    \b
    Example:
      sudoku-cp solve --engine cpsat puzzles/easy.txt
    """
    request = solving.request()
    single.check(inputs, writing, request.engine)
    blocks = () if single.is_wanted else block_sizes(request)
    views = Views(terminal.grid_view, terminal.solve_line)
    report = Report(
        inputs, writing, views, blocks=blocks, also=single.tree, keep_columns=keep_columns
    )
    outcomes = _outcomes(report, request, solving)
    if single.is_wanted:
        if not report.feed.is_single():
            raise InputError("--tree and --formula are for one puzzle, not a set")
        entries = report.feed.entries()
        outcomes = ((entry, single.solve(entry, request, inputs)) for entry in entries)
    with report:
        for outcome in outcomes:
            if isinstance(outcome, tuple):
                entry, result = outcome
                report.add(result, entry=entry)
            else:
                from sudoku_cp.views.blocks import solve_lines

                report.add_block(outcome, solve_lines)
    report.point_to_diagnose()
    return report.exit_code("unsolvable")


def check(
    inputs: Inputs,
    solving: Solving,
    writing: Writing,
    passed: Annotated[
        Path | None, Option(metavar="FILE", help="Copy the rows that pass here, header included.")
    ] = None,
    require_answers: Annotated[
        bool, Option("--require-answers", help="Fail a row that states no solution.")
    ] = False,
    keep_columns: KeepColumns = False,
) -> int:
    """Check that every puzzle is unique, and each stated solution right.

    Lists the rows that fail, as FILE:LINE: STATUS: PUZZLE REASON, then totals. With jsonl or csv
    those rows are records, and the totals go to standard error. The score of the stated solutions,
    if there are any, always goes there. Exits 1 if any row fails.

    \b
    Example:
      sudoku-cp check puzzles/hard.txt puzzles/multiple.txt --passed good.txt
    """
    request = solving.request()
    views = Views(terminal.grid_view, terminal.check_line, line_has_reason=True)
    report = Report(
        inputs, writing, views, blocks=block_sizes(request), also=passed, keep_columns=keep_columns
    )
    good = RowWriter(passed, inputs.sources, [report.feed], verbatim=True) if passed else None
    score = Score(require_answers)
    with report, good or nullcontext():
        for outcome in _outcomes(report, request, solving):
            if isinstance(outcome, tuple):
                entry, result = outcome
                _check_row(entry, score.add(entry, result), report, good)
            else:
                _check_block(score.add_block(outcome), report, good)
        if scored := score_line(score):
            report.say(scored)
        report.add_totals(totals_line(report.statuses, score))
        if good:
            good.output.may_replace = report.has_puzzles
    report.point_to_diagnose()
    has_wrong_answers = score.right < score.graded
    return max(report.exit_code(*NOT_UNIQUE), NO if has_wrong_answers else DONE)


def _check_row(entry: Entry, result: Result, report: Report, good: RowWriter | None) -> None:
    if result.status == "unique" and result.solution_matches is not False:
        report.tally("unique")
        if good:
            good.add(entry)
    else:
        report.add(result, entry=entry)
        if good:
            good.skip(entry)


def _check_block(results: "BlockResults", report: Report, good: RowWriter | None) -> None:
    from sudoku_cp.views.blocks import check_lines

    passing = (results.counts == 1) & ~results.are_wrong
    report.tally("unique", int(passing.sum()))
    if not passing.all():
        report.add_block(results.take(~passing), check_lines)
    if good:
        good.add(results.block.take(passing))


def count(
    inputs: Inputs,
    solving: Solving,
    writing: Writing,
    limit: Annotated[int, Option(metavar="N", help="Stop counting here.")] = 1000,
    listing: Annotated[bool, Option("--list", help="Print each solution as it is found.")] = False,
    keep_columns: KeepColumns = False,
) -> int:
    """Count the solutions of each puzzle.

    The line form is "exactly N" or "at least N". --list prints the solutions above it, one a
    line; in a record they are the field `solutions`.

    \b
    Example:
      sudoku-cp count --limit 100000 puzzles/multiple.txt
    """
    request = solving.request(limit)
    fields = LISTED_FIELDS if listing else CountResult.FIELDS
    views = Views(terminal.count_view, terminal.count_line, fields)
    with Report(inputs, writing, views, keep_columns=keep_columns) as report:
        if listing:
            for entry in report.feed.entries():
                _list_solutions(entry, request, report)
        else:
            for outcome in _outcomes(report, request, solving):
                assert isinstance(outcome, tuple), "a count takes no blocks"
                entry, result = outcome
                report.add(result, entry=entry)
    return report.exit_code()


def _list_solutions(entry: Entry, request: Request, report: Report) -> None:
    found: list[Grid] = []

    def show(grid: Grid) -> None:
        named = (f"{name}={value}" for name, value in grid.variables.items())
        report.write(" ".join([str(grid), *named]) + "\n")

    result = request(entry, Stop(), found.append if report.records else show)
    listed = {
        "solutions": [str(grid) for grid in found],
        "all_variables": [grid.variables for grid in found if grid.extras] or None,
    }
    report.add(result, listed, entry)
