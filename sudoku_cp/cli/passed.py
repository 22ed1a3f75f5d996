"""Copying rows of text into a file of their own kind."""

import codecs
from typing import TYPE_CHECKING

from sudoku_cp.cli.output import Output
from sudoku_cp.formats.entry import Entry, Origin
from sudoku_cp.views.columns import json_lines
from sudoku_cp.views.records import json_line, puzzle_record
from sudoku_cp.views.rows import origin_of

if TYPE_CHECKING:
    from sudoku_cp.formats.reading import Item


def verbatim(item: "Item") -> bytes:
    """Records' own text. One from a JSON array, XML or a workbook becomes a JSON line."""
    if isinstance(item, Entry):
        return json_line(puzzle_record(item)).encode() if item._text is None else item._text
    from sudoku_cp.views.blocks import puzzle_columns

    if item.texts is None:
        return json_lines(puzzle_columns(item), len(item)).encode()
    return item.texts.joined()


class Copier:
    """Writes rows under their file's header, in the first file's encoding."""

    def __init__(self, output: Output) -> None:
        self.output = output
        self._origin: Origin | None = None
        self._open_line = False

    def add(self, item: "Item") -> None:
        self._copy(verbatim(item), origin_of(item))

    def skip(self, entry: Entry) -> None:
        self._copy(b"", entry._origin)

    def _copy(self, text: bytes, origin: Origin) -> None:
        text = text.removeprefix(codecs.BOM_UTF8)  # the header has it
        header = (
            origin.header if self._origin is None else origin.header.removeprefix(codecs.BOM_UTF8)
        )
        if self._origin is None or header != self._origin.header.removeprefix(codecs.BOM_UTF8):
            text = header + text
        self._origin = Origin(origin.header, (self._origin or origin).encoding)
        if text:
            text = b"\n" * self._open_line + text
            self._open_line = not text.endswith((b"\n", b"\r"))
            encoding = self._origin.encoding
            self.output.write(text if encoding == "utf-8" else text.decode().encode(encoding))
