"""The command compare."""

import os
import shlex
import sys
from collections.abc import Iterable, Mapping, Sequence
from contextlib import nullcontext
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from sudoku_cp.cli.comparison_report import ComparisonReport
from sudoku_cp.cli.exits import DONE, ERROR, USAGE
from sudoku_cp.cli.feed import Feed
from sudoku_cp.cli.messages import complain, say
from sudoku_cp.cli.options import Inputs, Jobs, Scheduler, Writing, engine_option, workforce
from sudoku_cp.cli.output import Output
from sudoku_cp.cli.progress import Bar
from sudoku_cp.errors import InputError
from sudoku_cp.formats.entry import Entry
from sudoku_cp.views.records import csv_line, record_line

if TYPE_CHECKING:
    from sudoku_cp.analysis.compare.api import Row

LONGEST_NAME = 100


def compare(
    inputs: Inputs,
    writing: Writing,
    engine: Annotated[
        list[str] | None,
        engine_option(
            help="A configuration or a plug-in to time; repeatable. By default, every "
            "built-in engine that applies."
        ),
    ] = None,
    timeout: Annotated[float, Option(metavar="SECONDS", help="Time limit for each puzzle.")] = 10.0,
    repeat: Annotated[int, Option(metavar="N", help="Take the median of this many runs.")] = 1,
    sample: Annotated[
        int | None, Option(metavar="N", help="Use this many puzzles of each set.")
    ] = None,
    seed: Annotated[int, Option(metavar="S", help="Which puzzles --sample takes.")] = 0,
    report: Annotated[
        str | None,
        Option(metavar="PATH", help="Write FILE.html, FILE.pdf, or SVG plots into FOLDER/."),
    ] = None,
    records: Annotated[
        list[Path] | None,
        Option(
            metavar="FILE",
            help="Show a run saved as jsonl or csv, and measure nothing. Repeatable.",
        ),
    ] = None,
    jobs: Jobs = 1,
    scheduler: Scheduler = None,
) -> int:
    """Time engines and encodings on sets, and check that they agree.

    It prints a table. With jsonl or csv there is a record for each puzzle and configuration,
    and the table goes to standard error. Exits 4 if engines disagree or one fails.

    \b
    Example:
      sudoku-cp compare puzzles/hard.txt --engine sat:encoding=ladder --engine cpsat
    """
    from sudoku_cp.analysis.compare.api import Experiment
    from sudoku_cp.analysis.compare.summary import provenance
    from sudoku_cp.views.comparison import comparison_text

    writing.require_text("compare")
    form = writing.form if writing.form in ("jsonl", "csv") else None
    if records:
        if inputs.inputs or engine or sample or form:
            raise InputError(
                "--records shows a saved run; it takes no input, --engine, --sample or --format"
            )
        return _show_saved(records, timeout, writing.output, report)
    feeds = {source: Feed(inputs.only(source)) for source in inputs.sources}
    page = ComparisonReport(report, inputs.sources, feeds.values()) if report else None
    output = Output(writing.output, [*inputs.sources, page.path if page else None], feeds.values())
    experiment = Experiment.plan(_sets(feeds), engine, timeout, repeat, sample, seed)
    rows: list[Row] = []
    with output, page or nullcontext():
        try:
            with workforce(scheduler, jobs) as (executor, jobs):
                _measure(experiment.run(jobs, executor), experiment.size, rows, output, form)
            rates = experiment.batch_rates()
        except KeyboardInterrupt:
            _show(comparison_text(rows, timeout, {}), None if form or output.path else output)
            say(f"Interrupted after {len(rows)} of {experiment.size} puzzles.")
            raise
        _show(comparison_text(rows, timeout, rates), None if form else output)
        if page:
            page.write(rows, timeout, rates, provenance(experiment, _command(), inputs.sources))
    return _exit_code(rows)


def _sets(feeds: Mapping[str, Feed]) -> dict[str, Iterable[Entry]]:
    """A file's set goes by its path. Puzzle texts go by their beginning, which they may share."""
    sets: dict[str, Iterable[Entry]] = {}
    for source, feed in feeds.items():
        name = source if os.path.exists(source) else source[:LONGEST_NAME]
        sets[name] = chain(sets.get(name, ()), feed.entries())
    return sets


def _measure(
    run: "Iterable[Row]", total: int, rows: "list[Row]", output: Output, form: str | None
) -> None:
    """Add each row to `rows`, which Ctrl-C leaves whole, and write its records and faults."""
    from sudoku_cp.analysis.compare.bench import Measurement

    if form == "csv":
        output.write(csv_line(Measurement.FIELDS))
    with Bar(wanted=not (form and output.is_terminal)) as bar:
        for row in run:
            rows.append(row)
            if form:
                lines = [record_line(each.record(), form, each.FIELDS) for each in row]
                output.write("".join(lines))
            for fault in _faults(row):
                complain(fault)
            bar.show(len(rows), len(rows) / total)


def _faults(row: "Row") -> "Row":
    if row[0].status == "invalid":  # then all say the same
        return row[:1]
    return [measurement for measurement in row if measurement.status == "error"]


def _show_saved(
    files: Sequence[Path], timeout: float, path: Path | None, report: str | None
) -> int:
    """`timeout` stands in for that of records which state none."""
    from sudoku_cp.analysis.compare.saved import read_rows, timeout_of
    from sudoku_cp.analysis.compare.summary import saved_provenance
    from sudoku_cp.views.comparison import comparison_text

    names = list(map(str, files))
    page = ComparisonReport(report, names) if report else None
    rows = read_rows(files)
    timeout = timeout_of(rows, timeout)
    output = Output(path, [*names, page.path if page else None])
    with output, page or nullcontext():
        _show(comparison_text(rows, timeout, {}), output)
        if page:
            page.write(rows, timeout, {}, saved_provenance(_command(), names, timeout))
    return _exit_code(rows)


def _show(table: Iterable[str], output: Output | None) -> None:
    """With no output for it, on standard error."""
    for line in table:
        if output:
            output.write(line + "\n")
        else:
            say(line)


def _command() -> str:
    return shlex.join(["sudoku-cp", *sys.argv[1:]])


def _exit_code(rows: "Sequence[Row]") -> int:
    """A timeout or an unsupported puzzle is a finding, not a fault."""
    measurements = [measurement for row in rows for measurement in row]
    if any(m.agreed is False or m.status == "error" for m in measurements):
        return ERROR
    return USAGE if any(m.status == "invalid" for m in measurements) else DONE
