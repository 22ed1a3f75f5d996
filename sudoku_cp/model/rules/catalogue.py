"""The built-in rules by kind: every concrete rule class that this package defines."""

import inspect

from sudoku_cp.model.rules import houses, lines, marks, outside, pairs, sums
from sudoku_cp.model.rules.base import Rule

BUILT_IN: dict[str, type[Rule]] = {
    value.kind: value
    for module in (houses, sums, lines, pairs, marks, outside)
    for value in vars(module).values()
    if isinstance(value, type)
    and issubclass(value, Rule)
    and not inspect.isabstract(value)
    and value not in map(type, houses.STANDARD_RULES)
}
