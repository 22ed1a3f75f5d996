"""The public surface of the installed sudoku-cp, as plain data."""

import dataclasses
import inspect
import re

from helpers import MULTIPLE, UNIQUE, cli, records

import sudoku_cp
from sudoku_cp import Puzzle, primitives, rules

ATTRIBUTES = {
    "Puzzle": "givens size candidates rules geometry allowed clashes faults with_givens",
    "Grid": "flat rows size digits",
    "Entry": "file line name puzzle error solution solution_error warnings skipped_rules require",
    "Geometry": "box_rows box_columns size digits cells rows columns boxes neighbours of",
    "AllDifferent": "cells",
    "Linear": "cells coefficients total",
    "Table": "cells rows of",
    "Automaton": "cells layers of",
    "Rule": "kind is_clue holds lower describe",
    "Result": "record",
    "Verified": "puzzle status",
}
RECORD_COMMANDS = {
    "solve": [UNIQUE],
    "check": [MULTIPLE],
    "count": [UNIQUE],
    "count --list": [UNIQUE],
    "diagnose": [UNIQUE],
    "explain": [UNIQUE],
    "generate": ["--size", 4, "--seed", 1],
    "compare": [UNIQUE, "--engine", "backtrack"],
}


def parameters(function):
    """Each parameter as [name, how it may be passed, default]."""
    return [
        [p.name, p.kind.name, None if p.default is p.empty else repr(p.default)]
        for p in inspect.signature(function).parameters.values()
    ]


def examples(certificate):
    """An instance of each class in ATTRIBUTES."""
    puzzle, cells = Puzzle(UNIQUE), ("r1c1", "r1c2")
    result = sudoku_cp.solve(puzzle)
    return {
        "Puzzle": puzzle,
        "Grid": result.solution,
        "Entry": next(sudoku_cp.read(UNIQUE)),
        "Geometry": puzzle.geometry,
        "AllDifferent": primitives.AllDifferent(cells),
        "Linear": primitives.Linear(cells, (1, 1), 3),
        "Table": primitives.Table.of(cells, 4, lambda a, b: a < b),
        "Automaton": primitives.Automaton.of(cells, 4, 0, lambda total, d: total + d, bool),
        "Rule": rules.Cage(cells),
        "Result": result,
        "Verified": sudoku_cp.verify(certificate),
    }


def names():
    return {module.__name__: sorted(module.__all__) for module in (sudoku_cp, rules, primitives)}


def signatures(certificate):
    found = {}
    for module in (sudoku_cp, rules, primitives):
        for name in module.__all__:
            value = getattr(module, name)
            if inspect.isfunction(value) or dataclasses.is_dataclass(value):
                found[f"{module.__name__}.{name}"] = [
                    parameter for parameter in parameters(value) if parameter[0][0] != "_"
                ]
    for owner, example in examples(certificate).items():
        for name in ATTRIBUTES[owner].split():
            value = getattr(example, name)
            found[f"{owner}.{name}"] = parameters(value) if callable(value) else []
    return found


def rule_kinds():
    classes = {name: getattr(rules, name) for name in rules.__all__ if name != "Rule"}
    return {name: [rule.kind, rule.is_clue] for name, rule in classes.items() if name[0].isupper()}


def commands():
    listing = cli("--help").stdout.partition("Commands:")[2]
    return re.findall(r"^  (\w+)", listing, re.MULTILINE)


def flags(command):
    """The words that the command's help gives for its options: flags, choices and defaults."""
    listing = cli(*command.split(), "--help").stdout.partition("Options:")[2]
    found = []
    for option in re.split(r"\n  (?=-)", listing.partition("Commands:")[0])[1:]:
        head = re.split(r"\s{2,}", option)[0]
        spellings = re.findall(r"(?<![\w-])--?[a-z][a-z-]*", head)
        choices = re.findall(r"(?<=[<|])\w+(?=[|>])", head)
        defaults = re.findall(r"\[default:\s+([^;\]]+)", option)
        found += spellings
        found += [f"{spellings[-1]} {choice}" for choice in choices]
        found += [f"{spellings[-1]} is {default}" for default in defaults]
    return found


def engine_options():
    """Each value that `--engine NAME:option=value` takes, but for the processor's own."""
    return [
        f"{engine['name']}:{name}={value}"
        for engine in records(cli("engines", "--format", "jsonl").stdout)
        for name, option in engine["options"].items()
        for value in option["values"].split(", ")
        if engine["name"] != "native"
    ]


def fields(command):
    """The keys of the command's JSON record, and the columns of its CSV."""
    arguments = [*command.split(), *RECORD_COMMANDS[command], "--format"]
    return {
        "jsonl": list(records(cli(*arguments, "jsonl").stdout)[0]),
        "csv": cli(*arguments, "csv").stdout.splitlines()[0].split(","),
    }
