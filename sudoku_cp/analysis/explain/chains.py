"""Chains, on one digit or on any. The kinds differ in which choices they may pass through.

Here a candidate is one number: cell * size + digit - 1.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from sudoku_cp.analysis.explain.layout import Layout
from sudoku_cp.analysis.explain.position import Candidate, Deduction, Position
from sudoku_cp.analysis.explain.sets import (
    REMEMBERED,
    Board,
    cells_of,
    digits_of,
)
from sudoku_cp.analysis.explain.spread import Chain, Choice, Web

DIGITS_REMEMBERED = 256
"""A step leaves most digits' places as they were, and so their chains."""
ANY_LENGTH = 99
NODES_A_LINK, NODES_A_NET_LINK = 2, 2.5
"""What Sukaku Explainer would count for each of our links."""


def digit_chain(
    position: Position, name: str, nets: bool = False, longest: int = ANY_LENGTH
) -> Iterator[Deduction]:
    """A chain on one digit. Only one of any length is rated by its length."""
    found = (
        _shortest_on_digit(position.layout, digit, position.boards[digit], nets)
        for digit in position.open_digits()
    )
    chain = min(filter(None, found), key=lambda chain: chain.length, default=None)
    if chain and chain.length <= longest:
        extra = _length_bonus(chain, nets) if longest == ANY_LENGTH else 0
        yield _deduction(position, chain, name, extra)


def mixed_chain(
    position: Position, name: str, nets: bool = False, pairs_only: bool = False
) -> Iterator[Deduction]:
    """A chain through cells and houses, on any digits."""
    web = _whole_web(position.layout, tuple(position.masks), tuple(position.boards))
    if chain := web.shortest(wide_links=nets, wide_end=not pairs_only):
        yield _deduction(position, chain, name, _length_bonus(chain, nets))


@lru_cache(DIGITS_REMEMBERED)
def _shortest_on_digit(layout: Layout, digit: int, places: Board, nets: bool) -> Chain | None:
    return _digit_web(layout, digit, places).shortest(wide_links=nets, wide_end=nets)


@lru_cache(DIGITS_REMEMBERED)
def _digit_web(layout: Layout, digit: int, places: Board) -> Web:
    return Web(_house_choices(layout, digit, places), _rivals(layout, digit, places))


@lru_cache(1)
def _whole_web(layout: Layout, masks: tuple[int, ...], boards: tuple[Board, ...]) -> Web:
    size = layout.size
    in_cell = [[cell * size + d - 1 for d in digits_of(mask)] for cell, mask in enumerate(masks)]
    choices = [Choice(members) for members in in_cell if members]
    rivals: list[Sequence[int]] = [choice.members for choice in choices]
    for digit, places in enumerate(boards):
        choices += _house_choices(layout, digit, places)
        rivals += _rivals(layout, digit, places)
    return Web(choices, rivals)


@lru_cache(DIGITS_REMEMBERED)
def _rivals(layout: Layout, digit: int, places: Board) -> list[Sequence[int]]:
    return [_numbered(layout, digit, places & group) for group in layout.groups if places & group]


@lru_cache(DIGITS_REMEMBERED)
def _house_choices(layout: Layout, digit: int, places: Board) -> list[Choice]:
    return [
        Choice(_numbered(layout, digit, places & house.board), house.name, house.rule)
        for house in layout.houses
        if places & house.board
    ]


@lru_cache(REMEMBERED)
def _numbered(layout: Layout, digit: int, places: Board) -> list[int]:
    return [cell * layout.size + digit - 1 for cell in cells_of(places)]


def _parts(candidate: int, size: int) -> Candidate:
    return candidate // size, candidate % size + 1


def _length_bonus(chain: Chain, nets: bool) -> float:
    """Sukaku Explainer adds a tenth at each of 4, 6, 8, 12, 16, 24, ... nodes."""
    nodes = round(chain.length * (NODES_A_NET_LINK if nets else NODES_A_LINK))
    return 0.1 * sum(nodes > limit << doubling for doubling in range(12) for limit in (4, 6))


def _deduction(position: Position, chain: Chain, name: str, extra: float) -> Deduction:
    size = position.size

    def says(candidate: int, verb: str) -> str:
        cell, digit = _parts(candidate, size)
        return f"{position.names[cell]} {verb} {digit}"

    clauses = []
    for candidate, choice in chain.links:
        why = f"its last place in {choice.place}" if choice.place else "its last candidate"
        clauses.append(f"{says(candidate, 'would be')} ({why})")
    cell, digit = _parts(chain.emptied.members[-1], size)
    end = f"{position.names[cell]} would have no candidate"
    if chain.emptied.place:
        end = f"{digit} would have no place in {chain.emptied.place}"
    clauses.append(f"and {end}" if clauses else end)
    choices = [*(choice for _, choice in chain.links), chain.emptied]
    return Deduction(
        name,
        f"If {says(chain.start, 'were')}, then {', '.join(clauses)}",
        [member // size for choice in choices for member in choice.members],
        [_parts(chain.start, size)],
        extra=extra,
        rules=[choice.rule for choice in choices],
    )
