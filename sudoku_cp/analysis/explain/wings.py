"""Wings: a cell with two candidates, set against n cells that hold n + 1 digits."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from sudoku_cp.analysis.explain.layout import Layout
from sudoku_cp.analysis.explain.position import ANY, Deduction, Position, listing
from sudoku_cp.analysis.explain.sets import (
    REMEMBERED,
    Board,
    board_of,
    cells_of,
    covers,
    digits_of,
)
from sudoku_cp.model.masks import Mask


class AlmostLocked(NamedTuple):
    """Some cells of a house that hold one digit more than they need."""

    cells: list[int]
    digits: Mask
    seeing: dict[int, Board]
    """For each digit, the cells that see all its places among these."""


def wing(
    position: Position, count: int, name: str, pairs_only: bool = False
) -> Iterator[Deduction]:
    """If the lone cell is x, and sees every x of the set, the set must hold all its other
    digits. So z is in the lone cell or in the set, and no cell that sees all of those is z."""
    masks, boards, layout = position.masks, position.boards, position.layout
    pairs = board_of([cell for cell, mask in enumerate(masks) if mask.bit_count() == 2])
    paired = [board & pairs for board in boards]
    for house in position.houses_with(count + 1):
        sets = _almost_locked(layout, house.cells, position.masks_in(house), count)
        for cells, digits, seeing in sets:
            if pairs_only and board_of(cells) & ~pairs:
                continue
            sees_all = shares_one = shares_both = 0
            for digit, seers in seeing.items():
                sees_all |= seers & paired[digit]
                shares_both |= shares_one & paired[digit]
                shares_one |= paired[digit]
            for lone in cells_of(sees_all & shares_both):
                low, high = digits_of(masks[lone])
                for x, z in ((low, high), (high, low)):
                    losers = seeing[z] & layout.peers[lone] & boards[z]
                    if losers and seeing[x] >> lone & 1:
                        because = (
                            f"Either {position.names[lone]} is {z}, or it is {x} and leaves just "
                            f"{listing(digits_of(digits & ~(1 << x)))} for {position.named(cells)}"
                        )
                        removed = position.among(losers, 1 << z)
                        yield Deduction(
                            name,
                            because,
                            [lone, *cells],
                            removed,
                            rules=[house.rule],
                            reads=(board_of([lone, *cells]), ANY),
                        )


@lru_cache(REMEMBERED)
def _almost_locked(
    layout: Layout, house: tuple[int, ...], masks: tuple[Mask, ...], count: int
) -> list[AlmostLocked]:
    found = []
    for spots, digits in covers(masks, count, spare=1):
        seeing = dict.fromkeys(digits_of(digits), -1)
        for at in spots:
            peers = layout.peers[house[at]]
            for digit in digits_of(masks[at]):
                seeing[digit] &= peers
        found.append(AlmostLocked([house[at] for at in spots], digits, seeing))
    return found
