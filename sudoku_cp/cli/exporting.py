"""The commands export and render: puzzles as other files."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated, Literal, TypeAlias, cast

from typer import Option

from sudoku_cp.cli.exits import DONE, NO, USAGE, code_for
from sudoku_cp.cli.feed import Feed
from sudoku_cp.cli.messages import Faults
from sudoku_cp.cli.options import Inputs, Timeout, engine_option
from sudoku_cp.cli.output import STANDARD, Output, suffix_of, write_each
from sudoku_cp.cli.rows import RowWriter
from sudoku_cp.engines.registry import AUTO
from sudoku_cp.engines.stop import Stop
from sudoku_cp.errors import InputError, UnsupportedError
from sudoku_cp.formats.entry import TYPED_KINDS, Entry
from sudoku_cp.solving.request import Request
from sudoku_cp.solving.result import Result
from sudoku_cp.solving.streams import BLOCK_SIZES
from sudoku_cp.views.exports import BINARY_SUFFIXES, SUFFIXES, Exporter, Target, format_for
from sudoku_cp.views.pictures import Form, Renderer, form_for

Table: TypeAlias = Literal["parquet", "npy", "npz"]
"""The formats for data sets. They keep a table's other columns."""


def export(
    inputs: Inputs,
    to: Annotated[
        Literal[Target, Table] | None,
        Option(
            metavar="FORMAT",
            help="Puzzles: line, grid, json, csv, toml, fpuzzles, iss. "
            "Data sets: parquet, npy, npz. Models: dimacs, cpsat, minizinc. "
            "By default, what the name after -o says.",
        ),
    ] = None,
    engine: Annotated[
        str, engine_option(help="A model's options: those of sat for dimacs, or of cpsat.")
    ] = AUTO,
    output: Annotated[
        Path | None,
        Option(
            "--output",
            "-o",
            metavar="PATH",
            help="A file; a folder for a set of models or TOML files.",
        ),
    ] = None,
    as_drawings: Annotated[
        bool,
        Option(
            "--as-drawings",
            help="In a link, put a rule that f-puzzles lacks as a drawing and a sentence.",
        ),
    ] = False,
    solution: Annotated[
        bool | None,
        Option(
            "--solution/--no-solution",
            help="Work out the solution if none is stated, as a link does; or leave it out.",
        ),
    ] = None,
    timeout: Timeout = None,
) -> int:
    """Write puzzles in another format, or as models for other solvers.

    A format that cannot hold a puzzle's rules refuses it. The CP-SAT proto is text, or binary
    if the file's name ends in .pb.

    \b
    Example:
      sudoku-cp export puzzles/killer.toml --to dimacs --engine sat:encoding=ladder
    """
    suffix = suffix_of(output)
    form = format_for(to, output if suffix else None)
    if form is None:
        raise InputError("name the format with --to")
    if form in TYPED_KINDS:
        if as_drawings or solution is not None:
            raise InputError(f"--as-drawings and --solution do not apply to {form}")
        return _export_table(inputs, form, output)
    faults = Faults()

    def warn(entry: Entry, message: str) -> None:
        faults.say(NO if solution else DONE, entry.place, "warning", message)

    exporter = Exporter(
        cast("Target", form),
        engine,
        binary=suffix in BINARY_SUFFIXES,
        as_drawings=as_drawings,
        solution=solution,
        timeout=timeout,
        warn=warn,
    )
    feed = Feed(inputs)
    if form in SUFFIXES:
        is_single = feed.is_single()
        files = _converted(feed, exporter.write, faults)
        write_each(files, output, SUFFIXES[form], is_single, inputs.sources, [feed])
        return faults.code
    with Output(output, inputs.sources, [feed]) as file:
        contents = (content for _, content in _converted(feed, exporter.write, faults))
        for part in exporter.joined(contents):
            file.write(part)
        file.may_replace = faults.code != USAGE
    return faults.code


def _export_table(inputs: Inputs, form: str, output: Path | None) -> int:
    _refuse_terminal(form, output)
    feed, faults = Feed(inputs, blocks=BLOCK_SIZES), Faults()
    with RowWriter(output, inputs.sources, [feed], form=form) as rows:
        for item in feed.items():
            if isinstance(item, Entry) and item.error:
                faults.say(USAGE, item.place, item.error)
            else:
                rows.add(item)
        rows.output.may_replace = faults.code != USAGE
    return faults.code


def render(
    inputs: Inputs,
    output: Annotated[
        Path | None,
        Option(
            "--output",
            "-o",
            metavar="PATH",
            help="FILE.svg, .png, .pdf or .html, or a folder of pictures.",
        ),
    ] = None,
    solution: Annotated[bool, Option("--solution", help="Draw the solution in.")] = False,
    timeout: Timeout = None,
    to: Annotated[
        Form | None,
        Option(metavar="FORMAT", help="svg, png, pdf or html, where no file's name says which."),
    ] = None,
) -> int:
    """Draw a puzzle as SVG, PNG or PDF, or a set as a printable booklet in HTML or PDF.

    PNG and PDF need the 'print' extra.

    \b
    Example:
      sudoku-cp render puzzles/killer.toml -o killer.svg
    """
    feed, request, faults = Feed(inputs), Request(timeout=timeout), Faults()

    def solved(entry: Entry) -> Result:
        result = request(entry, Stop())
        if result.status != "unique":
            faults.complain(code_for(result.status, ["unsolvable"]), result)
        return result

    suffix = suffix_of(output)
    form = form_for(to, suffix)
    if form in ("png", "pdf"):
        _refuse_terminal(form, output)
    renderer, is_single = Renderer(form, solved, solution), feed.is_single()
    is_folder = output not in (None, STANDARD) and not suffix
    if renderer.makes_booklet(is_single or is_folder):
        with Output(output, inputs.sources, [feed]) as file:
            file.may_replace = False
            for part in renderer.booklet(feed.entries()):
                file.write(part)
                file.may_replace = True
        return faults.code
    if suffix and not is_single:
        raise InputError(
            f"a {suffix} file holds one puzzle; for a set, name a .html or .pdf file, or a folder"
        )
    pictures = _converted(feed, renderer.picture, faults)
    write_each(pictures, output, f".{form}", is_single, inputs.sources, [feed])
    return faults.code


def _converted(
    feed: Feed, convert: Callable[[Entry], bytes], faults: Faults
) -> Iterator[tuple[int, bytes]]:
    """Each puzzle that can be converted, with its number in the set. The others are faults."""
    for number, entry in enumerate(feed.entries(), 1):
        if entry.puzzle is None:
            faults.say(USAGE, entry.place, entry.error)
            continue
        try:
            content = convert(entry)
        except (InputError, UnsupportedError) as error:
            faults.say(USAGE, entry.place, str(error))
        else:
            yield number, content


def _refuse_terminal(form: str, output: Path | None) -> None:
    if Output(output).is_terminal:
        raise InputError(f"{form} is not text; name a file with -o")
