"""Drawing one rule, and saying what the drawing means."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from sudoku_cp.model.puzzle import Puzzle
from sudoku_cp.model.rules import counts, houses, lines, marks, outside, pairs, sums
from sudoku_cp.model.rules.base import Rule, in_words, words_of
from sudoku_cp.model.rules.catalogue import is_custom
from sudoku_cp.model.rules.general import Described
from sudoku_cp.model.rules.paths import gap_in
from sudoku_cp.views.canvas import centre
from sudoku_cp.views.drawings.areas import (
    draw_area,
    draw_cage,
    draw_outline,
    is_one_piece,
    is_outlined,
)
from sudoku_cp.views.drawings.lines import (
    draw_coloured_line,
    draw_line,
    is_read_backwards,
    is_unbroken,
)
from sudoku_cp.views.drawings.marks import draw_count, draw_mark, draw_pair
from sudoku_cp.views.drawings.outside import draw_outside
from sudoku_cp.views.drawings.sheet import UNNAMED, Sheet, drawn_parts

_DRAWINGS = (draw_area, draw_line, draw_pair, draw_mark, draw_count, draw_outside)
"""Each draws a rule if it is of its kinds and has a shape that can be drawn, and says if it did."""
_CUSTOMARY = (
    houses.Jigsaw, houses.ExtraRegion, houses.Windoku, houses.Diagonal, sums.Cage, sums.Arrow,
    lines.Thermometer, lines.Between, lines.Palindrome, pairs.Difference, pairs.Ratio, pairs.XV,
    pairs.Extremum, marks.Odd, marks.Even, marks.Quadruple, outside.LittleKiller, outside.Sandwich,
)  # fmt: skip
"""Every program draws these alike, so a setter's own text can be trusted to explain them."""


class Note(NamedTuple):
    """What a solver is told of one rule."""

    text: str
    is_drawn: bool = True
    is_customary: bool = False
    subject: str = ""
    """How the text opens, if it must name a colour."""


def draw_rule(sheet: Sheet, rule: Rule) -> Note:
    """Draw a rule, if it has a notation. Where that leaves a doubt, the note names its cells."""
    if isinstance(rule, Described):
        return _described(sheet, rule)
    named = {name for name, _ in sheet.geometry.variables}
    if is_custom(rule) or named.intersection(words_of(rule)):
        return Note(in_words(rule), is_drawn=False)
    subject, is_clear = "", True
    if colour := draw_coloured_line(sheet, rule):
        subject = f"{colour.name} {rule.kind.removesuffix('-line')} line: "
        is_clear = colour != UNNAMED
    elif draw_cage(sheet, rule):
        is_clear = is_one_piece(list(words_of(rule)))
    elif not any(draw(sheet, rule) for draw in _DRAWINGS):
        return Note(in_words(rule), is_drawn=False)
    if special := _special_case(sheet, rule):
        return Note(special)
    if not is_clear or _leaves_doubt(sheet, rule):
        return Note(in_full(rule))
    is_customary = isinstance(rule, _CUSTOMARY) and not getattr(rule, "slow", False)
    return Note(subject + rule.describe(), is_customary=is_customary, subject=subject)


def _leaves_doubt(sheet: Sheet, rule: Rule) -> bool:
    """Whether its drawing could as well be that of another rule."""
    match rule:
        case sums.Arrow(bulb) if not is_unbroken(bulb):
            return True
        case lines.Lockout() if _has_unlike_lockouts(sheet):
            return True
        case marks.Clone(cells, copy):
            shifts = {centre(to) - centre(cell) for cell, to in zip(cells, copy, strict=True)}
            return len(shifts) > 1
        case houses.ExtraRegion(cells):  # their tints repeat, and in SudokuPad are all alike
            return len(sheet.rules_of(houses.ExtraRegion)) > 1 and not is_one_piece(cells)
        case counts.CountingCircles() | counts.CountDistinct():
            return sheet.colour("ring", rule) == UNNAMED
    return gap_in(rule) is not None


def _has_unlike_lockouts(sheet: Sheet) -> bool:
    return len({line.difference for line in sheet.rules_of(lines.Lockout)}) > 1


