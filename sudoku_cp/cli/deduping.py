"""The command dedupe."""

from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Option

from sudoku_cp.cli.exits import DONE, USAGE
from sudoku_cp.cli.feed import Feed
from sudoku_cp.cli.options import Inputs, KeepColumns, Writing
from sudoku_cp.cli.output import refuse_overwriting
from sudoku_cp.cli.report import Report, Views
from sudoku_cp.cli.rows import RowWriter
from sudoku_cp.errors import InputError
from sudoku_cp.solving.result import LATER_FIELDS, VERDICT_FIELDS
from sudoku_cp.views import terminal

FIELDS = (*VERDICT_FIELDS, "duplicate_of", *LATER_FIELDS)


def dedupe(
    inputs: Inputs,
    writing: Writing,
    against: Annotated[
        list[str] | None,
        Option(metavar="FILE", help="Also list the rows that repeat one in FILE. Repeatable."),
    ] = None,
    passed: Annotated[
        Path | None,
        Option(metavar="FILE", help="Copy the rows that repeat none here, with the header."),
    ] = None,
    keep_columns: KeepColumns = False,
) -> int:
    """Find the puzzles that repeat an earlier one, even relabelled, reordered or transposed.

    Lists them as FILE:LINE: duplicate: PUZZLE repeats FILE:LINE, then totals. With jsonl or csv
    those rows are records, and the totals go to standard error. Exits 1 if there are any. Variants,
    other boxes, and sizes other than 9, 6 and 4 are compared exactly.

    \b
    Example:
      sudoku-cp dedupe puzzles/hard.txt --against puzzles/easy.txt --passed new.txt
    """
    from sudoku_cp.analysis.symmetry.forms import SIZES
    from sudoku_cp.cli.duplicates import Audit

    against = against or []
    _check_files(inputs, against, writing.output, passed)
    known = Feed(replace(inputs, inputs=against), blocks=SIZES) if against else None
    views = Views(terminal.grid_view, terminal.check_line, FIELDS, line_has_reason=True)
    report = Report(inputs, writing, views, blocks=SIZES, also=passed, keep_columns=keep_columns)
    kept = RowWriter(passed, inputs.sources, [report.feed], verbatim=True) if passed else None
    audit = Audit(report, kept)
    if known:
        audit.learn(known)
    with report, kept or nullcontext():
        audit.run()
        report.add_totals(audit.totals())
        if kept:
            kept.output.may_replace = report.has_puzzles
    return max(report.exit_code("duplicate"), USAGE if audit.unread else DONE)


def _check_files(
    inputs: Inputs, against: list[str], output: Path | None, passed: Path | None
) -> None:
    if "-" in against and "-" in inputs.sources:
        raise InputError("standard input cannot be both the input and --against")
    for path in filter(None, (output, passed)):
        refuse_overwriting(path, against)
