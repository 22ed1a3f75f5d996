"""What SudokuPad keeps beside a grid, in its own data and in f-puzzles data alike."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any

from sudoku_cp.formats.entry import Entry, amended
from sudoku_cp.formats.stated import with_solution

DRAWN_RULES = "sudoku-cp"
"""Under this name our links keep, as a definition, the rules that they can only draw."""
SPOKEN_OF = {
    "antiknight": r"anti\W?knight|knight\W?s? move",
    "antiking": r"anti\W?king|\bking\W?s? move",
}
"""The rules that metadata can switch on, and how a puzzle's text names them."""

_TAG = re.compile(r"([^: ]+):\s*(.+)", re.DOTALL)
_PLACEHOLDER = re.compile(r"Untitled$|Unknown$|No rules provided for this puzzle\.")
"""What SudokuPad fills in where the setter wrote nothing."""


def metadata_of(cages: Iterable[Any], *fields: Mapping[str, Any] | None) -> dict[str, Any]:
    """It stands in fields of its own, or in cages whose value is "name: text"."""
    metadata: dict[str, Any] = {}
    for cage in cages:
        tag = _TAG.fullmatch(str(cage.get("value"))) if isinstance(cage, Mapping) else None
        if tag and tag[1] == "rules":
            metadata.setdefault("rules", []).append(tag[2])
        elif tag:
            metadata[tag[1]] = tag[2].strip()
    for field in fields:
        metadata |= dict(field or {})
    return metadata


def is_on(metadata: Mapping[str, Any], name: str) -> bool:
    return str(metadata.get(name)).lower() in ("true", "1")


def as_text(value: object) -> str | None:
    """Rules may come as a list of paragraphs, and a title of digits as a number."""
    if isinstance(value, list):
        value = "\n".join(filter(None, map(as_text, value)))
    if type(value) is int:
        value = str(value)
    return value if isinstance(value, str) and value and not _PLACEHOLDER.match(value) else None


def with_metadata(entry: Entry, metadata: Mapping[str, Any]) -> Entry:
    """Add the title, the author, the rules text and the solution."""
    name, author, ruleset = (as_text(metadata.get(key)) for key in ("title", "author", "rules"))
    entry = amended(entry, name=name, author=author, ruleset=ruleset)
    solution = metadata.get("solution") or ""
    cells = list(map(str, solution)) if isinstance(solution, list) else str(solution).strip()
    symbols = set("".join(cells))
    is_stated = symbols - set("0.,") and "?" not in symbols  # SudokuPad hides 10 and up as "?"
    return with_solution(entry, cells if is_stated else None)


def unapplied_rules(ruleset: str | None, applied: Collection[str]) -> Iterator[str]:
    """A warning for each rule that only the text names."""
    for key, words in SPOKEN_OF.items():
        if key not in applied and re.search(words, (ruleset or "").lower()):
            yield f"the puzzle's text speaks of {key}, but its data does not, so it is not applied"
