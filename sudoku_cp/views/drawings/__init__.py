"""Each rule in its usual notation. A rule that is not here is written out beneath the grid."""

from sudoku_cp.model.rules.base import Rule, words_of
from sudoku_cp.model.rules.catalogue import is_custom
from sudoku_cp.views.drawings.areas import draw_area, draw_cage
from sudoku_cp.views.drawings.lines import draw_coloured_line, draw_line
from sudoku_cp.views.drawings.marks import draw_count, draw_mark, draw_pair
from sudoku_cp.views.drawings.outside import draw_outside
from sudoku_cp.views.drawings.sheet import Sheet

__all__ = ["Sheet", "draw_rule"]

_DRAWINGS = (draw_area, draw_cage, draw_line, draw_pair, draw_mark, draw_count, draw_outside)
"""Each draws a rule if it is of its kinds and has a shape that can be drawn, and says if it did."""


def draw_rule(sheet: Sheet, rule: Rule) -> str | None:
    """Draw a rule, and return the key to its notation; None if it has no drawing."""
    named = {name for name, _ in sheet.geometry.variables}
    if is_custom(rule) or named.intersection(words_of(rule)):
        return None
    if colour := draw_coloured_line(sheet, rule):
        return f"{colour} {rule.kind.removesuffix('-line')} line: {rule.describe()}"
    return rule.describe() if any(draw(sheet, rule) for draw in _DRAWINGS) else None
