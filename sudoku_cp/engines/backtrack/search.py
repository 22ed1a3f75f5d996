"""Depth-first search over bit masks, with as much inference as the strategy allows."""

import platform
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from sudoku_cp.engines.backtrack.filters import supported
from sudoku_cp.engines.base import Engine, Option, Search, Settings
from sudoku_cp.model.masks import Domains, Mask, digits_of
from sudoku_cp.model.primitives import AllDifferent
from sudoku_cp.model.structure import Structure

STRATEGIES = ("plain", "fewest", "naked", "hidden")
"""Each adds one idea to the one before: branch on the cell with the fewest candidates; place
naked singles; place hidden singles too, and branch on a digit's places when they are fewer."""

Move: TypeAlias = tuple[int, int]
"""A cell and the digit to write in it."""


class Node(NamedTuple):
    digits: list[int]
    """What has been written; 0 in an open cell."""
    masks: list[Mask]
    """The candidates of each cell; a written cell has just its digit."""


class Backtrack(Engine):
    summary = "The reference: depth-first search in plain Python"
    options = (Option("strategy", "hidden", STRATEGIES, "each adds one idea to the one before"),)

    @staticmethod
    def version() -> str:
        return f"Python {platform.python_version()}"

    def __init__(self, structure: Structure, settings: Settings) -> None:
        super().__init__(structure, settings)
        level = STRATEGIES.index(settings["strategy"])
        self.fewest, self.naked, self.hidden = level >= 1, level >= 2, level >= 3
        self.peers = structure.peers
        self.every = (1 << structure.geometry.size) - 1
        self.others = [
            c for c in structure.constraints if not isinstance(c.primitive, AllDifferent)
        ]

    def run(self, domains: Domains, search: Search) -> bool:
        search.built()
        search.statistics["nodes"] = 0
        givens = [(cell, m.bit_length()) for cell, m in enumerate(domains) if m.bit_count() == 1]
        stack = [(Node([0] * len(domains), list(domains)), givens)]
        failed = None  # the cell of the last guess that broke a rule
        while stack:
            search.stop.check()
            search.statistics["nodes"] += 1
            parent, moves = stack.pop()
            node = Node(parent.digits.copy(), parent.masks.copy())
            if not self.play(node, moves.copy(), search):
                failed = moves[0][0] if moves else None
            elif 0 in node.digits:
                stack.extend((node, [move]) for move in reversed(self.choices(node, failed)))
            elif not search.found(tuple(node.digits)):
                return False
        return True

    def play(self, node: Node, moves: list[Move], search: Search) -> bool:
        """Make the moves and all that follow from them. False if that breaks a rule."""
        while True:
            while moves:
                if not self.write(node, *moves.pop(), moves):
                    return False
            if self.hidden and not self.find_hidden_singles(node, moves):
                return False
            if not moves and not self.apply_other_rules(node, moves, search):
                return False
            if not moves:
                return True

    def write(self, node: Node, cell: int, digit: int, moves: list[Move]) -> bool:
        """Write a digit and strike it from the cell's peers, noting the naked singles."""
        digits, masks = node
        bit = 1 << (digit - 1)
        if not masks[cell] & bit:
            return False
        if digits[cell]:
            return True
        digits[cell], masks[cell] = digit, bit
        for peer in self.peers[cell]:
            if masks[peer] & bit:
                left = masks[peer] = masks[peer] ^ bit
                if self.naked and not left & (left - 1):
                    if not left:
                        return False
                    moves.append((peer, left.bit_length()))
        return True

    def find_hidden_singles(self, node: Node, moves: list[Move]) -> bool:
        """Note each digit with one place left in a house. False if a digit has none."""
        digits, masks = node
        for house in self.structure.houses:
            once = twice = written = 0
            for cell in house:
                if digits[cell]:
                    written |= masks[cell]
                else:
                    twice |= once & masks[cell]
                    once |= masks[cell]
            if once | written != self.every:
                return False
            if lone := once & ~twice:
                moves += [
                    (c, d) for c in house if masks[c] & lone for d in digits_of(masks[c] & lone)
                ]
        return True

    def apply_other_rules(self, node: Node, moves: list[Move], search: Search) -> bool:
        """Narrow by the sums, tables and automata; with no inference, only test the full ones."""
        digits, masks = node
        narrowing = True
        while narrowing and not moves:
            narrowing = False
            for primitive, cells, _ in self.others:
                if not self.naked and not all(digits[cell] for cell in cells):
                    continue
                search.stop.check()
                before = [masks[cell] for cell in cells]
                for cell, mask in zip(cells, supported(primitive, before), strict=True):
                    if not (left := masks[cell] & mask):
                        return False
                    if left != masks[cell]:
                        masks[cell], narrowing = left, True
                        if left.bit_count() == 1:
                            moves.append((cell, left.bit_length()))
        return True

    def choices(self, node: Node, failed: int | None) -> list[Move]:
        """Moves of which every solution makes exactly one; as few as the strategy can find.

        Among equally few, those near the last failure come first. Otherwise a contradiction in
        one corner is met again under every combination of guesses elsewhere.
        """
        digits, masks = node
        cell = digits.index(0)
        if self.fewest:
            _, cell = min((m.bit_count(), c) for c, m in enumerate(masks) if not digits[c])
        best = [(cell, digit) for digit in digits_of(masks[cell])]
        if self.hidden:
            near = [house for house in self.structure.houses if failed in house]
            best = min([*self.places(node, near), best], key=len)
            if len(best) > 2:
                best = min([best, *self.places(node, self.structure.houses)], key=len)
        return best

    def places(self, node: Node, houses: Iterable[Sequence[int]]) -> Iterator[list[Move]]:
        """For each house and each digit that it lacks, the places left for the digit."""
        for house in houses:
            by_digit: dict[int, list[Move]] = {}
            for cell in house:
                if not node.digits[cell]:
                    for digit in digits_of(node.masks[cell]):
                        by_digit.setdefault(digit, []).append((cell, digit))
            yield from by_digit.values()
