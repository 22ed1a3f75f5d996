"""Sums that several rules imply together. They speed up a search and change no answer.

A block of k houses totals k * (1 + ... + N). Take away the known sums that lie in it, and
what is left has a known total: killer solvers call these cells innies and outies.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from sudoku_cp.model.masks import digits_of
from sudoku_cp.model.primitives import Linear
from sudoku_cp.model.structure import Structure

MAX_TERMS = 8
"""A longer implied sum costs more to encode than it tends to save."""

_Sum = tuple[frozenset[int], int]


@lru_cache(maxsize=32)
def with_implied_sums(structure: Structure) -> Structure:
    """The same structure with its short implied sums added."""
    known = [
        (frozenset(cells), primitive.total)
        for primitive, cells, _ in structure.constraints
        if isinstance(primitive, Linear)
        and isinstance(primitive.total, int)
        and set(primitive.coefficients) == {1}
    ]
    if not known:
        return structure
    variables = structure.variables
    seen = {(cells, frozenset[int]()) for cells, _ in known}
    added = []
    for block, total in _blocks(structure):
        for inside, outside, rest in _remainders(block, total, known):
            if 0 < len(inside | outside) <= MAX_TERMS and (inside, outside) not in seen:
                seen.add((inside, outside))
                left, right = ([variables[c] for c in sorted(s)] for s in (inside, outside))
                added.append(Linear.balance(left, right, rest))
    return structure.adding(added)


def _blocks(structure: Structure) -> Iterator[_Sum]:
    """Each house, and each run of neighbouring rows, columns or boxes, with its total."""
    geometry = structure.geometry
    totals = {house: sum(digits_of(values)) for house, values in structure.houses.items()}
    for house, total in totals.items():
        yield frozenset(house), total
    across, boxes = geometry.width // geometry.box_columns, geometry.boxes
    stacks = [boxes[k::across] for k in range(across)]
    for family in (geometry.rows, geometry.columns, boxes, *stacks):
        for start in range(len(family)):
            cells, total = frozenset[int](), 0
            for house in map(geometry.indexes, family[start:]):
                if house not in totals:
                    break
                cells, total = cells | set(house), total + totals[house]
                yield cells, total


def _remainders(
    block: frozenset[int], total: int, known: Sequence[_Sum]
) -> Iterator[tuple[frozenset[int], frozenset[int], int]]:
    """Equations sum(inside) - sum(outside) = rest, from the block less some disjoint sums."""
    for least_share in (1.0, 0.51, 0.0):
        taken, rest = frozenset[int](), total
        for cells, value in known:
            share = len(cells & block) / len(cells)
            if share and share >= least_share and not cells & taken:
                taken, rest = taken | cells, rest - value
        if taken:
            yield block - taken, taken - block, rest
