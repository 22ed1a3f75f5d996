"""What the drawings of one puzzle share, so that their marks stay apart."""

from collections import Counter
from collections.abc import Sequence
from itertools import cycle
from string import ascii_uppercase

from sudoku_cp.model.puzzle import Puzzle
from sudoku_cp.model.rules.outside import Outside
from sudoku_cp.views.canvas import Canvas, Layer, Point, centre

TINTS = ("#cfd8dc", "#ffe0a3", "#c5e6c0", "#f6c6d0", "#c3dbf7", "#ddd0f2")
INKS = (("Purple", "#8e5bd0"), ("Orange", "#e08a1e"), ("Green", "#2f9e57"), ("Red", "#d6455d"))
THIN, THICK, DARK = 0.045, 0.24, "#7d7d7d"
DASHES = ' stroke-dasharray="3.5 2.5" stroke-linecap="butt"'


class Sheet:
    def __init__(self, canvas: Canvas, puzzle: Puzzle) -> None:
        self.canvas, self.geometry = canvas, puzzle.geometry
        self.region_tints, self.inks = cycle(TINTS), cycle(INKS)
        self.lettered_tints = zip(cycle(TINTS[1:]), cycle(ascii_uppercase))
        self.cages: Counter[str] = Counter()
        """How many cages each cell lies in so far."""
        self.spots: Counter[Point] = Counter()
        """How many marks stand at each point so far."""
        self.outside = [rule for rule in puzzle.rules if isinstance(rule, Outside)]
        self.margins = [0.0] * 4
        """How far outside clues reach beyond the top, right, bottom and left."""

    def stroke(self, cells: Sequence[str], colour: str, width: float, style: str = "") -> None:
        points = list(map(centre, cells))
        self.canvas.path(Layer.LINES, [points + points[-1:]], colour, width, style=style)

    def diamond(self, layer: Layer, at: Point, reach: float, fill: str, colour: str) -> None:
        corners = [at + reach * side for side in (-1j, 1, 1j, -1)]
        self.canvas.path(layer, [corners], colour, 0.03, fill=fill, closed=True)
