"""A whole puzzle as plain data: the versioned schema of puzzle files and of `definition`."""

import difflib
import json
from collections.abc import Collection, Mapping
from dataclasses import MISSING, fields
from typing import Any

from sudoku_cp.errors import InputError, UnsupportedError
from sudoku_cp.formats.entry import Entry, ReadOptions
from sudoku_cp.formats.limits import MAX_RULES, TOO_DEEP
from sudoku_cp.formats.symbols import with_solution
from sudoku_cp.model.grid import Digits, read_digits
from sudoku_cp.model.puzzle import Puzzle
from sudoku_cp.model.rules.base import Rule
from sudoku_cp.model.rules.catalogue import built_in, is_custom
from sudoku_cp.model.structure import structure_of

VERSION = 1
KEYS = ("version", "name", "size", "box", "grid", "solution", "candidates", "rule")


class KeyedError(InputError):
    """A fault in a definition, with the way to it: the rule's number, if any, and the key."""

    def __init__(self, message: str, key: str | None = None, rule: int | None = None) -> None:
        super().__init__(message if rule is None else f"rule {rule}: {message}")
        self.key, self.rule = key, rule


def definition_of(puzzle: Puzzle) -> dict[str, Any]:
    """The puzzle as data. A custom rule is only named, so that no reader can mistake it."""
    data: dict[str, Any] = {
        "version": VERSION,
        "size": puzzle.size,
        "box": puzzle.geometry.box,
        "grid": str(puzzle),
    }
    if puzzle.candidates:
        data["candidates"] = {cell: list(digits) for cell, digits in puzzle.candidates}
    if puzzle.rules:
        data["rule"] = [_rule_data(rule) for rule in puzzle.rules]
    return data


def refuse_custom_rules(puzzle: Puzzle, holder: str) -> None:
    for rule in puzzle.rules:
        if is_custom(rule):
            raise UnsupportedError(
                f"{holder} cannot hold the custom rule class {type(rule).__name__}; "
                "state it with built-in rules or rules.predicate"
            )


def _rule_data(rule: Rule) -> dict[str, Any]:
    if is_custom(rule):
        return {"kind": f"custom {type(rule).__name__}"}
    stated = ((field, getattr(rule, field.name)) for field in fields(rule))
    return {"kind": rule.kind} | {
        f.name: _as_lists(value) for f, value in stated if value != f.default
    }


def _as_lists(value: object) -> object:
    return [_as_lists(item) for item in value] if isinstance(value, tuple) else value


def load_json(text: str) -> Any:
    try:
        return json.loads(text)
    except RecursionError:
        raise InputError(f"the JSON is {TOO_DEEP}") from None
    except ValueError as error:
        where = f" at character {error.pos + 1}" if isinstance(error, json.JSONDecodeError) else ""
        raise InputError(f"bad JSON{where}: {getattr(error, 'msg', error)}") from None


def read_definition_text(text: str, options: ReadOptions) -> Entry:
    return read_definition(load_json(text), options)


def read_definition(data: object, options: ReadOptions) -> Entry:
    if not isinstance(data, Mapping):
        raise InputError("a puzzle definition must be a table of keys")
    version = data.get("version")
    if type(version) is not int or version < 1:
        raise KeyedError(f"a puzzle file starts with version = {VERSION}", "version")
    if version > VERSION:
        raise KeyedError(
            f"version {version} is newer than this release reads ({VERSION}); upgrade sudoku-cp",
            "version",
        )
    _refuse_unknown_keys(data, KEYS)
    kinds = {"name": str, "candidates": Mapping, "rule": list, "size": int, "box": str}
    for key, kind in kinds.items():
        if key in data and not isinstance(data[key], kind):
            raise KeyedError(f"'{key}' cannot be {data[key]!r:.40}", key)
    if len(data.get("rule", ())) > MAX_RULES:
        raise InputError(f"the puzzle has more rules than the limit of {MAX_RULES:,}")

    key = "grid"
    try:
        givens = _read_grid(data["grid"], data.get("size")) if "grid" in data else None
        key = "box" if "box" in data else "size"
        bare = Puzzle(givens, size=data.get("size"), box=data.get("box"))
        key = "candidates"
        limits = data.get("candidates", {})
        Puzzle(size=bare.size, candidates=limits)
    except InputError as error:
        raise KeyedError(f"{key}: {error}", key) from None

    rules, skipped = {}, []
    for number, table in enumerate(data.get("rule", ()), 1):
        if isinstance(table, Mapping) and options.skips(str(table.get("kind"))):
            skipped.append(str(table["kind"]))
        else:
            rules[number] = _read_rule(table, number)
    try:
        puzzle = Puzzle(bare.givens, box=bare.geometry.box, candidates=limits, rules=rules.values())
    except InputError as whole:
        raise _culprit(bare, rules) or whole from None
    entry = Entry(puzzle, name=data.get("name"), skipped_rules=tuple(dict.fromkeys(skipped)))
    return with_solution(entry, str(data.get("solution", "")))


def _read_grid(grid: object, size: int | None) -> Digits:
    """The one-line form or rows; uprights and rules between the boxes are allowed."""
    if isinstance(grid, str):
        lines = [
            line.replace("|", " ").split() for line in grid.splitlines() if line.strip(" \t-+=|")
        ]
        if len(lines) > 1:
            spaced = any(len(words) == len(lines) for words in lines)
            return read_digits([words if spaced else list("".join(words)) for words in lines], size)
    return read_digits(grid, size)  # type: ignore[arg-type]  # it refuses what is no grid


def _read_rule(table: object, number: int) -> Rule:
    if not isinstance(table, Mapping) or not isinstance(table.get("kind"), str):
        raise KeyedError('a rule needs a kind, as in kind = "cage"', None, number)
    if table["kind"] not in built_in():
        raise KeyedError(
            f"unknown kind {table['kind']!r:.40}{_suggestion(table['kind'], built_in())}",
            "kind",
            number,
        )
    kind = built_in()[table["kind"]]
    _refuse_unknown_keys(table, ["kind", *(field.name for field in fields(kind))], number)
    for field in fields(kind):
        if field.default is MISSING and field.name not in table:
            raise KeyedError(f"{kind.kind} needs '{field.name}'", None, number)
    try:
        return kind(**{key: value for key, value in table.items() if key != "kind"})
    except InputError as error:
        raise KeyedError(
            str(error), next((k for k in table if f"'{k}':" in str(error)), None), number
        ) from None


def _culprit(bare: Puzzle, rules: Mapping[int, Rule]) -> KeyedError | None:
    """The first rule that does not fit the grid."""
    for number, rule in rules.items():
        try:
            structure_of(bare.geometry, (rule,))
        except InputError as error:
            return KeyedError(str(error), None, number)
    return None


def _refuse_unknown_keys(
    table: Mapping[str, Any], known: Collection[str], rule: int | None = None
) -> None:
    for key in table:
        if key not in known:
            raise KeyedError(f"unknown key {key!r:.40}{_suggestion(key, known)}", key, rule)


def _suggestion(word: str, known: Collection[str]) -> str:
    close = difflib.get_close_matches(word[:40], list(known), n=1)
    return f"; did you mean {close[0]!r}?" if close else f"; expected one of {', '.join(known)}"
