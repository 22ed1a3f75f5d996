"""Signs of variant rules in a form that is not read. The givens alone would be another puzzle."""

import re
from collections.abc import Sequence
from functools import lru_cache
from operator import eq

from sudoku_cp.formats.records import Cells
from sudoku_cp.model.geometry import Geometry, size_for

_RULE = (
    "thermo(?:meter)?|cage|killer|littlekiller|arrow|jigsaw|irregular|kropki|(?:white|black)?dot|xv"
    "|sandwich(?:es)?|diagonal|anti-?knight|anti-?king|knight|renban|whisper|palindrome|windoku"
    "|hyper|non-?consecutive|consecutive|inequalit(?:y|ies)|greaterthan|skyscraper|quadruple|clone"
)
_RULE_WORD = rf"(?i)(?<![a-z])(?:{_RULE})s?(?![a-z])"
_RULE_NAME = rf"(?:is|has)?(?:{_RULE})s?(?:(?:{_RULE}|line|clue|sum|rule|sudoku)s?)?"
_DESCRIBES = r"(?:puzzle|sudoku|game)?(?:rule|ruleset|constraint|variant|type)s?"
_HARMLESS = (
    "empty|blank|hole|miss|remov|mask|given|hint|fixed|initial|move|step|histor|trace|order|note"
    "|candidate|pencil|error|wrong|mistake|select|backdoor|sol|answer|size|shape|count|^clues?$"
)
"""The names of fields that list cells for some other purpose."""
_CELL = r"(?:[Rr][0-9]{1,2}[Cc][0-9]{1,2}|\b[A-Ia-i][1-9]\b|[(\[][0-9]{1,2}, ?[0-9]{1,2}[)\]])"
_CELLS = rf"[\[(\s]*{_CELL}(?:[-\s,;+<>|\[\]]*+{_CELL})+[\])\s]*"
_NESTED_NUMBERS = r"\[\s*[\[(]++[0-9][0-9,\s\[\]()]*"
_CAGE = (
    rf"[0-9]{{1,3}}(?:[\s:;=,]++{_CELLS}|(?:[\s:;=]++[0-9]{{1,2}},[0-9]{{1,2}})+;?)"
    rf"|{_CELLS}[\s:;=,]++[0-9]{{1,3}}"
)
"""These patterns are compiled when first used, which most inputs never come to."""


def is_map(cells: Cells) -> bool:
    """Whether a grid paints regions: no symbol is commoner than a digit, yet many touch."""
    size = size_for(len(cells))
    symbols = set(cells)
    if not size or max(map(len, symbols)) > 2 or max(map(cells.count, symbols)) > size:
        return False
    in_turn = sum(map(eq, cells, cells[1:]))
    over_row_ends = sum(map(eq, cells[size - 1 :: size], cells[size::size]))
    down = sum(map(eq, cells, cells[size:]))
    touching = in_turn - over_row_ends + down
    return 2 * touching >= len(cells)  # cages of two cells give just this many


def rule_in_map(cells: Cells) -> str | None:
    """A map of the usual boxes states no rule."""
    geometry = Geometry.of(size_for(len(cells)) or 9)
    boxes = [{cells[at] for at in geometry.indexes(box)} for box in geometry.boxes]
    return None if boxes and all(len(symbols) == 1 for symbols in boxes) else "regions"


def rule_in_line(text: str) -> str | None:
    """The name of the rule in a line such as "15: r1c1 r1c2" or "thermo r1c1 r1c2"."""
    if not re.search("[A-Za-z]|[ :;=(][0-9]+, ?[0-9]", text := text[:1000]):
        return None
    if re.fullmatch(_CAGE, text):
        return "cages"
    word = re.search(_RULE_WORD, text[:200])
    places = rf"(?:{_CELL}[^a-z]*?){{2}}|^\W*[0-9]+(?:[ ,;:\[(]+[0-9]+){{2}}|^\W*(?:true|yes)\b"
    return word[0].lower() if word and re.search(places, text[word.end() :][:200]) else None


def is_cage_list(lines: Sequence[str]) -> bool:
    """Whether each line is a cage, however it names its cells: together they fill a grid."""
    numbers = [[*map(int, re.findall(r"[0-9]{1,3}", line[:200]))] for line in lines]
    cages = [cage for cage in numbers if len(cage) > 1]
    places = sum(map(len, cages)) - len(cages)  # one number a cell, or two
    totals = {
        n * n * (n + 1) // 2 for n in (4, 6, 9) if places in (n * n, 2 * n * n) and len(cages) > n
    }
    return any(sum(cage[at] for cage in cages) in totals for at in (0, -1))


def are_cages(items: Sequence[object]) -> bool:
    return bool(items) and all(isinstance(item, dict) and _points_at_cells(item) for item in items)


@lru_cache(maxsize=256)
def _is_named(name: str, pattern: str) -> bool:
    return bool(re.fullmatch(pattern, re.sub("[^a-z]", "", name.lower())))


def may_hold_rule(name: str) -> bool:
    return _is_named(name, _RULE_NAME) or _is_named(name, _DESCRIBES)


def holds_rule(name: str, value: object) -> bool:
    """Whether a field beside a puzzle states a rule, by its name or by pointing at cells."""
    if not value or str(value).strip().lower() in ("", "0", "false", "no", "none", "null", "[]"):
        return False
    if isinstance(value, dict):
        value = {key: inner for key, inner in value.items() if inner}
    if _is_named(name, _RULE_NAME):
        return True
    if _is_named(name, _DESCRIBES) and re.search(_RULE_WORD, str(value)):
        return True
    is_word = re.fullmatch(r"[-\w.]{1,15}", str(value))  # too short for a map or a list of cells
    return not (is_word or _is_named(name, f".*(?:{_HARMLESS}).*")) and _points_at_cells(value)


def _points_at_cells(value: object) -> bool:
    if isinstance(value, dict):
        is_cell = {"row", "col"} <= value.keys() or any(re.fullmatch(_CELL, key) for key in value)
        return is_cell or any(holds_rule(name, inner) for name, inner in value.items())
    text = re.sub("['\"]", "", str(value)[:20_000])
    words = re.findall(r"\w+", text)
    if is_map(cells := words if size_for(len(words)) else "".join(words)):
        return bool(rule_in_map(cells))
    if isinstance(value, list) and any(isinstance(item, dict) for item in value):
        return any(map(_points_at_cells, value))
    return any(re.fullmatch(pattern, text) for pattern in (_NESTED_NUMBERS, _CELLS, _CAGE))
