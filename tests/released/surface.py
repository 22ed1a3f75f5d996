"""The public surface of the installed sudoku-cp, as plain data."""

import dataclasses
import inspect
from functools import cache

import typer
from helpers import MULTIPLE, UNIQUE, cli, records

import sudoku_cp
from sudoku_cp import Puzzle, plugins, primitives, rules
from sudoku_cp.cli.app import build
from sudoku_cp.engines.registry import ENGINES
from sudoku_cp.engines.stop import Stop

MODULES = (sudoku_cp, rules, primitives, plugins)
ATTRIBUTES = {
    "Puzzle": "givens size candidates rules geometry allowed clashes faults with_givens",
    "Grid": "flat rows size digits variables",
    "Entry": "file line name puzzle error solution solution_error warnings skipped_rules require "
    "author ruleset",
    "Geometry": "box_rows box_columns size digits cells rows columns boxes neighbours of "
    "height width values indexes variables",
    "AllDifferent": "cells",
    "Linear": "cells coefficients total between",
    "Table": "cells rows of",
    "Automaton": "cells layers of",
    "AnyOf": "options",
    "Connected": "cells values links size",
    "Hidden": "values",
    "Rule": "kind is_clue holds lower describe",
    "Result": "record definition variables other_variables",
    "Step": "technique text rating placed removed cells clues",
    "Verified": "puzzle status",
    "Grades": "right answered counts wrong_cells puzzle_accuracy cell_accuracy",
    "Duplicates": "passed duplicate_of leaked compared_exactly",
    "Engine": "__init__ structure settings run summary options version refusal takes",
    "Search": "found puzzle limit stop built statistics",
    "Stop": "check",
    "Structure": "geometry rules groups peers constraints masks",
    "Constraint": "primitive cells",
}
"""Those that the manual names, of each class that a user meets."""
INTERNAL_PARAMETERS = {
    "sudoku_cp.Grid": "extras",
    "sudoku_cp.primitives.Geometry": "height width digits has_houses variables",
    "sudoku_cp.primitives.Table": "size",
    "sudoku_cp.primitives.Automaton": "size",
    "Table.of": "key",
    "Automaton.of": "key",
}
RECORD_COMMANDS = {
    "solve": [UNIQUE],
    "check": [MULTIPLE],
    "count": [UNIQUE],
    "count --list": [UNIQUE],
    "dedupe": [UNIQUE, UNIQUE],
    "shuffle": [UNIQUE],
    "diagnose": [UNIQUE],
    "diagnose --candidates": [UNIQUE],
    "explain": [UNIQUE],
    "prune": [UNIQUE],
    "generate": ["--size", 4, "--seed", 1],
    "generate --rate": ["--size", 4, "--seed", 1],
    "compare": [UNIQUE, "--engine", "backtrack"],
}


class Idle(plugins.Engine):
    def run(self, domains, search):
        return False


def examples(certificate):
    """An instance of each class in ATTRIBUTES."""
    puzzle, cells = Puzzle(UNIQUE), ("r1c1", "r1c2")
    result = sudoku_cp.solve(puzzle)
    engine = Idle(puzzle.structure, {})
    search = plugins.Search(limit=2, stop=Stop())
    return {
        "Puzzle": puzzle,
        "Grid": result.solution,
        "Entry": next(sudoku_cp.read(UNIQUE)),
        "Geometry": puzzle.geometry,
        "AllDifferent": primitives.AllDifferent(cells),
        "Linear": primitives.Linear(cells, (1, 1), 3),
        "Table": primitives.Table.of(cells, 4, lambda a, b: a < b),
        "Automaton": primitives.Automaton.of(cells, 4, 0, lambda total, d: total + d, bool),
        "AnyOf": primitives.AnyOf([[primitives.AllDifferent(cells)]]),
        "Connected": primitives.Connected(cells, [1], [(0, 1)]),
        "Hidden": primitives.Hidden(range(2)),
        "Rule": rules.Cage(cells),
        "Result": result,
        "Step": sudoku_cp.explain(puzzle, hint=True).steps[0],
        "Verified": sudoku_cp.verify(certificate),
        "Grades": sudoku_cp.grade_array([UNIQUE], [str(result.solution)]),
        "Duplicates": sudoku_cp.dedupe([UNIQUE]),
        "Engine": engine,
        "Search": search,
        "Stop": search.stop,
        "Structure": engine.structure,
        "Constraint": engine.structure.constraints[0],
    }


def names():
    return {module.__name__: sorted(module.__all__) for module in MODULES}


def signatures(certificate):
    """The parameters of each public function, class and method; none for any other attribute."""
    found = {}
    for module in MODULES:
        for name in module.__all__:
            value = getattr(module, name)
            can_be_called = inspect.isfunction(value) or dataclasses.is_dataclass(value)
            if can_be_called and value is not plugins.Search:  # an engine is given one
                found[f"{module.__name__}.{name}"] = value
    for owner, example in examples(certificate).items():
        for name in ATTRIBUTES[owner].split():
            found[f"{owner}.{name}"] = getattr(example, name)
    return {
        name: parameters(value, INTERNAL_PARAMETERS.get(name, "").split())
        for name, value in found.items()
    }


def parameters(value, internal):
    """Each as [name, how it may be passed, default]."""
    if not callable(value):
        return []
    return [
        [p.name, p.kind.name, None if p.default is p.empty else repr(p.default)]
        for p in inspect.signature(value).parameters.values()
        if p.name not in internal and not p.name.startswith("_")
    ]


def rule_kinds():
    """Each rule's kind, and whether it is a clue; None where that depends on its parts."""
    classes = [getattr(rules, name) for name in rules.__all__ if name not in ("Rule", "predicate")]
    return {
        rule.__name__: [rule.kind, rule.is_clue if isinstance(rule.is_clue, bool) else None]
        for rule in classes
    }


@cache
def flags():
    """For the program and each command, the spellings, choices and defaults of its options."""
    program = typer.main.get_command(build())
    found = {}
    for name, command in {"": program, **program.commands}.items():
        options = [each for each in command.params if each.param_type_name == "option"]
        found[name] = [word for option in options for word in words_for(option)]
        found[name] += program.context_settings["help_option_names"]
    return found


def words_for(option):
    flag = max(option.opts, key=len)
    yield from option.opts + option.secondary_opts
    for choice in getattr(option.type, "choices", ()):
        yield f"{flag} {choice}"
    if not option.is_flag and option.default is not None:
        yield f"{flag} is {option.default}"


def engines():
    """Their names, and each value that `--engine NAME:option=value` takes.

    Those of `native` are left out, as it has none where it is not built.
    """
    listed = records(cli("engines", "--format", "jsonl").stdout)
    built_in = [engine for engine in listed if engine["name"] in ENGINES]
    options = [
        f"{engine['name']}:{name}={value}"
        for engine in built_in
        for name, option in engine["options"].items()
        for value in option["values"].split(", ")
        if engine["name"] != "native"
    ]
    return {
        "names": [engine["name"] for engine in built_in],
        "options": options,
        "fields": list(listed[0]),
    }


@cache
def fields(command):
    """The keys of the command's JSON record, and the columns of its CSV."""
    arguments = [*command.split(), *RECORD_COMMANDS[command], "--format"]
    return {
        "jsonl": list(records(cli(*arguments, "jsonl").stdout)[0]),
        "csv": cli(*arguments, "csv").stdout.splitlines()[0].split(","),
    }
