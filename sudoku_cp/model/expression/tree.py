"""The language of expressions, and its parser."""

import ast
import re
import warnings
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from sudoku_cp.errors import InputError
from sudoku_cp.model.names import CELL, FUNCTIONS, cell_name, is_variable_name, locate

MAX_LENGTH = 10_000
MAX_DEPTH = 40
"""A run such as a + b + c is one level, however long it is."""
MAX_NUMBER = 10**18


class Number(NamedTuple):
    value: int


class Name(NamedTuple):
    name: str
    offset: int
    """Where it stands in the text."""


class Arithmetic(NamedTuple):
    """first op1 operand1 op2 operand2 ..., from left to right."""

    first: "Node"
    rest: tuple[tuple[str, "Node"], ...]


class Comparison(NamedTuple):
    operator: str
    left: "Node"
    right: "Node"


class Member(NamedTuple):
    item: "Node"
    values: frozenset[int]


class Call(NamedTuple):
    """A function, or one of `and`, `or`, `not` and `if`. `if` takes its condition first."""

    function: str
    arguments: tuple["Node", ...]


Node: TypeAlias = Number | Name | Arithmetic | Comparison | Member | Call

_ARITHMETIC = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.FloorDiv: "//", ast.Mod: "%"}
_COMPARISONS = {
    ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=",
}  # fmt: skip
_ADVICE = {
    ast.Div: "write // to divide and round down",
    ast.Pow: "write a power as a product",
    ast.BitAnd: "write `and`",
    ast.BitOr: "write `or`",
    ast.BitXor: "write != between two conditions, or a power as a product",
}
_SLIPS = {
    "=>": "write >=, or `not a or b` for an implication",
    "->": "write `not a or b` for an implication",
    "=<": "write <=",
    "<>": "write !=",
    "&&": "write `and`",
    "||": "write `or`",
    "AND": "write `and`",
    "OR": "write `or`",
    "=": "write == to compare",
    "!": "write `not`",
}
"""Other languages' ways to write a condition, for which Python says only "invalid syntax"."""
_SLIP = re.compile(r"=>|->|=<|<>|&&|\|\||\b(?:AND|OR)\b|(?<![<>=!])=(?!=)|!(?!=)")


def children(node: Node) -> tuple[Node, ...]:
    match node:
        case Arithmetic(first, rest):
            return (first, *(operand for _, operand in rest))
        case Comparison(_, left, right):
            return left, right
        case Member(item, _):
            return (item,)
        case Call(_, arguments):
            return arguments
    return ()


def walk(tree: Node) -> Iterator[Node]:
    """Every node, once, though the middle of a chained comparison has two parents."""
    seen, waiting = set(), [tree]
    while waiting:
        node = waiting.pop()
        if id(node) not in seen:
            seen.add(id(node))
            yield node
            waiting += reversed(children(node))


def fault(text: str, offset: int, cause: str) -> InputError:
    """An error that points at its place in the text."""
    line = text.count("\n", 0, offset) + 1
    column = offset - text.rfind("\n", 0, offset)
    place = f"line {line}, column {column}" if "\n" in text else f"column {column}"
    ahead = text[offset : offset + 20].partition("\n")[0]
    return InputError(f"at {place} ({repr(ahead) if ahead.strip() else 'the end'}): {cause}")


@lru_cache(maxsize=1024)
def parse(text: str) -> Node:
    if len(text) > MAX_LENGTH:
        raise InputError(f"the expression is longer than the limit of {MAX_LENGTH:,} characters")
    # Blanking comments and line ends keeps every offset, and lets the text run over lines.
    flat = re.sub(r"#[^\n]*|\s", lambda blank: " " * len(blank[0]), text)
    if stray := re.search(r"[^ -~]", flat):
        raise fault(text, stray.start(), "only plain ASCII, such as <= and *, is understood")
    if not flat.strip():
        raise InputError("the expression is empty")
    indent = len(flat) - len(flat.lstrip())
    try:
        with warnings.catch_warnings(action="ignore"):
            body = ast.parse(flat[indent:], mode="eval").body
    except SyntaxError as error:
        if slip := _SLIP.search(flat):
            raise fault(text, slip.start(), _SLIPS[slip[0]]) from None
        offset = indent + error.offset - 1 if error.offset else len(text)
        raise fault(text, offset, error.msg) from None
    except (RecursionError, MemoryError):  # Python's parser has limits of its own
        raise InputError(f"the expression is nested deeper than the limit of {MAX_DEPTH}") from None
    return _Reader(text, indent).read(body, 0)


