"""A search as one page: its tree, and beside it the grid at whichever node is chosen."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import cast

from sudoku_cp.analysis.tree import Tree, Visit
from sudoku_cp.model.grid import Digits, Grid
from sudoku_cp.model.masks import highest
from sudoku_cp.model.puzzle import Puzzle
from sudoku_cp.views.pages import page, text
from sudoku_cp.views.svg import Annotation, draw

ACROSS, DOWN = 68, 44
"""The room that a node has, in pixels."""
WIDTH, HEIGHT = 62, 22

ENDINGS = {
    "exhausted": "This is the whole search.",
    "enough": "The search ended at the second solution.",
    "cut": "The page is cut at {nodes}; the search goes on.",
    "timeout": "The time limit cut the search at {nodes}.",
}
OUTCOMES = {
    "open": "The search must guess again.",
    "failed": "That breaks a rule, so the search goes back.",
    "solved": "That is a solution.",
}


def tree_page(tree: Tree) -> str:
    visits = tree.visits
    outcomes = Counter(visit.outcome for visit in visits)
    nodes = _counted(len(visits), "node")
    tally = (
        f"{_counted(outcomes['failed'], 'dead end')}, {_counted(outcomes['solved'], 'solution')}"
    )
    panels = [_panel(tree, number) for number in range(len(visits))]
    return page(
        f"The search of backtrack, with strategy={tree.strategy}",
        [
            f"<p>{nodes}: {tally}. {ENDINGS[tree.ending].format(nodes=nodes)}</p>",
            "<p>Each node is a guess, tried from left to right. A dead end is red, and a solution "
            "green. Choose a node to see its grid, where the guess is yellow.</p>",
            '<div class="search"><div class="tree">',
            *_drawing(tree),
            '</div><div class="grids">',
            *reversed(panels),  # the root comes last, so that the style can hide it for another
            "</div></div>",
        ],
    )


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _layout(visits: Sequence[Visit]) -> list[tuple[int, int]]:
    """Each node's column and depth. A first child stands below its parent; others, to the right."""
    places: list[tuple[int, int]] = []
    column = 0
    for number, visit in enumerate(visits):
        column += visit.parent not in (None, number - 1)
        places.append((column, 0 if visit.parent is None else places[visit.parent][1] + 1))
    return places


def _drawing(tree: Tree) -> Iterator[str]:
    centres = [(ACROSS * x + ACROSS // 2, DOWN * y + DOWN // 2) for x, y in _layout(tree.visits)]
    width = max((x for x, _ in centres), default=0) + ACROSS // 2
    height = max((y for _, y in centres), default=0) + DOWN // 2
    yield f'<svg width="{width}" height="{height}" aria-label="The search tree">'
    for visit, (x, y) in zip(tree.visits, centres, strict=True):
        if visit.parent is not None:
            left, top = centres[visit.parent]
            yield f'<path d="M{left} {top}v{DOWN // 2}H{x}V{y}"/>'
    for number, (visit, (x, y)) in enumerate(zip(tree.visits, centres, strict=True)):
        yield (
            f'<a href="#node-{number + 1}" class="{visit.outcome}">'
            f'<rect x="{x - WIDTH // 2}" y="{y - HEIGHT // 2}" width="{WIDTH}" height="{HEIGHT}"/>'
            f'<text x="{x}" y="{y + 4}">{text(_label(tree.puzzle, visit)[-9:])}</text></a>'
        )
    yield "</svg>"
    chosen = (f'.search:has(#node-{n}:target) [href="#node-{n}"] rect' for n in _numbers(tree))
    yield f"<style>{','.join(chosen)} {{ stroke: #1f5fbf; stroke-width: 3; }}</style>"


def _numbers(tree: Tree) -> range:
    return range(1, len(tree.visits) + 1)


def _label(puzzle: Puzzle, visit: Visit) -> str:
    if visit.move is None:
        return "start"
    (variable, value), names = visit.move, puzzle.geometry.names
    return f"{names[variable] if variable < len(names) else 'aux'}={value}"


def _panel(tree: Tree, number: int) -> str:
    puzzle, visit = tree.puzzle, tree.visits[number]
    geometry, (masks, written) = puzzle.geometry, visit.node
    cells = range(len(geometry.cells))
    digits = [highest(masks[at]) if written[at] and masks[at] else geometry.blank for at in cells]
    guessed = [geometry.cells[visit.move[0]]] if visit.move and visit.move[0] in cells else []
    grid = Grid(cast("Digits", tuple(digits)), geometry)
    picture = draw(puzzle, grid, notes=False, step=Annotation(masks, guessed, (), ()))
    action = f"guess {_label(puzzle, visit)}" if visit.move else "write the givens"
    emptied = [name for name, mask in zip(geometry.names, masks, strict=False) if not mask]
    outcome = f"No value is left for {emptied[0]}." if emptied else OUTCOMES[visit.outcome]
    links = {"previous": number, "next": number + 2}
    links |= {} if visit.parent is None else {"parent": visit.parent + 1}
    steps = (f'<a href="#node-{n}">{word}</a>' for word, n in links.items() if n in _numbers(tree))
    caption = text(f"Node {number + 1}: {action}. {outcome}")
    return (
        f'<figure id="node-{number + 1}">'
        f"<figcaption>{' · '.join(steps)}<br>{caption}</figcaption>{picture}</figure>"
    )
