"""What engines are given: the primitives of a set of rules, over cell indexes."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from sudoku_cp.errors import InputError
from sudoku_cp.model.geometry import CLASSIC, Geometry
from sudoku_cp.model.masks import Domains, Mask
from sudoku_cp.model.primitives import AllDifferent, Automaton, Linear, Primitive, Table
from sudoku_cp.model.rules.base import Rule
from sudoku_cp.model.rules.houses import STANDARD_RULES

MAX_COEFFICIENT = 10_000
MAX_TOTAL = 10**9
MAX_LOWERED = 3_000_000
"""How many cells, table rows and automaton edges a puzzle's rules may expand to."""


class Constraint(NamedTuple):
    primitive: Primitive
    cells: tuple[int, ...]
    """The indexes of the primitive's cells. Only an automaton may have one twice."""
    rule: Rule | None
    """The rule it came from; None if several rules imply it together."""


@dataclass(frozen=True, eq=False)
class Structure:
    """All of a puzzle but its domains. Puzzles with the same rules share one, by identity."""

    geometry: Geometry
    rules: tuple[Rule, ...]
    """The rules beyond rows, columns and boxes."""
    constraints: tuple[Constraint, ...]

    @cached_property
    def is_classic_9x9(self) -> bool:
        return self.geometry == CLASSIC and not self.rules

    @cached_property
    def groups(self) -> tuple[tuple[int, ...], ...]:
        """The cells of each all-different constraint."""
        return tuple(c.cells for c in self.constraints if isinstance(c.primitive, AllDifferent))

    @cached_property
    def houses(self) -> tuple[tuple[int, ...], ...]:
        """The groups that are large enough to hold every digit."""
        return tuple(group for group in self.groups if len(group) == self.geometry.size)

    @cached_property
    def peers(self) -> tuple[tuple[int, ...], ...]:
        """For each cell, the cells that it shares a group with."""
        found: list[set[int]] = [set() for _ in self.geometry.cells]
        for group in self.groups:
            for cell in group:
                found[cell].update(group)
        return tuple(tuple(sorted(others - {cell})) for cell, others in enumerate(found))

    def narrow(self, domains: Domains) -> list[Mask]:
        """Drop the candidates that the givens directly exclude. This is one pass, no more."""
        narrowed = list(domains)
        for mask, peers in zip(domains, self.peers, strict=True):
            if mask.bit_count() == 1:
                for peer in peers:
                    narrowed[peer] &= ~mask
        return narrowed


@lru_cache(maxsize=32)
def structure_of(geometry: Geometry, rules: tuple[Rule, ...]) -> Structure:
    """Lower the standard rules and these further ones."""
    constraints: list[Constraint] = []
    lowered = 0
    for rule in (*STANDARD_RULES, *rules):
        try:
            for primitive in rule.lower(geometry):
                constraints.extend(constrain(geometry, primitive, rule))
                lowered += _weight(primitive)
                if lowered > MAX_LOWERED:
                    raise InputError(f"the rules expand to over {MAX_LOWERED:,} terms, the limit")
        except InputError as error:
            raise InputError(f"{rule!s:.80}: {error}") from None
    return Structure(geometry, rules, tuple(constraints))


def _weight(primitive: Primitive) -> int:
    parts = getattr(primitive, "layers", [getattr(primitive, "rows", ())])
    return len(primitive.cells) + sum(map(len, parts))


def constrain(geometry: Geometry, primitive: Primitive, rule: Rule | None) -> Iterator[Constraint]:
    """Put a primitive in the form that engines may rely on: some cells, none of them twice."""
    if not isinstance(primitive, Primitive):
        raise InputError(f"lower() gave {primitive!r:.60}, which is not a primitive")
    cells = [geometry.index(cell) for cell in primitive.cells]
    never = Table(geometry.cells[:1], ())
    match primitive:
        case AllDifferent() if len(set(cells)) < len(cells):
            primitive = never
        case Linear():
            primitive = _collect_terms(geometry, cells, primitive)
        case Table():
            primitive = _merge_columns(geometry, cells, primitive)
        case Automaton() if not all(primitive.layers):
            primitive = never
    if not primitive.cells:
        if primitive.accepts(()):
            return
        primitive = never
    yield Constraint(primitive, tuple(map(geometry.index, primitive.cells)), rule)


def _collect_terms(geometry: Geometry, cells: Sequence[int], linear: Linear) -> Linear:
    if len(cells) != len(linear.coefficients):
        raise InputError(f"{len(linear.coefficients)} coefficients for {len(cells)} cells")
    terms: Counter[str] = Counter()
    for cell, coefficient in zip(cells, linear.coefficients, strict=True):
        terms[geometry.cells[cell]] += coefficient
    if any(abs(k) > MAX_COEFFICIENT for k in terms.values()) or abs(linear.total) > MAX_TOTAL:
        raise InputError(f"the limits are {MAX_COEFFICIENT:,} a coefficient, {MAX_TOTAL:,} a total")
    kept = {cell: coefficient for cell, coefficient in terms.items() if coefficient}
    return Linear(tuple(kept), tuple(kept.values()), linear.total)


def _merge_columns(geometry: Geometry, cells: Sequence[int], table: Table) -> Table:
    distinct, digits = list(dict.fromkeys(cells)), set(geometry.digits)
    rows = []
    for row in table.rows:
        if len(row) != len(cells):
            raise InputError(f"a table row has {len(row)} digits for {len(cells)} cells")
        placed = set(zip(cells, row, strict=True))
        if len(placed) == len(distinct) and digits.issuperset(row):
            rows.append(tuple(map(dict(placed).__getitem__, distinct)))
    return Table(tuple(geometry.cells[cell] for cell in distinct), tuple(dict.fromkeys(rows)))
