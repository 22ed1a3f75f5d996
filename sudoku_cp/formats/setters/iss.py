"""Reading the text form of Interactive Sudoku Solver (ISS)."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import combinations
from typing import TypeAlias

from sudoku_cp.errors import InputError
from sudoku_cp.formats.entry import Entry, ReadOptions
from sudoku_cp.formats.setters.common import reading, region_sum, unknown_rule
from sudoku_cp.model.geometry import Geometry, cell_name, locate
from sudoku_cp.model.puzzle import Puzzle
from sudoku_cp.model.rules import houses, lines, marks, outside, pairs, sums
from sudoku_cp.model.rules.base import Rule

Item: TypeAlias = tuple[str, list[str]]

_SWITCHES: dict[str, Rule] = {
    "Windoku": houses.Windoku(),
    "AntiKnight": houses.AntiKnight(),
    "AntiKing": houses.AntiKing(),
    "AntiConsecutive": pairs.NonConsecutive(),
}
_ON_CELLS: dict[str, Callable[[Sequence[str]], Rule]] = {
    "AllDifferent": sums.Cage,
    "Thermo": lines.Thermometer,
    "Renban": lines.Renban,
    "Palindrome": lines.Palindrome,
    "Between": lines.Between,
    "Entropic": lines.Entropic,
    "Arrow": lambda cells: sums.Arrow(cells[:1], cells[1:]),
}
_ON_NEIGHBOURS: dict[str, Callable[[Sequence[str]], Rule]] = {
    "WhiteDot": pairs.Difference,
    "BlackDot": pairs.Ratio,
    "X": partial(pairs.XV, total=10),
    "V": partial(pairs.XV, total=5),
    "GreaterThan": pairs.GreaterThan,
}
_ON_LINES: dict[str, type[outside.Outside]] = {
    "Sandwich": outside.Sandwich,
    "XSum": outside.XSum,
    "Skyscraper": outside.Skyscraper,
}
_KNOWN = {
    *_SWITCHES, *_ON_CELLS, *_ON_NEIGHBOURS, "", "Given", "Shape", "NoBoxes", "Jigsaw", "Diagonal",
    "DisjointSets", "Cage", "Sum", "PillArrow", "StrictKropki", "StrictXV", "Whisper",
    "RegionSumLine", "Modular", "Quad", "LittleKiller", *_ON_LINES,
}  # fmt: skip
_BLOCKS = ("Or", "And", "Replicate")


def _items(text: str) -> list[Item]:
    bare = re.sub(r"\s+", "", re.sub(r"(?m)^\s*#.*$", "", text))
    return [(name, arguments) for name, *arguments in (i.split("~") for i in bare.split(".") if i)]


def read_iss(text: str, options: ReadOptions) -> Entry:
    items, skipped, depth = [], [], 0
    for name, arguments in _items(text):
        if depth or (name and options.skips(name)):  # a skipped block takes its content with it
            skipped += [] if depth else [name]
            depth += (name in _BLOCKS) - (name == "End" and depth > 0)
        elif name in _KNOWN:
            items.append((name, arguments))
        else:
            raise unknown_rule(name)
    board = _Board(items)
    for name, arguments in items:
        with reading(name or "Given", board.rules):
            board.add(name, arguments)
    rules = [*board.rules, *board.placed.values()]
    puzzle = Puzzle(
        size=board.geometry.size, box=board.geometry.box, candidates=board.limits, rules=rules
    )
    return Entry(puzzle, skipped_rules=tuple(dict.fromkeys(skipped)))


def _cell(text: str) -> str:
    if not re.fullmatch(r"r[0-9a-z]c[0-9a-z]", text.lower()):
        raise InputError(f"{text!r:.20} is not a cell like R1C1")
    return cell_name(int(text[1], 36), int(text[3], 36))


def _cells(texts: Sequence[str]) -> list[str]:
    return [_cell(text) for text in texts]


class _Board:
    """The shape of an ISS puzzle, and its rules as they are gathered."""

    def __init__(self, items: Sequence[Item]) -> None:
        self.items = items
        with reading("Shape"):
            shapes = {"~".join(arguments) for name, arguments in items if name == "Shape"} or {
                "9x9"
            }
            square = re.fullmatch(r"([0-9]{1,2})x\1", " and ".join(sorted(shapes)))
            if not square:
                raise InputError(
                    f"{' and '.join(sorted(shapes)):.40} is not one square grid with the "
                    "usual digits"
                )
            boxed = all(name != "NoBoxes" for name, _ in items)
            self.geometry = Geometry.of(int(square[1]), None if boxed else "none")
        with reading("Jigsaw"):
            self.jigsaws = [self._regions(a[-1]) for name, a in items if name == "Jigsaw"]
        self.limits: dict[str, set[int]] = {}
        self.rules: list[Rule] = [houses.Jigsaw(regions) for regions in self.jigsaws if regions]
        self.placed: dict[object, Rule] = {}
        """Rules by their place, where a later one replaces an earlier."""

    def _regions(self, layout: str) -> list[list[str]]:
        cells = self.geometry.cells
        if len(layout) != len(cells):
            raise InputError(f"the layout has {len(layout)} cells, expected {len(cells)}")
        groups = [
            [c for c, m in zip(cells, layout, strict=True) if m == mark]
            for mark in dict.fromkeys(layout)
        ]
        regions = [group for group in groups if len(group) == self.geometry.size]
        if len(groups) - len(regions) > 1:
            raise InputError(f"more than one region does not have {self.geometry.size} cells")
        return regions

    def _neighbours(self, arguments: Sequence[str]) -> list[tuple[str, str]]:
        cells = list(dict.fromkeys(_cells(arguments)))
        for cell in cells:
            self.geometry.index(cell)
        return [(a, b) for a, b in combinations(cells, 2) if b in self.geometry.neighbours(a)]

    def _marked(self, *names: str) -> list[tuple[str, str]]:
        return [pair for name, a in self.items if name in names for pair in self._neighbours(a)]

    def add(self, name: str, arguments: list[str]) -> None:
        if name in ("", "Given"):
            for cell, *digits in (argument.split("_") for argument in arguments):
                allowed = set(map(int, digits))
                self.limits[_cell(cell)] = allowed & self.limits.get(_cell(cell), allowed)
        elif name == "Quad":
            block = self.geometry.block(*locate(_cell(arguments[0])), 2, 2)
            self.placed[name, block] = marks.Quadruple(
                block, [int(digit) for digit in arguments[1:]]
            )
        elif name in ("LittleKiller", *_ON_LINES):
            self.placed |= {
                (name, rule.start, rule.direction): rule for rule in self._outside(name, arguments)
            }
        else:
            self.rules.extend(self._rules(name, arguments))

    def _rules(self, name: str, arguments: list[str]) -> Iterator[Rule]:
        regions: Sequence[Sequence[str]] = [*self.geometry.boxes] or [
            r for jigsaw in self.jigsaws[:1] for r in jigsaw
        ]
        first = arguments[0] if arguments else ""
        match name:
            case _ if name in _SWITCHES:
                yield _SWITCHES[name]
            case _ if name in _ON_CELLS:
                yield _ON_CELLS[name](_cells(arguments))
            case _ if name in _ON_NEIGHBOURS:
                yield from map(_ON_NEIGHBOURS[name], self._neighbours(arguments))
            case "DisjointSets":
                yield houses.DisjointGroups(
                    () if self.geometry.boxes else Geometry.of(self.geometry.size).boxes
                )
            case "Diagonal":
                yield houses.Diagonal({"1": "up", "-1": "down"}[first])
            case "Cage":
                yield sums.Cage(_cells(arguments[1:]), int(first or 0) or None)
            case "Sum":
                total, _, weights = first.partition("_=_")
                yield sums.Sum(
                    _cells(arguments[1:]), int(total), [int(k) for k in weights.split("_") if k]
                )
            case "PillArrow":
                cells = _cells(arguments[1:])
                yield sums.Arrow(sorted(cells[: int(first)], key=locate), cells[int(first) :])
            case "StrictKropki":
                dots = self._marked("WhiteDot", "BlackDot")
                yield from (pairs.NonConsecutive(dots), pairs.NegativeRatio(dots))
            case "StrictXV":
                yield pairs.NegativeXV(self._marked("X", "V"))
            case "Whisper" if first.isdecimal():
                yield lines.Whisper(_cells(arguments[1:]), int(first))
            case "Whisper":
                yield lines.Whisper(_cells(arguments))
            case "Modular":
                yield lines.Modular(_cells(arguments[1:]), int(first))
            case "RegionSumLine":
                yield region_sum(_cells(arguments), regions)

    def _outside(self, name: str, arguments: list[str]) -> Iterator[outside.Outside]:
        size = self.geometry.size
        if name == "LittleKiller":
            total, start = arguments
            row, column = locate(_cell(start))
            edges = {
                "down-right": column == 1,
                "down-left": row == 1,
                "up-left": column == size,
                "up-right": row == size,
            }
            yield outside.LittleKiller(_cell(start), max(edges, key=edges.__getitem__), int(total))
            return
        line, *values = arguments[::-1] if name == "Sandwich" else arguments
        at = int(line[1:], 36)
        views = {
            "r": [(cell_name(at, 1), "right"), (cell_name(at, size), "left")],
            "c": [(cell_name(1, at), "down"), (cell_name(size, at), "up")],
        }[line[0].lower()]
        kind = _ON_LINES[name]
        if len(values) > 2:
            raise InputError(f"expected at most two clues, not {len(values)}")
        yield from (
            kind(*view, int(value)) for view, value in zip(views, values, strict=False) if value
        )
