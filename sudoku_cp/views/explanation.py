"""An explanation as text for people."""

from collections.abc import Iterator

from sudoku_cp.analysis.explain.api import Explanation
from sudoku_cp.analysis.explain.position import Position
from sudoku_cp.model.grid import symbol
from sudoku_cp.model.masks import digits_of
from sudoku_cp.views.terminal import (
    BOLD,
    Style,
    draw_clues,
    draw_grid,
    frame,
    heading,
    pencilmarks,
    safe,
    verdict_line,
)


def candidates_grid(position: Position, style: Style) -> list[str]:
    """Written digits stand in brackets, as a lone candidate would otherwise look like one."""
    geometry = position.puzzle.geometry
    cells = [
        f"[{symbol(digit, geometry)}]" if digit else pencilmarks(digits_of(mask), geometry)
        for digit, mask in zip(position.digits, position.masks, strict=True)
    ]
    width = max(map(len, cells)) + 1
    return frame(geometry, [f" {cell}".ljust(width) for cell in cells], width, style)


def explanation_view(
    explanation: Explanation, style: Style, candidates: bool = False, is_hint: bool = False
) -> str:
    """With `candidates`, pencilmarks are shown at first and before each step that removes some."""
    lines, puzzle, steps = heading(explanation), explanation.puzzle, explanation.steps
    if puzzle is None or steps is None:
        return "\n".join([*lines, *_why_no_steps(explanation, style), ""])
    position = Position(puzzle)
    lines += candidates_grid(position, style) if candidates else draw_grid(puzzle, None, style)
    lines += draw_clues(puzzle)
    for number, step in enumerate(steps, 1):
        if candidates and step.removed and number > 1:
            lines += candidates_grid(position, style)
        technique = style.paint(step.technique, BOLD)
        lines.append(f"{number:3}. {technique} ({step.rating}): {safe(step.text)}")
        position.replay(step)
    if explanation.grade:
        lines += draw_grid(puzzle, explanation.solution, style)
        lines.append(f"Rating {explanation.rating} ({explanation.grade}), in {len(steps)} steps.")
    elif explanation.status == "multiple" and not (is_hint and steps):
        lines += candidates_grid(position, style)
        lines.append(ending(explanation))
    elif not steps:
        lines.append("The grid is already full.")
    return "\n".join([*lines, ""])


def _why_no_steps(explanation: Explanation, style: Style) -> Iterator[str]:
    yield verdict_line(explanation, style)
    if explanation.status in ("multiple", "unsolvable"):
        yield "Only a unique puzzle has steps; `sudoku-cp diagnose` says how to mend this one."
    if explanation.status == "multiple":
        yield "With --unfinished it gets those that are forced so far."


def ending(unfinished: Explanation) -> str:
    """Where the steps leave a puzzle that has several solutions."""
    assert unfinished.puzzle is not None
    blanks = unfinished.puzzle.givens.count(0)
    placed = sum(len(step.placed) for step in unfinished.steps or ())
    return (
        f"Several solutions: the steps fill {placed} of {blanks} cells, and no technique goes on."
    )


def explanation_line(explanation: Explanation, style: Style, is_hint: bool = False) -> str:
    if explanation.grade:
        return f"{explanation.puzzle} {explanation.rating} {explanation.grade}\n"
    if is_hint and explanation.steps:
        return f"{explanation.puzzle} {safe(explanation.steps[0].text)}\n"
    return f"{explanation.puzzle or '-'} - {style.status(explanation.status)}\n"
