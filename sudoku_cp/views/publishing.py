"""The library's functions for writing, exporting and drawing puzzles."""

import io
import os
import warnings
from collections.abc import Iterable, Iterator, Sized
from functools import partial
from pathlib import Path
from typing import Any, Literal, TypeAlias, cast, overload

from sudoku_cp.engines.registry import AUTO
from sudoku_cp.engines.stop import Stop
from sudoku_cp.errors import InputError
from sudoku_cp.formats.entry import TYPED_KINDS, Entry
from sudoku_cp.formats.frames import is_table
from sudoku_cp.formats.reading import Item
from sudoku_cp.model.puzzle import Puzzle
from sudoku_cp.solving.api import PuzzleLike, as_entry, items_of, readable
from sudoku_cp.solving.request import Request
from sudoku_cp.solving.streams import BLOCK_SIZES
from sudoku_cp.views.exports import BINARY_SUFFIXES, SUFFIXES, Exporter, Target, format_for
from sudoku_cp.views.pictures import Form, Renderer, form_for
from sudoku_cp.views.rows import Converter
from sudoku_cp.views.tables import Write

Puzzles: TypeAlias = "PuzzleLike | Iterable[PuzzleLike]"
FileName: TypeAlias = str | os.PathLike[str]


def export(
    puzzles: Puzzles,
    to: Target | Literal["parquet", "npy", "npz"] | None = None,
    *,
    output: FileName | None = None,
    engine: str = AUTO,
    as_drawings: bool = False,
    solution: bool | None = None,
    timeout: float | None = None,
) -> str:
    """A puzzle, or a set, as the text that the command writes.

    It also goes to the file `output`, if one is named. `to` is by default what that name says, or
    else "toml". Parquet and NumPy's files are no text, so they go only to `output`.
    An `Entry` brings its name, author, rules text and solution. A format that cannot hold a
    puzzle's rules raises SudokuError. The other options are the command's flags of the same name.

    >>> export(Puzzle("1... .... .... ...2"), "iss")
    '.Shape~4x4.~R1C1_1~R4C4_2\\n'
    """
    form = format_for(to, None if output is None else Path(output)) or "toml"
    if form in TYPED_KINDS:
        if solution is not None:
            raise InputError("a table keeps the solutions that it has; `solution` is for text")
        _save_table(puzzles, form, output)
        return ""
    to = cast("Target", form)
    exporter = Exporter(to, engine, as_drawings=as_drawings, solution=solution, timeout=timeout)
    entries = _entries(puzzles)
    if to in SUFFIXES and len(entries) > 1:
        raise InputError(f"a {SUFFIXES[to]} file holds one puzzle, not {len(entries)}")
    content = b"".join(exporter.joined(map(exporter.write, entries)))
    if output is not None:
        is_binary = to == "cpsat" and Path(output).suffix in BINARY_SUFFIXES
        _save(output, Exporter(to, engine, binary=True).write(entries[0]) if is_binary else content)
    return content.decode()


@overload
def render(
    puzzles: Puzzles,
    to: Literal["png", "pdf"],
    *,
    output: FileName | None = None,
    solution: bool = False,
    timeout: float | None = None,
) -> bytes: ...
@overload
def render(
    puzzles: Puzzles,
    to: Literal["svg", "html"],
    *,
    output: FileName | None = None,
    solution: bool = False,
    timeout: float | None = None,
) -> str: ...
@overload
def render(
    puzzles: Puzzles,
    to: None = None,
    *,
    output: FileName | None = None,
    solution: bool = False,
    timeout: float | None = None,
) -> str | bytes: ...
def render(
    puzzles: Puzzles,
    to: Form | None = None,
    *,
    output: FileName | None = None,
    solution: bool = False,
    timeout: float | None = None,
) -> str | bytes:
    """A puzzle as a picture, or a set as a booklet: text for SVG and HTML, bytes for PNG and PDF.

    It also goes to the file `output`, if one is named. `to` is by default what that name says, or
    else "svg". `solution` draws the solution in. PNG and PDF need the `print` extra.

    >>> render("1... .... .... ...2", "svg")[:4]
    '<svg'
    """
    form = form_for(to, "" if output is None else Path(output).suffix)
    solve = partial(Request(timeout=timeout), stop=Stop())
    entries, renderer = _entries(puzzles), Renderer(form, solve, solution)
    if renderer.makes_booklet(is_single=len(entries) == 1):
        content = b"".join(renderer.booklet(entries))
    elif len(entries) == 1:
        content = renderer.picture(entries[0])
    else:
        raise InputError(f"a .{form} file holds one puzzle; for a set, ask for html or pdf")
    if output is not None:
        _save(output, content)
    return content if form in ("png", "pdf") else content.decode()


def _save_table(puzzles: Puzzles, form: str, output: FileName | None) -> None:
    if output is None:
        raise InputError(f"{form} is no text, so it needs a file: name one as `output`")
    content = io.BytesIO()
    converter = Converter(form, cast("Write", content.write), warnings.warn)
    for item in _items(puzzles):
        converter.add(readable(item) if isinstance(item, Entry) else item)
    converter.close()
    _save(output, content.getvalue())


def _items(puzzles: Any) -> Iterable[Item]:
    """As `_entries`, but a table, an array or a column is a set too, and comes in blocks."""
    has_rows = isinstance(puzzles, Sized) and not isinstance(puzzles, str) and len(puzzles) > 0
    if has_rows and (is_table(puzzles) or as_entry(puzzles).puzzle is None):
        return items_of(puzzles, BLOCK_SIZES)
    return _entries(puzzles)


def _entries(puzzles: Puzzles) -> list[Entry]:
    """One puzzle in any form, or several. Raises InputError unless there are some, all readable."""
    entries = list(map(readable, _members(puzzles)))
    if not entries:
        raise InputError("there is no puzzle to write")
    return entries


def _members(puzzles: Puzzles) -> Iterable[PuzzleLike]:
    """A list is a set if it holds puzzles, and is not itself the rows of a grid."""
    if isinstance(puzzles, Iterator):
        return cast("Iterator[PuzzleLike]", puzzles)
    whole = as_entry(cast("PuzzleLike", puzzles))
    if whole.puzzle is None and isinstance(puzzles, list | tuple):
        members = [item for item in puzzles if isinstance(item, Puzzle | Entry | str)]
        if len(members) == len(puzzles):
            return members
    return [whole]


def _save(output: FileName, content: bytes) -> None:
    try:
        Path(output).write_bytes(content)
    except OSError as error:
        raise InputError(f"cannot write {output}: {error.strerror}") from None
