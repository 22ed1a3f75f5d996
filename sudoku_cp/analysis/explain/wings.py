"""Wings: a cell with two candidates, set against n cells that hold n + 1 digits."""

from collections.abc import Iterator

from sudoku_cp.analysis.explain.basic import covers
from sudoku_cp.analysis.explain.position import Deduction, Position, listing
from sudoku_cp.model.masks import digits_of, mask_of


def wing(position: Position, count: int, name: str, rating: float) -> Iterator[Deduction]:
    """If the lone cell is x, and sees every x of the set, the set must hold all its other
    digits. So z is in the lone cell or in the set, and no cell that sees all of those is z."""
    masks = position.masks
    pairs = [cell for cell, mask in enumerate(masks) if mask.bit_count() == 2]
    for _, house in position.houses:
        for cells, digits in covers({cell: masks[cell] for cell in house}, count, spare=1):
            if name == "XY-wing" and any(masks[cell].bit_count() > 2 for cell in cells):
                continue
            for lone in (cell for cell in pairs if not masks[cell] & ~digits and cell not in cells):
                low, high = digits_of(masks[lone])
                for x, z in ((low, high), (high, low)):
                    if not position.peers[lone].issuperset(position.places(cells, x)):
                        continue
                    holders = [lone, *position.places(cells, z)]
                    if removed := position.among(position.seeing_all(holders), mask_of([z])):
                        because = (
                            f"Either {position.names[lone]} is {z}, or it is {x} and leaves just "
                            f"{listing(d for d in digits_of(digits) if d != x)} for "
                            f"{position.named(cells)}"
                        )
                        yield Deduction(name, rating, because, [lone, *cells], removed)
