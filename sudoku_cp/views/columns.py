"""Columns of many records as lines of text, byte for byte as each record is written singly."""

import json
import re
from collections.abc import Callable, Iterable, Mapping
from itertools import chain, repeat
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
    """A column of sequences of such texts, or nulls."""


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
    return [_as_json(values)]


def _as_json(values: list[Any]) -> list[str]:
    if isinstance(values, WordLists):
        return list(map(_json_words, values))
    if set(map(type, values)) <= {str, int, bool, type(None)}:  # then one call writes them all
        return json.dumps(values, separators=("\n", ":"))[1:-1].split("\n")
    return list(map(json_text, values))


def _json_words(names: tuple[str, ...] | None) -> str:
    if not names:
        return "null" if names is None else "[]"
    return '["' + '", "'.join(names) + '"]'


def csv_lines(columns: Columns, count: int, delimiter: str = ",") -> str:
    parts: list[Part] = []
    for column in columns.values():
        parts += [_csv_part(column, delimiter), delimiter]
    return fill([*parts[:-1], "\n"], count) if count else ""


def _csv_part(column: Column, delimiter: str) -> Part:
    def field(value: object) -> str:
        return csv_line([value, None], delimiter)[:-2]

    if isinstance(column, Same):
        return field(column.value)
    values = values_of(column)
    if set(map(type, values)) <= {str, type(None)}:
        texts = [value or "" for value in values]
        if isinstance(values, Words):
            return texts
        if not "".join(texts).isprintable() or _FORMULA.search("\0" + "\0".join(texts)):
            return _each_once(field, texts)
    elif str in set(map(type, values)):
        return list(map(field, values))
    else:
        texts = ["" if text == "null" else text for text in _as_json(values)]
        if any(text.startswith('"') for text in texts):  # such as a date
            return list(map(field, values))
    return [_quoted(text) if delimiter in text or '"' in text else text for text in texts]


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def _each_once(write: Callable[[str], str], texts: list[str]) -> list[str]:
    written = {text: write(text) for text in set(texts)}
    return [written[text] for text in texts]
