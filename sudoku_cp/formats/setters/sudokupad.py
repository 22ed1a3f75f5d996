"""SudokuPad's native data.

Givens, regions, cages and a few global flags have a meaning there. Thermometers, arrows, dots and
all other marks are only drawings, so a puzzle that has any is refused unless they are skipped.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from sudoku_cp.errors import InputError
from sudoku_cp.formats.entry import Entry, ReadOptions, amended
from sudoku_cp.formats.setters.common import boxes_or_jigsaw, reading, unknown_rule
from sudoku_cp.formats.setters.metadata import (
    SPOKEN_OF,
    as_text,
    is_on,
    metadata_of,
    unapplied_rules,
    with_metadata,
)
from sudoku_cp.model.geometry import Geometry, cell_name
from sudoku_cp.model.puzzle import Puzzle
from sudoku_cp.model.rules import houses, pairs, sums
from sudoku_cp.model.rules.base import Rule

ALL_DRAWINGS = "drawings"
"""To `--skip-rule`, this names every kind of drawing at once."""

_DRAWINGS = ("lines", "arrows", "overlays", "underlays")
_TEXTS = ("title", "author", "rules", "solution")
_KNOWN = {
    *_DRAWINGS, *_TEXTS, "id", "cellSize", "cells", "regions", "cages", "global", "metadata",
    "metaData", "settings", "foglight", "fogofwar", "triggereffect", "videos", "duration",
}  # fmt: skip
_FLAGS: dict[str, Rule] = {
    "antiknight": houses.AntiKnight(),
    "antiking": houses.AntiKing(),
    "diagonal+": houses.Diagonal("up"),
    "diagonal-": houses.Diagonal("down"),
    "windoku": houses.Windoku(),
    "nonconsecutive": pairs.NonConsecutive(),
    "antiratio": pairs.NegativeRatio(),
    "antixv": pairs.NegativeXV(),
}
_TRANSPARENT = r"(?i)none|transparent|#[0-9a-f]{3}0|#[0-9a-f]{6}00"
_FOG = ("FOW", "FOGLIGHT")
"""A cage with such a value only says which cells are lit at the start."""

_SUMS = r"\b(?:sums?|adds?|totals?)\b"
_NO_REPEAT = r"(?:not|n't|n\u2019t|no|never|without)(?: be)? repeat|killer"
_NORMAL_RULES = r"^\W*(?:normal|standard|classic|regular|usual)[\w -]*rules(?: apply)?\W*$"
_ACCOUNTED_FOR = {
    "": rf"{_NORMAL_RULES}|\brows?\b.*\bcolumns?\b",
    "cage": r"cage|killer",
    "sum": r"cage",
    "jigsaw": r"region",
    "extra-region": r"region",
    "disjoint-groups": r"disjoint|same (?:relative )?position",
    "non-consecutive": r"consecutive",
    "anti-knight": SPOKEN_OF["antiknight"],
    "anti-king": SPOKEN_OF["antiking"],
}
"""By kind of rule, the sentences of a puzzle's text that it explains; "" is for every puzzle."""


def read_native(data: Mapping[str, Any], options: ReadOptions) -> Entry:
    with reading("SudokuPad's data"):
        board = _Board(data, options)
    board.refuse_drawings()
    board.apply_flags()
    with reading("SudokuPad's data", board.rules):
        puzzle = Puzzle(board.givens, box=board.box, rules=board.rules)
    entry = Entry(puzzle, skipped_rules=tuple(dict.fromkeys(board.skipped)))
    entry = with_metadata(entry, board.metadata)
    doubts = [*board.warnings, *unapplied_rules(entry.ruleset, board.flags), *_doubts(entry)]
    return amended(entry, warnings=tuple(dict.fromkeys(doubts)))


