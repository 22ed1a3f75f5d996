"""The command explain."""

from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Option

from sudoku_cp.cli.options import Inputs, Jobs, Timeout, Writing
from sudoku_cp.cli.output import HTML, Output, refuse_other_suffixes, say
from sudoku_cp.cli.report import Report, Views
from sudoku_cp.solving.request import Request
from sudoku_cp.solving.streams import in_order


def explain(
    inputs: Inputs,
    writing: Writing,
    hint: Annotated[bool, Option("--hint", help="Give the next step only.")] = False,
    candidates: Annotated[bool, Option("--candidates", help="Show the pencilmark grid.")] = False,
    unfinished: Annotated[
        bool, Option("--unfinished", help="Give the steps forced so far; assume no uniqueness.")
    ] = False,
    report: Annotated[
        Path | None, Option(metavar="FILE.html", help="Show each step on its grid.")
    ] = None,
    timeout: Timeout = None,
    jobs: Jobs = 1,
) -> int:
    """List the steps that a person would take, and rate the puzzle.

    The line form is PUZZLE RATING GRADE; it and csv leave out the steps. Exits 1 if a puzzle is
    not unique; with --unfinished, only if it has no solution.

    \b
    Example:
      sudoku-cp explain --format line puzzles/hard.txt
    """
    from sudoku_cp.analysis.explain.api import Explainer, Explanation
    from sudoku_cp.views.explanation import explanation_line, explanation_view
    from sudoku_cp.views.pages import CLOSING, explanation_section, opening

    task = Explainer(Request(timeout=timeout), hint, unfinished)
    fields = [name for name in Explanation.FIELDS if name != "steps"]
    views = Views(
        partial(explanation_view, candidates=candidates, is_hint=hint),
        partial(explanation_line, is_hint=hint),
        fields,
    )
    refuse_other_suffixes(report, "--report", HTML)
    writing = Writing(writing.form or ("grid" if candidates else None), writing.output)
    results = Report(inputs, writing, views, also=report)

    with Output(report, inputs.sources, [results.feed]) as page, results:
        if report:
            page.write(opening("Step by step"))
        for _, explanation in in_order(task, task.failed, results.feed.entries(), jobs):
            results.add(explanation)
            if report:
                page.write(explanation_section(explanation))
        if report:
            page.write(CLOSING)
        page.may_replace = results.has_puzzles
    refusals = ["unsolvable"] if unfinished else ["multiple", "unsolvable"]
    if results.form != "grid" and any(results.statuses[status] for status in refusals):
        say("Only a unique puzzle has steps; `sudoku-cp diagnose` says how to mend the others.")
    return results.exit_code(*refusals)
