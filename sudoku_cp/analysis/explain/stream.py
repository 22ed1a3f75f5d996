"""Explaining a stream of entries and blocks, in order."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, TypeAlias

from sudoku_cp.analysis.explain.api import Explainer, Explanation
from sudoku_cp.engines.stop import Stop
from sudoku_cp.formats.entry import Entry
from sudoku_cp.solving.streams import Trickle, in_order

if TYPE_CHECKING:
    from sudoku_cp.analysis.explain.bulk import EasyRows
    from sudoku_cp.formats.reading import Item
    from sudoku_cp.solving.places import Place

Piece: TypeAlias = "Entry | EasyRows"


def explain_stream(
    items: "Iterable[Item]", explainer: Explainer, jobs: int
) -> "Iterator[tuple[Entry, Explanation] | EasyRows]":
    """Unless steps are wanted, the rows of a block that singles solve are rated together."""
    pieces: Iterable[Piece] = _pieces(items, explainer)
    if isinstance(items, Trickle):
        pieces = Trickle(pieces)
    task = _Task(explainer)
    for piece, explanation in in_order(task.run, task.failed, pieces, jobs, place=_place):
        if not isinstance(piece, Entry):
            yield piece
        elif explanation:
            yield piece, explanation


def _pieces(items: "Iterable[Item]", explainer: Explainer) -> Iterator[Piece]:
    for item in items:
        if isinstance(item, Entry):
            yield item
        elif explainer.wants_steps:
            yield from item.entries()
        else:
            from sudoku_cp.analysis.explain.bulk import sifted

            yield from sifted(item, explainer.request)


def _place(piece: Piece) -> "Place":
    return "process" if isinstance(piece, Entry) else "here"


class _Task:
    """A class, not a closure, so that it can be pickled. Easy rows need no more work."""

    def __init__(self, explainer: Explainer) -> None:
        self._explainer = explainer

    def run(self, piece: Piece, stop: Stop) -> Explanation | None:
        return self._explainer(piece, stop) if isinstance(piece, Entry) else None

    def failed(self, piece: Piece, cause: str) -> Explanation | None:
        return self._explainer.failed(piece, cause) if isinstance(piece, Entry) else None
