"""What the tests of duplicates and shuffles share."""

import io
from contextlib import redirect_stderr, redirect_stdout
from subprocess import CompletedProcess

from helpers import PUZZLES, puzzles_in

from sudoku_cp.cli.app import run

HARD = [str(puzzle) for puzzle in puzzles_in(PUZZLES / "hard.txt")]


def lines(grids):
    return ["".join(map(str, grid)).replace("0", ".") for grid in grids]


def cli_here(*arguments):
    """As `helpers.cli`, without the cost of starting a process."""
    out, errors = io.TextIOWrapper(io.BytesIO()), io.StringIO()
    with redirect_stdout(out), redirect_stderr(errors):
        code = run(list(map(str, arguments)))
    assert "internal error" not in errors.getvalue(), errors.getvalue()
    return CompletedProcess(arguments, code, out.buffer.getvalue().decode(), errors.getvalue())
