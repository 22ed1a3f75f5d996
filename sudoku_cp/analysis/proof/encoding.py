"""The encodings of certificates, by name. A released one never changes."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from io import StringIO
from typing import Any, TypeAlias

from sudoku_cp.analysis.proof import plain2
from sudoku_cp.analysis.proof.plain1 import clauses as plain1
from sudoku_cp.errors import UnsupportedError
from sudoku_cp.formats.setters.definition import version_needed
from sudoku_cp.model.puzzle import Puzzle
from sudoku_cp.model.rules.fields import as_integers

Clause: TypeAlias = list[int]

ENCODINGS = {"plain-1": plain1.encode, "plain-2": plain2.encode}
LARGEST_SIZE = 36


def name_for(puzzle: Puzzle) -> str:
    """The oldest encoding that covers a puzzle, so that the most releases can verify it."""
    return f"plain-{version_needed(puzzle)}"


def encode(
    puzzle: Puzzle, definition: Mapping[str, Any], excluded: Sequence[int] | None
) -> Iterator[Clause]:
    """Clauses that hold for the puzzle's solutions, less the `excluded` one.

    Candidate limits are taken from the certificate's `definition`, since which of them a Puzzle
    keeps depends on the live lowerings.
    """
    geometry = puzzle.geometry
    if max(geometry.height, geometry.width) > LARGEST_SIZE:
        raise UnsupportedError(f"proofs are limited to {LARGEST_SIZE}x{LARGEST_SIZE} grids")
    candidates = [set(geometry.values(name)) for name in geometry.names]
    for at, given in puzzle.placed.items():
        candidates[at] = {given}
    for name, limit in definition.get("candidates", {}).items():
        candidates[geometry.index(name)] &= set(as_integers(limit))
    return ENCODINGS[name_for(puzzle)](puzzle, list(map(sorted, candidates)), excluded)


def dimacs(name: str, clauses: Iterable[Clause]) -> str:
    """The formula as text. The clauses are read once, and not kept."""
    body = StringIO()
    variables = written = 0
    for clause in clauses:
        body.write(" ".join(map(str, [*clause, 0])) + "\n")
        variables = max([variables, *map(abs, clause)])
        written += 1
    return f"c sudoku-cp encoding {name}\np cnf {variables} {written}\n{body.getvalue()}"
