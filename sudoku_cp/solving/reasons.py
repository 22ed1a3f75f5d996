"""Why each of many grids is wrong, in the words that `Puzzle` has for one."""

from collections.abc import Iterator
from functools import cache, lru_cache

import numpy as np

from sudoku_cp.formats.columns.numbers import houses_with_repeats
from sudoku_cp.formats.columns.texts import Bytes, Indexes
from sudoku_cp.model.geometry import Geometry

MOST_CLASHES = 3  # a reason names so many


def clash_reasons(givens: Bytes, geometry: Geometry) -> list[str | None]:
    """For each puzzle, the givens that clash, if any do."""
    repeats = houses_with_repeats(givens, geometry).T
    rows, houses = np.nonzero(
        repeats & (repeats.cumsum(axis=1, dtype=np.uint8) <= MOST_CLASHES + 1)
    )
    found: dict[int, tuple[str, ...]] = {}
    for row, sentences in zip(rows.tolist(), _repeats(givens, rows, houses, geometry), strict=True):
        found[row] = found.get(row, ()) + sentences
    reasons: list[str | None] = [None] * len(givens)
    for row, sentences in found.items():
        more = "; and more" if len(sentences) > MOST_CLASHES else ""
        reasons[row] = "; ".join(sentences[:MOST_CLASHES]) + more
    return reasons


def first_faults(grids: Bytes, givens: Bytes, geometry: Geometry) -> list[str]:
    """The first fault of each grid, none of which solves its givens."""
    faults, cells = [""] * len(grids), geometry.cells
    changed, blank = (givens != 0) & (grids != 0) & (grids != givens), grids == 0
    are_changed, are_incomplete = changed.any(axis=1), blank.any(axis=1)

    rows = np.flatnonzero(are_changed)
    places = changed[rows].argmax(axis=1)
    for row, at, digit, given in _zipped(rows, places, grids[rows, places], givens[rows, places]):
        faults[row] = f"changes a given: {cells[at]} is {digit}, not {given}"

    rows = np.flatnonzero(are_incomplete & ~are_changed)
    for row, at, count in _zipped(rows, blank[rows].argmax(axis=1), blank[rows].sum(axis=1)):
        faults[row] = f"incomplete: {cells[at]} is blank ({count} in all)"

    rows = np.flatnonzero(~are_incomplete & ~are_changed)
    houses = houses_with_repeats(grids[rows], geometry).argmax(axis=0)
    for row, sentences in zip(rows.tolist(), _repeats(grids, rows, houses, geometry), strict=True):
        faults[row] = f"breaks a rule: {sentences[0]}"
    return faults


def _zipped(*arrays: np.ndarray) -> Iterator[tuple[int, ...]]:
    return zip(*(array.tolist() for array in arrays), strict=True)


@cache
def _houses(geometry: Geometry) -> tuple[list[str], Indexes]:
    """Their names, and their cells."""
    kinds = {"row": geometry.rows, "column": geometry.columns, "box": geometry.boxes}
    names = [f"{noun} {k}" for noun, houses in kinds.items() for k in range(1, len(houses) + 1)]
    cells = [list(geometry.indexes(house)) for houses in kinds.values() for house in houses]
    return names, np.array(cells)


def _repeats(
    grids: Bytes, rows: Indexes, houses: Indexes, geometry: Geometry
) -> list[tuple[str, ...]]:
    """The repeats in one house of each of these grids.

    With its other digits rubbed out, a house is like many another, and is put in words once.
    """
    held = grids[rows[:, None], _houses(geometry)[1][houses]].T.copy()
    are_repeated = np.array([(held == digits).sum(axis=0, dtype=np.uint8) > 1 for digits in held])
    keys = np.column_stack([houses.astype(np.uint8), *(held * are_repeated)])
    texts = keys.view(f"V{keys.shape[1]}")[:, 0].tolist()
    sentences = {key: _sentences(key, geometry) for key in set(texts)}
    return [sentences[key] for key in texts]


@lru_cache(maxsize=2**15)  # a 9x9 grid has 8,748 ways to repeat one digit once
def _sentences(key: bytes, geometry: Geometry) -> tuple[str, ...]:
    (names, cells), house = _houses(geometry), key[0]
    holders: dict[int, list[str]] = {}
    for at, digit in zip(cells[house].tolist(), key[1:], strict=True):
        if digit:
            holders.setdefault(digit, []).append(geometry.cells[at])
    return tuple(
        f"{digit} is repeated in {names[house]}, at {' and '.join(places)}"
        for digit, places in holders.items()
    )
