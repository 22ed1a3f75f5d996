"""How the 45 rule arrives at a sum."""

from collections.abc import Sequence

from sudoku_cp.analysis.explain.position import Position, listing
from sudoku_cp.analysis.explain.variants.clue import kind_of
from sudoku_cp.analysis.explain.variants.leftovers import Leftover, house_total, remainder
from sudoku_cp.analysis.explain.variants.words.phrases import capitalized, spelled
from sudoku_cp.analysis.explain.variants.words.sums import leaves

PLURALS = {"box": "boxes"}


def derivation(position: Position, leftover: Leftover) -> str:
    """As in "Row 1 sums to 45 and its clues to 41, which leaves r1c8 + r1c9 = 4"."""
    layout = position.layout
    total, block, taken = leftover
    whole = len(block.houses) * house_total(layout)
    verb = "sums" if len(block.houses) == 1 else "sum"
    houses = _houses([house.name for house in block.houses])
    said = f"{capitalized(houses)} {verb} to {whole}"
    kinds = {kind_of(rule) for sum_ in taken for rule in sum_.clue.rules}
    noun = kinds.pop() if len(kinds) == 1 else "clue"
    clues = taken[0].clue.name if len(taken) == 1 else f"{spelled(len(taken))} {noun}s there"
    if all(sum_.total.is_plain for sum_ in taken):
        said += f" and {clues} to {sum(sum_.total.value for sum_ in taken)}, which"
    else:
        said += f"; taking out {clues}"
    if len(remainder(layout, block, taken).terms) > len(total.terms):
        said += " with the written digits"
    return f"{said} {leaves(position, total)}"


def _houses(names: Sequence[str]) -> str:
    """As in "rows 1 and 2"."""
    nouns, _, numbers = zip(*(name.rpartition(" ") for name in names), strict=True)
    if len(names) == 1 or len(set(nouns)) > 1 or not all(map(str.isdigit, numbers)):
        return listing(names)
    return f"{PLURALS.get(nouns[0], f'{nouns[0]}s')} {listing(numbers)}"
