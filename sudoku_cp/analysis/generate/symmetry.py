"""The symmetries that givens and cages can be asked to have."""

from collections.abc import Callable
from typing import Literal, TypeAlias

Symmetry: TypeAlias = Literal["none", "rotational", "mirror", "diagonal"]

_IMAGES: dict[Symmetry, Callable[[int, int, int], tuple[int, int]]] = {
    "none": lambda row, column, last: (row, column),
    "rotational": lambda row, column, last: (last - row, last - column),
    "mirror": lambda row, column, last: (row, last - column),
    "diagonal": lambda row, column, last: (column, row),
}


def images_of(symmetry: Symmetry, size: int) -> list[int]:
    """For each cell, the one that the symmetry takes it to."""
    places = (_IMAGES[symmetry](*divmod(cell, size), size - 1) for cell in range(size * size))
    return [row * size + column for row, column in places]


def orbits_of(symmetry: Symmetry, size: int) -> list[tuple[int, ...]]:
    """Each cell together with its image.

    >>> orbits_of("rotational", 4)[:2]
    [(0, 15), (1, 14)]
    """
    pairs = enumerate(images_of(symmetry, size))
    return sorted({tuple(sorted({cell, image})) for cell, image in pairs})
