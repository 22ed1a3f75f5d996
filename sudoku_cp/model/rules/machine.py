"""A rule that reads lines of cells with a finite state machine."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from textwrap import shorten
from typing import Annotated

from sudoku_cp.errors import InputError
from sudoku_cp.model.geometry import Geometry
from sudoku_cp.model.grid import Grid
from sudoku_cp.model.machines.moves import BREAK, Symbol, parse_moves
from sudoku_cp.model.machines.unrolled import States, Unrolled
from sudoku_cp.model.primitives import Primitive
from sudoku_cp.model.rules.base import Rule
from sudoku_cp.model.rules.fields import Integers, as_cell, as_list, each


def _as_moves(value: object) -> str:
    if not isinstance(value, str):
        raise InputError(f"expected text such as '1-3>1; 4>0', not {value!r:.40}")
    parse_moves(value)
    return value


def _as_line(value: object) -> tuple[str, ...]:
    line = tuple(BREAK if word == BREAK else as_cell(word) for word in as_list(value))
    if set(line) <= {BREAK}:
        raise InputError("a line needs a cell")
    return line


def _as_lines(value: object) -> tuple[tuple[str, ...], ...]:
    return each(_as_line)([value] if isinstance(value, str) else value)


@dataclass(frozen=True)
class StateMachine(Rule):
    """Each line, read from its start, leads a state machine to an accepting state.

    `moves` lists the moves of state 0, then after each `;` those of the next state. Where there
    is a choice of moves, one that leads to acceptance is enough.

    >>> odd_sum = StateMachine(["r1c1 r1c2"], "2,4>0 1,3>1; 2,4>1 1,3>0", accept=[1])
    """

    lines: Annotated[Sequence[Sequence[str]], _as_lines]
    moves: Annotated[str, _as_moves]
    accept: Integers
    start: Integers = (0,)

    def describe(self) -> str:
        machine = f"start {[*self.start]}, accept {[*self.accept]}, moves {self.moves}"
        return f"{super().describe().removesuffix('.')}: {shorten(machine, 200)}"

    def __str__(self) -> str:
        return f"{self.kind} {', '.join(map(' '.join, self.lines))}"

    def holds(self, grid: Grid) -> bool:
        moves = parse_moves(self.moves)

        def is_accepted(line: Sequence[str]) -> bool:
            states = set(self.start)
            for word in line:
                symbol = BREAK if word == BREAK else grid[word]
                states = {to for state in states for to in moves.get((state, symbol), ())}
            return not states.isdisjoint(self.accept)

        return all(map(is_accepted, self.lines))

    def lower(self, geometry: Geometry) -> Iterator[Primitive]:
        machine = self.moves, frozenset(self.start), frozenset(self.accept)
        for line in self.lines:
            reads = tuple((BREAK,) if word == BREAK else geometry.values(word) for word in line)
            unrolled = _unrolled(*machine, reads)
            yield from unrolled.over([word for word in line if word != BREAK])


@lru_cache(maxsize=256)
def _unrolled(
    moves: str, start: States, accept: States, reads: tuple[Sequence[Symbol], ...]
) -> Unrolled:
    """Lines whose cells have the same values share the work."""
    return Unrolled(parse_moves(moves), start, accept, reads)
