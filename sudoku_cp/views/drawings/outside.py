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


def _slanted(sheet: Sheet, rule: outside.LittleKiller, is_alone: bool) -> Point:
    canvas, heading = sheet.canvas, complex(*rule.step[::-1])
    at, size = complex(*rule.place[::-1]), 0.38
    tip = at + 0.44 * heading
    if not is_alone:  # make room by moving towards the diagonal, along the edge
        across = sheet.geometry.contains(1, rule.place[1])
        at, size = at + (0.26 * heading.real if across else 0.26j * heading.imag), 0.3
    canvas.path(Layer.MARKS, [[at + (tip - at) * 0.55, tip]], INK, 0.028)
    canvas.chevron(Layer.MARKS, tip, unit(heading), 0.11, INK, 0.028)
    canvas.text(Layer.MARKS, at, rule.value, size)
    return at


def _straight(sheet: Sheet, rule: outside.Outside, sharing: Sequence[outside.Outside]) -> Point:
    """Clues that share a place stand one behind another; or, without room, small and abreast."""
    canvas, heading = sheet.canvas, complex(*rule.step[::-1])
    at, scale = complex(*rule.place[::-1]), 1.0
    if sheet.is_cramped and len(sharing) > 1:
        scale = 1.4 / len(sharing)
        at += heading * 1j * ((sharing.index(rule) + 0.5) / len(sharing) - 0.5)
    else:
        order = sorted(sharing, key=lambda other: not isinstance(other, outside.LittleKiller))
        slanted = sum(isinstance(other, outside.LittleKiller) for other in sharing)
        at -= 0.75 * heading * (order.index(rule) - max(slanted - 1, 0))
    if isinstance(rule, outside.XSum):
        canvas.circle(Layer.MARKS, at, 0.34 * scale, PAPER, INK)
    elif isinstance(rule, outside.Skyscraper):
        canvas.square(Layer.MARKS, at, 0.31 * scale, PAPER, INK)
    elif isinstance(rule, outside.NumberedRoom):
        canvas.diamond(Layer.MARKS, at, 0.37 * scale, PAPER, INK)
    label = _LABELS.get(type(rule), "{}").format(rule.value)
    canvas.text(Layer.MARKS, at, label, scale * (0.36 if type(rule) in _LABELS else 0.42))
    return at
