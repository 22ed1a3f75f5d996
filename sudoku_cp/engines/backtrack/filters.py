"""The reference engine's reading of sums, tables and automata.

Each filter takes the masks of a constraint's cells and keeps the digits that occur in some
assignment that the constraint accepts.
"""

from collections.abc import Sequence
from functools import reduce
from operator import or_

from sudoku_cp.model.masks import Mask, digits_of, mask_of
from sudoku_cp.model.primitives import Automaton, Linear, Primitive, Table


def supported(primitive: Primitive, masks: Sequence[Mask]) -> Sequence[Mask]:
    match primitive:
        case Linear():
            return _linear(primitive, masks)
        case Table():
            return _table(primitive, masks)
        case Automaton():
            return _automaton(primitive, masks)
    return masks


def _table(table: Table, masks: Sequence[Mask]) -> list[Mask]:
    rows = table.rows
    for at, mask in enumerate(masks):
        rows = [row for row in rows if mask >> (row[at] - 1) & 1]
    return [mask_of(row[at] for row in rows) for at in range(len(masks))]


def _automaton(automaton: Automaton, masks: Sequence[Mask]) -> list[Mask]:
    """Walk forward to the edges that can be reached, then back along those that reach the end."""
    states, reached = {Automaton.START}, []
    for layer, mask in zip(automaton.layers, masks, strict=True):
        reached.append([(s, d, to) for s, d, to in layer if s in states and mask >> (d - 1) & 1])
        states = {to for _, _, to in reached[-1]}
    kept = []
    for edges in reversed(reached):
        useful = [(s, d) for s, d, to in edges if to in states]
        states = {s for s, _ in useful}
        kept.append(mask_of(d for _, d in useful))
    return kept[::-1]


def _linear(linear: Linear, masks: Sequence[Mask]) -> list[Mask]:
    """The same walk, with partial sums for states. A set of sums is an integer, a bit a sum."""
    terms = [
        {d: k * d for d in digits_of(m)} for k, m in zip(linear.coefficients, masks, strict=True)
    ]
    lows = [min(term.values(), default=0) for term in terms]
    steps = [{d: value - low for d, value in t.items()} for t, low in zip(terms, lows, strict=True)]
    sums = [1]
    for step in steps:
        sums.append(reduce(or_, (sums[-1] << rise for rise in step.values()), 0))
    target = linear.total - sum(lows)
    wanted = 1 << target if 0 <= target < sums[-1].bit_length() else 0
    kept = []
    for step, before in zip(reversed(steps), reversed(sums[:-1]), strict=True):
        origins = {digit: wanted >> rise & before for digit, rise in step.items()}
        wanted = reduce(or_, origins.values(), 0)
        kept.append(mask_of(digit for digit, origin in origins.items() if origin))
    return kept[::-1]
