"""The commands solve, check and count."""

from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

from typer import Option

from sudoku_cp.cli.options import Inputs, Solving, Writing, workforce
from sudoku_cp.cli.output import Output, say
from sudoku_cp.cli.passed import Copier, verbatim
from sudoku_cp.cli.report import NO, Report, Views
from sudoku_cp.cli.single import Single
from sudoku_cp.engines.stop import Stop
from sudoku_cp.errors import InputError
from sudoku_cp.formats.entry import Entry
from sudoku_cp.model.grid import Grid
from sudoku_cp.solving.request import Request
from sudoku_cp.solving.result import VARIABLE_FIELDS, VERDICT_FIELDS, CountResult
from sudoku_cp.solving.streams import Outcome, block_sizes, solve_stream
from sudoku_cp.views import terminal


def _outcomes(report: Report, request: Request, solving: Solving) -> Iterator[Outcome]:
    with workforce(solving.scheduler, solving.jobs) as (executor, jobs):
        yield from solve_stream(report.feed.items(), request, jobs, executor)


def solve(inputs: Inputs, solving: Solving, writing: Writing, single: Single) -> int:
    """Solve puzzles, and say whether each solution is the only one.

    The line form is SOLUTION STATUS, with - for no solution. Exits 1 if a puzzle has none.

    \b
    Example:
      sudoku-cp solve --engine cpsat puzzles/easy.txt
    """
    request = solving.request()
    single.check(inputs, writing, request.engine)
    blocks = () if solving.scheduler or single.is_wanted else block_sizes(request)
    views = Views(terminal.grid_view, terminal.solve_line)
    report = Report(inputs, writing, views, blocks=blocks, also=single.tree)
    outcomes = _outcomes(report, request, solving)
    if single.is_wanted:
        if not report.feed.is_single():
            raise InputError("--tree and --formula are for one puzzle, not a set")
        outcomes = ((e, single.solve(e, request, inputs)) for e in report.feed.entries())
    with report:
        for outcome in outcomes:
            if isinstance(outcome, tuple):
                report.add(outcome[1])
            else:
                report.add_rows(outcome)
    report.point_to_diagnose()
    return report.exit_code("unsolvable")


def check(
    inputs: Inputs,
    solving: Solving,
    writing: Writing,
    passed: Annotated[
        Path | None, Option(metavar="FILE", help="Copy the good rows here, header included.")
    ] = None,
) -> int:
    """Check that every puzzle is unique, and each stated solution right.

    Lists the rows that fail, as FILE:LINE: STATUS: PUZZLE REASON, then totals. With jsonl or csv
    those rows are records, and the totals go to standard error. Exits 1 if any row fails.

    \b
    Example:
      sudoku-cp check puzzles/hard.txt puzzles/multiple.txt --passed good.txt
    """
    request = solving.request()
    views = Views(terminal.grid_view, terminal.check_line, line_has_reason=True)
    blocks = () if solving.scheduler else block_sizes(request)
    report = Report(inputs, writing, views, blocks=blocks, also=passed)
    copier = Copier(Output(passed, inputs.sources, [report.feed])) if passed else None
    stated = wrong = 0
    with report, copier.output if copier else nullcontext():
        for outcome in _outcomes(report, request, solving):
            if not isinstance(outcome, tuple):
                stated += 0 if outcome.block.stated is None else len(outcome)
                report.tally("unique", len(outcome))
                if copier:
                    copier.copy(
                        outcome.block.text(outcome.start, outcome.stop), outcome.block.origin
                    )
                continue
            entry, result = outcome
            stated += result.solution_matches is not None
            wrong += result.solution_matches is False
            good = result.status == "unique" and result.solution_matches is not False
            if good:
                report.tally("unique")
            else:
                report.add(result)
            if copier:
                copier.copy(verbatim(entry) if good else b"", entry._origin)
        totals = _totals(report, stated, wrong)
        if not report.is_records:
            report.write(totals + "\n")
        if copier:
            copier.output.may_replace = report.has_puzzles
    if report.is_records:
        say(totals)
    report.point_to_diagnose()
    return max(report.exit_code("multiple", "unsolvable"), NO if wrong else 0)


def _totals(report: Report, stated: int, wrong: int) -> str:
    statuses = report.statuses
    parts = [
        f"{statuses['unique']} unique",
        *(f"{n} {s}" for s, n in sorted(statuses.items()) if s != "unique"),
    ]
    solutions = f"; {wrong} of {stated} stated solutions wrong" if stated else ""
    return (
        f"{statuses.total()} puzzle{'s' * (statuses.total() != 1)}: {', '.join(parts)}{solutions}"
    )


def count(
    inputs: Inputs,
    solving: Solving,
    writing: Writing,
    limit: Annotated[int, Option(metavar="N", help="Stop counting here.")] = 1000,
    listing: Annotated[bool, Option("--list", help="Print each solution as it is found.")] = False,
) -> int:
    """Count the solutions of each puzzle.

    The line form is "exactly N" or "at least N". --list prints the solutions above it, one a
    line; in a record they are the field `solutions`.

    \b
    Example:
      sudoku-cp count --limit 100000 puzzles/multiple.txt
    """
    request = solving.request(limit)
    listed = (*VERDICT_FIELDS, "count", "exact", "solutions", *VARIABLE_FIELDS, "all_variables")
    fields = listed if listing else CountResult.FIELDS
    with Report(inputs, writing, Views(terminal.count_view, terminal.count_line, fields)) as report:
        if listing:
            for entry in report.feed.entries():
                _list_solutions(entry, request, report)
        else:
            for outcome in _outcomes(report, request, solving):
                if isinstance(outcome, tuple):
                    report.add(outcome[1])
    return report.exit_code()


def _list_solutions(entry: Entry, request: Request, report: Report) -> None:
    found: list[Grid] = []

    def show(grid: Grid) -> None:
        named = (f"{name}={value}" for name, value in grid.variables.items())
        report.write(" ".join([str(grid), *named]) + "\n")

    result = request(entry, Stop(), found.append if report.is_records else show)
    variables = [grid.variables for grid in found if grid.extras] or None
    report.add(result, {"solutions": list(map(str, found)), "all_variables": variables})
