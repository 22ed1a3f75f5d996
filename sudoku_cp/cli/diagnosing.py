"""The command diagnose."""

from typing import Annotated

from typer import Option

from sudoku_cp.cli.options import Inputs, Jobs, Writing
from sudoku_cp.cli.report import Report, Views
from sudoku_cp.solving.request import Request
from sudoku_cp.solving.streams import in_order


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
    from sudoku_cp.views.diagnosis import diagnosis_line, diagnosis_view

    task = Diagnoser(Request(timeout=timeout))
    with Report(inputs, writing, Views(diagnosis_view, diagnosis_line, Diagnosis.FIELDS)) as report:
        for _, diagnosis in in_order(task, task.failed, report.feed.entries(), jobs):
            report.add(diagnosis)
    return report.exit_code()
