"""The command compare."""

import shlex
import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from sudoku_cp.cli.comparison_report import ComparisonReport
from sudoku_cp.cli.feed import Bar, Feed
from sudoku_cp.cli.options import Inputs, Jobs, Scheduler, Writing, engine_option, workforce
from sudoku_cp.cli.output import Output, say
from sudoku_cp.cli.report import ERROR, USAGE, complain
from sudoku_cp.errors import InputError
from sudoku_cp.views.records import csv_line, record_line

if TYPE_CHECKING:
    from sudoku_cp.analysis.compare.api import Row

RECORDS = ("jsonl", "csv")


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
        Option(metavar="FILE", help="Show a saved run, and measure nothing. Repeatable."),
    ] = None,
    jobs: Jobs = 1,
    scheduler: Scheduler = None,
) -> int:
    """Time engines and encodings on sets, and check that they agree.

    With jsonl or csv there is a record for each puzzle and configuration, and the table goes to
    standard error. Exits 4 if engines disagree or one fails.

    \b
    Example:
      sudoku-cp compare puzzles/hard.txt --engine sat:encoding=ladder --engine cpsat
    """
    from sudoku_cp.analysis.compare.api import Experiment
    from sudoku_cp.analysis.compare.summary import provenance

    if records:
        if inputs.inputs or engine or sample or writing.form in RECORDS:
            raise InputError(
                "--records shows a saved run; it takes no input, --engine, --sample or --format"
            )
        return _show_saved(records, timeout, writing, report)
    feeds = {source[:100]: Feed(inputs.only(source)) for source in inputs.sources}
    page = ComparisonReport(report, inputs.sources, list(feeds.values()))
    output = Output(writing.output, [*inputs.sources, page.path], feeds.values())
    experiment = Experiment.plan(
        {n: f.entries() for n, f in feeds.items()}, engine, timeout, repeat, sample, seed
    )
    form = writing.form if writing.form in RECORDS else None
    rows: list[Row] = []
    with output, page:
        try:
            with workforce(scheduler, jobs) as (executor, jobs):
                _measure(experiment.run(jobs, executor), experiment.size, rows, output, form)
            rates = experiment.batch_rates()
        except KeyboardInterrupt:
            for line in _table(rows, timeout, {}):
                (say if form or output.path else print)(line)
            say(f"Interrupted after {len(rows)} of {experiment.size} puzzles.")
            raise
        for line in _table(rows, timeout, rates):
            if form:
                say(line)
            else:
                output.write(line + "\n")
        if report:
            page.write(rows, timeout, rates, provenance(experiment, _command(), inputs.sources))
    return _exit_code(rows)


def _measure(
    run: "Iterable[Row]", total: int, rows: "list[Row]", output: Output, form: str | None
) -> None:
    """Add each row to `rows`, which Ctrl-C leaves whole, and write its records and faults."""
    from sudoku_cp.analysis.compare.bench import Measurement

    with Bar(not (form and output.is_terminal)) as bar:
        output.write(csv_line(Measurement.FIELDS) if form == "csv" else "")
        for row in run:
            rows.append(row)
            output.write("".join(record_line(m.record(), form, m.FIELDS) for m in row if form))
            errors = [measurement for measurement in row if measurement.status == "error"]
            for fault in row[:1] if row[0].status == "invalid" else errors:
                complain(fault)
            bar.show(len(rows), len(rows) / total)


def _show_saved(files: Sequence[Path], timeout: float, writing: Writing, report: str | None) -> int:
    """`timeout` stands in for that of records which state none."""
    from sudoku_cp.analysis.compare.saved import read_rows, timeout_of
    from sudoku_cp.analysis.compare.summary import saved_provenance

    names = list(map(str, files))
    page = ComparisonReport(report, names, [])
    rows = read_rows(files)
    timeout = timeout_of(rows, timeout)
    with Output(writing.output, [*names, page.path]) as output, page:
        output.write("".join(f"{line}\n" for line in _table(rows, timeout, {})))
        if report:
            page.write(rows, timeout, {}, saved_provenance(_command(), names, timeout))
    return _exit_code(rows)


def _table(rows: "Sequence[Row]", timeout: float, rates: Mapping[str, float]) -> list[str]:
    from sudoku_cp.views.comparison import comparison_text

    return comparison_text(rows, timeout, rates)


def _command() -> str:
    return shlex.join(["sudoku-cp", *sys.argv[1:]])


def _exit_code(rows: "Sequence[Row]") -> int:
    """A timeout or an unsupported puzzle is a finding, not a fault."""
    measurements = [measurement for row in rows for measurement in row]
    if any(m.agreed is False or m.status == "error" for m in measurements):
        return ERROR
    return USAGE if any(m.status == "invalid" for m in measurements) else 0
