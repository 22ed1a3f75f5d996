"""The one decision about an input: which container it is, judged by its first lines."""

import json
import re
from collections.abc import Sequence
from itertools import takewhile

from sudoku_cp.errors import InputError
from sudoku_cp.formats.containers.opening import Plan
from sudoku_cp.formats.containers.table import find_table
from sudoku_cp.formats.containers.text import is_comment
from sudoku_cp.formats.entry import TYPED_KINDS, ReadOptions
from sudoku_cp.formats.layouts.rows import as_row, is_border, is_marked
from sudoku_cp.formats.layouts.symbols import plain
from sudoku_cp.formats.layouts.triples import FEWEST_TRIPLES, is_facts
from sudoku_cp.formats.layouts.unread import is_cage_list, is_map
from sudoku_cp.formats.records import Line, left_out
from sudoku_cp.formats.setters.signs import ISS_START
from sudoku_cp.formats.stream import BINARY, HEAD_BYTES, TYPED, ZIP, Stream, is_text, numbered
from sudoku_cp.model.geometry import MAX_SIZE

HEAD_LINES = 60  # enough for a long preamble and a few records, or for a killer's cages
RECORDS_JUDGED = 10  # lines of JSON, or pairs of lines: enough to show a habit
MOST_ITEMS_IN_PART = 2  # on one line of an ISS puzzle that runs over many
FEWEST_GIVENS_IN_WHOLE = 16  # on a line of ISS text that is a puzzle by itself
FEWEST_GIVENS_TO_CLASH = 4  # on each line; with fewer, two givens in a cell may be a mistake
ZIP_HEADER_BYTES = 30  # the first member's name follows them
ZIP_NAME_LENGTH = slice(26, 28)

_BARE_PUZZLE = re.compile(r"""[0-9.]{16,}+(?!,$|[\]"'<])""")
"""A run of cells that is not an item of JSON, source code or XML."""
_TOML = re.compile(r"version\s*=\s*\S+\s*(#.*)?$|\[\[\s*rules?\s*\]\]")
_JSON = re.compile(r"""(?:[\w.]+ *= *)?(?:\{|\[\s*(?:$|[\[{"']|[-\w.]+\s*,(?!\])))""")
_CELL = r"""(?:-?[0-9]{1,2}(?:\.0*)?|["'][^"'\n]{0,2}["']|[._]|null|None|nil|NaN|nan|NA)"""
_ARRAY_STARTS = (
    rf"(?:{_CELL}[\s,]++){{3}}{_CELL}",  # four cells
    r"""["'][^"'\n]{4}""",  # a string that is longer than a cell
    r"""["']?[A-Za-z]\w*["']?\s*:\s*["'\[{0-9]""",  # a key
    r"(?:[\[({]\d+, ?\d+, ?\d+[\])}],\s*){3}",  # triples
)


def sniff(stream: Stream, name: str, options: ReadOptions) -> Plan:
    if binary := _binary_kind(stream.head, options):
        return Plan(binary)
    known = [f" ({what})" for mark, what in BINARY.items() if stream.head.startswith(mark)]
    if known or not is_text(stream.head):
        raise InputError(f"binary file{''.join(known)}, not puzzle text")
    raws = stream.head[:HEAD_BYTES].splitlines(keepends=True)
    head = [line for line in numbered(raws[:HEAD_LINES]) if not is_comment(line.text)]
    lines = [text for line in head if (text := plain(line.text).strip()) not in ("", ".")]
    kind = options.kind or _marked_kind(name, lines, stream.head, options)
    if kind == "iss":
        return _iss_plan(lines, options)
    if kind and kind not in ("csv", "text", "line", "grid"):
        return Plan(kind)
    plan = Plan("text", None, _are_in_pairs(lines), int(_begins_with_count(stream, raws)))
    table = find_table(head, options) if kind in (None, "csv") else None
    if table and (table.is_strict or not plan.in_pairs):
        return plan._replace(table=table)
    if not kind and _is_source_code(lines):
        return Plan("json")
    if options.column:
        raise InputError(f"--column {options.column!r}: the input is no table with that column")
    if not kind and (headed := _headed_iss_plan(head, options)):
        return headed
    return plan


