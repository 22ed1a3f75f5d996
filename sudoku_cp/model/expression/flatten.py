"""An expression as primitives.

What must be true is stated directly: `and` is its parts, `or` an any-of, a comparison a sum
with bounds, `distinct` an all-different. Everything beneath that is worked out as a term.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from itertools import combinations

from sudoku_cp.model.expression.terms import MAX_RESULT, Term, Terms
from sudoku_cp.model.expression.tree import (
    Arithmetic,
    Call,
    Comparison,
    Member,
    Name,
    Node,
    Number,
    walk,
)
from sudoku_cp.model.geometry import Geometry
from sudoku_cp.model.primitives import AllDifferent, AnyOf, Primitive

_FAR = MAX_RESULT**2
_GAPS = {
    "==": [(0, 0)],
    "!=": [(-_FAR, -1), (1, _FAR)],
    "<": [(-_FAR, -1)],
    "<=": [(-_FAR, 0)],
    ">": [(1, _FAR)],
    ">=": [(0, _FAR)],
}
"""Where left - right may lie under each comparison."""
_OPPOSITES = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}
_TRUE = Term(1)


def flatten(tree: Node, geometry: Geometry) -> list[Primitive]:
    flattener = _Flattener(geometry)
    stated = list(flattener.require(tree, True))
    return [*flattener.terms.definitions, *flattener.divisions, *stated]


def _test(sign: str) -> Callable[[int, int], bool]:
    gaps = _GAPS[sign]
    return lambda left, right: any(low <= left - right <= high for low, high in gaps)


def _may_divide_by_zero(tree: Node) -> bool:
    return any(
        sign in ("//", "%") and not (isinstance(divisor, Number) and divisor.value)
        for node in walk(tree)
        if isinstance(node, Arithmetic)
        for sign, divisor in node.rest
    )


class _Flattener:
    def __init__(self, geometry: Geometry) -> None:
        self.terms = Terms(geometry)
        self.divisions: list[Primitive] = []
        """That no divisor is zero where Python would reach it."""
        self._known: dict[int, Term] = {}

    def require(self, node: Node, truth: bool) -> Iterator[Primitive]:
        """Constraints that the node, which Python surely reaches, is true, or is false."""
        match node:
            case Call("not", (operand,)):
                yield from self.require(operand, not truth)
            case Call("and" | "or" as function, operands) if truth == (function == "and"):
                for operand in operands:
                    yield from self.require(operand, truth)
            case Call("and" | "or", operands) if not _may_divide_by_zero(node):
                yield AnyOf([list(self.require(operand, truth)) for operand in operands])
            case Call("if", (condition, then, otherwise)) if not _may_divide_by_zero(node):
                met = self.value(condition, _TRUE)
                first = [self.terms.such_that(bool, met), *self.require(then, truth)]
                second = [self.terms.such_that(_is_zero, met), *self.require(otherwise, truth)]
                yield AnyOf([first, second])
            case Call("distinct", operands):
                yield from self._distinct(operands, truth)
            case Comparison(sign, left, right):
                sides = self.value(left, _TRUE), self.value(right, _TRUE)
                yield self._compare(sign if truth else _OPPOSITES[sign], *sides)
            case Member(item, values):
                yield self.terms.such_that(
                    lambda v: (v in values) == truth, self.value(item, _TRUE)
                )
            case _:
                yield self._compare("!=" if truth else "==", self.value(node, _TRUE), Term(0))

    def _compare(self, sign: str, left: Term, right: Term) -> Primitive:
        difference = left.minus(right)
        if len(difference.parts) <= 2:
            return self.terms.such_that(_test(sign), difference, Term(0))
        return AnyOf([[self.terms.between(difference, *gap)] for gap in _GAPS[sign]])

    def _distinct(self, operands: Sequence[Node], truth: bool) -> Iterator[Primitive]:
        names = [operand.name for operand in operands if isinstance(operand, Name)]
        pairs = combinations([self.value(operand, _TRUE) for operand in operands], 2)
        if not truth:
            yield AnyOf([[self._compare("==", *pair)] for pair in pairs])
        elif len(names) == len(operands):
            yield AllDifferent(names)
        else:
            yield from (self._compare("!=", *pair) for pair in pairs)

    def value(self, node: Node, reached: Term) -> Term:
        """What the node comes to. `reached` is 1 where Python would evaluate it, and else 0."""
        if id(node) not in self._known:
            self._known[id(node)] = self._work_out(node, reached)
        return self._known[id(node)]

    def _work_out(self, node: Node, reached: Term) -> Term:
        match node:
            case Number(number):
                return Term(number)
            case Name(name):
                return self.terms.of(name)
            case Arithmetic(first, rest):
                total = self.value(first, reached)
                for sign, operand in rest:
                    total = self._operate(sign, total, self.value(operand, reached), reached)
                return total
            case Comparison(sign, left, right):
                difference = self.value(left, reached).minus(self.value(right, reached))
                return self.terms.apply(_test(sign), difference, Term(0))
            case Member(item, values):
                return self.terms.apply(values.__contains__, self.value(item, reached))
            case Call("if", (condition, then, otherwise)):
                met = self.terms.apply(bool, self.value(condition, reached))
                return self._only_if(met, then, reached).plus(
                    self._only_if(_TRUE.minus(met), otherwise, reached)
                )
            case Call("and" | "or" as function, (first, *others)):
                return self._short_circuit(function, first, others, reached)
        return self._call(node.function, [self.value(a, reached) for a in node.arguments])

    def _operate(self, sign: str, left: Term, right: Term, reached: Term) -> Term:
        if sign in "+-":
            return left.plus(right) if sign == "+" else left.minus(right)
        if sign == "*" and not (left.parts and right.parts):
            return left.times(right.constant) if left.parts else right.times(left.constant)
        if sign == "*":
            return self.terms.apply(lambda a, b: a * b, left, right)
        if right != Term(right.constant) or not right.constant:
            self.divisions.append(self.terms.such_that(lambda b, r: b or not r, right, reached))
        return self.terms.apply(lambda a, b: b and (a // b if sign == "//" else a % b), left, right)

    def _narrowed(self, reached: Term, condition: Term, node: Node) -> Term:
        """Where a node is reached that waits on a condition. Only a division needs to know."""
        if not _may_divide_by_zero(node):
            return reached
        return self.terms.apply(lambda a, b: a and b, reached, condition)

    def _only_if(self, condition: Term, node: Node, reached: Term) -> Term:
        """The node's value where the condition, which is 0 or 1, holds; elsewhere 0."""
        value = self.value(node, self._narrowed(reached, condition, node))
        return self._operate("*", condition, value, reached)

    def _short_circuit(
        self, function: str, first: Node, others: Sequence[Node], reached: Term
    ) -> Term:
        goes_on, choose = (bool, _both) if function == "and" else (_is_zero, _either)
        total = self.value(first, reached)
        for operand in others:
            going = self.terms.apply(goes_on, total) if _may_divide_by_zero(operand) else _TRUE
            value = self.value(operand, self._narrowed(reached, going, operand))
            total = self.terms.apply(choose, total, value)
        return total

    def _call(self, function: str, operands: list[Term]) -> Term:
        apply = self.terms.apply
        match function:
            case "not":
                return apply(_is_zero, *operands)
            case "abs":
                return apply(abs, *operands)
            case "min" | "max":
                return reduce(lambda a, b: apply(min if function == "min" else max, a, b), operands)
            case "sum":
                return reduce(Term.plus, operands)
        repeats = (apply(_is_zero, one.minus(other)) for one, other in combinations(operands, 2))
        return apply(_is_zero, reduce(Term.plus, repeats, Term(0)))


def _is_zero(value: int) -> bool:
    return not value


def _both(first: int, second: int) -> int:
    return first and second


def _either(first: int, second: int) -> int:
    return first or second
