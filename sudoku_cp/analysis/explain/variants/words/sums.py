"""Why a sum leaves its cells what it does: its combinations, or the bounds on its parts."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from sudoku_cp.analysis.explain.position import Position, listing
from sudoku_cp.analysis.explain.sets import digits_of
from sudoku_cp.analysis.explain.variants.clue import Clue, Total, sum_clue
from sudoku_cp.analysis.explain.variants.fillings import Fillings
from sudoku_cp.analysis.explain.variants.words.phrases import (
    MOST_LISTED,
    a_number,
    about_ways,
    holding,
    source_of,
    spelled,
)
from sudoku_cp.model.masks import mask_of
from sudoku_cp.model.primitives import write_sum
from sudoku_cp.model.primitives.simple import UNBOUNDED


def equation(position: Position, total: Total) -> str:
    """With no cell subtracted, as in "r1c1 + r1c2 = r2c1 + 3"."""
    left, right = (_side(position, terms, added) for terms, added in _sides(total))
    return f"{left} = {right}"


def leaves(position: Position, total: Total) -> str:
    (cell, coefficient), *others = total.terms
    if others or abs(coefficient) != 1:
        return f"leaves {equation(position, total)}"
    return f"leaves {abs(total.value)} for {position.names[cell]}"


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


def is_cage(position: Position, clue: Clue) -> bool:
    """Whether it is a plain sum whose open cells all differ."""
    is_sum = clue.total is not None and clue.total.is_plain
    return is_sum and _all_differ(position, position.open_cells(clue.cells))


def cage_options(position: Position, found: Fillings) -> str:
    """The combinations of a cage, if they are few."""
    total = found.clue.total
    cells = position.open_cells(found.clue.cells)
    if not total or not is_cage(position, found.clue):
        return ""
    combinations = found.combinations(cells)
    if not 0 < len(combinations) <= MOST_LISTED:
        return ""
    return as_combinations(position, total.given(position.digits), combinations)


def as_combinations(position: Position, total: Total, combinations: list[tuple[int, ...]]) -> str:
    """As in "a 4 in two cells is 1 and 3"."""
    count, value = len(total.terms), abs(total.value)
    clue = sum_clue(position.layout, total.terms, total.value)
    unlimited = Fillings(clue, (mask_of(position.puzzle.geometry.digits),) * count)
    is_always = combinations == unlimited.combinations(clue.cells)
    listed = as_sums(combinations) if len(combinations) > 1 else listing(combinations[0])
    verb = "is" if is_always else "can here only be"
    return f"{a_number(value)} in {spelled(count)} cells {verb} {listed}"


def as_sums(combinations: Iterable[Sequence[int]]) -> str:
    return listing(("+".join(map(str, digits)) for digits in combinations), "or")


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
