"""A puzzle as a picture."""

import textwrap
from collections.abc import Collection, Sequence
from math import ceil, sqrt
from typing import NamedTuple

from sudoku_cp.model.grid import Grid
from sudoku_cp.model.masks import Mask, digits_of, mask_of
from sudoku_cp.model.puzzle import Puzzle
from sudoku_cp.views.canvas import INK, Canvas, Layer, centre, outlines
from sudoku_cp.views.drawings import Illustrator

SOLVED, PENCIL, GAINED, LOST = "#1f5fbf", "#555555", "#14803c", "#d1242f"
PADDING, NOTE_SIZE = 0.2, 0.27


class Annotation(NamedTuple):
    """A step on its grid."""

    candidates: Sequence[Mask]
    cells: Collection[str]
    placed: Collection[str]
    removed: Collection[str]


def draw(
    puzzle: Puzzle,
    solution: Grid | None = None,
    *,
    caption: str | None = None,
    notes: bool = True,
    step: Annotation | None = None,
) -> str:
    """`solution` may have blanks. With `notes`, the rules are put in words beneath."""
    canvas = Canvas()
    illustrator = Illustrator(canvas, puzzle)
    words = []
    for rule in puzzle.rules:
        key = illustrator.draw(rule)
        plain = rule.describe()
        needs_cells = rule.is_clue and not any(cell in plain for cell in str(rule).split()[1:])
        words.append(key or (f"{rule}: {plain}" if needs_cells else plain))
    _grid(canvas, puzzle)
    _digits(canvas, puzzle, solution, step)

    top, right, bottom, left = (margin + PADDING for margin in illustrator.margins)
    width, height = puzzle.size + left + right, puzzle.size + top + bottom
    corner, scale = complex(0.5 - left, 0.5 - top), max(1, puzzle.size / 12)
    paragraphs = [(caption, True)] if caption else []
    for paragraph, bold in paragraphs + [(text, False) for text in dict.fromkeys(words) if notes]:
        size = NOTE_SIZE * scale * (1.15 if bold else 1)
        for line in textwrap.wrap(
            paragraph[:2000],
            int((puzzle.size + right - PADDING) / (size * (0.62 if bold else 0.48))),
        ):
            canvas.text(
                Layer.DIGITS,
                complex(0.5, corner.imag + height + 0.55 * size),
                line,
                size,
                anchor="start",
                bold=bold,
            )
            height += 1.3 * size
        height += 0.3 * size
    return canvas.svg(
        corner, complex(width, height), caption or f"{puzzle.size}x{puzzle.size} Sudoku"
    )


def _grid(canvas: Canvas, puzzle: Puzzle) -> None:
    geometry, far = puzzle.geometry, puzzle.size + 0.5
    thin = [
        line
        for k in range(1, puzzle.size)
        for line in (
            [complex(k + 0.5, 0.5), complex(k + 0.5, far)],
            [complex(0.5, k + 0.5), complex(far, k + 0.5)],
        )
    ]
    canvas.path(Layer.GRID, thin, "#6b6b6b", 0.017)
    boxes = [loop for box in (*geometry.boxes, geometry.cells) for loop in outlines(box, 0)]
    canvas.path(Layer.GRID, boxes, INK, 0.065, closed=True, style=' stroke-linejoin="miter"')


def _digits(canvas: Canvas, puzzle: Puzzle, solution: Grid | None, step: Annotation | None) -> None:
    limits = dict(puzzle.candidates)
    across = ceil(sqrt(puzzle.size))
    if step and step.cells:
        canvas.shade(step.cells, "#ffe98a")
    for at, cell in enumerate(puzzle.geometry.cells):
        given = puzzle.givens[at]
        if digit := given or (solution.flat[at] if solution else 0):
            canvas.text(
                Layer.DIGITS,
                centre(cell),
                digit,
                0.64 if puzzle.size < 10 else 0.54,
                INK if given else SOLVED,
            )
            continue
        for digit in digits_of(step.candidates[at] if step else mask_of(limits.get(cell, ()))):
            row, column = divmod(digit - 1, across)
            spot = (
                centre(cell)
                + complex(column - (across - 1) / 2, row - ((puzzle.size - 1) // across) / 2)
                * 0.84
                / across
            )
            name = f"{cell}={digit}"
            colour = (
                GAINED
                if step and name in step.placed
                else LOST
                if step and name in step.removed
                else None
            )
            if colour:
                canvas.circle(Layer.DIGITS, spot, 0.46 / across, colour)
            canvas.text(
                Layer.DIGITS,
                spot,
                digit,
                (0.72 if puzzle.size < 10 else 0.64) / across,
                "#ffffff" if colour else PENCIL,
            )
