"""The encoding "plain-1", on which stored certificates depend. It must never change.

Neither may the lowering of a built-in rule, from which it starts. A better encoding gets a
new name beside this one. That is why it shares no code with the `sat` engine.

Variable (r - 1) * N * N + (c - 1) * N + d says that cell RrCc holds digit d.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from io import StringIO
from itertools import combinations, count, product

from sudoku_cp.errors import InputError, UnsupportedError
from sudoku_cp.model.primitives import AllDifferent, Automaton, Linear, Table
from sudoku_cp.model.puzzle import Puzzle

NAME = "plain-1"
LARGEST_SIZE = 36

Clause = list[int]


def encode(puzzle: Puzzle, excluded: Sequence[int] | None) -> Iterator[Clause]:
    """Clauses whose models are the puzzle's solutions, less the `excluded` grid."""
    size, digits = puzzle.size, puzzle.geometry.digits
    if size > LARGEST_SIZE:
        raise UnsupportedError(f"proofs are limited to {LARGEST_SIZE}x{LARGEST_SIZE} grids")
    unused = count(size**3 + 1)
    for cell, mask in enumerate(puzzle.domains):
        variables = [cell * size + digit for digit in digits]
        yield [v for v, digit in zip(variables, digits, strict=True) if mask >> (digit - 1) & 1]
        yield from _at_most_one(variables)
    for primitive, cells, _ in puzzle.structure.constraints:
        bases = [cell * size for cell in cells]
        match primitive:
            case AllDifferent():
                for digit in digits:
                    places = [base + digit for base in bases]
                    yield from _at_most_one(places) + ([places] if len(cells) >= size else [])
            case Table() if len(cells) <= 2:
                banned = sorted(set(product(digits, repeat=len(cells))) - set(primitive.rows))
                yield from [
                    [-(base + d) for base, d in zip(bases, row, strict=True)] for row in banned
                ]
            case Table():
                yield from _path(primitive.as_automaton(), bases, digits, unused)
            case Linear():
                yield from _path(_running_total(primitive, size), bases, digits, unused)
            case Automaton():
                yield from _path(primitive, bases, digits, unused)
    if excluded is not None:
        yield [-(cell * size + digit) for cell, digit in enumerate(excluded)]


def _at_most_one(variables: Sequence[int]) -> list[Clause]:
    return [[-one, -other] for one, other in combinations(variables, 2)]


def _running_total(linear: Linear, size: int) -> Automaton:
    def add(state: tuple[int, int], digit: int) -> tuple[int, int]:
        return state[0] + 1, state[1] + linear.coefficients[state[0]] * digit

    try:
        return Automaton.of(linear.cells, size, (0, 0), add, lambda state: state[1] == linear.total)
    except InputError as error:
        raise UnsupportedError(f"a sum is too large for a proof: {error}") from None


def _path(
    automaton: Automaton, bases: Sequence[int], digits: range, unused: Iterator[int]
) -> Iterator[Clause]:
    """A variable an edge. A digit needs an edge that reads it; an edge needs its digit, an edge
    before it and an edge after it. Only one edge leaves a state on a digit, so they form a path."""
    entering, leaving = defaultdict(list), defaultdict(list)
    numbered = [[(next(unused), *edge) for edge in layer] for layer in automaton.layers]
    for variable, state, _, to in (edge for layer in numbered for edge in layer):
        leaving[state].append(variable)
        entering[to].append(variable)
    for base, layer in zip(bases, numbered, strict=True):
        for digit in digits:
            yield [-(base + digit), *(variable for variable, _, read, _ in layer if read == digit)]
        for variable, state, digit, to in layer:
            yield [-variable, base + digit]
            if state != Automaton.START:
                yield [-variable, *entering[state]]
            if to != Automaton.END:
                yield [-variable, *leaving[to]]


def dimacs(clauses: Iterable[Clause]) -> str:
    """The formula as text. The clauses are read once, and not kept."""
    body, variables, written = StringIO(), 0, 0
    for clause in clauses:
        body.write(" ".join(map(str, [*clause, 0])) + "\n")
        variables = max([variables, *map(abs, clause)])
        written += 1
    return f"c sudoku-cp encoding {NAME}\np cnf {variables} {written}\n{body.getvalue()}"
