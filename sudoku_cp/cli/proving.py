"""The commands prove and verify."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from sudoku_cp.cli.exits import DONE, NO
from sudoku_cp.cli.options import Form, Inputs, Jobs, Timeout, Writing
from sudoku_cp.cli.output import Output, folder_for
from sudoku_cp.cli.report import Report, Views
from sudoku_cp.errors import CertificateError
from sudoku_cp.model.puzzle import Puzzle
from sudoku_cp.solving.request import Request
from sudoku_cp.views import terminal

CHECKED = {
    "unique": "the solution obeys the rules, and the proof refutes any other",
    "multiple": "two different solutions obey the rules",
    "unsolvable": "the proof refutes the puzzle's formula",
}


def prove(
    inputs: Inputs,
    output: Annotated[
        Path, Option("--output", "-o", metavar="DIR", help="The folder for the certificate.")
    ],
    form: Annotated[Form, Option("--format", "-f", help="How to show each verdict.")] = "line",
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
        is_single = report.feed.is_single()
        folders = (
            (entry, output if is_single else output / str(number))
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

    It needs the 'proof' extra.

    \b
    Example:
      sudoku-cp verify proofs
    """
    from sudoku_cp.analysis.proof import verify as checker

    output, code = Output(None), DONE
    for path in checker.certificate_folders(folder):
        try:
            puzzle, status = checker.verify(path)
        except CertificateError as error:
            line = f"NOT verified: {error}"
            code = NO
        else:
            line = f"verified {status}: {_in_brief(puzzle)}: {CHECKED[status]}"
        output.write(terminal.safe(f"{path}: {line}") + "\n")
    return code


def _in_brief(puzzle: Puzzle) -> str:
    """Enough for a reader to see that it is theirs."""
    parts = [str(puzzle)]
    if puzzle.rules:
        parts.append(f"{len(puzzle.rules)} rules")
    if puzzle.candidates:
        parts.append(f"{len(puzzle.candidates)} candidate limits")
    if not puzzle.geometry.has_default_boxes:
        parts.append(f"boxes {puzzle.geometry.box}")
    return " with ".join(parts)
