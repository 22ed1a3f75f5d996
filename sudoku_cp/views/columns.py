"""Columns of many records as lines of text, byte for byte as each record is written singly."""

import json
import re
from collections.abc import Callable, Iterable, Mapping
from itertools import chain, repeat
from types import NoneType
from typing import Any, NamedTuple, TypeAlias

from sudoku_cp.formats.frames import Column, values_of
from sudoku_cp.views.records import csv_line, json_text

Columns: TypeAlias = Mapping[str, Column]
Part: TypeAlias = str | list[str]
"""A part of each line: the same text in all, or one for each."""

_FORMULA = re.compile(r"\0 *[-=+@]")


class Same(NamedTuple):
    """A column that has one value in every row."""

    value: Any


class Words(list[Any]):
    """A column of texts, or nulls, that need no quoting or escaping."""


class WordLists(list[Any]):
    """A column of tuples of such texts, or nulls."""


def listed(column: Column, count: int) -> list[Any]:
    return [column.value] * count if isinstance(column, Same) else values_of(column)


def fill(parts: Iterable[Part], count: int) -> str:
    """The lines that these parts make up."""
    merged: list[Part] = []
    for part in parts:
        if merged and isinstance(part, str) and isinstance(merged[-1], str):
            merged[-1] += part
        else:
            merged.append(part)
    runs = [repeat(part, count) if isinstance(part, str) else part for part in merged]
    return "".join(chain.from_iterable(zip(*runs, strict=True)))


def json_lines(columns: Columns, count: int, end: str = "\n") -> str:
    parts: list[Part] = []
    for name, column in columns.items():
        parts += [", " if parts else "{", json.dumps(name), ": ", *_json_parts(column)]
    return fill([*parts, "}", end], count) if count else ""


def _json_parts(column: Column) -> list[Part]:
    if isinstance(column, Same):
        return [json_text(column.value)]
    values = values_of(column)
    if isinstance(values, Words) and None not in values:
        return ['"', values, '"']
    if isinstance(values, Words):
        return [["null" if value is None else f'"{value}"' for value in values]]
    if isinstance(values, WordLists):
        return [_word_lists(values, '["', '", "', '"]', null="null")]
    return [_as_json(values)]


def _as_json(values: list[Any]) -> list[str]:
    if set(map(type, values)) <= {str, int, bool, NoneType}:  # then one call writes them all
        lines = json.dumps(values, separators=("\n", ":"))
        return lines[1:-1].split("\n")
    return list(map(json_text, values))


def _word_lists(lists: WordLists, start: str, between: str, end: str, null: str) -> list[str]:
    wordless = {None: null, (): "[]"}
    return [f"{start}{between.join(words)}{end}" if words else wordless[words] for words in lists]


def csv_lines(
    columns: Columns, count: int, delimiter: str = ",", *, has_numbers: bool = False
) -> str:
    parts: list[Part] = []
    for column in columns.values():
        parts += [_csv_part(column, delimiter, has_numbers), delimiter]
    return fill([*parts[:-1], "\n"], count) if count else ""


def _csv_part(column: Column, delimiter: str, has_numbers: bool) -> Part:
    def field(value: object) -> str:
        """It is not written alone, since `csv` quotes a lone empty field."""
        line = csv_line([value, None], delimiter, has_numbers=has_numbers)
        return line.removesuffix(f"{delimiter}\n")

    if isinstance(column, Same):
        return field(column.value)
    values = values_of(column)
    if isinstance(values, Words):
        return [value or "" for value in values] if None in values else values
    if isinstance(values, WordLists):
        return _word_lists(values, '"[""', '"", ""', '""]"', null="")
    kinds = set(map(type, values)) - {NoneType}
    if kinds <= {str}:
        texts = [value or "" for value in values]
        return _quoted(texts, delimiter) if _are_safe(texts) else _each_once(field, texts)
    if kinds <= {int, float, bool, list, tuple, dict}:
        texts = ["" if text == "null" else text for text in _as_json(values)]
        return _quoted(texts, delimiter)
    return list(map(field, values))


def _are_safe(texts: list[str]) -> bool:
    """Whether none has a control character, or starts as a spreadsheet's formula does."""
    distinct = set(texts)
    return "".join(distinct).isprintable() and not _FORMULA.search("\0" + "\0".join(distinct))


def _quoted(texts: list[str], delimiter: str) -> list[str]:
    """With quotes round those that need them."""
    joined = "".join(texts)
    if '"' in joined:
        texts = [text.replace('"', '""') for text in texts]
    elif delimiter not in joined:
        return texts
    return [f'"{text}"' if delimiter in text or '"' in text else text for text in texts]


def _each_once(write: Callable[[str], str], texts: list[str]) -> list[str]:
    written = {text: write(text) for text in set(texts)}
    return [written[text] for text in texts]
