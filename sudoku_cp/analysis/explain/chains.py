"""Chains, on one digit or on any. The kinds differ in which choices they may pass through.

Here a candidate is one number: cell * size + digit - 1.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from sudoku_cp.analysis.explain.layout import Layout
from sudoku_cp.analysis.explain.position import Candidate, Deduction, Position, listing
from sudoku_cp.analysis.explain.sets import REMEMBERED, Board, cells_of, digits_of
from sudoku_cp.analysis.explain.spread import Chain, Choice, Web
from sudoku_cp.analysis.explain.variants.clue import Clue
from sudoku_cp.analysis.explain.variants.fillings import Fillings
from sudoku_cp.analysis.explain.variants.techniques import every_filling
from sudoku_cp.model.rules.base import Rule

DIGITS_REMEMBERED = 256
"""A step leaves most digits' places as they were, and so their chains."""
ANY_LENGTH = 9999
NODES_A_LINK, NODES_A_NET_LINK = 2, 2.5
"""What Sukaku Explainer would count for each of our links."""
NODE_LIMITS = [limit << doubling for doubling in range(12) for limit in (4, 6)]
"""It adds a tenth beyond each of 4, 6, 8, 12, 16, 24, ... nodes."""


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
    position: Position,
    name: str,
    nets: bool = False,
    pairs_only: bool = False,
    longest: int = ANY_LENGTH,
) -> Iterator[Deduction]:
    """A chain through cells, houses and clues, on any digits."""
    clues = every_filling(position)
    web = _whole_web(position.layout, tuple(position.masks), tuple(position.boards), clues)
    if chain := web.shortest(wide_links=nets, wide_end=not pairs_only, longest=longest):
        extra = _length_bonus(chain, nets) if longest == ANY_LENGTH else 0
        yield _deduction(position, chain, name, extra, clues)


@lru_cache(DIGITS_REMEMBERED)
def _shortest_on_digit(layout: Layout, digit: int, places: Board, nets: bool) -> Chain | None:
    return _digit_web(layout, digit, places).shortest(
        wide_links=nets, wide_end=nets, longest=ANY_LENGTH
    )


@lru_cache(DIGITS_REMEMBERED)
def _digit_web(layout: Layout, digit: int, places: Board) -> Web:
    return Web(_house_choices(layout, digit, places), _rivals(layout, digit, places))


@lru_cache(1)
def _whole_web(
    layout: Layout, masks: tuple[int, ...], boards: tuple[Board, ...], clues: tuple[Fillings, ...]
) -> Web:
    size = layout.size
    in_cell = [[cell * size + d - 1 for d in digits_of(mask)] for cell, mask in enumerate(masks)]
    choices = [Choice(members) for members in in_cell if members]
    rivals: list[Sequence[int]] = [choice.members for choice in choices]
    for digit, places in enumerate(boards):
        choices += _house_choices(layout, digit, places)
        rivals += _rivals(layout, digit, places)
    for found in clues:
        clue = found.clue
        for digit in digits_of(found.held):
            is_unwritten = all(masks[c] or found.kept[c] != 1 << digit for c in clue.cells)
            if is_unwritten:
                members = _numbered(layout, digit, boards[digit] & clue.board)
                choices.append(Choice(members, clue.name, clue.rules[0]))
        rivals += ([_number(candidate, size) for candidate in pair] for pair in found.clashes)
    return Web(choices, rivals)


@lru_cache(DIGITS_REMEMBERED)
def _rivals(layout: Layout, digit: int, places: Board) -> list[Sequence[int]]:
    inside = {places & group for group in layout.groups}
    return [_numbered(layout, digit, board) for board in inside if board.bit_count() > 1]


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


def _number(candidate: Candidate, size: int) -> int:
    return candidate[0] * size + candidate[1] - 1


def _parts(candidate: int, size: int) -> Candidate:
    return candidate // size, candidate % size + 1


def _length_bonus(chain: Chain, nets: bool) -> float:
    nodes = round(chain.length * (NODES_A_NET_LINK if nets else NODES_A_LINK))
    return 0.1 * sum(nodes > limit for limit in NODE_LIMITS)


def _deduction(
    position: Position, chain: Chain, name: str, extra: float, clues: Sequence[Fillings] = ()
) -> Deduction:
    size, names = position.size, position.names
    start = _parts(chain.start, size)
    true = [start]
    clauses: list[str] = []
    cells: list[int] = []
    rules: list[Rule | None] = []
    for forced, choice in (*chain.links, (None, chain.emptied)):
        struck = [_parts(member, size) for member in choice.members if member != forced]
        helpers = _striking_clues(position, true, struck, clues)
        called = dict.fromkeys(clue.piece_of or clue.name for clue in helpers)
        by_clues = f", by {listing(called)}" if called else ""
        if forced is None:
            end = _dead_end(position, choice) + by_clues
            clauses.append(f"and {end}" if clauses else end)
        else:
            cell, digit = _parts(forced, size)
            why = f"its last place in {choice.place}" if choice.place else "its last candidate"
            clauses.append(f"{names[cell]} would be {digit} ({why}{by_clues})")
            true.append((cell, digit))
        cells += [member // size for member in choice.members]
        cells += [cell for clue in helpers for cell in clue.cells]
        rules += [choice.rule, *(rule for clue in helpers for rule in clue.rules)]
    because = f"If {names[start[0]]} were {start[1]}, then {', '.join(clauses)}"
    return Deduction(name, because, cells, [start], extra=extra, rules=rules)


def _dead_end(position: Position, emptied: Choice) -> str:
    cell, digit = _parts(emptied.members[0], position.size)
    if emptied.place:
        return f"{digit} would have no place in {emptied.place}"
    return f"{position.names[cell]} would have no candidate"


def _striking_clues(
    position: Position,
    true: Sequence[Candidate],
    struck: Sequence[Candidate],
    clues: Sequence[Fillings],
) -> list[Clue]:
    """The clues by which true candidates strike those that no-repeats alone would leave."""
    if not clues:
        return []
    peers, helpers = position.layout.peers, []
    for cell, digit in struck:
        if any(c == cell or (d == digit and peers[c] >> cell & 1) for c, d in true):
            continue
        pairs = {frozenset([(cell, digit), cause]) for cause in true}
        near = (found for found in clues if cell in found.kept)
        helpers.append(next(found.clue for found in near if pairs & found.clashes))
    return list(dict.fromkeys(helpers))
