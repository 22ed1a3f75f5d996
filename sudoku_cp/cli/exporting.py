"""The commands export and render: puzzles as other files."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Annotated, Literal, TypeAlias

from typer import Option

from sudoku_cp.cli.feed import Feed
from sudoku_cp.cli.options import Inputs, Timeout, engine_option
from sudoku_cp.cli.output import HTML, Output, folder_for, refuse_other_suffixes, say, write_file
from sudoku_cp.cli.report import EXIT_CODES, NO, USAGE, complain
from sudoku_cp.engines.registry import AUTO
from sudoku_cp.engines.stop import Stop
from sudoku_cp.errors import InputError, UnsupportedError
from sudoku_cp.formats.entry import Entry
from sudoku_cp.solving.isolation import configured
from sudoku_cp.solving.request import Request
from sudoku_cp.solving.result import Result
from sudoku_cp.views.records import PUZZLE_FIELDS, csv_line, json_line, puzzle_record

Target: TypeAlias = Literal[
    "line", "grid", "json", "csv", "toml", "fpuzzles", "iss", "dimacs", "cpsat", "minizinc"
]
Writer: TypeAlias = Callable[[Entry], str | bytes]

SUFFIXES = {"toml": ".toml", "dimacs": ".cnf", "cpsat": ".pb.txt", "minizinc": ".mzn"}
"""Of the formats that hold one puzzle a file."""


class _Converter:
    """Writes each entry that it can, and reports each that it cannot."""

    def __init__(self, write: Writer) -> None:
        self._write = write
        self.code = 0

    def __call__(self, entries: Iterable[Entry]) -> Iterator[tuple[int, bytes]]:
        for number, entry in enumerate(entries, 1):
            try:
                entry.require()
                content = self._write(entry)
            except (InputError, UnsupportedError) as error:
                say(": ".join(filter(None, (entry.place, entry.error or str(error)))))
                self.code = USAGE
            else:
                yield (
                    number,
                    content.encode("utf-8", "replace") if isinstance(content, str) else content,
                )


def write_each(
    files: Iterable[tuple[int, str | bytes]],
    path: Path | None,
    suffix: str,
    single: bool,
    inputs: list[str],
    feeds: Iterable[Feed] = (),
) -> None:
    """One puzzle goes to a file or standard output; a set goes to a folder, as 1, 2, 3, ..."""
    if single and not (path and path.is_dir()):
        for _, content in files:
            write_file(path, content, inputs)
        return
    if path is None:
        raise InputError(f"a {suffix} file holds one puzzle; for a set, name a folder with -o")
    with folder_for(path, feeds):
        for number, content in files:
            write_file(path / f"{number}{suffix}", content, inputs)


def _writer(to: Target, engine: str, path: Path | None) -> Writer:
    from sudoku_cp.analysis.export import minizinc, models
    from sudoku_cp.formats import writing
    from sudoku_cp.formats.setters import toml
    from sudoku_cp.formats.setters.iss.writing import write_iss
    from sudoku_cp.formats.setters.link import write_link

    if to in ("dimacs", "cpsat"):
        models.settings_for("sat" if to == "dimacs" else "cpsat", engine)
    configured(engine)
    binary = bool(path and path.suffix in (".pb", ".bin") and not path.is_dir())
    neighbours = writing.Neighbours()

    def as_text(write: Callable[..., str], entry: Entry) -> str:
        return write(entry.require(), apart=neighbours.need_parting(entry.require())) + "\n"

    writers: dict[str, Writer] = {
        "line": partial(as_text, writing.write_line),
        "grid": partial(as_text, writing.write_grid),
        "json": lambda entry: json_line(puzzle_record(entry)).rstrip(),
        "csv": lambda entry: csv_line(puzzle_record(entry).values()),
        "toml": lambda entry: toml.write_toml(
            entry.require(), entry.name, entry.solution, author=entry.author, ruleset=entry.ruleset
        ),
        "fpuzzles": lambda entry: write_link(entry.require(), entry.name, entry.solution) + "\n",
        "iss": lambda entry: write_iss(entry.require()) + "\n",
        "dimacs": lambda entry: models.write_dimacs(entry.require(), engine),
        "cpsat": lambda entry: models.write_proto(entry.require(), engine, binary),
        "minizinc": lambda entry: minizinc.write_minizinc(entry.require()),
    }
    return writers[to]


def export(
    inputs: Inputs,
    to: Annotated[
        Target,
        Option(
            metavar="FORMAT",
            help="Puzzles: line, grid, json, csv, toml, fpuzzles, iss. "
            "Models: dimacs, cpsat, minizinc.",
        ),
    ],
    engine: Annotated[str, engine_option(help="Options for a dimacs or cpsat model.")] = AUTO,
    output: Annotated[
        Path | None,
        Option(
            "--output",
            "-o",
            metavar="PATH",
            help="A file; a folder for a set of models or TOML files.",
        ),
    ] = None,
) -> int:
    """Write puzzles in another format, or as models for other solvers.

    A format that cannot hold a puzzle's rules refuses it. The CP-SAT proto is text, or binary
    if the file's name ends in .pb.

    \b
    Example:
      sudoku-cp export puzzles/killer.toml --to dimacs --engine sat:encoding=ladder
    """
    feed, convert = Feed(inputs), _Converter(_writer(to, engine, output))
    if to in SUFFIXES:
        single = feed.is_single()
        write_each(convert(feed.entries()), output, SUFFIXES[to], single, inputs.sources, [feed])
        return convert.code
    with Output(output, inputs.sources, [feed]) as out:
        out.write({"json": "[", "csv": csv_line(PUZZLE_FIELDS)}.get(to, ""))
        for count, (_, content) in enumerate(convert(feed.entries())):
            out.write((b",\n" if count else b"\n") + content if to == "json" else content)
        out.write("\n]\n" if to == "json" else "")
        out.may_replace = not convert.code
    return convert.code


def render(
    inputs: Inputs,
    output: Annotated[
        Path | None,
        Option(
            "--output", "-o", metavar="PATH", help="FILE.svg, FILE.html, or a folder of pictures."
        ),
    ] = None,
    solution: Annotated[bool, Option("--solution", help="Draw the solution in.")] = False,
    timeout: Timeout = None,
) -> int:
    """Draw a puzzle as SVG, or a set as a printable HTML booklet.

    \b
    Example:
      sudoku-cp render puzzles/killer.toml -o killer.svg
    """
    from sudoku_cp.views.booklet import booklet
    from sudoku_cp.views.svg import draw

    feed, request = Feed(inputs), Request(timeout=timeout)
    suffix = output.suffix.lower() if output and not output.is_dir() else ""
    refuse_other_suffixes(output, "render", (".svg", *HTML))
    codes = {0}

    def solved(entry: Entry) -> Result:
        result = request(entry, Stop())
        if result.status != "unique":
            complain(result)
            codes.add((EXIT_CODES | {"unsolvable": NO}).get(result.status, 0))
        return result

    def picture(entry: Entry) -> str:
        result = solved(entry) if solution else Result(status="unique")
        note = None if result.status == "unique" else f"({result.status})"
        return draw(
            entry.require(), result.solution, caption=" ".join(filter(None, (entry.name, note)))
        )

    if suffix in HTML:
        with Output(output, inputs.sources, [feed]) as out:
            out.may_replace = False
            for part in booklet(map(solved, feed.entries())):
                out.write(part)
                out.may_replace = True
        return max(codes)
    single, convert = feed.is_single(), _Converter(picture)
    if suffix and not single:
        raise InputError("a .svg file holds one puzzle; for a set, name a .html file or a folder")
    write_each(convert(feed.entries()), output, ".svg", single, inputs.sources, [feed])
    return max(*codes, convert.code)
