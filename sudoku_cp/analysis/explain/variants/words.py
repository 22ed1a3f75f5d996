"""Why a clue leaves its cells what it does, in a solver's words."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import reduce
from operator import or_
from typing import NamedTuple

from sudoku_cp.analysis.explain.position import Position, listing
from sudoku_cp.analysis.explain.sets import digits_of
from sudoku_cp.analysis.explain.variants.clue import Clue, Total, kind_of, sum_clue
from sudoku_cp.analysis.explain.variants.fillings import Fillings
from sudoku_cp.analysis.explain.variants.leftovers import Leftover, house_total, remainder
from sudoku_cp.model.masks import mask_of
from sudoku_cp.model.primitives import Table, write_sum
from sudoku_cp.model.primitives.simple import UNBOUNDED
from sudoku_cp.model.rules.base import Rule

MOST_LISTED = 6
"""A longer list of combinations, ways or values is no help to a reader."""
LONGEST_QUOTED = 120
"""Nor is a longer statement of a rule."""
TIGHT = 3
"""A cell with so few candidates is worth naming as a cause."""
COUNTS = ["no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
PLURALS = {"box": "boxes"}


class Reason(NamedTuple):
    technique: str
    because: str


def capitalized(text: str) -> str:
    return text[:1].upper() + text[1:]


def a_number(number: int) -> str:
    """As in "a 4" and "an 18"."""
    return f"an {number}" if number in (11, 18) or str(number)[0] == "8" else f"a {number}"


def reason(position: Position, found: Fillings) -> Reason:
    """Why a stated clue has no use for some of its candidates."""
    clue = found.clue
    if clue.total and clue.total.is_plain:
        left = clue.total.given(position.digits)
        said = f"{capitalized(clue.name)} sums to {clue.total.value}"
        if left != clue.total:
            said += f" and has {clue.total.value - left.value} so far"
        return Reason("combinations", said + about_sum(position, found, left))
    if clue.total:
        left = clue.total.given(position.digits)
        said = f"By {clue.name}, {equation(position, clue.total)}"
        if left != clue.total:
            said += f", which with the written digits {_leaves(position, left)}"
        return Reason("bounds", said + about_sum(position, found, left))
    if rises := _rises(clue):
        return Reason("bounds", _about_rises(position, found, rises))
    return Reason("rule", _about_any(position, found))


# Sums


def equation(position: Position, total: Total) -> str:
    """With no cell subtracted, as in "r1c1 + r1c2 = r2c1 + 3"."""
    left, right = (_side(position, terms, added) for terms, added in _sides(total))
    return f"{left} = {right}"


def _sides(total: Total) -> list[tuple[list[tuple[int, int]], int]]:
    """The terms and the constant on each side."""
    if all(coefficient < 0 for _, coefficient in total.terms):
        total = total.negated()
    left = [(cell, k) for cell, k in total.terms if k > 0]
    right = [(cell, -k) for cell, k in total.terms if k < 0]
    return [(left, max(-total.value, 0)), (right, max(total.value, 0))]


def _side(position: Position, terms: Sequence[tuple[int, int]], added: int = 0) -> str:
    if not terms:
        return str(added)
    written = write_sum([position.names[cell] for cell, _ in terms], [k for _, k in terms])
    return f"{written} + {added}" if added else written


def about_sum(position: Position, found: Fillings, total: Total) -> str:
    """What to add to the statement of a sum of open cells, if it is not plain enough already."""
    cells = [cell for cell, _ in total.terms]
    if len(cells) == 1:
        return ""
    if not total.is_plain and not total.negated().is_plain:
        return _about_sides(position, total) or about_ways(position, found)
    combinations = found.combinations(cells) if _all_differ(position, cells) else []
    used = mask_of(digit for combination in combinations for digit in combination)
    is_by_combination = any(position.masks[cell] & ~used for cell in cells)
    if is_by_combination and 0 < len(combinations) <= MOST_LISTED:
        return f"; {as_combinations(position, total, combinations)}"
    if source := holding(position, source_of(position, found)):
        return f", and {source}"
    return (
        _about_the_rest(position, found, total)
        or about_ways(position, found)
        or _about_gaps(position, found, total)
    )


def as_combinations(position: Position, total: Total, combinations: list[tuple[int, ...]]) -> str:
    """As in "a 4 in two cells is 1 and 3"."""
    count, value = len(total.terms), abs(total.value)
    clue = sum_clue(position.layout, total.terms, total.value)
    unlimited = Fillings(clue, (mask_of(position.puzzle.geometry.digits),) * count)
    is_always = combinations == unlimited.combinations(clue.cells)
    listed = _sums(combinations) if len(combinations) > 1 else listing(combinations[0])
    cells = COUNTS[count] if count < len(COUNTS) else count
    return (
        f"{a_number(value)} in {cells} cells {'is' if is_always else 'can here only be'} {listed}"
    )


def _sums(combinations: Iterable[Sequence[int]]) -> str:
    return listing(("+".join(map(str, digits)) for digits in combinations), "or")


def _all_differ(position: Position, cells: Sequence[int]) -> bool:
    peers = position.layout.peers
    return all(peers[cell] >> other & 1 for at, cell in enumerate(cells) for other in cells[:at])


def _values(position: Position, terms: Sequence[tuple[int, int]], added: int = 0) -> set[int]:
    """What some cells can come to, with their no-repeats; nothing if that is not known."""
    clue = sum_clue(position.layout, terms, range(-UNBOUNDED, UNBOUNDED))
    found = Fillings(clue, tuple(map(position.domain, clue.variables)))
    return {memories[0] + added for _, memories in found.ends}


def _about_sides(position: Position, total: Total) -> str:
    """The side that cannot be low bounds the other from below, and likewise from above."""
    sides = _sides(total)
    if not all(terms for terms, _ in sides):
        return ""
    values = {_side(position, *side): _values(position, *side) for side in sides}
    common = sorted(set.intersection(*values.values()))
    if not common:
        return ""
    if len(common) <= MOST_LISTED and len(common) <= common[-1] - common[0]:
        return f", and both sides can only be {listing(common, 'or')}"
    floor = max(values, key=lambda side: min(values[side]))
    ceiling = min(values, key=lambda side: max(values[side]))
    low, high = min(values[floor]), max(values[ceiling])
    if floor == ceiling:
        return f", and {floor} is {low}" if low == high else f", and {floor} is {low} to {high}"
    return f", where {floor} is at least {low} and {ceiling} is at most {high}"


def _shortfalls(position: Position, found: Fillings, total: Total) -> dict[int, list[int]]:
    """For each cell that loses digits, what those would leave for the others to make."""
    lost = {cell: digits_of(position.masks[cell] & ~kept) for cell, kept in found.kept.items()}
    value = abs(total.value)
    return {cell: [value - d for d in reversed(digits)] for cell, digits in lost.items() if digits}


def _about_the_rest(position: Position, found: Fillings, total: Total) -> str:
    """Bounds on the other cells, if they are why each cell loses what it does."""
    bounds: dict[str, list[int]] = defaultdict(list)
    for cell, wanted in _shortfalls(position, found, total).items():
        rest = _values(position, [(other, 1) for other, _ in total.terms if other != cell])
        if rest and max(wanted) < min(rest):
            bounds[f"at least {min(rest)}"].append(cell)
        elif rest and min(wanted) > max(rest):
            bounds[f"at most {max(rest)}"].append(cell)
        else:
            return ""
    said = (f"{bound} beside {position.named(cells, 'or')}" for bound, cells in bounds.items())
    return f"; the other open cells make {listing(said)}"


def _about_gaps(position: Position, found: Fillings, total: Total) -> str:
    gaps: dict[str, list[int]] = defaultdict(list)
    for cell, wanted in _shortfalls(position, found, total).items():
        gaps[listing(wanted, "or")].append(cell)
    said = (f"{wanted} beside {position.named(cells, 'or')}" for wanted, cells in gaps.items())
    return f"; without a repeat the other open cells cannot make {', nor '.join(said)}"


def derivation(position: Position, leftover: Leftover) -> str:
    """As in "Row 1 sums to 45 and its clues to 41, which leaves r1c8 + r1c9 = 4"."""
    layout, (total, block, taken) = position.layout, leftover
    whole = len(block.houses) * house_total(layout)
    verb = "sums" if len(block.houses) == 1 else "sum"
    said = f"{capitalized(_houses([house.name for house in block.houses]))} {verb} to {whole}"
    kinds = {kind_of(rule) for sum_ in taken for rule in sum_.clue.rules}
    noun = kinds.pop() if len(kinds) == 1 else "clue"
    count = COUNTS[len(taken)] if len(taken) < len(COUNTS) else len(taken)
    clues = taken[0].clue.name if len(taken) == 1 else f"{count} {noun}s there"
    if all(sum_.total.is_plain for sum_ in taken):
        said += f" and {clues} to {sum(sum_.total.value for sum_ in taken)}, which"
    else:
        said += f"; taking out {clues}"
    if len(remainder(layout, block, taken).terms) > len(total.terms):
        said += " with the written digits"
    return f"{said} {_leaves(position, total)}"


def _leaves(position: Position, total: Total) -> str:
    (cell, coefficient), *others = total.terms
    if others or abs(coefficient) != 1:
        return f"leaves {equation(position, total)}"
    return f"leaves {abs(total.value)} for {position.names[cell]}"


def _houses(names: Sequence[str]) -> str:
    """As in "rows 1 and 2"."""
    nouns, _, numbers = zip(*(name.rpartition(" ") for name in names), strict=True)
    if len(names) == 1 or len(set(nouns)) > 1 or not all(map(str.isdigit, numbers)):
        return listing(names)
    return f"{PLURALS.get(nouns[0], f'{nouns[0]}s')} {listing(numbers)}"


# Thermometers and their like


class Rise(NamedTuple):
    low: int
    high: int
    is_strict: bool


def _rises(clue: Clue) -> list[Rise]:
    """The clue as comparisons of two cells, if that is all that it says."""
    digits = range(1, clue.layout.size + 1)
    rises = []
    for primitive, cells, _ in clue.conditions:
        if not isinstance(primitive, Table) or len(cells) != 2 or clue.cells != clue.variables:
            return []
        for is_strict in (True, False):
            rising = {(a, b) for a in digits for b in digits if b - a >= is_strict}
            if set(primitive.rows) == rising:
                rises.append(Rise(cells[0], cells[1], is_strict))
            elif {(b, a) for a, b in primitive.rows} == rising:
                rises.append(Rise(cells[1], cells[0], is_strict))
    return rises if len(rises) == len(clue.conditions) else []


def _about_rises(position: Position, found: Fillings, rises: Sequence[Rise]) -> str:
    chain, last = "", None
    for low, high, is_strict in rises:
        if low != last:
            chain += f" and {position.names[low]}" if chain else position.names[low]
        chain += f" {'<' if is_strict else '≤'} {position.names[high]}"
        last = high
    said = f"By {found.clue.name}, {chain}"
    anchors = _anchors(position, found, rises)
    return f"{said}; {listing(anchors)}" if anchors else said


def _anchors(position: Position, found: Fillings, rises: Iterable[Rise]) -> list[str]:
    """The cells whose own bounds push those of their neighbours."""
    digits = position.puzzle.geometry.digits
    bounds: dict[int, dict[str, int]] = defaultdict(dict)
    for low, high, _ in rises:
        for cell, pushed, end, word in ((low, high, 0, "least"), (high, low, -1, "most")):
            own, other = (digits_of(position.domain(c))[end] for c in (cell, pushed))
            goes_without_saying = own == digits[end] and not position.digits[cell]
            pushes = found.kept[cell] >> own & 1 and not found.kept[pushed] >> other & 1
            if pushes and not goes_without_saying:
                bounds[cell][word] = own
    said = []
    for cell, limits in bounds.items():
        span = " and ".join(f"at {word} {limits[word]}" for word in sorted(limits))
        said.append(f"{position.names[cell]} is {position.digits[cell] or span}")
    return said


# Any rule


def by_rule(name: str, rule: Rule) -> str:
    """A clue's name, and what its rule says if that is short and not in the name."""
    sentence = rule.describe().rstrip(".")
    if len(sentence) > LONGEST_QUOTED or sentence in name:
        return f"By {name}"
    return f"By {name}, {sentence[:1].lower()}{sentence[1:]}"


