"""Lines through the cells."""

from itertools import pairwise

from sudoku_cp.model.machines.moves import BREAK
from sudoku_cp.model.rules import lines, sums
from sudoku_cp.model.rules.base import Rule
from sudoku_cp.model.rules.machine import StateMachine
from sudoku_cp.views.canvas import GREY, PAPER, Layer, centre, unit
from sudoku_cp.views.drawings.sheet import DARK, DASHES, THICK, THIN, Sheet

LINE_COLOURS: dict[type[Rule], tuple[str, str]] = {
    lines.Whisper: ("Green", "#7ddc83"),
    lines.Renban: ("Pink", "#efa3ec"),
    lines.Palindrome: ("Grey", GREY),
    lines.Entropic: ("Peach", "#ffc9a3"),
    lines.Modular: ("Teal", "#6fd0c4"),
    lines.Nabner: ("Yellow", "#ecd668"),
    sums.RegionSum: ("Blue", "#8fcdf7"),
    sums.Zipper: ("Lavender", "#c3aef2"),
    sums.SumLine: ("Olive", "#c5cf7a"),
}


def draw_coloured_line(sheet: Sheet, rule: Rule) -> str | None:
    """Draw a line that is known by its colour, and name that."""
    if isinstance(rule, StateMachine):
        return _machine(sheet, rule)
    if type(rule) not in LINE_COLOURS:
        return None
    name, colour = LINE_COLOURS[type(rule)]
    if isinstance(rule, lines.Whisper) and rule.difference < (len(sheet.geometry.digits) + 1) // 2:
        name, colour = "Orange", "#ffb45e"
    segments = getattr(rule, "segments", None) or [getattr(rule, "cells", ())]
    cells = [cell for segment in segments for cell in segment]
    is_loop = isinstance(rule, sums.SumLine) and rule.loop
    sheet.stroke(cells + cells[:1] if is_loop else cells, colour, THICK)
    if isinstance(rule, sums.Zipper) and len(cells) % 2:
        sheet.canvas.circle(Layer.LINES, centre(cells[len(cells) // 2]), 0.22, colour)
    if isinstance(rule, sums.SumLine):
        sheet.canvas.text(Layer.MARKS, centre(cells[0]) - 0.3 - 0.32j, rule.total, 0.22, "#6f7a1f")
    return name


def _machine(sheet: Sheet, rule: StateMachine) -> str | None:
    """Only lines that go from each cell to one that it touches can be followed by eye."""
    steps = (pair for line in rule.lines for pair in pairwise(line))
    if any(BREAK in pair or not 0 < abs(centre(pair[0]) - centre(pair[1])) < 2 for pair in steps):
        return None
    name, colour = next(sheet.inks)
    for line in rule.lines:
        sheet.stroke(line, colour, 0.06, DASHES)
        sheet.canvas.circle(Layer.LINES, centre(line[0]), 0.13, PAPER, colour, 0.05)
    return name


def draw_line(sheet: Sheet, rule: Rule) -> bool:
    canvas = sheet.canvas
    match rule:
        case lines.Thermometer(cells, slow):
            colour = "#b9cde6" if slow else "#cfcfcf"
            sheet.stroke(cells, colour, 0.28)
            canvas.circle(Layer.LINES, centre(cells[0]), 0.42, colour)
        case sums.Arrow(bulb, shaft):
            start = min(map(centre, bulb), key=lambda point: abs(point - centre(shaft[0])))
            points = [start, *map(centre, shaft)]
            heading = unit(points[-1] - points[-2])
            points[0] += 0.38 * unit(points[1] - points[0])
            points[-1] += 0.12 * heading
            canvas.path(Layer.LINES, [points], DARK, THIN)
            canvas.chevron(Layer.LINES, points[-1], heading, 0.2, DARK, THIN)
            sheet.stroke(bulb, DARK, 0.76 + THIN)
            sheet.stroke(bulb, PAPER, 0.76 - THIN)
        case lines.Between(cells) | sums.DoubleArrow(cells):
            between = isinstance(rule, lines.Between)
            colour = "#9db4c8" if between else DARK
            sheet.stroke(cells, colour, 0.1 if between else THIN)
            for end, inner in ((cells[0], cells[1]), (cells[-1], cells[-2])):
                canvas.circle(Layer.LINES, centre(end), 0.34, PAPER, colour, THIN)
                if not between:
                    heading = unit(centre(inner) - centre(end))
                    canvas.chevron(
                        Layer.LINES, centre(end) + 0.58 * heading, heading, 0.18, colour, THIN
                    )
        case lines.Lockout(cells):
            sheet.stroke(cells, "#9db4e8", 0.1)
            for end in (cells[0], cells[-1]):
                sheet.diamond(Layer.LINES, centre(end), 0.44, "#eef2fc", "#5b7fd0")
        case lines.ValueIndexing(cells):
            sheet.stroke(cells, DARK, THIN, DASHES)
            canvas.circle(Layer.LINES, centre(cells[0]), 0.3, "#dcdcdc")
            heading = unit(centre(cells[-1]) - centre(cells[-2]))
            canvas.chevron(Layer.LINES, centre(cells[-1]), heading, 0.2, DARK, THIN)
        case _:
            return False
    return True
