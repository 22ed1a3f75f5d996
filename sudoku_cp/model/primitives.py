"""The four kinds of constraint that rules are lowered to, and that engines understand."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import TypeAlias, TypeVar

from sudoku_cp.errors import InputError

MAX_COMBINATIONS = 1_000_000
"""How many combinations of digits a predicate may be tried on, or an automaton explored with."""

State = TypeVar("State", bound=Hashable)
Edge: TypeAlias = tuple[int, int, int]
"""From a state, on a digit, to a state."""


@dataclass(frozen=True)
class AllDifferent:
    """No two of the cells hold the same digit."""

    cells: Sequence[str]
    name: str = field(default="", compare=False)
    """What messages call these cells, such as "row 3"."""

    def accepts(self, digits: Sequence[int]) -> bool:
        return len(set(digits)) == len(digits)


@dataclass(frozen=True)
class Linear:
    """coefficients[0] * cells[0] + coefficients[1] * cells[1] + ... = total."""

    cells: Sequence[str]
    coefficients: Sequence[int]
    total: int

    @staticmethod
    def balance(left: Sequence[str], right: Sequence[str] = (), total: int = 0) -> "Linear":
        """sum(left) = sum(right) + total."""
        return Linear((*left, *right), (1,) * len(left) + (-1,) * len(right), total)

    def accepts(self, digits: Sequence[int]) -> bool:
        return sum(k * d for k, d in zip(self.coefficients, digits, strict=True)) == self.total


@dataclass(frozen=True)
class Table:
    """The digits in the cells, in order, are one of the rows."""

    cells: Sequence[str]
    rows: Sequence[tuple[int, ...]]

    @staticmethod
    def of(cells: Sequence[str], size: int, predicate: Callable[..., object]) -> "Table":
        """Tabulate a predicate that takes one digit for each cell."""
        if size ** len(cells) > MAX_COMBINATIONS:
            raise InputError(
                f"a predicate over {len(cells)} cells has {size}^{len(cells)} combinations; "
                f"the limit is {MAX_COMBINATIONS:,}. Split it, or write a rule class"
            )
        rows = product(range(1, size + 1), repeat=len(cells))
        return Table(tuple(cells), tuple(row for row in rows if predicate(*row)))

    def accepts(self, digits: Sequence[int]) -> bool:
        return tuple(digits) in self.rows

    def as_automaton(self) -> "Automaton":
        """The same constraint, with rows that begin or end alike sharing states."""
        layers = [
            dict.fromkeys((row[:at], row[at], row[: at + 1]) for row in self.rows)
            for at in range(len(self.cells))
        ]
        return _minimal(self.cells, layers, set(self.rows))


@dataclass(frozen=True)
class Automaton:
    """The digits in the cells, in order, spell a path through `layers`. Build one with `of`.

    `layers[i]` holds the edges that cell i may take. Every path leads from `START` to `END`,
    and no state is used in two layers.
    """

    cells: Sequence[str]
    layers: tuple[tuple[Edge, ...], ...]

    START = 0
    END = 1

    @staticmethod
    def of(
        cells: Sequence[str],
        size: int,
        start: State,
        step: Callable[[State, int], State | None],
        accept: Callable[[State], object],
    ) -> "Automaton":
        """Unroll a state machine. `step(state, digit)` gives the next state, or None to reject."""
        layers = []
        states, tried = [start], 0
        for _ in cells:
            tried += len(states) * size
            if tried > MAX_COMBINATIONS:
                raise InputError(f"its automaton has over {MAX_COMBINATIONS:,} edges, the limit")
            moves = ((s, digit, step(s, digit)) for s in states for digit in range(1, size + 1))
            layers.append([(s, digit, to) for s, digit, to in moves if to is not None])
            states = list(dict.fromkeys(to for _, _, to in layers[-1]))
        return _minimal(cells, layers, {state for state in states if accept(state)})

    def accepts(self, digits: Sequence[int]) -> bool:
        state = self.START
        for digit, edges in zip(digits, self.layers, strict=True):
            state = next((to for s, d, to in edges if (s, d) == (state, digit)), -1)
        return state == self.END


def write_sum(names: Iterable[str], coefficients: Sequence[int], total: int) -> str:
    """A weighted sum as people write it, as in "a + 2 * b - c = 10"."""
    terms = (f"{k} * {n}".removeprefix("1 * ") for k, n in zip(coefficients, names, strict=True))
    return f"{' + '.join(terms)} = {total}".replace("+ -1 * ", "- ").replace("+ -", "- ")


def _minimal(
    cells: Sequence[str],
    layers: Sequence[Iterable[tuple[State, int, State]]],
    accepting: set[State],
) -> Automaton:
    """Going backwards, drop the states that lead nowhere and merge those with the same future."""
    number = dict.fromkeys(accepting, Automaton.END)
    unused = Automaton.END + 1
    merged: list[tuple[Edge, ...]] = []
    for depth in reversed(range(len(layers))):
        exits = defaultdict(list)
        for state, digit, to in layers[depth]:
            if to in number:
                exits[state].append((digit, number[to]))
        futures = {state: tuple(sorted(moves)) for state, moves in exits.items()}
        first = unused if depth else Automaton.START
        numbers = {future: n for n, future in enumerate(sorted(set(futures.values())), first)}
        unused += len(numbers)
        merged.append(tuple((n, d, to) for future, n in numbers.items() for d, to in future))
        number = {state: numbers[future] for state, future in futures.items()}
    return Automaton(tuple(cells), tuple(reversed(merged)))


Primitive: TypeAlias = AllDifferent | Linear | Table | Automaton
