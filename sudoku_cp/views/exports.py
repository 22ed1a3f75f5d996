"""The formats that puzzles are exported to, for the command and the library alike."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeAlias, get_args

from sudoku_cp.engines.registry import AUTO
from sudoku_cp.engines.stop import Stop
from sudoku_cp.errors import InputError
from sudoku_cp.formats import writing
from sudoku_cp.formats.entry import TYPED_KINDS, Entry, amended
from sudoku_cp.model.grid import Grid
from sudoku_cp.solving.isolation import configured
from sudoku_cp.solving.request import Request, check_timeout
from sudoku_cp.views.records import PUZZLE_FIELDS, csv_line, json_line, puzzle_record
from sudoku_cp.views.rows import form_named_by

Target: TypeAlias = Literal[
    "line", "grid", "json", "csv", "toml", "fpuzzles", "iss", "dimacs", "cpsat", "minizinc"
]

SUFFIXES = {"toml": ".toml", "dimacs": ".cnf", "cpsat": ".pb.txt", "minizinc": ".mzn"}
"""Of the formats that hold one puzzle a file."""
WITH_SOLUTION = ("toml", "fpuzzles", "json", "csv")
BINARY_SUFFIXES = (".pb", ".bin")
"""A CP-SAT model under such a name is a binary proto."""
LINK_SECONDS = 10.0
"""How long a link's solution is looked for, unless a limit is set."""
_ENDINGS = {suffix: to for to, suffix in SUFFIXES.items()} | {".pb": "cpsat", ".iss": "iss"}
"""Beside those of data sets, the names of files that say their format."""


def format_for(to: str | None, path: Path | None) -> str | None:
    """The format that is asked for, or else that a file's name says.

    Text may go under any name but a table's, and a table under none that says another format.
    """
    if path is None:
        return to
    named = form_named_by(path)
    for ending, target in _ENDINGS.items():
        if path.name.lower().endswith(ending):
            named = target
    is_table_meant = to in TYPED_KINDS or named in TYPED_KINDS
    if is_table_meant and to and named and to != named:
        raise InputError(f"{path} is named as {named}, but the format asked for is {to}")
    return to or named


@dataclass
class Exporter:
    """Writes the puzzles of one set, in turn. A writer is imported when its format is asked for."""

    to: Target
    engine: str = AUTO
    binary: bool = False
    as_drawings: bool = False
    solution: bool | None = None
    """Whether to work it out if none is stated, or to leave it out. A link does the first."""
    timeout: float | None = None
    warn: Callable[[Entry, str], object] = lambda entry, message: None

    def __post_init__(self) -> None:
        to = self.to
        if to not in get_args(Target):
            raise InputError(f"the format is one of {', '.join(get_args(Target))}, not {to!r:.40}")
        if self.as_drawings and to != "fpuzzles":
            raise InputError("--as-drawings is for --to fpuzzles")
        if self.solution and to not in WITH_SOLUTION:
            raise InputError(f"only {', '.join(WITH_SOLUTION)} can hold a solution, not {to}")
        if to in ("dimacs", "cpsat"):
            from sudoku_cp.analysis.export.models import settings_for

            settings_for("sat" if to == "dimacs" else "cpsat", self.engine)
        configured(self.engine)
        check_timeout(self.timeout)
        self._neighbours = writing.Neighbours()

    def write(self, entry: Entry) -> bytes:
        """One puzzle. Raises UnsupportedError if the format cannot hold it."""
        content = self._content(entry)
        return content.encode("utf-8", "replace") if isinstance(content, str) else content

    def joined(self, written: Iterable[bytes]) -> Iterator[bytes]:
        """The parts of one file that holds these puzzles."""
        if self.to == "json":
            yield b"["
            for count, content in enumerate(written):
                yield (b",\n" if count else b"\n") + content
            yield b"\n]\n"
            return
        if self.to == "csv":
            yield csv_line(PUZZLE_FIELDS).encode()
        yield from written

    def _solution_of(self, entry: Entry) -> Grid | None:
        puzzle, is_link = entry.require(), self.to == "fpuzzles"
        if self.solution is False:
            return None
        if entry.solution:
            is_checkable = is_link and not puzzle.geometry.variables
            if is_checkable and (faults := puzzle.faults(entry.solution)):
                self.warn(
                    entry, f"the link holds the stated solution, which is wrong ({faults[0]})"
                )
            return entry.solution
        if not (self.solution or is_link):
            return None
        timeout = self.timeout or (None if self.solution else LINK_SECONDS)
        result = Request(timeout=timeout)(entry, Stop())
        if result.status != "unique":
            self.warn(entry, f"no solution is written, as the verdict is {result.status}")
            return None
        return result.solution

    def _content(self, entry: Entry) -> str | bytes:
        puzzle = entry.require()
        if self.to != "fpuzzles":  # a link may be refused, so it is drawn before any solving
            entry = amended(entry, solution=self._solution_of(entry))
        match self.to:
            case "line" | "grid":
                write = writing.write_line if self.to == "line" else writing.write_grid
                return write(puzzle, apart=self._neighbours.need_parting(puzzle)) + "\n"
            case "json":
                return json_line(puzzle_record(entry)).rstrip()
            case "csv":
                return csv_line(puzzle_record(entry).values())
            case "toml":
                from sudoku_cp.formats.setters.toml import write_toml

                return write_toml(
                    puzzle, entry.name, entry.solution, author=entry.author, ruleset=entry.ruleset
                )
            case "fpuzzles":
                from sudoku_cp.views.link import drawn_link

                return drawn_link(entry, self.as_drawings).address(self._solution_of(entry)) + "\n"
            case "iss":
                from sudoku_cp.formats.setters.iss.writing import write_iss

                return write_iss(puzzle) + "\n"
            case "dimacs":
                from sudoku_cp.analysis.export.models import write_dimacs

                return write_dimacs(puzzle, self.engine)
            case "cpsat":
                from sudoku_cp.analysis.export.models import write_proto

                return write_proto(puzzle, self.engine, self.binary)
            case "minizinc":
                from sudoku_cp.analysis.export.minizinc import write_minizinc

                return write_minizinc(puzzle)
