"""Self-contained HTML: the page itself, a booklet of puzzles, and an explanation step by step."""

from collections.abc import Iterable, Iterator, Sequence
from html import escape
from importlib.resources import files

from sudoku_cp.analysis.explain.api import Explanation
from sudoku_cp.analysis.explain.position import Position
from sudoku_cp.model.grid import Grid
from sudoku_cp.solving.result import Result
from sudoku_cp.views.svg import Annotation, draw
from sudoku_cp.views.terminal import heading, safe


def text(value: object) -> str:
    return escape(safe(value))


def page(title: str, body: Iterable[str]) -> str:
    policy = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
    return "\n".join(
        [
            '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f'<meta http-equiv="Content-Security-Policy" content="{policy}">',
            f"<title>{text(title)}</title>",
            f"<style>\n{files(__package__).joinpath('page.css').read_text()}</style>\n</head>\n<body>",
            f"<h1>{text(title)}</h1>",
            *body,
            "</body>\n</html>\n",
        ]
    )


def figure(picture: str, caption: str, *, above: bool = False) -> str:
    label = f"<figcaption>{text(caption)}</figcaption>"
    return f"<figure>{label + picture if above else picture + label}</figure>"


def booklet(results: Sequence[Result]) -> str:
    """Six puzzles to a page, or fewer if they need more room, and the solutions at the back."""
    puzzles, solutions = [], []
    for number, result in enumerate(results, 1):
        assert result.puzzle
        label = f"{number}. {result.name}" if result.name else str(number)
        note = "" if result.status == "unique" else f" ({result.status})"
        puzzles.append(figure(draw(result.puzzle), label, above=True))
        solutions.append(
            figure(draw(result.puzzle, result.solution, notes=False), label + note, above=True)
        )
    large = any(result.puzzle and result.puzzle.size > 12 for result in results)
    roomy = any(
        result.puzzle and (result.puzzle.rules or result.puzzle.candidates) for result in results
    )
    front = _sheets(puzzles, *((1, 2) if large else (2, 2) if roomy else (2, 3)))
    back = _sheets(solutions, *((2, 3) if large else (3, 4)))
    return page("Sudoku", [*front, '<h2 class="back">Solutions</h2>', *back])


def _sheets(figures: Sequence[str], across: int, down: int) -> Iterator[str]:
    for start in range(0, len(figures), across * down):
        content = "\n".join(figures[start : start + across * down])
        yield (
            f'<section class="sheet" style="--across: {across}; --down: {down}">{content}</section>'
        )


def explanation_page(explanations: Sequence[Explanation]) -> str:
    return page(
        "Step by step", (part for explanation in explanations for part in _explanation(explanation))
    )


def _explanation(explanation: Explanation) -> Iterator[str]:
    yield from (f"<h2>{text(line)}</h2>" for line in heading(explanation))
    puzzle, steps = explanation.puzzle, explanation.steps
    if puzzle is None or steps is None:
        verdict = ": ".join(filter(None, (explanation.status, explanation.reason)))
        yield f'<p class="bad">{text(verdict)}</p>'
        return
    rated = f"Rating {explanation.rating}, {explanation.grade}. " if explanation.grade else ""
    yield (
        f"<p>{rated}A step rests on the yellow cells, "
        "places the green digit and removes the red.</p>"
    )
    yield '<div class="cards">' + figure(draw(puzzle), "The puzzle")
    position = Position(puzzle)
    for number, step in enumerate(steps, 1):
        marks = Annotation(position.masks, step.cells, step.placed, step.removed)
        picture = draw(
            puzzle, Grid(tuple(position.digits), puzzle.geometry), notes=False, step=marks
        )
        yield figure(picture, f"{number}. {step.technique}: {step.text}")
        position.replay(step)
    if explanation.grade:
        yield figure(draw(puzzle, explanation.solution, notes=False), "The solution")
    yield "</div>"
