"""Laying invented clues on a full grid, so that none is drawn over another.

A clue takes up *spots*: the inside of a cell, as a cage does; or points at the middle of a cell,
an edge or a corner, as a line or a dot does. A set of spots is an integer, with a bit for each.
"""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import chain, pairwise
from operator import or_

from sudoku_cp.analysis.generate.kinds import KINDS, Kind, Shape, neighbours
from sudoku_cp.model.grid import Grid
from sudoku_cp.model.masks import Mask, mask_of
from sudoku_cp.model.rules.base import Rule, with_parts, words_of
from sudoku_cp.model.rules.sums import Cage

MOST_LONE_CELLS = 2
"""A cage of one cell is a given by another name, so a newspaper's killer has hardly any."""


@dataclass(frozen=True, eq=False)
class Piece:
    """A clue that the grid allows; or two, if it must come with its image."""

    kind: Kind
    shapes: tuple[Shape, ...]
    spots: Mask
    weight: float
    grid: Grid

    @cached_property
    def cells(self) -> frozenset[int]:
        return frozenset(chain(*self.shapes))

    @cached_property
    def rules(self) -> list[Rule]:
        names, digits = self.grid.geometry.cells, self.grid.flat
        return [
            self.kind.rule([names[cell] for cell in shape], [digits[cell] for cell in shape])
            for shape in self.shapes
        ]


class Layout:
    """All the pieces that a grid allows, beside the clues that its puzzle has already.

    Each cell of a tile multiplies its weight by `growth`.
    """

    def __init__(
        self,
        grid: Grid,
        kinds: Iterable[str],
        images: Sequence[int],
        fixed: Iterable[Rule],
        growth: float,
    ) -> None:
        self._grid, self._images, self._size = grid, images, grid.geometry.size
        self._growth = growth
        self._fixed = _union(map(self._spots_of_rule, with_parts(fixed)))
        self._pieces = {KINDS[name]: list(self._pieces_of(KINDS[name])) for name in kinds}
        self._tiles_over: list[list[Mask]] = [[] for _ in grid.flat]
        """For each cell, the spots of each tile that could cover it."""
        for kind, pieces in self._pieces.items():
            if not kind.tiles:
                continue
            for piece in pieces:
                for cell in chain(*piece.shapes):
                    self._tiles_over[cell].append(piece.spots)

    def filled(self, laid: Sequence[Piece], chance: random.Random) -> list[Piece] | None:
        """These pieces and as many more as fit; None if that leaves too many cages of one cell."""
        laid = list(laid)
        taken = self._fixed | _union(piece.spots for piece in laid)
        queues = [self._drawn(pieces, taken, chance) for pieces in self._pieces.values()]
        while queues:  # the kinds take turns, so that none crowds another out
            queue = queues.pop(0)
            if piece := next((piece for piece in queue if self._fits(piece, taken)), None):
                laid.append(piece)
                taken |= piece.spots
                queues.append(queue)
        for kind in self._pieces:
            if kind.tiles:
                bare = [cell for cell in range(self._size**2) if not taken >> cell & 1]
                laid += [Piece(kind, ((cell,),), 1 << cell, 0, self._grid) for cell in bare]
        lone = sum(len(piece.cells) == 1 for piece in laid)
        return laid if lone <= MOST_LONE_CELLS else None

    def _drawn(
        self, pieces: Sequence[Piece], taken: Mask, chance: random.Random
    ) -> Iterator[Piece]:
        """The pieces that have room, in a random order in which the heavier tend to come first."""
        free = (piece for piece in pieces if not piece.spots & taken)
        return iter(sorted(free, key=lambda piece: chance.expovariate(piece.weight)))

    def _fits(self, piece: Piece, taken: Mask) -> bool:
        """Whether it has room; and, if it is a tile, leaves room to cover the cells beside it."""
        if piece.spots & taken:
            return False
        if not piece.kind.tiles:
            return True
        taken |= piece.spots
        beside = neighbours(self._size)
        near = {other for cell in piece.cells for other in beside[cell]}
        bare = (cell for cell in near if not taken >> cell & 1)
        return all(any(not spots & taken for spots in self._tiles_over[cell]) for cell in bare)

    def _pieces_of(self, kind: Kind) -> Iterator[Piece]:
        weights = dict(kind.shapes(self._grid))
        for shape, weight in weights.items():
            if not kind.tiles:
                yield Piece(kind, (shape,), self._points(shape), weight, self._grid)
                continue
            image = tuple(sorted(self._images[cell] for cell in shape))
            grown = weight * self._growth ** len(shape)
            if image == shape:
                yield Piece(kind, (shape,), mask_of(shape), grown, self._grid)
            elif shape < image and image in weights and set(shape).isdisjoint(image):
                yield Piece(kind, (shape, image), mask_of(shape + image), grown, self._grid)

    def _spots_of_rule(self, rule: Rule) -> Mask:
        if not rule.is_clue:
            return 0
        geometry = self._grid.geometry
        cells = geometry.indexes(word for word in words_of(rule) if word in geometry.cells)
        return mask_of(cells) if isinstance(rule, Cage) else self._points(cells)

    def _points(self, line: Shape) -> Mask:
        """The points midway between its cells; and those at their middles, unless it is a dot.

        They lie on a lattice twice as fine as the cells, and are numbered after the cells.
        """
        size = self._size
        places = [2 * size * (cell // size) + cell % size for cell in line]
        between = [one + other for one, other in pairwise(places)]
        middles = [] if len(line) == 2 else [2 * place for place in places]
        return mask_of(between + middles) << size * size


def _union(masks: Iterable[Mask]) -> Mask:
    return reduce(or_, masks, 0)
