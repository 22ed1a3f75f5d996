"""How "plain-1" lowers each rule of version 1, by kind. Frozen: even the order matters."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import combinations, pairwise
from typing import Any, TypeAlias

from sudoku_cp.analysis.proof.plain1.primitives import (
    Distinct,
    Part,
    Rows,
    Total,
    balance,
    relation,
    unroll,
)
from sudoku_cp.model.geometry import Geometry, locate

_State: TypeAlias = tuple[int, int]

_STEPS = {
    "right": (0, 1), "left": (0, -1), "down": (1, 0), "up": (-1, 0),
    "down-right": (1, 1), "down-left": (1, -1), "up-right": (-1, 1), "up-left": (-1, -1),
}  # fmt: skip


def lower(rule: Any, geometry: Geometry) -> Iterator[Part]:
    """Each family yields nothing for a kind that is another's."""
    yield from map(Distinct, _groups(rule, geometry))
    for family in (_sums, _lines, _pairs, _negatives, _marks, _outside):
        yield from family(rule, geometry)


def _groups(rule: Any, geometry: Geometry) -> Iterable[Sequence[str]]:
    size = geometry.size
    match rule.kind:
        case "jigsaw":
            return list(rule.regions)
        case "extra-region" | "cage" | "renban" | "nabner":
            return [list(dict.fromkeys(rule.cells))]
        case "diagonal" if rule.direction == "down":
            return [geometry.ray(1, 1, (1, 1))]
        case "diagonal":
            return [geometry.ray(size, 1, (-1, 1))]
        case "windoku":
            boxed = geometry if geometry.boxes else Geometry.of(size)
            height, width = boxed.box_rows, boxed.box_columns
            return [
                geometry.block(top, left, height, width)
                for top in range(2, size - height + 1, height + 1)
                for left in range(2, size - width + 1, width + 1)
            ]
        case "disjoint-groups":
            regions = [sorted(region, key=locate) for region in rule.regions or geometry.boxes]
            return [[r[k] for r in regions if k < len(r)] for k in range(max(map(len, regions)))]
        case "anti-knight":
            return geometry.pairs([(1, -2), (1, 2), (2, -1), (2, 1)])
        case "anti-king":
            return geometry.pairs([(1, -1), (1, 1)])
    return ()


def _sums(rule: Any, geometry: Geometry) -> Iterator[Part]:
    match rule.kind:
        case "cage" if rule.total is not None:
            yield balance(rule.cells, total=rule.total)
        case "sum":
            yield Total(rule.cells, rule.coefficients or (1,) * len(rule.cells), rule.total)
        case "arrow":
            places = [-(10**power) for power in reversed(range(len(rule.bulb)))]
            yield Total((*rule.bulb, *rule.shaft), (*places, *[1] * len(rule.shaft)), 0)
        case "double-arrow":
            yield balance(rule.cells[1:-1], (rule.cells[0], rule.cells[-1]))
        case "region-sum":
            for left, right in pairwise(sorted(rule.segments, key=len)):
                yield balance(right, left)
        case "zipper":
            rest, parts = list(rule.cells), []
            while rest:
                parts.append([rest.pop(0), rest.pop()] if len(rest) > 1 else [rest.pop()])
            for part in parts:
                yield balance(part, parts[-1])