def _about_any(position: Position, found: Fillings) -> str:
    clue = found.clue
    said = by_rule(clue.name, clue.rules[0])
    if len(clue.cells) == 1:
        return said
    evidence = holding(position, source_of(position, found)) or _ways(position, found)
    return f"{said}; {evidence or _about_the_tightest(position, found)}"


def _about_the_tightest(position: Position, found: Fillings) -> str:
    """With too many ways to list, point to the cells that leave the others least room."""
    cells = position.open_cells(found.clue.cells)
    unused = position.union(cells) & ~reduce(or_, (found.kept[cell] for cell in cells))
    if all(not position.masks[cell] & ~found.kept[cell] & ~unused for cell in cells):
        return f"there is no room in it for {listing(digits_of(unused), 'or')}"
    tight = [cell for cell in found.clue.cells if position.domain(cell).bit_count() <= TIGHT]
    if 0 < len(tight) <= MOST_LISTED:
        return listing(holding(position, cell) for cell in tight)
    return "each digit needs others that fit with it"


def source_of(position: Position, found: Fillings) -> int | None:
    """Of a clue's two cells, or two open cells, the one that narrows the other."""
    cells = found.clue.cells
    pair = cells if len(cells) == 2 else position.open_cells(cells)
    steady = [cell for cell in pair if found.kept[cell] == position.domain(cell)]
    return steady[0] if len(pair) == 2 and len(steady) == 1 else None