def in_full(rule: Rule) -> str:
    """A rule with its cells and its number, so that it can be followed without its drawing."""
    match rule:
        case sums.Cage(_, int(number)) | outside.Outside(value=number):
            return f"{rule}, {number}: {rule.describe()}"
        case houses.ExtraRegion(cells):
            return f"No digit repeats in {' '.join(cells)}."
        case sums.Arrow(bulb, shaft):
            return f"arrow {' '.join(shaft)}, with the bulb {' '.join(bulb)}: {rule.describe()}"
        case marks.Clone(cells, copy):
            equations = (f"{cell} = {to}" for cell, to in zip(cells, copy, strict=True))
            return f"{rule.describe()} Here {', '.join(equations)}."
        case pairs.XV(_, number):
            return f"{' + '.join(rule.cells)} = {number}"
        case marks.Quadruple(_, digits):
            return f"{rule}, {' '.join(map(str, digits))}: {rule.describe()}"
    return in_words(rule)


def _special_case(sheet: Sheet, rule: Rule) -> str | None:
    """The note for a drawing that does not mean what it usually does, or has no usual look."""
    match rule:
        case sums.Sum() if set(rule.coefficients) <= {1}:
            return "Digits in a cage marked Σ may repeat, and sum to its total."
        case houses.Jigsaw() if not is_outlined(sheet, rule):
            return "No digit repeats in a shaded region."
        case sums.Arrow() if is_read_backwards(rule) and not _leaves_doubt(sheet, rule):
            places = "Where its cells are marked x10 and x1, those are their places."
            return f"{rule.describe()} {places}"
        case sums.RegionSum(segments) if not _follows_regions(sheet, rule):
            return f"These parts of a line have one sum: {' | '.join(map(' '.join, segments))}."
    return None


def _follows_regions(sheet: Sheet, rule: sums.RegionSum) -> bool:
    region_of = {cell: number for number, region in enumerate(sheet.regions) for cell in region}
    cells = (cell for segment in rule.segments for cell in segment)
    return tuple(rule.segments) == tuple(tuple(part) for _, part in groupby(cells, region_of.get))


def _described(sheet: Sheet, rule: Described) -> Note:
    """Rules with the same words share a colour, and so one line of the key."""
    words = rule.describe()
    if not (rule.cage or rule.line):
        notes = [draw_rule(sheet, part) for part in drawn_parts(rule)]
        is_drawn = all(note.is_drawn for note in notes)
        if not rule.words:
            return Note(" ".join(note.text for note in notes), is_drawn)
        return Note(notes[0].subject + words if len(notes) == 1 else words, is_drawn)
    shape = "cage" if rule.cage else "line"
    colour = sheet.colour(shape, words)
    if rule.cage:
        draw_outline(sheet, rule.cage, rule.label, colour.code)
    else:
        sheet.band(rule.line, colour.code, 0.13)
        if rule.label:
            sheet.label(rule.line[0], rule.label, colour.code)
    is_clear = is_one_piece(rule.cage) if rule.cage else gap_in(rule) is None
    if colour != UNNAMED and is_clear:
        return Note(f"{colour.name} {shape}: {words}")
    return Note(f"The {shape} {' '.join(rule.cage or rule.line)}: {words}")


def rules_text(puzzle: Puzzle, notes: Iterable[Note], ruleset: str | None = None) -> list[str]:
    """The setter's paragraphs, then each note that they cannot be expected to cover."""
    wanted = [note.text for note in notes if not (ruleset and note.is_customary)]
    ours = dict.fromkeys([*_frame(puzzle), *wanted])
    theirs = ruleset or ""
    return [*theirs.strip().splitlines(), *(text for text in ours if text not in theirs)]


def _frame(puzzle: Puzzle) -> Iterator[str]:
    """What a solver could not take for granted."""
    geometry = puzzle.geometry
    if not geometry.is_usual:
        repeats = "" if geometry.has_houses else " They may repeat in a row or a column."
        yield f"Cells hold the digits {geometry.digits[0]} to {geometry.digits[-1]}.{repeats}"
    if any(name in geometry.cells for name, _ in puzzle.candidates):
        yield "A cell with small digits holds one of them."
