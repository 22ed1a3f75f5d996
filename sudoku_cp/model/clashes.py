"""What values that are already placed break outright, whatever the rest come to be."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from sudoku_cp.model.grid import Grid
from sudoku_cp.model.primitives import AllDifferent
from sudoku_cp.model.rules.base import Rule
from sudoku_cp.model.structure import Constraint, Structure

Placed: TypeAlias = Mapping[int, int]
"""Values by the indexes of their variables."""


class Clash(NamedTuple):
    cells: Sequence[int]
    rule: Rule | None
    sentence: str


def clashes(structure: Structure, placed: Placed) -> Iterator[Clash]:
    """Repeats in a group, and constraints that have all of their values and fail."""
    scopes: dict[Rule, set[int]] = {}
    for constraint in structure.constraints:
        primitive, cells, rule = constraint
        if rule and rule.is_clue:
            scopes.setdefault(rule, set()).update(cells)
        if isinstance(primitive, AllDifferent):
            yield from _repeats(structure, constraint, primitive.name or str(rule), placed)
            continue
        held = [placed[cell] for cell in cells if cell in placed]
        if len(held) == len(cells) and not primitive.accepts(held):
            yield _refusal(structure, cells, rule, placed)
    for rule, scope in scopes.items():  # only its definition can judge one with hidden variables
        visible = sorted(cell for cell in scope if cell < structure.visible)
        is_full = len(visible) < len(scope) and all(cell in placed for cell in visible)
        if is_full and not rule.holds(_padded(structure, placed)):
            yield _refusal(structure, visible, rule, placed)


def _repeats(
    structure: Structure, group: Constraint, place: str, placed: Placed
) -> Iterator[Clash]:
    holders: dict[int, list[int]] = {}
    for cell in group.cells:
        if cell in placed:
            holders.setdefault(placed[cell], []).append(cell)
    for digit, cells in holders.items():
        if len(cells) > 1:
            where = " and ".join(structure.geometry.names[cell] for cell in cells)
            yield Clash(cells, group.rule, f"{digit} is repeated in {place}, at {where}")


def _refusal(
    structure: Structure, cells: Sequence[int], rule: Rule | None, placed: Placed
) -> Clash:
    where = ", ".join(f"{structure.geometry.names[cell]}={placed[cell]}" for cell in cells)
    return Clash(cells, rule, f"{rule} does not allow {where}")


def _padded(structure: Structure, placed: Placed) -> Grid:
    geometry = structure.geometry
    names = enumerate(geometry.names)
    return Grid.of([placed.get(at, geometry.values(name)[0]) for at, name in names], geometry)