class _Board:
    """What a puzzle's data states, sorted into rules and drawings."""

    def __init__(self, data: Mapping[str, Any], options: ReadOptions) -> None:
        self.options = options
        self.rules: list[Rule] = []
        self.drawings = [key for key in _DRAWINGS if any(map(_is_visible, data.get(key) or ()))]
        self.skipped: list[str] = []
        self.warnings: list[str] = []

        cages = data.get("cages") or ()
        self.metadata = metadata_of(
            [cage for cage in cages if not cage.get("cells")],
            {key: data[key] for key in _TEXTS if key in data},
            data.get("metaData"),
            data.get("metadata"),
        )
        flags = [key for key, value in data.items() if value and key not in _KNOWN]
        flags += [*map(str, data.get("global") or ())]
        flags += [key for key in SPOKEN_OF if is_on(self.metadata, key)]
        self.flags = list(dict.fromkeys(flags))

        self._read_cells(data["cells"])
        self._read_regions(data.get("regions") or ())
        self._read_cages([cage for cage in cages if cage.get("cells")])

    def _read_cells(self, rows: Sequence[Sequence[Mapping[str, Any]]]) -> None:
        if any(len(row) != len(rows) for row in rows):
            raise InputError(f"only square grids are read, not {len(rows)}x{max(map(len, rows))}")
        self.geometry = Geometry.of(len(rows))
        cells = [cell or {} for row in rows for cell in row]
        digits = {str(digit): digit for digit in self.geometry.digits} | {"": 0, "None": 0}
        self.givens = []
        for name, cell in zip(self.geometry.cells, cells, strict=True):
            value = str(cell.get("value")).strip()
            if value not in digits:
                raise InputError(f"{name} holds {value!r:.20}, not a digit from 1 to {len(rows)}")
            self.givens.append(digits[value])
        if any(cell.get("pencilMarks") or cell.get("centremarks") for cell in cells):
            self.warnings.append("its pencil marks may stand for a rule; they add none here")

    def _names(self, places: Sequence[Any]) -> tuple[str, ...]:
        """Each place is a row and a column, from 0. SudokuPad passes over any other item."""
        listed = [place for place in places if isinstance(place, list)]
        for row, column in listed:
            if not self.geometry.contains(row + 1, column + 1):
                raise InputError(f"the cell [{row}, {column}] is off the grid")
        return tuple(dict.fromkeys(cell_name(row + 1, column + 1) for row, column in listed))

    def _read_regions(self, listed: Sequence[Sequence[Any]]) -> None:
        """One that overlaps an earlier one is an extra region. One of all cells is a border."""
        geometry = self.geometry
        self.regions: list[tuple[str, ...]] = []
        covered: set[str] = set()
        for cells in map(self._names, listed):
            if len(cells) in (0, len(geometry.cells)):
                continue
            if covered.isdisjoint(cells):
                self.regions.append(cells)
                covered.update(cells)
            else:
                self.rules.append(houses.ExtraRegion(cells))
        sizes = {len(region) for region in self.regions}
        if sizes and geometry.size not in sizes:
            raise InputError(
                f"its regions have {max(sizes)} cells, but its grid is {geometry.shape}; a grid "
                "with a margin, or with fewer digits than columns, is not read"
            )
        if geometry.boxes and not sizes:
            self.warnings.append("it has no regions, so only rows and columns apply")
        self.box, jigsaw = boxes_or_jigsaw(geometry, self.regions)
        self.rules[:0] = jigsaw

    def _read_cages(self, cages: Sequence[Mapping[str, Any]]) -> None:
        lines = {frozenset(line) for line in (*self.geometry.rows, *self.geometry.columns)}
        restated = set()
        for cage in cages:
            cells = self._names(cage["cells"])
            if cage.get("unique") and frozenset(cells) in lines and not cage.get("value"):
                restated.add(frozenset(cells))
            elif cage.get("value") in _FOG or self._is_disjoint_group(cage):
                continue
            elif rule := self._cage_rule(cage, cells):
                self.rules.append(rule)
            elif not cage.get("hidden") or cage.get("value"):
                self.drawings.append("cages")
        if is_on(self.metadata, "norowcol") and restated != lines:
            raise InputError("digits may repeat in its rows and columns, which is not read")

    def _is_disjoint_group(self, cage: Mapping[str, Any]) -> bool:
        """Such a cage only repeats what the flag says."""
        return cage.get("type") == "disjoint" and "disjoint" in self.flags

    def _cage_rule(self, cage: Mapping[str, Any], cells: Sequence[str]) -> Rule | None:
        """None if it is only a drawing."""
        is_unique = cage.get("unique")
        if is_unique and cage.get("style") == "extraregion":  # its `sum` is filled in blindly
            return houses.ExtraRegion(cells)
        totals = {str(cage.get(key)).strip() for key in ("sum", "value")} - {"", "None", "0"}
        if len(totals) > 1 or not all(total.isdecimal() for total in totals):
            return None
        total = int(totals.pop()) if totals else None
        if is_unique is None and not {"style", "hidden"} & {*cage} and self._speaks_of_killer():
            self.warnings.append("its cages are taken as killer cages on the word of its text")
            is_unique = True
        if is_unique:
            return sums.Cage(cells, total)
        if total is None or "sum" not in cage:
            return None
        if is_unique is None:
            self.warnings.append("a cage is not marked unique, so digits may repeat in it")
        return sums.Sum(cells, total)

    def _speaks_of_killer(self) -> bool:
        """Older puzzles mark no cage as unique, and SudokuPad too then goes by their text."""
        text = (as_text(self.metadata.get("rules")) or "").lower()
        on_cages = " ".join(sentence for sentence in _sentences(text) if "cage" in sentence)
        if re.search(r"(?:may|can) repeat", on_cages):
            return False
        return bool(re.search(_SUMS, on_cages) and re.search(_NO_REPEAT, on_cages))

    def refuse_drawings(self) -> None:
        """Refuse them, or note that they are skipped."""
        drawn = list(dict.fromkeys(self.drawings))
        skips_all = self.options.skips(ALL_DRAWINGS)
        if kept := [key for key in drawn if not (skips_all or self.options.skips(key))]:
            flags = " ".join(f"--skip-rule {key}" for key in kept)
            raise InputError(
                f"in SudokuPad's own data its {' and '.join(kept)} are only drawings, so the rules "
                "that they stand for cannot be read; use an f-puzzles link or a puzzle file, or "
                f"leave them out with {flags}"
            )
        self.skipped += drawn

    def apply_flags(self) -> None:
        for flag in self.flags:
            # Marks exempt pairs from a negative rule. Without them it would forbid too much.
            needs_marks = (
                isinstance(_FLAGS.get(flag), pairs.Negative) and "overlays" in self.drawings
            )
            if self.options.skips(flag) or needs_marks:
                self.skipped.append(flag)
            elif flag == "disjoint":
                self.rules.append(houses.DisjointGroups(self.regions if self.box == "none" else ()))
            elif flag in _FLAGS:
                self.rules.append(_FLAGS[flag])
            else:
                raise unknown_rule(flag)


