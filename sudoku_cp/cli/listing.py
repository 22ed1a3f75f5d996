"""The command engines."""

from collections.abc import Iterator
from typing import Annotated, Literal

from typer import Option

from sudoku_cp.cli.options import engine_option
from sudoku_cp.cli.output import Output
from sudoku_cp.engines.registry import AUTO, ENGINES, Configuration, declared, split
from sudoku_cp.errors import UnsupportedError
from sudoku_cp.solving.isolation import describe
from sudoku_cp.views.records import json_line
from sudoku_cp.views.terminal import safe

MARGIN = 23


def engines(
    form: Annotated[
        Literal["line", "jsonl"], Option("--format", "-f", help="Text, or a record an engine.")
    ] = "line",
    engine: Annotated[
        str | None, engine_option(help="Describe just this one, which may be a plug-in.")
    ] = None,
) -> int:
    """List the engines, with their versions and options.

    An engine that another package declares is listed, but not loaded unless --engine names it.

    \b
    Example:
      sudoku-cp engines
    """
    output = Output(None)
    names = [split(engine)[0]] if engine else [AUTO, *ENGINES, *declared()]
    for name in names:
        if name == AUTO:
            record, lines = None, [f"{AUTO}: picks an engine for each puzzle (the default)"]
        else:
            record, lines = _entry(name, may_load=bool(engine) or name in ENGINES)
        if form == "line":
            if name != names[0]:
                output.write("\n")
            output.write("".join(f"{safe(line)}\n" for line in lines))
        elif record:
            output.write(json_line(record))
    return 0


def _entry(name: str, may_load: bool) -> tuple[dict[str, object], list[str]]:
    """An engine as a record, and as lines of text."""
    record: dict[str, object] = {"name": name, "version": None, "reason": None, "options": {}}
    if not may_load:
        reason = f"a plug-in, {declared()[name]}; see sudoku-cp engines --engine {name}"
        return record | {"reason": reason}, [f"{name}: {reason}"]
    try:
        about = describe(Configuration(name, is_foreign=name not in ENGINES))
    except UnsupportedError as error:
        return record | {"reason": str(error)}, [f"{name}: missing; {error}"]

    def lines() -> Iterator[str]:
        yield f"{name}: {about.summary} [{about.version}]"
        for option in about.options:
            needed = " (required)" if option.is_required else ""
            yield f"  {option.name}={option.default or ''} ".ljust(MARGIN) + option.help + needed
            yield f"{'':{MARGIN}}values: {option.values}"

    options = {o.name: {"default": o.default, "values": o.values} for o in about.options}
    return record | {"version": about.version, "options": options}, list(lines())
