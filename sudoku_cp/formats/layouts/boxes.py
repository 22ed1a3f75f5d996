"""What the givens tell of a grid's place and of its boxes."""

from collections.abc import Sequence


def is_sound(givens: Sequence[object], size: int, height: int) -> bool:
    """Whether no given repeats in a row, a column, or a box of this height."""
    placed = [(*divmod(at, size), given) for at, given in enumerate(givens) if given]
    rows = {(row, given) for row, _, given in placed}
    columns = {(column, given) for _, column, given in placed}
    boxes = {(row // height, column * height // size, given) for row, column, given in placed}
    return len(rows) == len(columns) == len(boxes) == len(placed)


def better_boxes(givens: Sequence[int], size: int, height: int) -> list[str]:
    """If the givens clash under boxes of this height, the shapes under which they do not."""
    others = [other for other in range(2, size) if size % other == 0 and other != height]
    if not others or is_sound(givens, size, height):
        return []
    return [f"{other}x{size // other}" for other in others if is_sound(givens, size, other)]
