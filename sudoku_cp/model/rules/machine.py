"""A rule that reads lines of cells with a finite state machine, and the text of its moves."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import groupby, pairwise
from typing import Annotated, TypeAlias

from sudoku_cp.errors import InputError
from sudoku_cp.model.geometry import MAX_VALUE, Geometry, Hidden
from sudoku_cp.model.grid import Grid
from sudoku_cp.model.primitives import Automaton, Primitive, Table
from sudoku_cp.model.rules.base import Rule
from sudoku_cp.model.rules.fields import Integers, as_cell, as_list, each

BREAK = "|"
"""It parts the segments of a line. The machine reads it as it does a digit."""
MAX_MOVES = 200_000
TOO_MANY_MOVES = f"the machine has more moves than the limit of {MAX_MOVES:,}"
MOST_SUBSET_STEPS = 500_000
"""How much work may go into following all of a machine's choices at once."""

Symbol: TypeAlias = int | str
Moves: TypeAlias = Mapping[tuple[int, Symbol], Sequence[int]]
"""From a state, on a digit or a break, to any of some states."""

_MOVE = re.compile(r"([0-9,|-]+)>([0-9]{1,5})")
_RUN = re.compile(r"([0-9]{1,5})(?:-([0-9]{1,5}))?")


@lru_cache(maxsize=128)
def parse_moves(text: str) -> Moves:
    moves, count = defaultdict(list), 0
    for state, listed in enumerate(text.split(";")):
        for word in listed.split():
            if not (move := _MOVE.fullmatch(word)):
                raise InputError(f"state {state}: {word!r:.30} is not a move like '1-3,7>2'")
            for run in move[1].split(","):
                symbols = _symbols(run, state)
                if (count := count + len(symbols)) > MAX_MOVES:
                    raise InputError(TOO_MANY_MOVES)
                for symbol in symbols:
                    moves[state, symbol].append(int(move[2]))
    return dict(moves)


def _symbols(run: str, state: int) -> Sequence[Symbol]:
    if run == BREAK:
        return [BREAK]
    ends = _RUN.fullmatch(run)
    if not ends or not int(ends[1]) <= int(ends[2] or ends[1]) <= MAX_VALUE:
        raise InputError(f"state {state}: {run!r:.30} is not a value, a range like 1-3, or {BREAK}")
    return range(int(ends[1]), int(ends[2] or ends[1]) + 1)


def write_moves(moves: Iterable[tuple[int, Symbol, int]]) -> str:
    """The text of some moves, each from a state, on a symbol, to a state."""
    exits: dict[int, dict[int, list[Symbol]]] = defaultdict(lambda: defaultdict(list))
    for state, symbol, to in moves:
        exits[state][to].append(symbol)
    return "; ".join(
        " ".join(f"{_runs(symbols)}>{to}" for to, symbols in exits[state].items())
        for state in range(max(exits, default=0) + 1)
    )


def _runs(symbols: Sequence[Symbol]) -> str:
    digits = sorted({symbol for symbol in symbols if isinstance(symbol, int)})
    runs = [[d for _, d in run] for _, run in groupby(enumerate(digits), lambda p: p[1] - p[0])]
    words = [f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs]
    return ",".join(words + [BREAK] * (BREAK in symbols))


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
    """Read from its dot, each dashed line leads the setter's state machine to an accepting state.

    `moves` lists the moves of state 0, then after each `;` those of the next state. Where there
    is a choice of moves, one that leads to acceptance is enough.

    >>> odd_sum = StateMachine(["r1c1 r1c2"], "2,4>0 1,3>1; 2,4>1 1,3>0", accept=[1])
    """

    lines: Annotated[Sequence[Sequence[str]], _as_lines]
    moves: Annotated[str, _as_moves]
    accept: Integers
    start: Integers = (0,)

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
            reads = tuple(BREAK if word == BREAK else geometry.values(word) for word in line)
            cells = [word for word in line if word != BREAK]
            if automaton := _unrolled(*machine, reads, geometry):
                yield replace(automaton, cells=cells)
            else:
                yield from self._guessed(line, geometry)

    def _guessed(self, line: Sequence[str], geometry: Geometry) -> Iterator[Primitive]:
        """A hidden variable for the state at each point of the line, and a table of the moves."""
        moves = [(s, read, to) for (s, read), tos in parse_moves(self.moves).items() for to in tos]
        on_digits = [move for move in moves if move[1] != BREAK]
        on_breaks = [(state, to) for state, read, to in moves if read == BREAK]
        numbers = range(1 + max(max(state, to) for state, _, to in moves))
        states = [Hidden(numbers) for _ in range(len(line) + 1)]
        yield Table.among(states[0], self.start)
        yield Table.among(states[-1], self.accept)
        rows = [(state, int(digit), to) for state, digit, to in on_digits]
        for word, (before, after) in zip(line, pairwise(states), strict=True):
            if word == BREAK:
                yield Table((before, after), on_breaks)
            else:
                yield Table((before, word, after), rows)


class _TooManyChoicesError(Exception):
    pass


@lru_cache(maxsize=256)
def _unrolled(
    text: str,
    start: frozenset[int],
    accept: frozenset[int],
    reads: tuple[Sequence[Symbol], ...],
    geometry: Geometry,
) -> Automaton | None:
    """An automaton whose state is the set of those that the machine may be in, if that is small.

    `reads` has the values of each cell of a line, so lines that are alike share the result.
    """
    moves, spent = parse_moves(text), 0

    def advance(place: tuple[int, frozenset[int]], symbol: Symbol) -> tuple[int, frozenset[int]]:
        nonlocal spent
        at, states = place
        targets = [to for state in states for to in moves.get((state, symbol), ())]
        if (spent := spent + len(states) + len(targets)) > MOST_SUBSET_STEPS:
            raise _TooManyChoicesError
        return at + 1, frozenset(targets)

    def past_breaks(place: tuple[int, frozenset[int]]) -> tuple[int, frozenset[int]]:
        while place[0] < len(reads) and reads[place[0]] == BREAK:
            place = advance(place, BREAK)
        return place

    def step(place: tuple[int, frozenset[int]], digit: int) -> tuple[int, frozenset[int]] | None:
        place = past_breaks(advance(place, digit))
        return place if place[1] else None

    cells = [Hidden(values) for values in reads if isinstance(values, range)]
    try:
        first = past_breaks((0, start))
        return Automaton.of(cells, geometry, first, step, lambda place: place[1] & accept)
    except _TooManyChoicesError:
        return None
