"""JSON, and the array literals of any common language, as statements."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple

from sudoku_cp.formats.containers.brackets import Test, read_bracket
from sudoku_cp.formats.containers.members import Token
from sudoku_cp.formats.entry import PlacedError
from sudoku_cp.formats.layouts.symbols import NULL_WORDS, plain
from sudoku_cp.formats.limits import MAX_RECORD_BYTES, TOO_LARGE
from sudoku_cp.model.geometry import MIN_SIZE

if TYPE_CHECKING:
    from sudoku_cp.formats.blocks import Block

_TOKEN = re.compile(
    r"""[ \t,]*+(?:
        (?P<comment>(?:\#(?!\()|//|%|--[ ])[^\r\n]*+|/\*.*?(?:\*/|\Z))
      | (?P<open>(?:[^\W\d_][\w.]*+!?[ ]?\(|\[(?!\][ ]?[\w\[{])|[({]))
      | (?P<other>\[\]|new\b|[^\W\d_][\w.]*+!?(?=[ ]?[\[{]))
      | (?P<close>[\])}]) | (?P<newline>\r\n?|\n++) | (?P<key>[:=]>?) | (?P<row>[;|])
      | (?P<value>\"\"\".*?(?:\"\"\"|\Z)
          | "(?:[^"\\\r\n]++|\\.?)*+(?:"|\Z) | '(?:[^'\\\r\n]++|\\.?)*+(?:'|\Z)
          | -?[\w.]++(?:(?<=[eE])[-+][0-9]+)? | [-*?·•])
      | (?P<mark>.) | \Z
    )""",
    re.VERBOSE | re.DOTALL,
)
_CONSTANTS = {"true": True, "false": False} | dict.fromkeys([*NULL_WORDS, "nothing", "missing"])


class Statement(NamedTuple):
    """An outermost value, and the words before it. A line with no value has only words."""

    value: Any
    line: int
    words: str = ""


def parse(texts: "Iterable[str | Block]", holds_records: Test) -> Iterator[Statement]:
    """A block stands for some items of a set, and is passed on as the value of a statement."""
    tokens, words, has_value = _tokens(texts), "", False
    for token in tokens:
        words = words[:200] + token.text.strip("\r\n")
        values = [token.value] if token.kind == "value" and holds_records(token.value) else []
        for value in read_bracket(token, tokens, holds_records) if token.kind == "open" else values:
            if _is_slight(value):  # a type, a shape or an index
                words += f"{str(value)[1:-1]}]"
            else:
                yield Statement(value, token.line, words[:200])
                has_value = True
        if token.kind == "newline" and not words.rstrip().endswith(("=", ":")):
            if words.strip(" \t,;") and not has_value:
                yield Statement(None, token.line, words)
            words, has_value = "", False


def _is_slight(value: object) -> bool:
    is_short = isinstance(value, list) and len(value) < MIN_SIZE
    return is_short and len(re.sub(r"[\[\], ']", "", repr(value))) < MIN_SIZE**2


def _tokens(texts: "Iterable[str | Block]") -> Iterator[Token]:
    """A token near the end of a text waits for the next text, unless a line ends there."""
    line, rest = 1, ""
    for piece in chain(texts, [None]):
        if piece and not isinstance(piece, str):
            ended = [*_tokens([rest])][:-1]  # all but the line end that closes any text
            yield from (token._replace(line=line + token.line - 1) for token in ended)
            yield Token("block", piece, line)
            line, rest = line + rest.count("\n"), ""
            continue
        text, rest = rest + ("\n" if piece is None else str(piece)), ""
        sure = len(text) - (1 if text.endswith("\n") else 3)
        for match in _TOKEN.finditer(text):
            kind, ends_line = match.lastgroup, match.lastgroup == "newline" and text[-1] == "\n"
            if not kind or (match.end() > sure and piece is not None and not ends_line):
                rest = text[match.start() :].lstrip(" \t,")
                break
            if kind != "comment":
                yield Token(kind, _value(kind, match[kind]), line, match[0])
            line += match[kind].count("\n") or int(kind == "newline")
        if len(rest) > MAX_RECORD_BYTES:
            raise PlacedError(f"a value is {TOO_LARGE}", line=line)


def _value(kind: str, token: str) -> Any:
    if kind != "value":
        return ("call" if len(token) > 1 else token) if kind == "open" else None
    if len(token) == 1 and token in "0123456789":
        return int(token)
    if token.startswith('"""'):
        return token.strip('"')
    if token[0] in "\"'":
        try:
            return json.loads(f'"{token[1:-1]}"') if "\\" in token else token[1:-1]
        except ValueError:
            return token[1:-1]
    word = plain(token)
    number = re.fullmatch(r"(?!0[0-9]{3})(-?[0-9]{1,18})(?:\.0*|[uUiLl][0-9]*)?", word)
    return int(number[1]) if number else _CONSTANTS.get(word.lower(), word)
