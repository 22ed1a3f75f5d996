"""Putting what a lowering gives in the form that engines may rely on, within the limits.

A tidy primitive has some variables, each by its one spelling, and none of them twice unless it
is an automaton. A table's rows and a sum's bounds fit the values, and whatever plainly
cannot hold has become a table with no rows.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from operator import itemgetter

from sudoku_cp.errors import InputError
from sudoku_cp.model.geometry import Geometry, Hidden, Variable
from sudoku_cp.model.names import write_values
from sudoku_cp.model.primitives import (
    AllDifferent,
    AnyOf,
    Automaton,
    Connected,
    Linear,
    Primitive,
    Table,
)

MAX_COEFFICIENT = 10_000
MAX_TOTAL = 10**9
MAX_HIDDEN_VALUE = 100_000
MAX_LOWERED = 3_000_000
"""How many cells, table rows and automaton edges a puzzle's rules may expand to."""

_Rows = Sequence[tuple[int, ...]]


class Budget:
    """Weighs primitives as they are made, so that too many are refused before any work."""

    def __init__(self) -> None:
        self._spent = 0

    def take(self, primitives: Iterable[Primitive]) -> list[Primitive]:
        taken = []
        for primitive in primitives:
            self._spent += _weight(primitive)
            if self._spent > MAX_LOWERED:
                raise InputError(f"the rules expand to over {MAX_LOWERED:,} terms, the limit")
            taken.append(primitive)
        return taken


def _weight(primitive: Primitive) -> int:
    match primitive:
        case AllDifferent(cells) | Linear(cells):
            return len(cells)
        case Table(cells, rows):
            return len(cells) + len(rows)
        case Automaton(cells, layers):
            return len(cells) + sum(map(len, layers))
        case AnyOf(options):
            return sum(_weight(part) for option in options for part in option) + len(options)
        case Connected(cells):
            return len(cells) * (primitive.reach + 1)
    raise InputError(f"lower() gave {primitive!r:.60}, which is not a primitive")


