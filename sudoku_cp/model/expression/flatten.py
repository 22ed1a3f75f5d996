"""An expression as primitives.

What must be true is stated directly: `and` is its parts, `or` an any-of, a comparison a sum
with bounds, `distinct` an all-different. Everything beneath that is worked out as a term.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial, reduce
from itertools import combinations
from operator import floordiv, mod, mul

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
                term = self.value(item, _TRUE)
                yield self.terms.such_that(lambda value: (value in values) == truth, term)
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
                if_met = self._only_if(met, then, reached)
                if_not = self._only_if(_TRUE.minus(met), otherwise, reached)
                return if_met.plus(if_not)
            case Call("and" | "or" as function, (first, *others)):
                return self._short_circuit(function, first, others, reached)
        return self._call(node.function, [self.value(a, reached) for a in node.arguments])

    def _operate(self, sign: str, left: Term, right: Term, reached: Term) -> Term:
        match sign:
            case "+":
                return left.plus(right)
            case "-":
                return left.minus(right)
            case "*":
                return self._product(left, right)
        return self._divide(floordiv if sign == "//" else mod, left, right, reached)

    def _product(self, left: Term, right: Term) -> Term:
        if not left.parts:
            return right.times(left.constant)
        if not right.parts:
            return left.times(right.constant)
        return self.terms.apply(mul, left, right)

    def _divide(
        self, divide: Callable[[int, int], int], left: Term, right: Term, reached: Term
    ) -> Term:
        """A division by zero comes to 0, and is forbidden wherever it is reached."""
        if right.parts or right.constant == 0:
            self.divisions.append(self.terms.such_that(_is_safe, right, reached))
        return self.terms.apply(lambda a, b: divide(a, b) if b else 0, left, right)

    def _narrowed(self, reached: Term, condition: Term, node: Node) -> Term:
        """Where a node is reached that waits on a condition. Only a division needs to know."""
        if not _may_divide_by_zero(node):
            return reached
        return self.terms.apply(_both, reached, condition)

    def _only_if(self, condition: Term, node: Node, reached: Term) -> Term:
        """The node's value where the condition, which is 0 or 1, holds; elsewhere 0."""
        value = self.value(node, self._narrowed(reached, condition, node))
        return self._product(condition, value)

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
            case "min":
                return reduce(partial(apply, min), operands)
            case "max":
                return reduce(partial(apply, max), operands)
            case "sum":
                return reduce(Term.plus, operands)
        # It is `distinct`, which holds when no pair is a repeat.
        repeats = (apply(_is_zero, one.minus(other)) for one, other in combinations(operands, 2))
        return apply(_is_zero, reduce(Term.plus, repeats, Term(0)))


def _is_zero(value: int) -> bool:
    return not value


def _is_safe(divisor: int, is_reached: int) -> bool:
    return divisor != 0 or not is_reached


def _both(first: int, second: int) -> int:
    return first and second


def _either(first: int, second: int) -> int:
    return first or second
