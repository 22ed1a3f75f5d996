"""Chains: suppose a candidate, follow what it forces, and meet a contradiction.

One search serves every kind. A *choice* is a set of candidates of which one must be true: a
cell's digits, or a digit's places in a house. The kinds differ in which choices may force a
candidate, and which may be left empty at the end. A set of candidates is an integer, in which
bit cell * size + digit - 1 stands for one.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from sudoku_cp.analysis.explain.position import Deduction, Position
from sudoku_cp.model.masks import digits_of
from sudoku_cp.model.structure import Structure


class Choice(NamedTuple):
    members: int
    house: str | None
    """None for a cell's digits."""


class Chain(NamedTuple):
    start: int
    links: list[tuple[int, Choice]]
    """Each candidate that is forced in turn, and the choice that forces it."""
    emptied: Choice

    @property
    def length(self) -> int:
        return len(self.links) + 1


@lru_cache(maxsize=4)
def _rivals(structure: Structure) -> list[int]:
    """For each candidate, those that cannot be true along with it."""
    size = structure.geometry.size
    rivals = []
    for cell, peers in enumerate(structure.peers[: size * size]):
        own, seen = ((1 << size) - 1) << cell * size, sum(1 << peer * size for peer in peers)
        rivals += [own ^ (1 << cell * size + k) | seen << k for k in range(size)]
    return rivals


def _house_choices(position: Position, digit: int) -> list[Choice]:
    found = ((position.places(cells, digit), name) for name, cells in position.houses)
    return [
        Choice(sum(1 << cell * position.size + digit - 1 for cell in places), name)
        for places, name in found
        if places
    ]


def _all_choices(position: Position) -> list[Choice]:
    cells = [
        Choice(mask >> 1 << cell * position.size, None)
        for cell, mask in enumerate(position.masks)
        if mask
    ]
    return cells + [
        c for digit in range(1, position.size + 1) for c in _house_choices(position, digit)
    ]


class _Spreader:
    """Follows suppositions through some choices. Only pairs force, unless `nets` lets any."""

    def __init__(self, choices: Sequence[Choice], rivals: Sequence[int], nets: bool) -> None:
        self._choices, self._rivals, self._nets = choices, rivals, nets
        self._touched = cache(self._choices_touched_by)

    def _choices_touched_by(self, candidate: int) -> list[int]:
        """The choices that lose a member if it is true; no other needs a second look."""
        rivals, own = self._rivals[candidate], 1 << candidate
        return [
            k
            for k, (members, _) in enumerate(self._choices)
            if members & rivals and not members & own
        ]

    def refute(self, start: int, longest: int) -> Chain | None:
        """Spread from `start`, a wave at a time, until a choice is empty."""
        rivals = self._rivals
        live, true, touched = ~rivals[start], 1 << start, set(self._touched(start))
        forced: list[tuple[int, Choice]] = []
        for _ in range(longest):
            wave = []
            for choice in map(self._choices.__getitem__, sorted(touched)):
                left = choice.members & live
                if not left:
                    return _trace(start, forced, choice, rivals)
                if left.bit_count() == 1 and (self._nets or choice.members.bit_count() == 2):
                    wave.append((left, choice))
            touched = set()
            for left, choice in wave:
                if not left & live:
                    return _trace(start, forced, choice, rivals)
                if not left & true:
                    candidate = left.bit_length() - 1
                    forced.append((candidate, choice))
                    live, true = live & ~rivals[candidate], true | left
                    touched.update(self._touched(candidate))
            if not touched:
                break
        return None


def _trace(
    start: int, forced: Sequence[tuple[int, Choice]], emptied: Choice, rivals: Sequence[int]
) -> Chain:
    """Keep only the links that the contradiction rests on: for each struck candidate, the first."""
    first_to_strike, struck = [], rivals[start]
    for candidate, _ in forced:
        first_to_strike.append(rivals[candidate] & ~struck)
        struck |= rivals[candidate]
    needed, links = emptied.members, []
    for (candidate, choice), strikes in zip(
        reversed(forced), reversed(first_to_strike), strict=True
    ):
        if strikes & needed:
            links.append((candidate, choice))
            needed |= choice.members & ~(1 << candidate)
    return Chain(start, links[::-1], emptied)


def _shortest(
    position: Position,
    groups: Sequence[Sequence[Choice]],
    starts: Sequence[int],
    nets: bool,
    longest: int,
) -> Chain | None:
    rivals, best = _rivals(position.puzzle.structure), None
    for choices, members in zip(groups, starts, strict=True):
        spreader = _Spreader(choices, rivals, nets)
        for start in digits_of(members) if choices else ():
            chain = spreader.refute(start, longest)
            if chain and chain.length <= longest:
                best, longest = chain, chain.length - 1
    return best


def _length_bonus(nodes: int) -> float:
    """Sukaku Explainer adds a tenth at each of 4, 6, 8, 12, 16, 24, ... nodes."""
    return 0.1 * sum(nodes > limit << doubling for doubling in range(12) for limit in (4, 6))


def _union(choices: Sequence[Choice]) -> int:
    members = 0
    for choice in choices:
        members |= choice.members
    return members


def digit_chain(
    position: Position, longest: int, nets: bool, name: str, rating: Callable[[int], float]
) -> Iterator[Deduction]:
    """A chain on one digit."""
    groups = [_house_choices(position, digit) for digit in range(1, position.size + 1)]
    usable = (
        groups if nets else [[c for c in group if c.members.bit_count() == 2] for group in groups]
    )
    if chain := _shortest(position, usable, list(map(_union, groups)), nets, longest):
        yield _deduction(position, chain, name, rating(chain.length))


def mixed_chain(
    position: Position, pairs_only: bool, nets: bool, name: str, rating: Callable[[int], float]
) -> Iterator[Deduction]:
    """A chain through cells and houses, on any digits."""
    choices = _all_choices(position)
    usable = [choice for choice in choices if not pairs_only or choice.members.bit_count() == 2]
    if chain := _shortest(position, [usable], [_union(choices)], nets, len(position.masks)):
        yield _deduction(position, chain, name, rating(chain.length))


def by_length(base: float, nodes_a_link: float = 2) -> Callable[[int], float]:
    return lambda length: base + _length_bonus(round(nodes_a_link * length))


def _deduction(position: Position, chain: Chain, name: str, rating: float) -> Deduction:
    def parts(candidate: int) -> tuple[int, int]:
        return candidate // position.size, candidate % position.size + 1

    def says(candidate: int, verb: str = "be") -> str:
        cell, digit = parts(candidate)
        return f"{position.names[cell]} {verb} {digit}"

    links = [
        f"{says(c, 'would be')} "
        f"({f'its last place in {via.house}' if via.house else 'its last candidate'})"
        for c, via in chain.links
    ]
    cell, digit = parts(chain.emptied.members.bit_length() - 1)
    end = (
        f"{digit} would have no place in {chain.emptied.house}"
        if chain.emptied.house
        else f"{position.names[cell]} would have no candidate"
    )
    members = _union([chain.emptied, *(choice for _, choice in chain.links)])
    cells = [parts(member)[0] for member in digits_of(members)]
    because = (
        f"If {says(chain.start, 'were')}, then {', '.join([*links, 'and ' * bool(links) + end])}"
    )
    return Deduction(name, rating, because, cells, [parts(chain.start)])
