"""The commands export and render: puzzles as other files."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Annotated, Literal, TypeAlias, cast

from typer import Option

from sudoku_cp.cli.feed import Feed
from sudoku_cp.cli.options import Inputs, Timeout, engine_option
from sudoku_cp.cli.output import Output, folder_for, say, write_file
from sudoku_cp.cli.report import EXIT_CODES, NO, USAGE, complain
from sudoku_cp.engines.registry import AUTO
from sudoku_cp.engines.stop import Stop
from sudoku_cp.errors import InputError, UnsupportedError
from sudoku_cp.formats.entry import TYPED_KINDS, Entry
from sudoku_cp.solving.request import Request
from sudoku_cp.solving.result import Result
from sudoku_cp.views.exports import BINARY_SUFFIXES, SUFFIXES, Exporter, Target, format_for
from sudoku_cp.views.pictures import Form, Renderer, form_for

Table: TypeAlias = Literal["parquet", "npy", "npz"]
"""The formats for data sets. They keep a table's other columns."""
BLOCK_SIZES = range(4, 10)


class _Converter:
    """Writes each entry that it can, and reports each that it cannot."""

    def __init__(self, write: Callable[[Entry], bytes]) -> None:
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
                yield number, content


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


def export(
    inputs: Inputs,
    to: Annotated[
        Literal[Target, Table] | None,
        Option(
            metavar="FORMAT",
            help="Puzzles: line, grid, json, csv, toml, fpuzzles, iss. "
            "Data sets: parquet, npy, npz. Models: dimacs, cpsat, minizinc.",
        ),
    ] = None,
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
    form = format_for(to, output if _suffix(output) else None)
    if form is None:
        raise InputError("name the format with --to")
    if form in TYPED_KINDS:
        if as_drawings or solution is not None:
            raise InputError(f"--as-drawings and --solution do not apply to {form}")
        return _export_table(inputs, form, output)
    to, codes = cast("Target", form), {0}

    def warn(entry: Entry, message: str) -> None:
        say(": ".join(filter(None, (entry.place, "warning", message))))
        codes.add(NO if solution else 0)

    binary = _suffix(output) in BINARY_SUFFIXES
    exporter = Exporter(to, engine, binary, as_drawings, solution, timeout, warn)
    feed, convert = Feed(inputs), _Converter(exporter.write)
    if to in SUFFIXES:
        single = feed.is_single()
        write_each(convert(feed.entries()), output, SUFFIXES[to], single, inputs.sources, [feed])
        return max(*codes, convert.code)
    with Output(output, inputs.sources, [feed]) as out:
        for part in exporter.joined(content for _, content in convert(feed.entries())):
            out.write(part)
        out.may_replace = not convert.code
    return max(*codes, convert.code)


def _export_table(inputs: Inputs, form: str, output: Path | None) -> int:
    from sudoku_cp.cli.rows import RowWriter

    _refuse_terminal(form, output)
    feed, code = Feed(inputs, blocks=BLOCK_SIZES), 0
    with RowWriter(output, inputs.sources, [feed], form=form) as rows:
        for item in feed.items():
            if isinstance(item, Entry) and item.error:
                say(": ".join(filter(None, (item.place, item.error))))
                code = USAGE
            else:
                rows.add(item)
        rows.output.may_replace = not code
    return code


def _refuse_terminal(form: str, output: Path | None) -> None:
    if Output(output).is_terminal:
        raise InputError(f"{form} is not text; name a file with -o")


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
    feed, request, codes = Feed(inputs), Request(timeout=timeout), {0}

    def solved(entry: Entry) -> Result:
        result = request(entry, Stop())
        if result.status != "unique":
            complain(result)
            codes.add((EXIT_CODES | {"unsolvable": NO}).get(result.status, 0))
        return result

    suffix = _suffix(output)
    form = form_for(to, suffix)
    if form in ("png", "pdf"):
        _refuse_terminal(form, output)
    renderer, single = Renderer(form, solved, solution), feed.is_single()
    is_folder = output is not None and not suffix and output != Path("-")
    if renderer.makes_booklet(single or is_folder):
        with Output(output, inputs.sources, [feed]) as out:
            out.may_replace = False
            for part in renderer.booklet(feed.entries()):
                out.write(part)
                out.may_replace = True
        return max(codes)
    if suffix and not single:
        raise InputError(
            f"a {suffix} file holds one puzzle; for a set, name a .html or .pdf file, or a folder"
        )
    convert = _Converter(renderer.picture)
    write_each(convert(feed.entries()), output, f".{form}", single, inputs.sources, [feed])
    return max(*codes, convert.code)


def _suffix(output: Path | None) -> str:
    """That of a file's name; a folder has none."""
    return output.suffix if output and not output.is_dir() else ""
