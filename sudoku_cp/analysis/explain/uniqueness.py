"""Techniques that rest on the puzzle having one solution, which is proved before they run."""

from collections.abc import Iterator, Sequence

from sudoku_cp.analysis.explain.position import Candidate, Deduction, Position, listing
from sudoku_cp.analysis.explain.sets import (
    Board,
    board_of,
    cells_of,
    covers,
    digits_of,
)
from sudoku_cp.model.masks import Mask, highest, mask_of

MOST_ROOFS = 2
"""With more cells that hold other digits too, little follows from a ring."""
MOST_CROWDED = 4
"""Likewise for the cells of a grave that have over two candidates."""


def _free_cells(position: Position) -> Board:
    """The open cells on which rows, columns and boxes are the only constraints."""
    puzzle = position.puzzle
    limited = board_of(puzzle.geometry.index(cell) for cell, _ in puzzle.candidates)
    return position.unwritten & ~limited & ~position.layout.ruled


def _loops(position: Position, length: int) -> Iterator[tuple[list[int], Mask]]:
    """Rings of cells in which two digits could be swapped."""
    free, masks = _free_cells(position), position.masks
    peers, houses = position.layout.peers, position.layout.houses

    def is_balanced(ring: list[int]) -> bool:
        one, other = board_of(ring[::2]), board_of(ring[1::2])
        return all(bool(house.board & one) == bool(house.board & other) for house in houses)

    def extend(path: list[int], room: Board, other_room: Board, roofs: int) -> Iterator[list[int]]:
        """The two digits take turns along a path, and each has its own room left."""
        first, last = path[0], path[-1]
        if len(path) == length:
            if is_balanced(path):
                yield path
            return
        onward = room & peers[last]
        for cell in cells_of(onward):
            is_roof = masks[cell] != masks[first]
            if roofs < MOST_ROOFS if is_roof else cell > first:
                unused = ~(1 << cell)
                left = room & unused & ~peers[cell]
                yield from extend([*path, cell], other_room & unused, left, roofs + is_roof)

    for start in cells_of(free):
        if masks[start].bit_count() == 2:
            low, high = digits_of(masks[start])
            room = free & position.boards[low] & position.boards[high] & ~(1 << start)
            for ring in extend([start], room, room & ~peers[start], 0):
                yield ring, masks[start]


def unique_loop(position: Position, length: int) -> Iterator[Deduction]:
    """A ring that held only its two digits would have two solutions."""
    technique = "unique rectangle" if length == 4 else "unique loop"
    for cells, pair in _loops(position, length):
        roof = [cell for cell in cells if position.masks[cell] != pair]
        deadly = (
            f"{position.named(sorted(cells))} cannot hold only {listing(digits_of(pair))}, "
            "which could be swapped"
        )
        for extra, detail, others, removed in _escapes(position, roof, pair):
            if removed:
                yield Deduction(technique, deadly + detail, [*cells, *others], removed, extra=extra)


def _escapes(
    position: Position, roof: list[int], pair: Mask
) -> Iterator[tuple[float, str, Sequence[int], list[Candidate]]]:
    """What follows from some cell of the roof taking a digit outside the pair."""
    extra = position.union(roof) & ~pair
    if len(roof) == 1:
        yield 0, "", (), position.among(board_of(roof), pair)
    if len(roof) != 2:
        return
    if extra.bit_count() == 1:
        yield (
            0,
            f", and {position.named(roof, 'or')} must be {highest(extra)}",
            (),
            position.seen_by_all(roof, highest(extra)),
        )
    both = board_of(roof)
    for name, house, _, _ in (h for h in position.layout.houses if h.board & both == both):
        rest = [cell for cell in position.open_cells(house) if cell not in roof]
        for digit in digits_of(pair):
            if not position.places(rest, digit):
                yield (
                    0,
                    f", and in {name} {digit} is in {position.named(roof, 'or')}",
                    (),
                    position.among(board_of(roof), pair & ~mask_of([digit])),
                )
        widened = tuple(position.masks[cell] | extra for cell in rest)
        for count in (1, 2, 3):
            for spots, digits in covers(widened, count, spare=1):
                cells = [rest[at] for at in spots]
                detail = (
                    f", and with {position.named(cells)} one of {position.named(roof)} uses up "
                    f"{listing(digits_of(digits))} in {name}"
                )
                yield (
                    0.1 * count,
                    detail,
                    cells,
                    position.among(board_of(rest) & ~board_of(cells), digits),
                )


def bivalue_grave(position: Position) -> Iterator[Deduction]:
    """With two candidates in every cell and two places for every digit, solutions come in pairs."""
    masks = position.masks
    crowded = [cell for cell in position.open_cells() if masks[cell].bit_count() != 2]
    if not 0 < len(crowded) <= MOST_CROWDED:
        return
    if _free_cells(position) != position.unwritten:
        return
    extras = [
        (cell, digit)
        for cell, digit in position.among(board_of(crowded), -1)
        if all(
            len(position.places(h.cells, digit)) > 2
            for h in position.layout.houses
            if cell in h.cells
        )
    ]
    left = list(masks)
    for cell, digit in extras:
        left[cell] &= ~mask_of([digit])
    counts = {
        sum(left[c] >> k & 1 for c in h.cells)
        for h in position.layout.houses
        for k in range(1, position.size + 1)
    }
    if (
        not extras
        or counts - {0, 2}
        or any(left[cell].bit_count() != 2 for cell in position.open_cells())
    ):
        return
    options = listing((f"{position.names[cell]} is {digit}" for cell, digit in extras), "or")
    because = (
        f"Unless {options}, every cell has two candidates and every digit two places, "
        "which no unique puzzle allows"
    )
    holders, digits = {cell for cell, _ in extras}, mask_of(digit for _, digit in extras)
    if len(holders) == 1:
        yield Deduction(
            "bivalue grave", because, holders, position.among(board_of(holders), ~digits)
        )
    elif digits.bit_count() == 1 and (removed := position.seen_by_all(holders, highest(digits))):
        yield Deduction("bivalue grave", because, holders, removed, extra=0.1)
