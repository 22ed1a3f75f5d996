"""The options that mean the same in every command, in groups that a command takes whole."""

import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, fields, is_dataclass, replace
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypeAlias, get_args

from typer import Argument, Option

from sudoku_cp.cli.output import say
from sudoku_cp.engines.registry import AUTO, ENGINES, declared
from sudoku_cp.formats.entry import Kind, ReadOptions
from sudoku_cp.solving.isolation import configured
from sudoku_cp.solving.request import Request

if TYPE_CHECKING:
    from concurrent.futures import Executor

Form: TypeAlias = Literal["grid", "line", "jsonl", "csv"]

ENGINE_HELP = (
    f"{', '.join([AUTO, *ENGINES])}, or your own as FILE.py:NAME; "
    "`sudoku-cp engines` lists the options."
)


def engine_option(*, help: str = ENGINE_HELP) -> Any:
    return Option(
        "--engine",
        "-e",
        metavar="NAME[:key=value,...]",
        help=help,
        autocompletion=lambda: [AUTO, *ENGINES, *declared()],
    )


Engine = Annotated[str, engine_option()]
Timeout = Annotated[float | None, Option(metavar="SECONDS", help="Time limit for each puzzle.")]
Jobs = Annotated[
    int, Option("--jobs", "-j", min=1, max=1024, metavar="N", help="Work on this many at a time.")
]
Size = Annotated[int | None, Option(metavar="N", help="Cells in a row, 4 to 64.")]
Box = Annotated[str | None, Option(metavar="RxC", help="Rows x columns of a box, or 'none'.")]
OutputFile = Annotated[
    Path | None,
    Option("--output", "-o", metavar="FILE", help="Write here, not to standard output."),
]
Format = Annotated[Form, Option("--format", "-f", help="How to show each verdict.")]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="Send the work to this Dask scheduler.")
]
KeepColumns = Annotated[
    bool, Option("--keep-columns", help="Add a table's other columns to each record.")
]


@dataclass(frozen=True)
class Inputs:
    inputs: Annotated[
        list[str] | None,
        Argument(
            metavar="[INPUT]...", help="Files, puzzle text, or - for standard input (the default)."
        ),
    ] = None
    size: Size = None
    box: Box = None
    symbols: Annotated[
        str | None, Option(metavar="TEXT", help="The symbols in order, as in 0123456789ABCDEF.")
    ] = None
    column: Annotated[
        str | None, Option(metavar="NAME", help="A table's puzzle column, by name or number.")
    ] = None
    solution_column: Annotated[
        str | None, Option(metavar="NAME", help="Its column of stated solutions.")
    ] = None
    skip_rule: Annotated[
        list[str] | None, Option(metavar="NAME", help="Leave out an imported rule. Repeatable.")
    ] = None
    per: Annotated[
        Literal["line", "file"] | None,
        Option(help="Whether ISS text holds a puzzle a line, or one."),
    ] = None
    kind: Annotated[
        Kind | None,
        Option("--from", metavar="KIND", help=f"The format: {', '.join(get_args(Kind))}."),
    ] = None

    def only(self, source: str) -> "Inputs":
        return replace(self, inputs=[source])

    @property
    def sources(self) -> list[str]:
        return self.inputs or ["-"]

    @property
    def options(self) -> ReadOptions:
        skipped = tuple(self.skip_rule or ())
        columns = self.column, self.solution_column
        return ReadOptions(
            self.size, self.box, self.symbols, *columns, skipped, self.per, self.kind
        )


@dataclass(frozen=True)
class Solving:
    engine: Engine = AUTO
    timeout: Timeout = None
    cross_check: Annotated[
        bool,
        Option("--cross-check", help="Run every engine and compare them; 10 s each by default."),
    ] = False
    jobs: Jobs = 1
    scheduler: Scheduler = None

    def request(self, limit: int | None = None) -> Request:
        return Request(configured(self.engine), self.timeout, self.cross_check, limit)


@dataclass(frozen=True)
class Writing:
    form: Annotated[
        Form | None,
        Option("--format", "-f", help="By default grid for one puzzle, line for several."),
    ] = None
    output: OutputFile = None


@contextmanager
def workforce(scheduler: str | None, jobs: int) -> "Iterator[tuple[Executor | None, int]]":
    """The cluster's executor and its size, if there is a scheduler; else none, and `jobs`."""
    if scheduler is None:
        yield None, jobs
        return
    import logging

    from sudoku_cp.solving.cluster import Cluster

    logging.disable()  # Dask logs tracebacks of faults that the cluster reports in a line
    with Cluster(scheduler, say) as cluster:
        yield cluster, max(jobs, cluster.threads)


def with_groups(command: Callable[..., int]) -> Callable[..., int]:
    """Show Typer the fields of each dataclass parameter as parameters of their own."""
    declared = inspect.signature(command).parameters.values()
    groups: dict[str, Any] = {p.name: p.annotation for p in declared if is_dataclass(p.annotation)}

    @wraps(command)
    def run(**values: Any) -> int:
        made = {
            name: kind(**{f.name: values.pop(f.name) for f in fields(kind)})
            for name, kind in groups.items()
        }
        return command(**made, **values)

    parameters = [
        inner.replace(kind=inner.KEYWORD_ONLY)
        for outer in declared
        for inner in (
            inspect.signature(outer.annotation).parameters.values()
            if outer.name in groups
            else [outer]
        )
    ]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run
