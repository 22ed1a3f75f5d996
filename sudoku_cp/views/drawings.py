"""Each rule in its usual notation. A rule that is not here is written out beneath the grid."""

from collections import Counter
from collections.abc import Sequence
from itertools import cycle
from string import ascii_uppercase

from sudoku_cp.model.geometry import locate
from sudoku_cp.model.puzzle import Puzzle
from sudoku_cp.model.rules import houses, lines, marks, outside, pairs, sums
from sudoku_cp.model.rules.base import Rule, words_of
from sudoku_cp.model.rules.catalogue import is_custom
from sudoku_cp.views.canvas import GREY, INK, PAPER, Canvas, Layer, centre, middle, outlines, unit

LINE_COLOURS: dict[type[Rule], tuple[str, str]] = {
    lines.Whisper: ("Green", "#7ddc83"),
    lines.Renban: ("Pink", "#efa3ec"),
    lines.Palindrome: ("Grey", GREY),
    lines.Entropic: ("Peach", "#ffc9a3"),
    lines.Modular: ("Teal", "#6fd0c4"),
    lines.Nabner: ("Yellow", "#ecd668"),
    sums.RegionSum: ("Blue", "#8fcdf7"),
    sums.Zipper: ("Lavender", "#c3aef2"),
}
TINTS = ("#cfd8dc", "#ffe0a3", "#c5e6c0", "#f6c6d0", "#c3dbf7", "#ddd0f2")
INDEXER_TINTS = {"column": "#f5aeae", "row": "#aee0ae", "box": "#aec4f5"}
THIN, THICK, DARK = 0.045, 0.24, "#7d7d7d"


