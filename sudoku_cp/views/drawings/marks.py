"""Marks in a cell, or between cells."""

from sudoku_cp.model.geometry import locate
from sudoku_cp.model.rules import counts, marks, outside, pairs, regions
from sudoku_cp.model.rules.base import Rule
from sudoku_cp.views.canvas import GREY, INK, PAPER, Layer, centre, middle, unit
from sudoku_cp.views.drawings.sheet import DARK, Sheet

INDEXER_TINTS = {"column": "#f5aeae", "row": "#aee0ae", "box": "#aec4f5"}


def draw_pair(sheet: Sheet, rule: Rule) -> bool:
    if not isinstance(rule, pairs.Difference | pairs.Ratio | pairs.XV | pairs.GreaterThan):
        return False
    canvas, (first, second) = sheet.canvas, map(centre, rule.cells)
    if abs(second - first) != 1:
        return False
    at = sheet.between(first, second)
    if isinstance(rule, pairs.GreaterThan):
        canvas.circle(Layer.MARKS, at, 0.13, PAPER)
        canvas.chevron(Layer.MARKS, at + 0.07 * (second - first), second - first, 0.18, INK, 0.04)
    elif isinstance(rule, pairs.XV):
        canvas.circle(Layer.MARKS, at, 0.16, PAPER)
        canvas.text(Layer.MARKS, at, {5: "V", 10: "X"}.get(rule.total, rule.total), 0.32, bold=True)
    else:
        black, usual = isinstance(rule, pairs.Ratio), rule == type(rule)(rule.cells)
        canvas.circle(Layer.MARKS, at, 0.11 if usual else 0.15, INK if black else PAPER, INK)
        if not usual:
            canvas.text(Layer.MARKS, at, rule.value, 0.22, PAPER if black else INK)
    return True


def draw_mark(sheet: Sheet, rule: Rule) -> bool:
    canvas = sheet.canvas
    match rule:
        case marks.Odd(cell):
            canvas.circle(Layer.LINES, centre(cell), 0.37, "#d4d4d4")
        case marks.Even(cell):
            canvas.square(Layer.LINES, centre(cell), 0.35, "#d4d4d4")
        case pairs.Extremum(cell):
            canvas.shade([cell], GREY)
            for other in rule.neighbours(sheet.geometry):
                side, out = centre(other) - centre(cell), isinstance(rule, pairs.Maximum)
                canvas.chevron(
                    Layer.MARKS,
                    centre(cell) + side * (0.43 if out else 0.33),
                    side if out else -side,
                    0.13,
                    INK,
                    0.025,
                )
        case marks.Indexer(cell, axis):
            canvas.shade([cell], INDEXER_TINTS[axis])
        case marks.Quadruple(cells, digits) if set(cells) == set(
            sheet.geometry.block(*min(map(locate, cells)), 2, 2)
        ):
            canvas.circle(Layer.MARKS, middle(cells), 0.27, PAPER, INK)
            rows = [
                " ".join(map(str, sorted(digits)[at : at + 2])) for at in range(0, len(digits), 2)
            ]
            for k, row in enumerate(rows):
                canvas.text(
                    Layer.MARKS, middle(cells) + 0.2j * (k - (len(rows) - 1) / 2), row, 0.21
                )
        case _:
            return False
    return True


def draw_count(sheet: Sheet, rule: Rule) -> bool:
    """The marks on digits that count something."""
    canvas = sheet.canvas
    match rule:
        case counts.CountingCircles(cells):
            colour = sheet.colour("ring", rule).code
            for cell in cells:
                _ring(sheet, cell, colour)
        case counts.CountDistinct(cell, cells):
            colour = sheet.colour("ring", rule).code
            _ring(sheet, cell, colour, fill=f"{colour}40")
            canvas.shade(cells, colour, 0.06, opacity=0.25)
        case regions.ChaosCount(cell, ()):
            canvas.diamond(Layer.LINES, centre(cell), 0.46, "none", DARK)
        case regions.ChaosArrow(cell) if _are_rays(sheet, rule):
            for arm in rule.paths(sheet.geometry):
                for heading in (centre(second) - centre(cell) for second in arm[1:2]):
                    tip = centre(cell) + 0.44 * heading
                    canvas.path(Layer.MARKS, [[tip - 0.14 * unit(heading), tip]], INK, 0.03)
                    canvas.chevron(Layer.MARKS, tip, unit(heading), 0.1, INK, 0.03)
        case _:
            return False
    return True


def _ring(sheet: Sheet, cell: str, colour: str, fill: str = "none") -> None:
    """Rings on one cell nest."""
    inside = centre(cell) + 0.01j
    radius = 0.41 - 0.06 * (sheet.spots[inside] % 4)
    sheet.canvas.circle(Layer.LINES, centre(cell), radius, fill, colour, 0.04)
    sheet.spots[inside] += 1


def _are_rays(sheet: Sheet, rule: regions.ChaosArrow) -> bool:
    """Whether each arm runs straight from the cell to the edge, as an arrow would say."""
    steps = [*outside.STRAIGHT.values(), *outside.SLANTED.values()]
    rays = {sheet.geometry.ray(*locate(rule.cell), step) for step in steps}
    return rays.issuperset(map(tuple, rule.paths(sheet.geometry)))
