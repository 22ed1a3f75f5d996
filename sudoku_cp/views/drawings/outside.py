"""Clues outside the grid."""

from collections.abc import Sequence

from sudoku_cp.model.rules import outside
from sudoku_cp.model.rules.base import Rule
from sudoku_cp.model.rules.ranks import FullRank
from sudoku_cp.views.canvas import INK, PAPER, Layer, Point, unit
from sudoku_cp.views.drawings.sheet import Sheet

_LABELS: dict[type[Rule], str] = {outside.HiddenSkyscraper: "|{}|", FullRank: "#{}"}


def draw_outside(sheet: Sheet, rule: Rule) -> bool:
    if not isinstance(rule, outside.Outside):
        return False
    sharing = [other for other in sheet.outside if other.place == rule.place]
    if isinstance(rule, outside.LittleKiller):
        at = _slanted(sheet, rule, is_alone=len(sharing) == 1)
    else:
        at = _straight(sheet, rule, sharing)
    height, width = sheet.geometry.height, sheet.geometry.width
    reach = (1 - at.imag, at.real - width, at.imag - height, 1 - at.real)
    sheet.margins = [max(pair) for pair in zip(sheet.margins, reach, strict=True)]
    return True


def _point(row: int, column: int) -> Point:
    return complex(column, row)


def _slanted(sheet: Sheet, rule: outside.LittleKiller, is_alone: bool) -> Point:
    canvas, size = sheet.canvas, 0.38
    at, heading = _point(*rule.place), _point(*rule.step)
    tip = at + 0.44 * heading
    if not is_alone:  # make room by moving towards the diagonal, along the edge
        is_above_or_below = sheet.geometry.contains(1, rule.place[1])
        at += 0.26 * heading.real if is_above_or_below else 0.26j * heading.imag
        size = 0.3
    canvas.path(Layer.MARKS, [[at + (tip - at) * 0.55, tip]], INK, 0.028)
    canvas.chevron(Layer.MARKS, tip, unit(heading), 0.11, INK, 0.028)
    canvas.text(Layer.MARKS, at, rule.value, size)
    return at


def _straight(sheet: Sheet, rule: outside.Outside, sharing: Sequence[outside.Outside]) -> Point:
    """Clues that share a place stand one behind another; or, without room, small and abreast."""
    canvas, scale = sheet.canvas, 1.0
    at, heading = _point(*rule.place), _point(*rule.step)
    if sheet.is_cramped and len(sharing) > 1:
        scale = 1.4 / len(sharing)
        at += heading * 1j * ((sharing.index(rule) + 0.5) / len(sharing) - 0.5)
    else:
        straight = [other for other in sharing if not isinstance(other, outside.LittleKiller)]
        is_front_taken = len(straight) < len(sharing)
        at -= 0.75 * heading * (straight.index(rule) + is_front_taken)
    if isinstance(rule, outside.XSum):
        canvas.circle(Layer.MARKS, at, 0.34 * scale, PAPER, INK)
    elif isinstance(rule, outside.Skyscraper):
        canvas.square(Layer.MARKS, at, 0.31 * scale, PAPER, INK)
    elif isinstance(rule, outside.NumberedRoom):
        canvas.diamond(Layer.MARKS, at, 0.37 * scale, PAPER, INK)
    label = _LABELS.get(type(rule), "{}").format(rule.value)
    canvas.text(Layer.MARKS, at, label, scale * (0.36 if type(rule) in _LABELS else 0.42))
    return at
