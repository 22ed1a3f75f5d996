"""What goes to standard error, a line at a time."""

import sys
from contextlib import suppress

from sudoku_cp.cli.exits import DONE
from sudoku_cp.formats.entry import place
from sudoku_cp.solving.result import Result
from sudoku_cp.views.terminal import safe


def say(*parts: str | None) -> None:
    """One line, as PLACE: CAUSE. A part that is empty is left out."""
    line = ": ".join(part for part in parts if part)
    with suppress(OSError):
        print(safe(line), file=sys.stderr, flush=True)


def warn(message: str) -> None:
    say("warning", message)


def complain(result: Result) -> None:
    say(place(result.file, result.line), result.reason or result.status)


class Faults:
    """The faults of a run that goes on past them. `code` is the highest of their exit codes."""

    def __init__(self) -> None:
        self.code = DONE

    def say(self, code: int, *parts: str | None) -> None:
        say(*parts)
        self.code = max(self.code, code)

    def complain(self, code: int, result: Result) -> None:
        complain(result)
        self.code = max(self.code, code)
