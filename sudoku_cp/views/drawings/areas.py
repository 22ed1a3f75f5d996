"""Shaded regions and cages."""

from collections.abc import Sequence

from sudoku_cp.model.geometry import locate
from sudoku_cp.model.rules import cages, counts, houses, marks, sums
from sudoku_cp.model.rules.base import Rule
from sudoku_cp.views.canvas import INK, PAPER, Layer, centre, outlines
from sudoku_cp.views.drawings.sheet import DARK, DASHES, Sheet


def draw_area(sheet: Sheet, rule: Rule) -> bool:
    canvas = sheet.canvas
    match rule:
        case houses.Jigsaw(regions) if not sheet.geometry.boxes:
            loops = [loop for region in regions for loop in outlines(region, 0)]
            canvas.path(Layer.GRID, loops, INK, 0.065, closed=True)
        case houses.Jigsaw(regions):
            for hue, region in enumerate(regions):
                canvas.shade(region, f"hsl({hue * 137 % 360},70%,80%)", 0.06)
        case houses.ExtraRegion(cells):
            canvas.shade(cells, next(sheet.region_tints), 0.06)
        case houses.Windoku():
            for window in rule.groups(sheet.geometry):
                canvas.shade(window, "#c3cdd3")
        case houses.Diagonal():
            (cells,) = rule.groups(sheet.geometry)
            first, last = centre(cells[0]), centre(cells[-1])
            beyond = (centre(cells[1]) - first) / 2
            canvas.path(Layer.LINES, [[first - beyond, last + beyond]], "#4aa8dd", 0.035)
        case marks.Clone(cells, copy):
            _lettered(sheet, [cells, copy], "")
        case counts.SameValues(groups) if sum(map(len, groups)) == len(set().union(*groups)):
            _lettered(sheet, groups, "~")
        case _:
            return False
    return True


def _lettered(sheet: Sheet, areas: Sequence[Sequence[str]], sign: str) -> None:
    """Such areas may overlap, so a letter goes with the tint."""
    tint, letter = next(sheet.lettered_tints)
    for area in areas:
        sheet.canvas.shade(area, tint, 0.06)
        for corner in (centre(cell) + 0.32 + 0.33j for cell in dict.fromkeys(area)):
            at = corner - 0.17 * sheet.spots[corner] - 0.05 * len(sign)
            sheet.canvas.text(Layer.MARKS, at, sign + letter, 0.19, DARK)
            sheet.spots[corner] += 1 + len(sign)


def draw_cage(sheet: Sheet, rule: Rule) -> bool:
    match rule:
        case sums.Cage(cells, total):
            _cage(sheet, cells, "" if total is None else str(total))
        case cages.Lunchbox(cells, total):
            sheet.stroke(cells, "#e8cfa6", 0.5)
            _cage(sheet, cells, f"[{total}]")
        case cages.RellikCage(cells, total):
            _cage(sheet, cells, f"≠{total}")
        case cages.EqualityCage(cells):
            _cage(sheet, cells, "=")
        case counts.LookAndSay(cells, said):
            _cage(sheet, cells, " ".join(f"{count}x{digit}" for count, digit in said))
        case _:
            return False
    return True


def _cage(sheet: Sheet, cells: Sequence[str], label: str) -> None:
    depth = max(sheet.cages[cell] for cell in cells)  # overlapping cages nest
    sheet.cages.update(dict.fromkeys(cells, 1))
    colour = (INK, "#b3261e", "#1f5fbf")[depth % 3]
    loops = outlines(cells, 0.085 + 0.06 * min(depth, 4))
    sheet.canvas.path(Layer.GRID, loops, colour, 0.021, closed=True, style=DASHES)
    if label:
        first = centre(min(cells, key=locate))
        corner = first - (0.45 + 0.34j) + 0.62j * (sheet.spots[first] % 2)
        sheet.spots[first] += 1
        width = 0.135 * len(label) + 0.03
        box = [
            corner + x + y * 1j for x, y in ((0, -0.11), (width, -0.11), (width, 0.11), (0, 0.11))
        ]
        sheet.canvas.path(Layer.MARKS, [box], fill=PAPER, closed=True)
        sheet.canvas.text(Layer.MARKS, corner + 0.01, label, 0.24, colour, anchor="start")
