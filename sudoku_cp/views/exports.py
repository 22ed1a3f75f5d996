"""The formats that puzzles are exported to, for the command and the library alike."""

from collections.abc import Iterable, Iterator
from typing import Literal, TypeAlias, get_args

from sudoku_cp.engines.registry import AUTO
from sudoku_cp.errors import InputError
from sudoku_cp.formats import writing
from sudoku_cp.formats.entry import Entry
from sudoku_cp.solving.isolation import configured
from sudoku_cp.views.records import PUZZLE_FIELDS, csv_line, json_line, puzzle_record

Target: TypeAlias = Literal[
    "line", "grid", "json", "csv", "toml", "fpuzzles", "iss", "dimacs", "cpsat", "minizinc"
]

SUFFIXES = {"toml": ".toml", "dimacs": ".cnf", "cpsat": ".pb.txt", "minizinc": ".mzn"}
"""Of the formats that hold one puzzle a file."""
BINARY_SUFFIXES = (".pb", ".bin")
"""A CP-SAT model under such a name is a binary proto."""


class Exporter:
    """Writes the puzzles of one set, in turn. A writer is imported when its format is asked for."""

    def __init__(self, to: Target, engine: str = AUTO, *, binary: bool = False) -> None:
        if to not in get_args(Target):
            raise InputError(f"the format is one of {', '.join(get_args(Target))}, not {to!r:.40}")
        if to in ("dimacs", "cpsat"):
            from sudoku_cp.analysis.export.models import settings_for

            settings_for("sat" if to == "dimacs" else "cpsat", engine)
        configured(engine)
        self.to, self._engine, self._binary = to, engine, binary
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

    def _content(self, entry: Entry) -> str | bytes:
        puzzle = entry.require()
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
                from sudoku_cp.formats.setters.link import write_link

                return write_link(puzzle, entry.name, entry.solution) + "\n"
            case "iss":
                from sudoku_cp.formats.setters.iss.writing import write_iss

                return write_iss(puzzle) + "\n"
            case "dimacs":
                from sudoku_cp.analysis.export.models import write_dimacs

                return write_dimacs(puzzle, self._engine)
            case "cpsat":
                from sudoku_cp.analysis.export.models import write_proto

                return write_proto(puzzle, self._engine, self._binary)
            case "minizinc":
                from sudoku_cp.analysis.export.minizinc import write_minizinc

                return write_minizinc(puzzle)
