"""The primitives that are built on the others: a choice among constraints, and a region."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

from sudoku_cp.model.geometry import Geometry, Hidden, Variable
from sudoku_cp.model.primitives.simple import AllDifferent, Linear
from sudoku_cp.model.primitives.tables import Automaton, Table


@dataclass(frozen=True)
class AnyOf:
    """At least one of the options holds. An option is some primitives, all of which must.

    >>> AnyOf([[Table.among("r1c1", [1])], [Table.among("r1c2", [1])]]).accepts([5, 1])
    True
    """

    options: Sequence[Sequence["Primitive"]]

    @cached_property
    def cells(self) -> Sequence[Variable]:
        parts = (part for option in self.options for part in option)
        return tuple(dict.fromkeys(cell for part in parts for cell in part.cells))

    def accepts(self, digits: Sequence[int]) -> bool:
        held = dict(zip(self.cells, digits, strict=True))
        return any(
            all(part.accepts([held[cell] for cell in part.cells]) for part in option)
            for option in self.options
        )

    def decompose(self, geometry: Geometry) -> Iterator[Automaton | Table]:
        """A hidden variable chooses an option. Each part reads it first, to see if it applies."""
        chosen = Hidden(range(len(self.options) or 1))
        if not self.options:
            yield Table.among(chosen, ())
        for number, option in enumerate(self.options):
            for part in decomposed(option, geometry, (Automaton,)):
                assert isinstance(part, Automaton | Table)
                automaton = part.as_automaton() if isinstance(part, Table) else part
                yield _when(chosen, number, automaton, geometry)


def _when(chosen: Hidden, number: int, automaton: Automaton, geometry: Geometry) -> Automaton:
    """The automaton, if `chosen` has this value; otherwise one that accepts anything."""
    unread, excused = -1, -2
    moves = {(state, digit): to for edges in automaton.layers for state, digit, to in edges}

    def step(state: int, digit: int) -> int | None:
        if state == unread:
            return Automaton.START if digit == number else excused
        return excused if state == excused else moves.get((state, digit))

    return Automaton.of((chosen, *automaton.cells), geometry, unread, step, lambda _: True)


@dataclass(frozen=True)
class Connected:
    """The cells that hold one of `values` are not none, and are joined by `links` among them.

    >>> row = ["r1c1", "r1c2", "r1c3"]
    >>> Connected(row, [1], [("r1c1", "r1c2"), ("r1c2", "r1c3")]).accepts([1, 2, 1])
    False
    """

    cells: Sequence[Variable]
    values: Collection[int]
    links: Sequence[tuple[Variable, Variable]]
    size: int | None = None
    """How many such cells there are, if that is known."""

    @cached_property
    def neighbours(self) -> list[list[int]]:
        """For each cell, the positions in `cells` of those that it is linked to."""
        position = {cell: at for at, cell in enumerate(self.cells)}
        linked = defaultdict(list)
        for one, other in self.links:
            linked[one].append(position[other])
            linked[other].append(position[one])
        return [linked[cell] for cell in self.cells]

    @property
    def reach(self) -> int:
        """The most links that can lie between two cells of the region."""
        return min(self.size or len(self.cells), len(self.cells)) - 1

    def accepts(self, digits: Sequence[int]) -> bool:
        inside = {at for at, digit in enumerate(digits) if digit in self.values}
        if not inside or self.size not in (None, len(inside)):
            return False
        frontier = [inside.pop()]
        for at in frontier:
            found = inside.intersection(self.neighbours[at])
            inside -= found
            frontier += found
        return not inside

    def decompose(self, geometry: Geometry) -> Iterator["Primitive"]:
        """A wave starts at the region's first cell and spreads link by link. It must cover it."""
        inside, wave = _flags(self.cells), _flags(self.cells)
        begun = Hidden((0,))  # whether an earlier cell is inside
        for cell, flag, first in zip(self.cells, inside, wave, strict=True):
            yield Table.of((cell, flag), geometry, lambda v, f: f == (v in self.values))
            before, begun = begun, Hidden(range(2))
            yield Table((before, flag, first, begun), _FIRST)
        yield Linear.between(inside, [1] * len(inside), self.size or 1, self.size or len(inside))
        for _ in range(self.reach):
            behind, wave = wave, _flags(self.cells)
            for at, reached in enumerate(wave):
                sources = [[Table.among(behind[k], [1])] for k in (at, *self.neighbours[at])]
                yield AnyOf([[Table.among(reached, [0])], *sources])
                yield Table((reached, inside[at]), _IMPLIES)
        yield from (Table(pair, _IMPLIES) for pair in zip(inside, wave, strict=True))


_IMPLIES = ((0, 0), (0, 1), (1, 1))
_FIRST = ((0, 0, 0, 0), (0, 1, 1, 1), (1, 0, 0, 1), (1, 1, 0, 1))
"""Whether the region had begun; whether this cell is inside, and first; whether it has now."""


def _flags(cells: Sequence[Variable]) -> list[Hidden]:
    return [Hidden(range(2)) for _ in cells]


Primitive: TypeAlias = AllDifferent | Linear | Table | Automaton | AnyOf | Connected
"""Any of the six, as in `def lower(self, geometry: Geometry) -> Iterable[Primitive]`."""


def decomposed(
    primitives: Iterable[Primitive], geometry: Geometry, kinds: tuple[type, ...]
) -> Iterator[Primitive]:
    """The same constraints, said with these kinds of primitive and with tables."""
    for primitive in primitives:
        if isinstance(primitive, AnyOf) and AnyOf in kinds:
            yield AnyOf([list(decomposed(o, geometry, kinds)) for o in primitive.options])
        elif isinstance(primitive, Table) or type(primitive) in kinds:
            yield primitive
        else:
            yield from decomposed(primitive.decompose(geometry), geometry, kinds)