def _is_visible(shape: Mapping[str, Any]) -> bool:
    """Some programs add a transparent shape, only to fix the size of the board."""
    colours = [shape[key] for key in ("color", "backgroundColor", "borderColor") if key in shape]
    is_clear = colours and all(re.fullmatch(_TRANSPARENT, str(colour)) for colour in colours)
    return (
        not is_clear or shape.get("text") not in (None, "") or bool({"fill", "stroke"} & {*shape})
    )


def _sentences(text: str) -> list[str]:
    return [part.strip() for part in re.split(r"[.!?]\s|\n", text) if part.strip()]


def _doubts(entry: Entry) -> Iterator[str]:
    """Signs that the setter meant another puzzle than the data states."""
    puzzle = entry.require()
    if entry.solution and (faults := puzzle.faults(entry.solution)):
        yield f"its own solution does not fit the rules as they were read ({faults[0]})"
    if entry.solution_error:
        yield f"its own solution does not fit the grid as it was read ({entry.solution_error})"
    if entry.skipped_rules:
        return
    kinds = {"", *(rule.kind for rule in puzzle.rules)}
    known = "|".join(_ACCOUNTED_FOR[kind] for kind in kinds & {*_ACCOUNTED_FOR})
    for sentence in _sentences(entry.ruleset or ""):
        is_named = any(re.search(words, sentence.lower()) for words in SPOKEN_OF.values())
        if not is_named and not re.search(known, sentence[:500].lower()):
            yield f"its text may state a rule that its data lacks: {sentence!r:.100}"
            return
