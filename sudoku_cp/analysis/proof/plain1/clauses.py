"""The clauses of "plain-1". Frozen.

Variable (r - 1) * N * N + (c - 1) * N + d says that cell RrCc holds digit d.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, combinations, count, product

from sudoku_cp.analysis.proof.plain1.lowerings import lower
from sudoku_cp.analysis.proof.plain1.primitives import (
    END,
    START,
    Distinct,
    Part,
    Path,
    Rows,
    Total,
    minimal,
    tidy,
    unroll,
)
from sudoku_cp.model.puzzle import Puzzle


def encode(
    puzzle: Puzzle, candidates: Sequence[Sequence[int]], excluded: Sequence[int] | None
) -> Iterator[list[int]]:
    """Clauses whose models are the solutions within these candidates, less the `excluded` one."""
    geometry, size = puzzle.geometry, puzzle.size
    unused = count(size**3 + 1)
    for cell, digits in enumerate(candidates):
        yield [cell * size + digit for digit in digits]
        yield from _at_most_one([cell * size + digit for digit in geometry.digits])
    houses = map(Distinct, (*geometry.rows, *geometry.columns, *geometry.boxes))
    for part in chain(houses, *(lower(rule, geometry) for rule in puzzle.rules)):
        if tidied := tidy(part, size):
            bases = [geometry.index(cell) * size for cell in tidied.cells]
            yield from _clauses(tidied, bases, geometry.digits, unused)
    if excluded is not None:
        yield [-(cell * size + digit) for cell, digit in enumerate(excluded)]


def _clauses(
    part: Part, bases: Sequence[int], digits: range, unused: Iterator[int]
) -> Iterator[list[int]]:
    match part:
        case Distinct():
            for digit in digits:
                places = [base + digit for base in bases]
                yield from _at_most_one(places)
                if len(bases) >= len(digits):
                    yield places
        case Rows(_, rows) if len(bases) <= 2:
            for row in sorted(set(product(digits, repeat=len(bases))) - set(rows)):
                yield [-(base + digit) for base, digit in zip(bases, row, strict=True)]
        case Rows(cells, rows):
            layers = [
                dict.fromkeys((row[:at], row[at], row[: at + 1]) for row in rows)
                for at in range(len(cells))
            ]
            yield from _path(minimal(cells, layers, set(rows)), bases, digits, unused)
        case Total():
            yield from _path(_running_total(part, len(digits)), bases, digits, unused)
        case Path():
            yield from _path(part, bases, digits, unused)


def _at_most_one(variables: Sequence[int]) -> Iterator[list[int]]:
    return ([-one, -other] for one, other in combinations(variables, 2))


def _running_total(part: Total, size: int) -> Path:
    def add(state: tuple[int, int], digit: int) -> tuple[int, int]:
        return state[0] + 1, state[1] + part.weights[state[0]] * digit

    return unroll(part.cells, size, (0, 0), add, lambda state: state[1] == part.total)


def _path(
    path: Path, bases: Sequence[int], digits: range, unused: Iterator[int]
) -> Iterator[list[int]]:
    """A variable an edge. A digit needs an edge that reads it; an edge needs its digit, an edge
    before it and an edge after it. Only one edge leaves a state on a digit, so they form a path."""
    entering, leaving = defaultdict(list), defaultdict(list)
    numbered = [[(next(unused), *edge) for edge in layer] for layer in path.layers]
    for variable, state, _, to in chain.from_iterable(numbered):
        leaving[state].append(variable)
        entering[to].append(variable)
    for base, layer in zip(bases, numbered, strict=True):
        for digit in digits:
            yield [-(base + digit), *(variable for variable, _, read, _ in layer if read == digit)]
        for variable, state, digit, to in layer:
            yield [-variable, base + digit]
            if state != START:
                yield [-variable, *entering[state]]
            if to != END:
                yield [-variable, *leaving[to]]