class Illustrator:
    """Draws a puzzle's rules, and remembers enough to keep their marks apart."""

    def __init__(self, canvas: Canvas, puzzle: Puzzle) -> None:
        self.canvas, self.geometry = canvas, puzzle.geometry
        self._named = {name for name, _ in self.geometry.variables}
        self._region_tints = cycle(TINTS)
        self._clone_marks = zip(cycle(TINTS[1:]), cycle(ascii_uppercase))
        self._cages: Counter[str] = Counter()
        self._spots: Counter[complex] = Counter()
        self._outside = [rule for rule in puzzle.rules if isinstance(rule, outside.Outside)]
        self.margins = [0.0] * 4
        """How far outside clues reach beyond the top, right, bottom and left."""

    def draw(self, rule: Rule) -> str | None:
        """Draw a rule, and return the key to its notation; None if it has no drawing."""
        if is_custom(rule) or not self._is_on_grid(rule):
            return None
        if type(rule) in LINE_COLOURS:
            return f"{self._coloured_line(rule)} {rule.kind} line: {rule.describe()}"
        drawn = self._region(rule) or self._line(rule) or self._pair(rule) or self._mark(rule)
        if isinstance(rule, outside.Outside):
            self._outside_clue(rule)
        return rule.describe() if drawn or isinstance(rule, outside.Outside) else None

    def _is_on_grid(self, rule: Rule) -> bool:
        """A rule on a named variable has no place to be drawn in."""
        return self._named.isdisjoint(words_of(rule))

    def _stroke(self, cells: Sequence[str], colour: str, width: float) -> None:
        points = list(map(centre, cells))
        self.canvas.path(Layer.LINES, [points + points[-1:]], colour, width)

    def _coloured_line(self, rule: Rule) -> str:
        name, colour = LINE_COLOURS[type(rule)]
        if (
            isinstance(rule, lines.Whisper)
            and rule.difference < (len(self.geometry.digits) + 1) // 2
        ):
            name, colour = "Orange", "#ffb45e"
        segments = getattr(rule, "segments", None) or [getattr(rule, "cells", ())]
        cells = [cell for segment in segments for cell in segment]
        self._stroke(cells, colour, THICK)
        if isinstance(rule, sums.Zipper) and len(cells) % 2:
            self.canvas.circle(Layer.LINES, centre(cells[len(cells) // 2]), 0.22, colour)
        return name

    def _region(self, rule: Rule) -> bool:
        canvas = self.canvas
        match rule:
            case houses.Jigsaw(regions) if not self.geometry.boxes:
                loops = [loop for region in regions for loop in outlines(region, 0)]
                canvas.path(Layer.GRID, loops, INK, 0.065, closed=True)
            case houses.Jigsaw(regions):
                for hue, region in enumerate(regions):
                    canvas.shade(region, f"hsl({hue * 137 % 360},70%,80%)", 0.06)
            case houses.ExtraRegion(cells):
                canvas.shade(cells, next(self._region_tints), 0.06)
            case houses.Windoku():
                for window in rule.groups(self.geometry):
                    canvas.shade(window, "#c3cdd3")
            case houses.Diagonal():
                (cells,) = rule.groups(self.geometry)
                first, last = centre(cells[0]), centre(cells[-1])
                beyond = (centre(cells[1]) - first) / 2
                canvas.path(Layer.LINES, [[first - beyond, last + beyond]], "#4aa8dd", 0.035)
            case sums.Cage(cells, total):
                self._cage(cells, total)
            case marks.Clone(cells, copy):
                tint, letter = next(self._clone_marks)
                for region in (cells, copy):  # clones may overlap, so a letter goes with the tint
                    canvas.shade(region, tint, 0.06)
                    for corner in (centre(cell) + 0.32 + 0.33j for cell in dict.fromkeys(region)):
                        canvas.text(
                            Layer.MARKS, corner - 0.17 * self._spots[corner], letter, 0.19, DARK
                        )
                        self._spots[corner] += 1
            case _:
                return False
        return True

    def _cage(self, cells: Sequence[str], total: int | None) -> None:
        depth = max(self._cages[cell] for cell in cells)  # overlapping cages nest
        self._cages.update(dict.fromkeys(cells, 1))
        colour = (INK, "#b3261e", "#1f5fbf")[depth % 3]
        dashes = ' stroke-dasharray="3.5 2.5" stroke-linecap="butt"'
        loops = outlines(cells, 0.085 + 0.06 * min(depth, 4))
        self.canvas.path(Layer.GRID, loops, colour, 0.021, closed=True, style=dashes)
        if total is not None:
            first = centre(min(cells, key=locate))
            corner = first - (0.45 + 0.34j) + 0.62j * (self._spots[first] % 2)
            self._spots[first] += 1
            width = 0.135 * len(str(total)) + 0.03
            box = [
                corner + x + y * 1j
                for x, y in ((0, -0.11), (width, -0.11), (width, 0.11), (0, 0.11))
            ]
            self.canvas.path(Layer.MARKS, [box], fill=PAPER, closed=True)
            self.canvas.text(Layer.MARKS, corner + 0.01, total, 0.24, colour, anchor="start")

    def _line(self, rule: Rule) -> bool:
        canvas = self.canvas
        match rule:
            case lines.Thermometer(cells, slow):
                colour = "#b9cde6" if slow else "#cfcfcf"
                self._stroke(cells, colour, 0.28)
                canvas.circle(Layer.LINES, centre(cells[0]), 0.42, colour)
            case sums.Arrow(bulb, shaft):
                start = min(map(centre, bulb), key=lambda point: abs(point - centre(shaft[0])))
                points = [start, *map(centre, shaft)]
                heading = unit(points[-1] - points[-2])
                points[0] += 0.38 * unit(points[1] - points[0])
                points[-1] += 0.12 * heading
                canvas.path(Layer.LINES, [points], DARK, THIN)
                canvas.chevron(Layer.LINES, points[-1], heading, 0.2, DARK, THIN)
                self._stroke(bulb, DARK, 0.76 + THIN)
                self._stroke(bulb, PAPER, 0.76 - THIN)
            case lines.Between(cells) | sums.DoubleArrow(cells):
                between = isinstance(rule, lines.Between)
                colour = "#9db4c8" if between else DARK
                self._stroke(cells, colour, 0.1 if between else THIN)
                for end, inner in ((cells[0], cells[1]), (cells[-1], cells[-2])):
                    canvas.circle(Layer.LINES, centre(end), 0.34, PAPER, colour, THIN)
                    if not between:
                        heading = unit(centre(inner) - centre(end))
                        canvas.chevron(
                            Layer.LINES, centre(end) + 0.58 * heading, heading, 0.18, colour, THIN
                        )
            case _:
                return False
        return True

    def _pair(self, rule: Rule) -> bool:
        if not isinstance(rule, pairs.Difference | pairs.Ratio | pairs.XV | pairs.GreaterThan):
            return False
        canvas, (first, second) = self.canvas, map(centre, rule.cells)
        if abs(second - first) != 1:
            return False
        at = (first + second) / 2
        self._spots[at] += 1
        at += (second - first) * 1j * (0, 0.27, -0.27)[(self._spots[at] - 1) % 3]
        if isinstance(rule, pairs.GreaterThan):
            canvas.circle(Layer.MARKS, at, 0.13, PAPER)
            canvas.chevron(
                Layer.MARKS, at + 0.07 * (second - first), second - first, 0.18, INK, 0.04
            )
        elif isinstance(rule, pairs.XV):
            canvas.circle(Layer.MARKS, at, 0.16, PAPER)
            canvas.text(
                Layer.MARKS, at, {5: "V", 10: "X"}.get(rule.total, rule.total), 0.32, bold=True
            )
        else:
            black, usual = isinstance(rule, pairs.Ratio), rule == type(rule)(rule.cells)
            canvas.circle(Layer.MARKS, at, 0.11 if usual else 0.15, INK if black else PAPER, INK)
            if not usual:
                canvas.text(Layer.MARKS, at, rule.value, 0.22, PAPER if black else INK)
        return True

    def _mark(self, rule: Rule) -> bool:
        canvas = self.canvas
        match rule:
            case marks.Odd(cell):
                canvas.circle(Layer.LINES, centre(cell), 0.37, "#d4d4d4")
            case marks.Even(cell):
                canvas.square(Layer.LINES, centre(cell), 0.35, "#d4d4d4")
            case pairs.Extremum(cell):
                canvas.shade([cell], GREY)
                for other in rule.neighbours(self.geometry):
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
                self.geometry.block(*min(map(locate, cells)), 2, 2)
            ):
                canvas.circle(Layer.MARKS, middle(cells), 0.27, PAPER, INK)
                rows = [
                    " ".join(map(str, sorted(digits)[at : at + 2]))
                    for at in range(0, len(digits), 2)
                ]
                for k, row in enumerate(rows):
                    canvas.text(
                        Layer.MARKS, middle(cells) + 0.2j * (k - (len(rows) - 1) / 2), row, 0.21
                    )
            case _:
                return False
        return True

    def _outside_clue(self, rule: outside.Outside) -> None:
        canvas, heading = self.canvas, complex(*rule.step[::-1])
        at, size = complex(*rule.place[::-1]), 0.42
        sharing = [other for other in self._outside if other.place == rule.place]
        if isinstance(rule, outside.LittleKiller):
            tip = at + 0.44 * heading
            if len(sharing) > 1:  # make room by moving towards the diagonal, along the edge
                across = self.geometry.contains(1, rule.place[1])
                at, size = at + (0.26 * heading.real if across else 0.26j * heading.imag), 0.3
            canvas.path(Layer.MARKS, [[at + (tip - at) * 0.55, tip]], INK, 0.028)
            canvas.chevron(Layer.MARKS, tip, unit(heading), 0.11, INK, 0.028)
            size = min(size, 0.38)
        else:
            order = sorted(sharing, key=lambda other: not isinstance(other, outside.LittleKiller))
            slanted = sum(isinstance(other, outside.LittleKiller) for other in sharing)
            at -= 0.75 * heading * (order.index(rule) - max(slanted - 1, 0))
            if isinstance(rule, outside.XSum):
                canvas.circle(Layer.MARKS, at, 0.34, PAPER, INK)
            elif isinstance(rule, outside.Skyscraper):
                canvas.square(Layer.MARKS, at, 0.31, PAPER, INK)
        canvas.text(Layer.MARKS, at, rule.value, size)
        height, width = self.geometry.height, self.geometry.width
        reach = (1 - at.imag, at.real - width, at.imag - height, 1 - at.real)
        self.margins = [max(pair) for pair in zip(self.margins, reach, strict=True)]
