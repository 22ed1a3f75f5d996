"""The command compare."""

import shlex
import sys
from pathlib import Path
from typing import Annotated

from typer import Option

from sudoku_cp.cli.feed import Bar, Feed
from sudoku_cp.cli.options import Inputs, Jobs, Scheduler, Writing, engine_option, workforce
from sudoku_cp.cli.output import HTML, Output, refuse_other_suffixes, say
from sudoku_cp.cli.report import ERROR, EXIT_CODES, complain
from sudoku_cp.errors import import_extra
from sudoku_cp.views.records import csv_line, record_line


def compare(
    inputs: Inputs,
    writing: Writing,
    engine: Annotated[
        list[str] | None,
        engine_option(
            help="A configuration to time; repeatable. By default, every engine that applies."
        ),
    ] = None,
    timeout: Annotated[float, Option(metavar="SECONDS", help="Time limit for each puzzle.")] = 10.0,
    repeat: Annotated[int, Option(metavar="N", help="Take the median of this many runs.")] = 1,
    sample: Annotated[
        int | None, Option(metavar="N", help="Use this many puzzles of each set.")
    ] = None,
    seed: Annotated[int, Option(metavar="S", help="Which puzzles --sample takes.")] = 0,
    report: Annotated[
        Path | None, Option(metavar="FILE.html", help="Write a page with plots.")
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
    from sudoku_cp.analysis.compare.api import Experiment, Row
    from sudoku_cp.analysis.compare.bench import Measurement, batch_seconds
    from sudoku_cp.analysis.compare.summary import provenance
    from sudoku_cp.views.comparison import comparison_text

    refuse_other_suffixes(report, "--report", HTML)
    if report:
        import_extra("matplotlib", "report")
    feeds = {source[:100]: Feed(inputs.only(source)) for source in inputs.sources}
    output = Output(writing.output, [*inputs.sources, report], feeds.values())
    page = Output(report, inputs.sources, feeds.values())
    experiment = Experiment.plan(
        {n: f.entries() for n, f in feeds.items()}, engine, timeout, repeat, sample, seed
    )
    total = sum(map(len, experiment.sets.values()))
    records = writing.form if writing.form in ("jsonl", "csv") else None
    rows: list[Row] = []
    rates: dict[str, float] = {}
    with output, page:
        try:
            with (
                Bar(not (records and output.is_terminal)) as bar,
                workforce(scheduler, jobs) as (executor, jobs),
            ):
                output.write(csv_line(Measurement.FIELDS) if records == "csv" else "")
                for row in experiment.run(jobs, executor):
                    rows.append(row)
                    output.write(
                        "".join(record_line(m.record(), records, m.FIELDS) for m in row if records)
                    )
                    for fault in [m for m in row if m.status == "error"] or [
                        m for m in row[:1] if m.status == "invalid"
                    ]:
                        complain(fault)
                    bar.show(len(rows), len(rows) / total)
            for name, entries in experiment.sets.items() if "native" in experiment.engines else ():
                plain = [
                    e.puzzle
                    for e in entries
                    if e.puzzle and e.puzzle.is_plain and e.puzzle.size == 9
                ]
                if plain and (seconds := batch_seconds(plain, timeout)):
                    rates[name] = seconds
        except KeyboardInterrupt:
            for line in comparison_text(rows, timeout, rates):
                (say if records or output.path else print)(line)
            say(f"Interrupted after {len(rows)} of {total} puzzles.")
            raise
        for line in comparison_text(rows, timeout, rates):
            if records:
                say(line)
            else:
                output.write(line + "\n")
        if report:
            from sudoku_cp.views.comparison_page import comparison_page

            facts = provenance(experiment, shlex.join(["sudoku-cp", *sys.argv[1:]]), inputs.sources)
            page.write(comparison_page(rows, timeout, rates, facts))
    faults = (
        ERROR if m.agreed is False else EXIT_CODES[m.status]
        for row in rows
        for m in row
        if m.agreed is False or m.status in ("invalid", "error")
    )
    return max(faults, default=0)
