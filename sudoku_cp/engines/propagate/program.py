"""A structure as the flat list of integers that core/build.c reads.

The program is the number of records that are not groups, then the groups, then those records. A
record is its kind, its number of variables, their indexes, and then:

    GROUP, PAIRS   nothing
    SUM            a coefficient for each, and the least and greatest total
    TABLE          the number of its rows; and if that is new, how many they are, and their values
    AUTOMATON      the number of its layers; and if that is new, their sizes, and their edges
    ANY_OF         how many options it has, how many records each has, and those records
    CONNECTED      a mask for each, the region's size or 0, how many links it has, and their ends
    SETS           how many sets of digits its variables, a group, may hold, and a mask for each

A value must be below 64, so a variable with higher ones is given less an offset.
"""

from array import array
from collections.abc import Iterable, Sequence
from itertools import chain
from operator import mul, sub
from typing import assert_never

from sudoku_cp.engines.propagate.sets import groups_with_sets
from sudoku_cp.engines.propagate.wide import WIDTH, Narrowed, narrowed
from sudoku_cp.model.masks import Domains, Mask, mask_of
from sudoku_cp.model.primitives import AllDifferent, AnyOf, Automaton, Connected, Linear, Table
from sudoku_cp.model.structure import Constraint, Structure

GROUP, SUM, TABLE, AUTOMATON, ANY_OF, CONNECTED, SETS, PAIRS = range(8)


class Program:
    def __init__(self, structure: Structure) -> None:
        is_wide = max(structure.masks) >> WIDTH
        self._structure, pairs = narrowed(structure) if is_wide else Narrowed(structure, ())
        masks = self._structure.masks
        self.offsets = list(map(_offset, masks)) if is_wide else []
        """For each variable, what is taken off its values; empty if nothing is."""
        self.masks = self.shifted(masks)
        self._numbers: dict[object, int] = {}
        """Of the rows and layers that have been written, by their identity and offsets."""
        self._code = [0]
        constraints = self._structure.constraints
        others = [c for c in constraints if type(c.primitive) is not AllDifferent]
        for group in self._structure.groups:
            self._code += GROUP, len(group), *group
        for constraint in others:
            self._write(constraint)
        for scope in pairs:
            self._code += PAIRS, len(scope), *map(self._structure.variables.index, scope)
        cages = [] if any(self.offsets) else list(groups_with_sets(self._structure))
        for cells, sets in cages:
            self._code += SETS, len(cells), *cells, len(sets), *map(_signed, sets)
        self._code[0] = len(others) + len(pairs) + len(cages)
        self.code = array("q", self._code)

    def shifted(self, domains: Domains) -> "array[int]":
        if self.offsets:
            domains = [mask >> offset for mask, offset in zip(domains, self.offsets, strict=False)]
        return array("Q", domains)

    def _write(self, constraint: Constraint) -> None:
        primitive, cells, _ = constraint
        code = self._code
        offsets = [self.offsets[cell] for cell in cells] if self.offsets else []
        match primitive:
            case Table(_, rows):
                code += TABLE, len(cells), *cells
                if self._is_new(rows, offsets):
                    code.append(len(rows))
                    code += chain.from_iterable(_less(rows, offsets))
            case Linear(_, coefficients, _):
                shift = sum(map(mul, coefficients, offsets))
                bounds = primitive.low - shift, primitive.high - shift
                code += SUM, len(cells), *cells, *coefficients, *bounds
            case Automaton(_, layers):
                code += AUTOMATON, len(cells), *cells
                if self._is_new(layers, offsets):
                    self._write_layers(primitive, offsets or [0] * len(cells))
            case AllDifferent():
                code += GROUP, len(cells), *cells
            case AnyOf():
                options = self._structure.options(constraint)
                code += ANY_OF, len(cells), *cells, len(options), *map(len, options)
                for part in chain.from_iterable(options):
                    self._write(part)
            case Connected():
                code += CONNECTED, len(cells), *cells
                self._write_region(primitive, offsets or [0] * len(cells))
            case _:
                assert_never(primitive)

    def _is_new(self, shared: object, offsets: Sequence[int]) -> bool:
        """Write the number of some rows or layers, and say whether they must follow."""
        count = len(self._numbers)
        self._code.append(self._numbers.setdefault((id(shared), *offsets), count))
        return len(self._numbers) > count

    def _write_layers(self, automaton: Automaton, offsets: Sequence[int]) -> None:
        layers = [
            sorted(_less(edges, (0, offset, 0)) if offset else edges)
            for edges, offset in zip(automaton.layers, offsets, strict=True)
        ]
        layers = [[edge for edge in edges if 0 <= edge[1] < WIDTH] for edges in layers]
        self._code += map(len, layers)
        self._code += chain.from_iterable(chain.from_iterable(layers))

    def _write_region(self, region: Connected, offsets: Sequence[int]) -> None:
        for offset in offsets:
            inside = mask_of(v - offset for v in region.values if 0 <= v - offset < WIDTH)
            self._code.append(_signed(inside))
        links = [(at, k) for at, linked in enumerate(region.neighbours) for k in linked if at < k]
        self._code += region.size or 0, len(links), *chain.from_iterable(links)


def _signed(mask: Mask) -> int:
    return mask - (mask >> 63 << 64)


def _offset(mask: Mask) -> int:
    return (mask & -mask).bit_length() - 1 if mask >> WIDTH else 0


def _less(rows: Iterable[tuple[int, ...]], offsets: Sequence[int]) -> Iterable[tuple[int, ...]]:
    return (tuple(map(sub, row, offsets)) for row in rows) if any(offsets) else rows