def _lines(rule: Any, geometry: Geometry) -> Iterator[Part]:
    size = geometry.size
    cells: Sequence[str] = getattr(rule, "cells", ())
    distinct = list(dict.fromkeys(cells))
    match rule.kind:
        case "thermometer":
            for pair in pairwise(cells):
                yield relation(pair, size, lambda a, b: b - a >= (0 if rule.slow else 1))
        case "whisper":
            for pair in pairwise(cells):
                yield relation(pair, size, lambda a, b: abs(a - b) >= rule.difference)
        case "renban":
            for pair in combinations(distinct[:size], 2):
                yield relation(pair, size, lambda a, b: 0 < abs(a - b) < len(distinct))
        case "nabner":
            for pair in combinations(distinct[:size], 2):
                yield relation(pair, size, lambda a, b: abs(a - b) > 1)
        case "palindrome":
            for k in range((len(cells) + 1) // 2):
                yield relation((cells[k], cells[-1 - k]), size, lambda a, b: a == b)
        case "between":
            for cell in cells[1:-1]:
                yield unroll((cells[0], cell, cells[-1]), size, (0, 0), _keep_going, bool)
        case "entropic":
            outer = (size + 1) // 3
            bands = [(digit > outer) + (digit > size - outer) for digit in range(size + 1)]
            yield from _cycle(cells, size, 3, bands)
        case "modular":
            rests = [digit % rule.modulus for digit in range(size + 1)]
            yield from _cycle(cells, size, rule.modulus, rests)


def _keep_going(state: _State, digit: int) -> _State | None:
    previous, direction = state
    turn = (digit > previous) - (digit < previous)
    if not previous:
        return digit, 0
    return (digit, turn) if turn and direction in (0, turn) else None


def _cycle(cells: Sequence[str], size: int, period: int, kind: list[int]) -> Iterator[Part]:
    for at, cell in enumerate(cells):
        for other in cells[at + 1 : at + min(period, size + 1)]:
            yield relation((cell, other), size, lambda a, b: kind[a] != kind[b])
        for other in cells[at + period : at + period + 1]:
            yield relation((cell, other), size, lambda a, b: kind[a] == kind[b])


def _pairs(rule: Any, geometry: Geometry) -> Iterator[Part]:
    size = geometry.size
    match rule.kind:
        case "difference":
            yield relation(rule.cells, size, lambda a, b: abs(a - b) == rule.value)
        case "ratio":
            yield relation(rule.cells, size, lambda a, b: max(a, b) == rule.value * min(a, b))
        case "xv":
            yield relation(rule.cells, size, lambda a, b: a + b == rule.total)
        case "greater-than":
            yield relation(rule.cells, size, lambda a, b: a > b)
        case "minimum" | "maximum":
            for other in geometry.neighbours(rule.cell):
                pair = (other, rule.cell) if rule.kind == "minimum" else (rule.cell, other)
                if other not in rule.exempt:
                    yield relation(pair, size, lambda a, b: a > b)


def _negatives(rule: Any, geometry: Geometry) -> Iterator[Part]:
    digits = geometry.digits
    match rule.kind:
        case "non-consecutive":
            banned = {(digit, digit + 1) for digit in digits}
        case "negative-ratio":
            banned = {(digit, digit * ratio) for digit in digits for ratio in rule.values}
        case "negative-xv":
            banned = {(digit, total - digit) for digit in digits for total in (5, 10)}
        case _:
            return
    rows = [(a, b) for a in digits for b in digits if not {(a, b), (b, a)} & banned]
    exempt = set(map(frozenset, rule.exempt))
    yield from (Rows(pair, rows) for pair in geometry.pairs() if frozenset(pair) not in exempt)


def _marks(rule: Any, geometry: Geometry) -> Iterator[Part]:
    size = geometry.size
    match rule.kind:
        case "odd" | "even":
            first = 1 if rule.kind == "odd" else 2
            yield Rows([rule.cell], [(digit,) for digit in range(first, size + 1, 2)])
        case "clone":
            for pair in zip(rule.cells, rule.copy, strict=True):
                yield relation(pair, size, lambda a, b: a == b)
        case "quadruple":
            yield unroll(rule.cells, size, tuple(rule.digits), _tick_off, lambda left: not left)
        case "indexer":
            boxes = [sorted(rule.region, key=locate)] if rule.region else geometry.boxes
            houses: Any = {"column": geometry.rows, "row": geometry.columns, "box": boxes}
            house = next(house for house in houses[rule.axis] if rule.cell in house)
            numbers = {cell: at for at, cell in enumerate(house, 1)}
            for other, at in numbers.items():
                yield relation((rule.cell, other), size, partial(_points, at, numbers[rule.cell]))
        case "allowed":
            yield Rows(rule.cells, rule.rows)


def _tick_off(missing: tuple[int, ...], digit: int) -> tuple[int, ...]:
    at = missing.index(digit) if digit in missing else len(missing)
    return missing[:at] + missing[at + 1 :]


def _points(at: int, own: int, pointer: int, target: int) -> bool:
    return pointer != at or target == own


def _outside(rule: Any, geometry: Geometry) -> Iterator[Part]:
    if rule.kind not in ("little-killer", "sandwich", "x-sum", "skyscraper"):
        return
    size, value = geometry.size, rule.value
    line = geometry.ray(*locate(rule.start), _STEPS[rule.direction])

    def sandwich(state: _State, digit: int) -> _State | None:
        crusts, filling = state
        if digit in (1, size):
            return (crusts + 1, filling) if crusts < 2 else None
        filling += digit if crusts == 1 else 0
        return (crusts, filling) if filling <= value else None

    def x_sum(state: _State, digit: int) -> _State | None:
        to_take, owed = state
        if to_take == 0:
            return state if owed == 0 else None
        return ((digit if to_take < 0 else to_take) - 1, owed - digit) if digit <= owed else None

    def skyscraper(state: _State, digit: int) -> _State:
        tallest, seen = state
        return (digit, seen + 1) if digit > tallest else state

    match rule.kind:
        case "little-killer":
            yield balance(line, total=value)
        case "sandwich":
            yield unroll(line, size, (0, 0), sandwich, lambda state: state == (2, value))
        case "x-sum":
            yield unroll(line, size, (-1, value), x_sum, lambda state: state == (0, 0))
        case "skyscraper":
            yield unroll(line, size, (0, 0), skyscraper, lambda state: state[1] == value)