def holding(position: Position, cell: int | None) -> str:
    """What is known of a cell, if anything."""
    if cell is None:
        return ""
    name, mask = position.names[cell], position.domain(cell)
    lacks = mask_of(position.puzzle.geometry.digits) & ~mask
    if not lacks:
        return ""
    if lacks.bit_count() < mask.bit_count():
        return f"{name} is not {listing(digits_of(lacks), 'or')}"
    return f"{name} is {listing(digits_of(mask), 'or')}"


def about_ways(position: Position, found: Fillings) -> str:
    said = _ways(position, found)
    return f"; {said}" if said else ""


def about_joint(position: Position, found: Fillings, clues: Iterable[Clue]) -> str:
    """The ways of some clues together, or else the combinations that are left to their cages."""
    said = []
    for clue in clues:
        cells = position.open_cells(clue.cells)
        if clue.total and clue.total.is_plain and _all_differ(position, cells):
            left = found.combinations(cells)
            if 0 < len(left) <= MOST_LISTED:
                said.append(f"{_sums(left)} for {position.named(cells)}")
    leaves = f", which leaves only {', and '.join(said)}" if said else ""
    return about_ways(position, found) or leaves


def options(position: Position, found: Fillings) -> str:
    """The combinations of a cage, or else the ways of any clue, if they are few."""
    return _cage_options(position, found) or _ways(position, found)


def _cage_options(position: Position, found: Fillings) -> str:
    """The combinations of a cage, if they are few."""
    total = found.clue.total
    cells = position.open_cells(found.clue.cells)
    if not total or not total.is_plain or not _all_differ(position, cells):
        return ""
    combinations = found.combinations(cells)
    if not 0 < len(combinations) <= MOST_LISTED:
        return ""
    return as_combinations(position, total.given(position.digits), combinations)


def _ways(position: Position, found: Fillings) -> str:
    """The ways to fill the open cells, if they are few."""
    cells = position.open_cells(found.clue.cells)
    ways = found.ways(cells, MOST_LISTED)
    if not ways:
        return ""
    if len(ways) == 1 or len(cells) == 1:
        return "nothing else fits"
    listed = listing(("-".join(map(str, way)) for way in ways), "or")
    return f"{position.named(cells)} can only read {listed}"