class _Reader:
    """Turns Python's tree into ours."""

    def __init__(self, text: str, indent: int) -> None:
        self._text, self._indent = text, indent

    def _fault(self, node: ast.expr, cause: str) -> InputError:
        return fault(self._text, self._indent + node.col_offset, cause)

    def read(self, node: ast.expr, depth: int) -> Node:
        if depth > MAX_DEPTH:
            raise self._fault(node, f"it is nested deeper than the limit of {MAX_DEPTH}")

        def each(*parts: ast.expr) -> tuple[Node, ...]:
            return tuple([self.read(part, depth + 1) for part in parts])

        match node:
            case ast.Constant():
                return Number(self._number(node))
            case ast.Name():
                return self._name(node)
            case ast.BinOp():
                return self._arithmetic(node, depth + 1)
            case ast.Compare():
                return self._comparison(node, depth + 1)
            case ast.UnaryOp(ast.Not(), operand):
                return Call("not", each(operand))
            case ast.UnaryOp(ast.USub(), operand):
                subtracted = "-", self.read(operand, depth + 1)
                return Arithmetic(Number(0), (subtracted,))
            case ast.UnaryOp(ast.UAdd(), operand):
                return self.read(operand, depth + 1)
            case ast.BoolOp(operator, operands):
                return Call("and" if isinstance(operator, ast.And) else "or", each(*operands))
            case ast.IfExp(condition, then, otherwise):
                return Call("if", each(condition, then, otherwise))
            case ast.Call():
                return Call(self._function(node), each(*node.args))
        raise self._fault(node, "an expression cannot hold this; docs/modelling.md has what it can")

    def _number(self, node: ast.expr) -> int:
        match node:
            case ast.UnaryOp(ast.USub(), ast.Constant() as operand):
                return -self._number(operand)
            case ast.Constant(value) if isinstance(value, int) and not isinstance(value, bool):
                if value > MAX_NUMBER:
                    raise self._fault(node, "the number is above the limit of 10^18")
                return value
        raise self._fault(node, "expected a whole number")

    def _name(self, node: ast.Name) -> Name:
        offset = self._indent + node.col_offset
        if CELL.fullmatch(node.id):
            return Name(cell_name(*locate(node.id)), offset)
        if not is_variable_name(node.id):
            raise self._fault(node, "this is not the name of a cell or a variable")
        return Name(node.id, offset)

    def _arithmetic(self, node: ast.expr, depth: int) -> Arithmetic:
        rest = []
        while isinstance(node, ast.BinOp):
            if type(node.op) not in _ARITHMETIC:
                raise self._operator_fault(node)
            rest.append((_ARITHMETIC[type(node.op)], self.read(node.right, depth)))
            node = node.left
        return Arithmetic(self.read(node, depth), tuple(reversed(rest)))

    def _operator_fault(self, node: ast.BinOp) -> InputError:
        """Python's tree has no place for an operator, so it is found after its left operand."""
        after = self._text[self._indent + (node.left.end_col_offset or 0) :]
        offset = len(self._text) - len(after.lstrip(" \t\r\n)"))
        return fault(self._text, offset, _ADVICE.get(type(node.op), "the operators are + - * // %"))

    def _comparison(self, node: ast.Compare, depth: int) -> Node:
        """A chain is the `and` of its links."""
        left = self.read(node.left, depth)
        links: list[Node] = []
        for operator, operand in zip(node.ops, node.comparators, strict=True):
            if type(operator) in _COMPARISONS:
                right = self.read(operand, depth)
                links.append(Comparison(_COMPARISONS[type(operator)], left, right))
                left = right
            elif isinstance(operator, ast.In | ast.NotIn) and operand is node.comparators[-1]:
                member = Member(left, self._set(operand))
                links.append(member if isinstance(operator, ast.In) else Call("not", (member,)))
            else:
                raise self._fault(operand, "compare with == != < <= > >=, or end with `in {...}`")
        return links[0] if len(links) == 1 else Call("and", tuple(links))

    def _set(self, node: ast.expr) -> frozenset[int]:
        if not isinstance(node, ast.Set | ast.List | ast.Tuple):
            raise self._fault(node, "`in` takes a set of numbers, such as {1, 2, 3}")
        return frozenset(map(self._number, node.elts))

    def _function(self, node: ast.Call) -> str:
        name = node.func.id if isinstance(node.func, ast.Name) else None
        if name is None or name not in FUNCTIONS:
            raise self._fault(node, f"the functions are {', '.join(FUNCTIONS)}")
        is_wrapped = node.args and isinstance(node.args[0], ast.List | ast.Tuple | ast.Set)
        if node.keywords or is_wrapped or not node.args:
            raise self._fault(node, f"{name} takes plain arguments, as in sum(r1c1, r1c2)")
        if name == "abs" and len(node.args) > 1:
            raise self._fault(node, "abs takes one argument")
        return name