class Tidier:
    def __init__(self, geometry: Geometry) -> None:
        self._geometry = geometry
        self._never = Table(geometry.cells[:1], ())
        self._checked: set[Variable] = set(geometry.names)
        self._fitted: dict[object, tuple[_Rows, _Rows]] = {}
        """Rows before and after fitting. Many tables share theirs, and should go on doing so."""

    def __call__(self, primitives: Iterable[Primitive]) -> Iterator[Primitive]:
        for primitive in primitives:
            if isinstance(primitive, AnyOf):
                yield from self._any_of(primitive)
            elif (tidied := self._simple(primitive)).cells:
                yield tidied
            elif not tidied.accepts(()):
                yield self._never

    def _any_of(self, primitive: AnyOf) -> Iterable[Primitive]:
        options = [tuple(self(option)) for option in primitive.options]
        possible = [option for option in options if self._never not in option]
        if len(possible) < 2:
            return possible[0] if possible else [self._never]
        return [AnyOf(tuple(possible))] if all(possible) else []

    def _simple(self, primitive: Primitive) -> Primitive:
        cells = tuple(primitive.cells)
        if not self._checked.issuperset(cells):
            cells = tuple(map(self._spelt, cells))
            self._checked.update(cells)
        match primitive:
            case AllDifferent(_, name) if len(set(cells)) == len(cells):
                return AllDifferent(cells, name)
            case Linear():
                return self._linear(cells, primitive)
            case Table():
                return self._table(cells, primitive)
            case Automaton(_, layers, size) if all(layers):
                self._refuse_untried_values(cells, size)
                return Automaton(cells, layers)
            case Connected():
                return self._connected(cells, primitive)
        return self._never

    def _spelt(self, variable: Variable) -> Variable:
        if not isinstance(variable, Hidden):
            return self._geometry.names[self._geometry.index(variable)]
        values = variable.values
        is_rising = values and (isinstance(values, range) or [*values] == sorted(set(values)))
        if not is_rising or not 0 <= values[0] <= values[-1] <= MAX_HIDDEN_VALUE:
            raise InputError(
                f"a hidden variable's values must rise within 0 to {MAX_HIDDEN_VALUE:,}, the limit"
            )
        return variable

    def _refuse_untried_values(self, cells: Sequence[Variable], size: int | None) -> None:
        """Otherwise the values that were never tried would be ruled out in silence."""
        for values in map(self._geometry.values, cells) if size is not None else ():
            if size is not None and (values[0] < 1 or values[-1] > size):
                raise InputError(
                    f"it was worked out for the digits 1-{size}, but must cover "
                    f"{write_values(range(values[0], values[-1] + 1))}; "
                    "give `of` the geometry in place of a size"
                )

    def _linear(self, cells: Sequence[Variable], linear: Linear) -> Primitive:
        if len(cells) != len(linear.coefficients):
            raise InputError(f"{len(linear.coefficients)} coefficients for {len(cells)} cells")
        if isinstance(linear.total, range) and linear.total.step != 1:
            raise InputError(f"a sum's bounds must have no gaps, unlike {linear.total}")
        terms = dict.fromkeys(cells, 0)
        for cell, coefficient in zip(cells, linear.coefficients, strict=True):
            terms[cell] += coefficient
        is_huge = not isinstance(linear.total, range) and abs(linear.total) > MAX_TOTAL
        if is_huge or max(map(abs, terms.values()), default=0) > MAX_COEFFICIENT:
            raise InputError(
                f"the limits are {MAX_COEFFICIENT:,} a coefficient, {MAX_TOTAL:,} a total"
            )
        kept = {cell: coefficient for cell, coefficient in terms.items() if coefficient}
        linear = Linear(tuple(kept), tuple(kept.values()), linear.total)
        least = most = 0
        for low, high in linear.spans(self._geometry):
            least, most = least + low, most + high
        if linear.low <= least and most <= linear.high:
            return Linear((), (), 0)
        low, high = max(linear.low, least), min(linear.high, most)
        if low > high:
            return self._never
        return Linear.between(linear.cells, linear.coefficients, low, high)

    def _table(self, cells: Sequence[Variable], table: Table) -> Table:
        self._refuse_untried_values(cells, table.size)
        firsts, choices = tuple(map(cells.index, cells)), tuple(map(self._geometry.values, cells))
        key = id(table.rows), firsts, choices
        if key not in self._fitted:
            self._fitted[key] = table.rows, _fitting(table.rows, firsts, choices)
        rows = self._fitted[key][1]
        return Table(tuple(dict.fromkeys(cells)), rows) if rows else self._never

    def _connected(self, cells: Sequence[Variable], region: Connected) -> Primitive:
        links = tuple((self._spelt(one), self._spelt(other)) for one, other in region.links)
        if strays := {cell for link in links for cell in link} - set(cells):
            raise InputError(f"a link leads to {strays.pop()}, which is not one of the cells")
        distinct = tuple(dict.fromkeys(cells))
        if region.size is not None and not 0 < region.size <= len(distinct):
            return self._never
        return replace(region, cells=distinct, values=frozenset(region.values), links=links)


def _fitting(rows: _Rows, firsts: Sequence[int], choices: Sequence[Sequence[int]]) -> _Rows:
    """The rows that the cells can hold. `firsts` says where each column's cell first stands."""
    if lengths := set(map(len, rows)) - {len(firsts)}:
        raise InputError(f"a table row has {min(lengths)} digits for {len(firsts)} cells")
    for at, (first, values) in enumerate(zip(firsts, map(set, choices), strict=True)):
        if first != at or not values.issuperset(map(itemgetter(at), rows)):
            rows = [row for row in rows if row[at] in values and row[at] == row[first]]
    if len(columns := sorted(set(firsts))) < len(firsts):
        rows = [tuple(row[at] for at in columns) for row in rows]
    return tuple(dict.fromkeys(map(tuple, rows)))
