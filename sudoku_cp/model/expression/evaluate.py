"""What an expression means: what Python would make of it."""

import operator

from sudoku_cp.model.expression.tree import Arithmetic, Call, Comparison, Member, Name, Node, Number
from sudoku_cp.model.grid import Grid

_OPERATORS = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "//": operator.floordiv,
    "%": operator.mod, "==": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le,
    ">": operator.gt, ">=": operator.ge,
}  # fmt: skip


def is_true(tree: Node, grid: Grid) -> bool:
    """A division by zero makes it false, unless `and`, `or` or `if` passes that by."""
    try:
        return bool(_Evaluation(grid).value(tree))
    except ZeroDivisionError:
        return False


class _Evaluation:
    def __init__(self, grid: Grid) -> None:
        self._grid = grid
        self._known: dict[int, int] = {}
        """By node, since the middle of a chained comparison is asked for twice."""

    def value(self, node: Node) -> int:
        if id(node) not in self._known:
            self._known[id(node)] = int(self._work_out(node))
        return self._known[id(node)]

    def _work_out(self, node: Node) -> int:
        match node:
            case Number(number):
                return number
            case Name(name):
                return self._grid[name]
            case Arithmetic(first, rest):
                total = self.value(first)
                for sign, operand in rest:
                    total = _OPERATORS[sign](total, self.value(operand))
                return total
            case Comparison(sign, left, right):
                return bool(_OPERATORS[sign](self.value(left), self.value(right)))
            case Member(item, values):
                return self.value(item) in values
            case Call("if", (condition, then, otherwise)):
                return self.value(then if self.value(condition) else otherwise)
            case Call("and" | "or" as function, arguments):
                for argument in arguments[:-1]:
                    if bool(self.value(argument)) == (function == "or"):
                        return self.value(argument)
                return self.value(arguments[-1])
        return _apply(node.function, [self.value(argument) for argument in node.arguments])


def _apply(function: str, values: list[int]) -> int:
    match function:
        case "not":
            return not values[0]
        case "abs":
            return abs(values[0])
        case "min":
            return min(values)
        case "max":
            return max(values)
        case "sum":
            return sum(values)
    return len(set(values)) == len(values)  # distinct
