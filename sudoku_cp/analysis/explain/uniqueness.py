"""Techniques that rest on the puzzle having one solution, which is proved before they run."""

from collections.abc import Iterator, Sequence

from sudoku_cp.analysis.explain.basic import covers
from sudoku_cp.analysis.explain.position import Candidate, Deduction, Position, listing
from sudoku_cp.model.masks import Mask, digits_of, highest, mask_of
from sudoku_cp.model.rules.houses import STANDARD_RULES


def _free_cells(position: Position) -> set[int]:
    """The open cells on which rows, columns and boxes are the only constraints."""
    puzzle = position.puzzle
    bound = {puzzle.geometry.index(cell) for cell, _ in puzzle.candidates}
    for _, cells, rule in puzzle.structure.constraints:
        if not any(rule is standard for standard in STANDARD_RULES):
            bound.update(cells)
    return set(position.open_cells()) - bound


def _loops(position: Position, length: int) -> Iterator[tuple[list[int], Mask]]:
    """Rings of cells in which two digits could be swapped, with at most two cells holding more."""
    free, masks = _free_cells(position), position.masks
    houses = [set(house.cells) for house in position.houses]

    def extend(path: list[int], pair: Mask, extras: int) -> Iterator[list[int]]:
        if len(path) == length:
            sides = set(path[::2]), set(path[1::2])
            if all(len(house & sides[0]) == len(house & sides[1]) <= 1 for house in houses):
                yield path
            return
        for cell in sorted(free & position.peers[path[-1]]):
            more = masks[cell] != pair
            fits = masks[cell] & pair == pair and extras + more <= 2 and (more or cell > path[0])
            alike = path[len(path) % 2 :: 2]  # these would hold the same digit as this cell
            if fits and cell not in path and position.peers[cell].isdisjoint(alike):
                yield from extend([*path, cell], pair, extras + more)

    for start in sorted(free):
        if masks[start].bit_count() == 2:
            yield from ((path, masks[start]) for path in extend([start], masks[start], 0))


def unique_loop(position: Position, length: int, rating: float) -> Iterator[Deduction]:
    """A ring that held only its two digits would have two solutions."""
    technique = "unique rectangle" if length == 4 else "unique loop"
    for cells, pair in _loops(position, length):
        roof = [cell for cell in cells if position.masks[cell] != pair]
        deadly = (
            f"{position.named(sorted(cells))} cannot hold only {listing(digits_of(pair))}, "
            "which could be swapped"
        )
        for extra_rating, detail, others, removed in _escapes(position, roof, pair):
            if removed:
                yield Deduction(
                    technique, rating + extra_rating, deadly + detail, [*cells, *others], removed
                )


def _escapes(
    position: Position, roof: list[int], pair: Mask
) -> Iterator[tuple[float, str, Sequence[int], list[Candidate]]]:
    """What follows from some cell of the roof taking a digit outside the pair."""
    extra = position.union(roof) & ~pair
    if len(roof) == 1:
        yield 0, "", (), position.among(roof, pair)
    if len(roof) != 2:
        return
    if extra.bit_count() == 1:
        yield (
            0,
            f", and {position.named(roof, 'or')} must be {highest(extra)}",
            (),
            position.among(position.seeing_all(roof), extra),
        )
    for name, house in (house for house in position.houses if set(roof) <= set(house.cells)):
        rest = [cell for cell in position.open_cells(house) if cell not in roof]
        for digit in digits_of(pair):
            if not position.places(rest, digit):
                yield (
                    0,
                    f", and in {name} {digit} is in {position.named(roof, 'or')}",
                    (),
                    position.among(roof, pair & ~mask_of([digit])),
                )
        for count in (1, 2, 3):
            for cells, digits in covers(
                {cell: position.masks[cell] | extra for cell in rest}, count, spare=1
            ):
                detail = (
                    f", and with {position.named(cells)} one of {position.named(roof)} uses up "
                    f"{listing(digits_of(digits))} in {name}"
                )
                yield 0.1 * count, detail, cells, position.among(set(rest) - set(cells), digits)


def bivalue_grave(position: Position) -> Iterator[Deduction]:
    """With two candidates in every cell and two places for every digit, solutions come in pairs."""
    masks = position.masks
    crowded = [cell for cell in position.open_cells() if masks[cell].bit_count() != 2]
    if not 0 < len(crowded) <= 4 or _free_cells(position) != set(position.open_cells()):
        return
    extras = [
        (cell, digit)
        for cell, digit in position.among(crowded, -1)
        if all(len(position.places(h.cells, digit)) > 2 for h in position.houses if cell in h.cells)
    ]
    left = list(masks)
    for cell, digit in extras:
        left[cell] &= ~mask_of([digit])
    counts = {
        sum(left[c] >> k & 1 for c in h.cells)
        for h in position.houses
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
        yield Deduction("bivalue grave", 5.6, because, holders, position.among(holders, ~digits))
    elif digits.bit_count() == 1 and (
        removed := position.among(position.seeing_all(holders), digits)
    ):
        yield Deduction("bivalue grave", 5.7, because, holders, removed)
