"""The commands diagnose, prove, verify and explain."""

from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from sudoku_cp.cli.options import Format, Inputs, Jobs, Timeout, Writing
from sudoku_cp.cli.output import HTML, Output, folder_for, refuse_other_suffixes, say
from sudoku_cp.cli.report import NO, Report, Views
from sudoku_cp.errors import CertificateError
from sudoku_cp.solving.request import Request
from sudoku_cp.solving.streams import in_order
from sudoku_cp.views import terminal


def diagnose(
    inputs: Inputs,
    writing: Writing,
    timeout: Annotated[float, Option(metavar="SECONDS", help="Time limit for each puzzle.")] = 10.0,
    jobs: Jobs = 1,
) -> int:
    """Say why a puzzle is not unique, and the least change to mend it.

    For a unique puzzle, list the clues that it does not need. The line form is PUZZLE STATUS,
    then the findings by name.

    \b
    Example:
      sudoku-cp diagnose --format grid puzzles/unsolvable.txt
    """
    from sudoku_cp.analysis.diagnose.api import Diagnoser, Diagnosis
    from sudoku_cp.views.findings import diagnosis_line, diagnosis_view

    task = Diagnoser(Request(timeout=timeout))
    with Report(inputs, writing, Views(diagnosis_view, diagnosis_line, Diagnosis.FIELDS)) as report:
        for _, diagnosis in in_order(task, task.failed, report.feed.entries(), jobs):
            report.add(diagnosis)
    return report.exit_code()


def prove(
    inputs: Inputs,
    output: Annotated[
        Path, Option("--output", "-o", metavar="DIR", help="The folder for the certificate.")
    ],
    form: Format = "line",
    timeout: Timeout = None,
    jobs: Jobs = 1,
) -> int:
    """Write a certificate of each verdict, for `verify` to check.

    A set writes DIR/1, DIR/2 and so on. The line form is SOLUTION STATUS.

    \b
    Example:
      sudoku-cp prove puzzles/hard.txt -o proofs
    """
    from sudoku_cp.analysis.proof.prove import prove_each

    request = Request(timeout=timeout)
    with Report(inputs, Writing(form), Views(terminal.grid_view, terminal.solve_line)) as report:
        single = report.feed.is_single()
        folders = (
            (entry, output if single else output / str(number))
            for number, entry in enumerate(report.feed.entries(), 1)
        )
        with folder_for(output, [report.feed]):
            for result in prove_each(request, folders, jobs):
                report.add(result)
    return report.exit_code()


def verify(
    folder: Annotated[
        Path, Argument(metavar="DIR", help="A certificate's folder, or a set of them.")
    ],
) -> int:
    """Check certificates, without running a solver. Exits 1 if one does not hold.

    \b
    Example:
      sudoku-cp verify proofs
    """
    from sudoku_cp.analysis.proof import verify as checker

    checks = {
        "unique": "the solution obeys the rules, and the proof refutes any other",
        "multiple": "two different solutions obey the rules",
        "unsolvable": "the proof refutes the puzzle's formula",
    }
    output, code = Output(None), 0
    for path in checker.certificate_folders(folder):
        try:
            puzzle, status = checker.verify(path)
        except CertificateError as error:
            line, code = f"{path}: NOT verified: {error}", NO
        else:
            extras = {"rules": puzzle.rules, "candidate limits": puzzle.candidates}
            details = "".join(
                f" with {len(items)} {noun}" for noun, items in extras.items() if items
            )
            details += (
                "" if puzzle.geometry.has_default_boxes else f" with boxes {puzzle.geometry.box}"
            )
            line = f"{path}: verified {status}: {puzzle}{details}: {checks[status]}"
        output.write(terminal.safe(line) + "\n")
    return code


def explain(
    inputs: Inputs,
    writing: Writing,
    hint: Annotated[bool, Option("--hint", help="Give the next step only.")] = False,
    candidates: Annotated[bool, Option("--candidates", help="Show the pencilmark grid.")] = False,
    report: Annotated[
        Path | None, Option(metavar="FILE.html", help="Show each step on its grid.")
    ] = None,
    timeout: Timeout = None,
    jobs: Jobs = 1,
) -> int:
    """List the steps that a person would take, and rate the puzzle.

    The line form is PUZZLE RATING GRADE; it and csv leave out the steps. Exits 1 if a puzzle is
    not unique.

    \b
    Example:
      sudoku-cp explain --format line puzzles/hard.txt
    """
    from sudoku_cp.analysis.explain.api import Explainer, Explanation
    from sudoku_cp.views.findings import explanation_line, explanation_view
    from sudoku_cp.views.pages import CLOSING, explanation_section, opening

    task = Explainer(Request(timeout=timeout), hint)
    fields = [name for name in Explanation.FIELDS if name != "steps"]
    views = Views(partial(explanation_view, candidates=candidates), explanation_line, fields)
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
    if results.form != "grid" and (results.statuses["multiple"] or results.statuses["unsolvable"]):
        say("Only a unique puzzle has steps; `sudoku-cp diagnose` says how to mend the others.")
    return results.exit_code("multiple", "unsolvable")
