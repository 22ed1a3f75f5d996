"""The command explain."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from sudoku_cp.cli.exits import NOT_UNIQUE
from sudoku_cp.cli.messages import say
from sudoku_cp.cli.options import Inputs, Jobs, KeepColumns, Timeout, Writing
from sudoku_cp.cli.output import HTML, Output, refuse_other_suffixes
from sudoku_cp.cli.report import Report, Views
from sudoku_cp.solving.request import Request
from sudoku_cp.solving.streams import block_sizes

if TYPE_CHECKING:
    from sudoku_cp.analysis.explain.bulk import EasyRows


def explain(
    inputs: Inputs,
    writing: Writing,
    hint: Annotated[bool, Option("--hint", help="Give the next step only.")] = False,
    candidates: Annotated[bool, Option("--candidates", help="Show the pencilmark grid.")] = False,
    unfinished: Annotated[
        bool, Option("--unfinished", help="Give the steps forced so far; assume no uniqueness.")
    ] = False,
    report: Annotated[
        Path | None, Option(metavar="FILE.html", help="Write a page with each step on its grid.")
    ] = None,
    timeout: Timeout = None,
    jobs: Jobs = 1,
    keep_columns: KeepColumns = False,
) -> int:
    """List the steps that a person would take, and rate the puzzle.

    The line form is PUZZLE RATING GRADE; it and csv leave out the steps. Exits 1 if a puzzle is
    not unique; with --unfinished, only if it has no solution.

    \b
    Example:
      sudoku-cp explain --format line puzzles/hard.txt
    """
    from sudoku_cp.analysis.explain.api import Explainer, Explanation
    from sudoku_cp.analysis.explain.stream import explain_stream
    from sudoku_cp.views.explanation import explanation_line, explanation_view
    from sudoku_cp.views.pages import CLOSING, explanation_section, opening

    request = Request(timeout=timeout)
    refuse_other_suffixes(report, "--report", HTML)
    form = writing.chosen_form(keep_columns)
    shows_marks = candidates or (unfinished and not writing.output)
    if form is None and shows_marks:
        writing = replace(writing, form="grid")
    views = Views(
        partial(explanation_view, candidates=candidates, is_hint=hint),
        partial(explanation_line, is_hint=hint),
        [name for name in Explanation.FIELDS if name != "steps" or form == "jsonl"],
    )
    results = Report(
        inputs, writing, views, blocks=block_sizes(request), also=report, keep_columns=keep_columns
    )
    wants_steps = hint or bool(report) or results.form in ("grid", "jsonl")
    explainer = Explainer(request, hint, unfinished, wants_steps)

    with Output(report, inputs.sources, [results.feed]) as page, results:
        if report:
            page.write(opening("Step by step"))
        for outcome in explain_stream(results.feed.items(), explainer, jobs):
            if not isinstance(outcome, tuple):
                _add_easy_rows(results, outcome)
                continue
            entry, explanation = outcome
            results.add(explanation, entry=entry)
            if report:
                page.write(explanation_section(explanation))
        if report:
            page.write(CLOSING)
        page.may_replace = results.has_puzzles
    refusals = ("unsolvable",) if unfinished else NOT_UNIQUE
    if results.form != "grid" and results.has_seen(*refusals):
        say("Only a unique puzzle has steps; `sudoku-cp diagnose` says how to mend the others.")
    return results.exit_code(*refusals)


def _add_easy_rows(report: Report, rows: "EasyRows") -> None:
    from sudoku_cp.views.blocks import GridColumn, result_columns
    from sudoku_cp.views.columns import Same, fill

    block, ratings = rows.results.block, rows.ratings.tolist()
    if report.records:
        rated = {"rating": ratings, "grade": Same("easy")}
        report.records.add_block(result_columns(rows.results) | rated, block)
    else:
        puzzles = GridColumn(block.givens, block.geometry).tolist()
        report.write(fill([puzzles, " ", list(map(str, ratings)), " easy\n"], len(block)))
    report.tally("unique", len(block))
