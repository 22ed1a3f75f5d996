"""Techniques within one or two houses, and fish. Each yields what it finds in a position.

Ratings are those of Sukaku Explainer.
"""

from collections.abc import Iterator, Mapping
from itertools import combinations, groupby

from sudoku_cp.analysis.explain.position import Deduction, Position, listing
from sudoku_cp.engines.backtrack.filters import supported
from sudoku_cp.model.masks import Mask, digits_of, highest, mask_of
from sudoku_cp.model.primitives import AllDifferent
from sudoku_cp.model.rules.base import Rule
from sudoku_cp.model.structure import Constraint

SUBSETS = {2: "pair", 3: "triple", 4: "quad"}
FISH = {2: "X-wing", 3: "swordfish", 4: "jellyfish"}


def hidden_single(position: Position) -> Iterator[Deduction]:
    masks, lines = position.masks, 2 * position.size
    for rating, houses in ((1.2, position.houses[lines:]), (1.5, position.houses[:lines])):
        for name, cells in houses:
            once = twice = 0
            for cell in cells:
                twice |= once & masks[cell]
                once |= masks[cell]
            for digit in digits_of(once & ~twice):
                (cell,) = position.places(cells, digit)
                last = len(position.open_cells(cells)) == 1
                because = f"In {name}, {digit} has only one place"
                yield Deduction(
                    "hidden single", 1.2 if last else rating, because, cells, placed=[(cell, digit)]
                )


def naked_single(position: Position) -> Iterator[Deduction]:
    for cell, mask in enumerate(position.masks):
        if mask.bit_count() == 1:
            because = f"Only one candidate is left in {position.names[cell]}"
            yield Deduction("naked single", 2.3, because, [cell], placed=[(cell, highest(mask))])


def _reasoned_together(constraint: Constraint) -> tuple[Rule | None, tuple[int, ...]]:
    rule = constraint.rule
    return rule, () if rule and rule.is_clue else constraint.cells


def one_rule(position: Position) -> Iterator[Deduction]:
    """One clue of a variant, or one pair under a global rule, has no use for some candidates."""
    constraints = position.puzzle.structure.constraints
    others = (c for c in constraints if not isinstance(c.primitive, AllDifferent))
    for (rule, part), group in groupby(others, _reasoned_together):
        together = list(group)
        masks = {cell: position.domain(cell) for c in together for cell in c.cells}
        before = None
        while masks != before:
            before = dict(masks)
            for primitive, cells, _ in together:
                for cell, kept in zip(
                    cells, supported(primitive, [masks[c] for c in cells]), strict=True
                ):
                    masks[cell] &= kept
        on_grid = sorted(cell for cell in masks if cell < len(position.names))
        if removed := [lost for cell in on_grid for lost in position.among([cell], ~masks[cell])]:
            where = f" on {position.named(on_grid)}" if part and len(on_grid) <= 2 else ""
            yield Deduction(
                "rule",
                2.4,
                f"Not every candidate can take part in the {rule}{where}",
                on_grid,
                removed,
            )


def locked_candidates(position: Position) -> Iterator[Deduction]:
    lines = 2 * position.size
    for rating, houses in ((2.6, position.houses[lines:]), (2.8, position.houses[:lines])):
        for name, cells in houses:
            for digit in digits_of(position.union(cells)):
                places = position.places(cells, digit)
                if removed := position.among(position.seeing_all(places), mask_of([digit])):
                    because = f"In {name}, {digit} must be in {position.named(places, 'or')}"
                    yield Deduction("locked candidates", rating, because, places, removed)


def covers(
    sets: Mapping[int, Mask], count: int, spare: int = 0
) -> Iterator[tuple[tuple[int, ...], Mask]]:
    """Each `count` keys whose sets together have just `count + spare` members, with that union."""
    small = [key for key, members in sets.items() if 0 < members.bit_count() <= count + spare]
    for keys in combinations(small, count):
        union = 0
        for key in keys:
            union |= sets[key]
        if union.bit_count() == count + spare:
            yield keys, union


def naked_subset(position: Position, count: int, rating: float) -> Iterator[Deduction]:
    for name, house in position.houses:
        for cells, digits in covers({cell: position.masks[cell] for cell in house}, count):
            if removed := position.among(position.seeing_all(cells), digits):
                because = (
                    f"In {name}, "
                    f"{position.named(cells)} hold {listing(digits_of(digits))} between them"
                )
                yield Deduction(f"naked {SUBSETS[count]}", rating, because, cells, removed)


def _places_mask(position: Position, house: tuple[int, ...], digit: int) -> Mask:
    """Which of a house's cells, numbered from 1, may hold the digit."""
    return sum((position.masks[cell] >> digit & 1) << at for at, cell in enumerate(house, 1))


def hidden_subset(position: Position, count: int, rating: float) -> Iterator[Deduction]:
    for name, house in position.houses:
        places = {d: _places_mask(position, house, d) for d in digits_of(position.union(house))}
        for digits, spots in covers(places, count):
            cells = [house[at - 1] for at in digits_of(spots)]
            if removed := position.among(cells, ~mask_of(digits)):
                because = f"In {name}, {listing(digits)} fit only in {position.named(cells)}"
                yield Deduction(f"hidden {SUBSETS[count]}", rating, because, cells, removed)


def fish(position: Position, count: int, rating: float) -> Iterator[Deduction]:
    views = (
        ("rows", position.rows, "columns", position.columns),
        ("columns", position.columns, "rows", position.rows),
    )
    for digit in digits_of(position.union(position.open_cells())):
        for base_word, bases, cover_word, crossing in views:
            places = {
                k: _places_mask(position, base.cells, digit) for k, base in enumerate(bases, 1)
            }
            for lines, spots in covers(places, count):
                cells = {cell for k in lines for cell in position.places(bases[k - 1].cells, digit)}
                covered = {cell for k in digits_of(spots) for cell in crossing[k - 1].cells}
                if removed := position.among(covered - cells, mask_of([digit])):
                    because = (
                        f"In {base_word} {listing(lines)}, "
                        f"{digit} fits only in {cover_word} {listing(digits_of(spots))}"
                    )
                    yield Deduction(FISH[count], rating, because, cells, removed)
