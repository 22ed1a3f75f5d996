"""The built-in rules by kind. A classic puzzle needs none, so they are imported on demand."""

import inspect
from functools import cache

from sudoku_cp.model.rules.base import Rule


@cache
def built_in() -> dict[str, type[Rule]]:
    """Every concrete rule class of this package, but for rows, columns and boxes."""
    from sudoku_cp.model.rules import general, houses, lines, marks, outside, pairs, regions, sums

    return {
        value.kind: value
        for module in (houses, sums, lines, pairs, marks, outside, regions, general)
        for value in vars(module).values()
        if isinstance(value, type)
        and issubclass(value, Rule)
        and not inspect.isabstract(value)
        and value not in map(type, houses.STANDARD_RULES)
    }


def is_custom(rule: Rule) -> bool:
    return built_in().get(rule.kind) is not type(rule)
