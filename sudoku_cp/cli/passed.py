"""Copying rows of text into a file of their own kind."""

from codecs import BOM_UTF8
from typing import TYPE_CHECKING

from sudoku_cp.cli.output import Output
from sudoku_cp.formats.entry import Entry, Origin
from sudoku_cp.views.columns import json_lines
from sudoku_cp.views.records import json_line, puzzle_record
from sudoku_cp.views.rows import origin_of

if TYPE_CHECKING:
    from sudoku_cp.formats.reading import Item


class Copier:
    """Writes rows under their file's header, in the first file's encoding."""

    def __init__(self, output: Output) -> None:
        self._output = output
        self._encoding = "utf-8"
        self._header: bytes | None = None
        """That of the last row, less any byte order mark."""
        self._is_in_mid_line = False

    def add(self, item: "Item") -> None:
        self._write_header(origin_of(item))
        self._write(_verbatim(item).removeprefix(BOM_UTF8))  # the header has it

    def skip(self, entry: Entry) -> None:
        self._write_header(entry._origin)

    def _write_header(self, origin: Origin) -> None:
        """The first, and each that differs from the one before."""
        header = origin.header.removeprefix(BOM_UTF8)
        if self._header is None:
            self._encoding = origin.encoding
            self._write(origin.header)
        elif header != self._header:
            self._write(header)
        self._header = header

    def _write(self, text: bytes) -> None:
        if not text:
            return
        if self._is_in_mid_line:
            text = b"\n" + text
        self._is_in_mid_line = not text.endswith((b"\n", b"\r", BOM_UTF8))
        if self._encoding != "utf-8":  # a wide one, which the reader has turned into UTF-8
            text = text.decode(errors="replace").encode(self._encoding)
        self._output.write(text)


def _verbatim(item: "Item") -> bytes:
    """Records' own text. One from a JSON array, XML or a workbook becomes a JSON line."""
    if isinstance(item, Entry):
        return json_line(puzzle_record(item)).encode() if item._text is None else item._text
    from sudoku_cp.views.blocks import puzzle_columns

    if item.texts is None:
        return json_lines(puzzle_columns(item), len(item)).encode()
    return item.texts.joined()