def _begins_with_count(stream: Stream, raws: Sequence[bytes]) -> bool:
    """Whether the input is all here, and its first line is the number of lines that follow."""
    if len(stream.head) >= HEAD_BYTES or stream.is_live:
        return False
    count = sum(1 for raw in raws[1:] if raw.strip())
    return stream.head.startswith((b"%d\n" % count, b"%d\r" % count))


def _binary_kind(head: bytes, options: ReadOptions) -> str | None:
    if options.kind in ("xlsx", *TYPED_KINDS):
        return options.kind
    if head.startswith(ZIP):
        length = int.from_bytes(head[ZIP_NAME_LENGTH], "little")
        name = head[ZIP_HEADER_BYTES : ZIP_HEADER_BYTES + length]
        return "npz" if name.endswith(b".npy") else "xlsx"
    return next((kind for mark, kind in TYPED.items() if head.startswith(mark)), None)


def _marked_kind(name: str, lines: Sequence[str], head: bytes, options: ReadOptions) -> str | None:
    """The kind, if something marks it. What is left is a table, source code or free text."""
    if name.lower().removesuffix(".gz").endswith(".toml") or any(map(_TOML.match, lines)):
        return "toml"
    if not lines or _are_bare_puzzles(lines):
        return None
    if _is_xml(lines, head):
        return "xml"
    if ISS_START.match(lines[0]):
        return "iss"
    if _is_json_lines(lines[:RECORDS_JUDGED]):
        return "jsonl"
    if _JSON.match(lines[0]):
        return "json"
    if _are_triples(lines):
        return "triples"
    if _are_pencilmarks(lines, options):
        return "text"  # their long rows would pass for the fields of a table
    return "cages" if is_cage_list(lines) else None


def _are_bare_puzzles(lines: Sequence[str]) -> bool:
    """Whether at least half are. The first may then be any junk, but for the start of a list."""
    bare = sum(1 for line in lines if _BARE_PUZZLE.match(line))
    return 2 * bare >= len(lines) and lines[0] != "["


def _is_xml(lines: Sequence[str], head: bytes) -> bool:
    if not re.match("<[?!A-Za-z]", lines[0]):
        return False
    return len(lines) == 1 or bool(re.search(rb"<[/?!]|/>", head))


def _are_triples(lines: Sequence[str]) -> bool:
    """Whether most of the text is facts of a row, a column and a digit."""
    facts = " ".join(filter(is_facts, lines))
    numbers = re.findall(r"\d+", facts)
    return 2 * len(facts) > sum(map(len, lines)) and len(numbers) >= 3 * FEWEST_TRIPLES


def _are_pencilmarks(lines: Sequence[str], options: ReadOptions) -> bool:
    rows = [as_row(Line(0, line), line, options) for line in lines if not is_border(line)]
    marked = sum(is_marked(row) for row in rows if row)
    return 2 * marked > len(rows)


def _is_json_lines(lines: Sequence[str]) -> bool:
    """Whether whole records stand a line each, and are not the items of one document."""
    records = list(map(_is_json_record, lines))
    go_on = [line.endswith((",", "[", "{", "=")) for line in lines]
    return not go_on[0] and sum(records) > sum(go_on) and (records[0] or sum(records) > 1)


def _is_json_record(line: str) -> bool:
    try:
        value = json.loads(line) if line[0] in "[{" else []
    except (ValueError, RecursionError):
        return False
    return isinstance(value, dict) or len(value) > MAX_SIZE or list in map(type, value)


