"""Where the rules that are lines run."""

from collections.abc import Sequence
from itertools import pairwise
from math import dist

from sudoku_cp.model.names import is_variable_name, locate
from sudoku_cp.model.rules import lines, sums
from sudoku_cp.model.rules.base import Rule
from sudoku_cp.model.rules.general import Described

_LINES = (
    lines.Thermometer, lines.Whisper, lines.Renban, lines.Nabner, lines.Palindrome, lines.Between,
    lines.Lockout, lines.ValueIndexing, lines.Entropic, lines.Modular, sums.DoubleArrow,
    sums.Zipper, sums.SumLine,
)  # fmt: skip


def path_of(rule: Rule) -> Sequence[str]:
    """The cells of a line, in the order in which it is drawn; none if the rule is no line."""
    if isinstance(rule, sums.SumLine) and rule.loop:
        return (*rule.cells, rule.cells[0])
    if isinstance(rule, _LINES):
        return rule.cells
    if isinstance(rule, sums.RegionSum):
        return [cell for segment in rule.segments for cell in segment]
    if isinstance(rule, sums.Arrow):
        start = min(rule.bulb, key=lambda cell: _distance(cell, rule.shaft[0]))
        return (start, *rule.shaft)
    return rule.line if isinstance(rule, Described) else ()


def gap_in(rule: Rule) -> tuple[str, str] | None:
    """The first two successive cells of a line that touch at neither a side nor a corner."""
    return next((pair for pair in pairwise(path_of(rule)) if _distance(*pair) >= 2), None)


def _distance(one: str, other: str) -> float:
    """In cells. A named variable has no place, and so is far from nothing."""
    if is_variable_name(one) or is_variable_name(other):
        return 0
    return dist(locate(one), locate(other))
