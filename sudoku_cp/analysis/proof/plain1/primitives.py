"""The four constraints of "plain-1", over cell names. Frozen."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import product
from typing import NamedTuple, TypeAlias, TypeVar

from sudoku_cp.errors import UnsupportedError

START, END = 0, 1
MAX_EDGES = 1_000_000

State = TypeVar("State", bound=Hashable)


class Distinct(NamedTuple):
    cells: Sequence[str]


class Total(NamedTuple):
    cells: Sequence[str]
    weights: Sequence[int]
    total: int


class Rows(NamedTuple):
    cells: Sequence[str]
    rows: Sequence[tuple[int, ...]]


class Path(NamedTuple):
    cells: Sequence[str]
    layers: Sequence[Sequence[tuple[int, int, int]]]
    """For each cell, its edges: from a state, on a digit, to a state."""


Part: TypeAlias = Distinct | Total | Rows | Path


def balance(left: Sequence[str], right: Sequence[str] = (), total: int = 0) -> Total:
    return Total((*left, *right), (1,) * len(left) + (-1,) * len(right), total)


def relation(pair: Sequence[str], size: int, test: Callable[[int, int], object]) -> Rows:
    return Rows(pair, [row for row in product(range(1, size + 1), repeat=2) if test(*row)])


def unroll(
    cells: Sequence[str],
    size: int,
    start: State,
    step: Callable[[State, int], State | None],
    accept: Callable[[State], object],
) -> Path:
    layers = []
    states, tried = [start], 0
    for _ in cells:
        tried += len(states) * size
        if tried > MAX_EDGES:
            raise UnsupportedError(
                f"a rule is too large for a proof: it has over {MAX_EDGES:,} edges, the limit"
            )
        moves = ((s, digit, step(s, digit)) for s in states for digit in range(1, size + 1))
        layers.append([(s, digit, to) for s, digit, to in moves if to is not None])
        states = list(dict.fromkeys(to for _, _, to in layers[-1]))
    return minimal(cells, layers, {state for state in states if accept(state)})


def minimal(
    cells: Sequence[str],
    layers: Sequence[Iterable[tuple[State, int, State]]],
    accepting: set[State],
) -> Path:
    """Going backwards, drop the states that lead nowhere and merge those with the same future."""
    number = dict.fromkeys(accepting, END)
    unused = END + 1
    merged = []
    for depth in reversed(range(len(layers))):
        exits = defaultdict(list)
        for state, digit, to in layers[depth]:
            if to in number:
                exits[state].append((digit, number[to]))
        futures = {state: tuple(sorted(moves)) for state, moves in exits.items()}
        first = unused if depth else START
        numbers = {future: n for n, future in enumerate(sorted(set(futures.values())), first)}
        unused += len(numbers)
        merged.append([(n, d, to) for future, n in numbers.items() for d, to in future])
        number = {state: numbers[future] for state, future in futures.items()}
    return Path(cells, merged[::-1])


def tidy(part: Part, size: int) -> Part | None:
    """The part with no cell twice, unless it is a path; None if it always holds."""
    never = Rows(["r1c1"], ())
    match part:
        case Distinct(cells) if len(set(cells)) < len(cells):
            return never
        case Path(_, layers) if not all(layers):
            return never
        case Total(cells, weights, total):
            terms: dict[str, int] = defaultdict(int)
            for cell, weight in zip(cells, weights, strict=True):
                terms[cell] += weight
            kept = {cell: weight for cell, weight in terms.items() if weight}
            if not kept:
                return never if total else None
            return Total(list(kept), list(kept.values()), total)
        case Rows(cells, rows):
            distinct, digits = list(dict.fromkeys(cells)), set(range(1, size + 1))
            placings = (set(zip(cells, row, strict=True)) for row in rows if digits >= set(row))
            fitting = (dict(placed) for placed in placings if len(placed) == len(distinct))
            merged = (tuple(placed[cell] for cell in distinct) for placed in fitting)
            return Rows(distinct, list(dict.fromkeys(merged)))
    return part if part.cells else None