def _is_source_code(lines: Sequence[str]) -> bool:
    """Whether the lines hold an array, and no puzzle line or grid to which it is only a remark."""
    code = "\n".join(re.sub(r"(?:#|//).*", "", line) for line in lines)
    if re.search(r"(?m)^[0-9.]{9}", code):
        return False
    if '"""' in code:
        return True
    if set(code).isdisjoint("[({"):  # so that plain text never waits for the patterns to compile
        return False
    return any(re.search(rf"[\[({{][\s|]*+{start}", code) for start in _ARRAY_STARTS)


def _are_in_pairs(lines: Sequence[str]) -> bool:
    """Whether bare lines alternate between a puzzle and its solution, as qqwing prints them."""
    unlabelled = (re.sub(r"(?i)^(?:puzzle|solution|regions)\s*:\s*", "", line) for line in lines)
    bare = [text for text in unlabelled if re.match(r"[0-9.]{16}", text)][: 2 * RECORDS_JUDGED]
    return len(bare) > 1 and all(map(_is_pair, bare[::2], bare[1::2]))


def _is_pair(one: str, other: str) -> bool:
    """Whether they are a puzzle and its solution, or a puzzle and its map of regions."""
    if len(one) != len(other):
        return False
    keeps_givens = all(given in (".", "0", digit) for given, digit in zip(one, other, strict=True))
    if keeps_givens and one != other and re.fullmatch("[1-9]{81}", other):
        return True
    return is_map(one) != is_map(other)


def _iss_plan(lines: Sequence[str], options: ReadOptions) -> Plan:
    """ISS lets a puzzle run over many lines, an item or two on each. A set has one on each."""
    whole = sum(map(_looks_whole, lines))
    if len(lines) <= 1:
        is_one_a_line = not options.kind
    elif options.per:
        is_one_a_line = options.per == "line"
    else:
        shapes = sum(".Shape~" in line for line in lines)
        is_one_a_line = 2 * whole > len(lines) or shapes > 1 or _givens_clash(lines)
    if is_one_a_line:
        return Plan("text")
    if whole > 1 and not options.per:
        doubt = "the lines of ISS text were read as one puzzle; --per line reads one from each"
        return Plan("iss", warnings=(doubt,))
    return Plan("iss")


def _headed_iss_plan(head: Sequence[Line], options: ReadOptions) -> Plan | None:
    """If prose stands above one ISS puzzle of many lines. As free text, each would be a puzzle."""
    filled = [line for line in head if line.text.strip()]
    heading = list(takewhile(_is_prose, filled))
    body = [line.text.strip() for line in filled[len(heading) :]]
    if not heading or len(body) < 2 or not all(map(ISS_START.match, body[:2])):
        return None
    plan = _iss_plan(body, options)
    if plan.kind != "iss":
        return None
    warnings = [left_out(line.number, line.text).warning or "" for line in heading]
    return Plan("iss", heading=heading[-1].number, warnings=(*warnings, *plan.warnings))


def _is_prose(line: Line) -> bool:
    has_word = re.search(r"[^\W\d_]{3}", line.text)
    has_items_or_cells = re.search(r"^\s*\.|~|[0-9.]{9}", line.text)
    return bool(has_word) and not has_items_or_cells


def _givens_clash(lines: Sequence[str]) -> bool:
    """Whether lines of ISS text that each have several givens put two digits in one cell."""
    if any(line.count("_") < FEWEST_GIVENS_TO_CLASH for line in lines):
        return False
    givens = {given for line in lines for given in re.findall(r"(?i)(r\wc\w)_(\d+)\b", line)}
    cells = {cell for cell, _ in givens}
    return len(givens) > len(cells)


def _looks_whole(line: str) -> bool:
    """A link, or more items or givens than anyone would put on a line of a longer text."""
    items = re.findall(r"\.[A-Z~]", line)
    is_long = len(items) > MOST_ITEMS_IN_PART or line.count("_") >= FEWEST_GIVENS_IN_WHOLE
    return not line.startswith((".", "~")) or is_long
