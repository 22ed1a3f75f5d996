"""The one decision about an input: which container it is, judged by its first lines."""

import json
import re
from collections.abc import Sequence

from sudoku_cp.errors import InputError
from sudoku_cp.formats.containers.opening import Plan
from sudoku_cp.formats.containers.table import find_table
from sudoku_cp.formats.containers.text import is_comment
from sudoku_cp.formats.entry import TYPED_KINDS, ReadOptions
from sudoku_cp.formats.layouts.rows import as_row, is_border, is_marked
from sudoku_cp.formats.layouts.symbols import plain
from sudoku_cp.formats.layouts.triples import FEWEST_TRIPLES, is_facts
from sudoku_cp.formats.layouts.unread import is_cage_list, is_map
from sudoku_cp.formats.records import Line
from sudoku_cp.formats.setters.signs import ISS_START
from sudoku_cp.formats.stream import BINARY, HEAD_BYTES, TYPED, ZIP, Stream, is_text, numbered
from sudoku_cp.model.geometry import MAX_SIZE

HEAD_LINES = 60  # enough for a long preamble and a few records, or for a killer's cages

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
    count = sum(bool(raw.strip()) for raw in raws[1:])
    is_whole = len(stream.head) < HEAD_BYTES and not stream.is_live
    is_counted = is_whole and stream.head.startswith((b"%d\n" % count, b"%d\r" % count))
    plan = Plan("text", None, _are_in_pairs(lines), is_counted)
    table = find_table(head, options) if kind in (None, "csv") else None
    if table and (table.is_strict or not plan.in_pairs):
        return plan._replace(table=table)
    if not kind and _is_source_code(lines):
        return Plan("json")
    if options.column:
        raise InputError(f"--column {options.column!r}: the input is no table with that column")
    return plan


def _binary_kind(head: bytes, options: ReadOptions) -> str | None:
    if options.kind in ("xlsx", *TYPED_KINDS):
        return options.kind
    if head.startswith(ZIP):  # the name of its first member follows a header of 30 bytes
        name = head[30 : 30 + int.from_bytes(head[26:28], "little")]
        return "npz" if name.endswith(b".npy") else "xlsx"
    return next((kind for mark, kind in TYPED.items() if head.startswith(mark)), None)


def _marked_kind(name: str, lines: Sequence[str], head: bytes, options: ReadOptions) -> str | None:
    """The kind, if something marks it. What is left is a table, source code or free text."""
    if name.lower().removesuffix(".gz").endswith(".toml") or any(map(_TOML.match, lines)):
        return "toml"
    bare = [line for line in lines if re.match(r"""[0-9.]{16,}+(?!,$|[\]"'<])""", line)]
    if not lines or (2 * len(bare) >= len(lines) and lines[0] != "["):
        return None  # whatever junk the first line is
    if re.match("<[?!A-Za-z]", lines[0]) and (len(lines) == 1 or re.search(rb"<[/?!]|/>", head)):
        return "xml"
    if ISS_START.match(lines[0]):
        return "iss"
    if _is_json_lines(lines[:10]):
        return "jsonl"
    if _JSON.match(lines[0]):
        return "json"
    facts = " ".join(filter(is_facts, lines))
    if (
        2 * len(facts) > len("".join(lines))
        and len(re.findall(r"\d+", facts)) >= 3 * FEWEST_TRIPLES
    ):
        return "triples"
    rows = [as_row(Line(0, line), line, options) for line in lines if not is_border(line)]
    if 2 * sum(is_marked(row) for row in rows if row) > len(rows):
        return "text"  # pencilmarks, whose long rows would pass for the fields of a table
    return "cages" if is_cage_list(lines) else None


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
    starts = (rf"[\[({{][\s|]*+{start}" for start in _ARRAY_STARTS if set(code) & set("[({"))
    return '"""' in code or any(re.search(start, code) for start in starts)


def _are_in_pairs(lines: Sequence[str]) -> bool:
    """Whether bare lines alternate between a puzzle and its solution, as qqwing prints them."""
    unlabelled = (re.sub(r"(?i)^(?:puzzle|solution|regions)\s*:\s*", "", line) for line in lines)
    bare = [text for text in unlabelled if re.match(r"[0-9.]{16}", text)][:20]
    return len(bare) > 1 and all(map(_is_pair, bare[::2], bare[1::2]))


def _is_pair(one: str, other: str) -> bool:
    keeps = all(given in ".0" + digit for given, digit in zip(one, other, strict=False))
    solves = keeps and one != other and re.fullmatch("[1-9]{81}", other)
    return len(one) == len(other) and (bool(solves) or is_map(one) != is_map(other))


def _iss_plan(lines: Sequence[str], options: ReadOptions) -> Plan:
    """ISS lets a puzzle run over many lines, an item or two on each. A set has one on each."""
    whole = sum(map(_looks_whole, lines))
    givens = {given for line in lines for given in re.findall(r"(?i)(r\wc\w)_(\d+)\b", line)}
    disagree = len(givens) > len(dict(givens)) and all(line.count("_") > 3 for line in lines)
    is_set = 2 * whole > len(lines) or disagree or sum(".Shape~" in line for line in lines) > 1
    per = options.per or ("line" if is_set else "file")
    if per == "line" if lines[1:] else not options.kind:
        return Plan("text")
    doubt = "the lines of ISS text were read as one puzzle; --per line reads one from each"
    return Plan("iss", warnings=(doubt,) if whole > 1 and not options.per else ())


def _looks_whole(line: str) -> bool:
    """A link, or more items or givens than anyone would put on a line of a longer text."""
    items = re.findall(r"\.[A-Z~]", line)
    return not line.startswith((".", "~")) or len(items) > 2 or line.count("_") > 15
