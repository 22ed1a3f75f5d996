"""Bytes to lines: gzip, encodings and line ends, in bounded memory."""

import codecs
import re
import select
import unicodedata
import zlib
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import BinaryIO, NamedTuple

from sudoku_cp.errors import InputError
from sudoku_cp.formats.limits import MAX_RECORD_BYTES, MAX_SKIPPED_BYTES, TOO_LARGE

CHUNK_BYTES = 2**20
HEAD_BYTES = 2**16
QUIET_SECONDS = 0.05
"""A pipe that falls silent for this long is judged by what it has sent."""

ZIP = b"PK\x03\x04"
_GZIP = b"\x1f\x8b"
_BINARY = {
    b"\x89PNG": "a PNG image",
    b"\xff\xd8\xff": "a JPEG image",
    b"GIF8": "a GIF image",
    b"%PDF": "a PDF document",
    b"\xd0\xcf\x11\xe0": "an old Office file; save it as .xlsx or .csv",
    b"\xfd7zXZ": "an xz archive; unpack it first",
    b"BZh9": "a bzip2 archive; unpack it first",
    b"PAR1": "a Parquet table; save it as .csv",
}
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_PLAIN = (
    dict.fromkeys(range(0x2500, 0x2580), "+")
    | dict.fromkeys(map(ord, "│┃║┆┇┊┋╎╏¦‖"), "|")
    | dict.fromkeys(map(ord, "─━═┄┅┈┉╌╍\u2010\u2011\u2012\u2013\u2014\u2212"), "-")
    | dict.fromkeys(map(ord, "·•∙⋅・。□○"), ".")
    | dict.fromkeys(map(ord, "\u201c\u201d"), '"')
    | dict.fromkeys(map(ord, "\u2018\u2019"), "'")
    | dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f"), "")
)


class Line(NamedTuple):
    number: int
    raw: bytes
    """As in the file, in UTF-8, with its line end."""

    @property
    def text(self) -> str:
        return decode(self.raw).rstrip("\r\n\x1a")


def decode(raw: bytes) -> str:
    try:
        return raw.decode("utf-8-sig" if raw[:1] == b"\xef" else "utf-8")
    except UnicodeDecodeError:
        return raw.decode("cp1252", "replace")


def plain(text: str) -> str:
    """Replace full-width, box-drawing and typographic characters by their ASCII kin."""
    return text if text.isascii() else unicodedata.normalize("NFKC", text).translate(_PLAIN)


class Stream:
    """An input as UTF-8 chunks, with a head to judge its kind by."""

    def __init__(self, file: BinaryIO, progress: Callable[[int], None] | None = None) -> None:
        self._file, self._progress = file, progress
        self.encoding = "utf-8"
        self.head, self._rest = self._peek(self._read())
        if self.head.startswith(_GZIP):
            self.head, self._rest = self._peek(_gunzip(self.chunks()))
        if not self.head.startswith(ZIP):
            self.encoding = _encoding(self.head)
        if self.encoding != "utf-8":
            text = codecs.iterdecode(self.chunks(), self.encoding, "replace")
            self.head, self._rest = self._peek(piece.encode() for piece in text)

    def chunks(self) -> Iterator[bytes]:
        return chain([self.head], self._rest)

    def head_lines(self, most: int) -> list[Line]:
        lines = self.head[:HEAD_BYTES].splitlines(keepends=True)[:most]
        return [Line(*numbered) for numbered in enumerate(lines, 1)]

    def whole(self, limit: int = MAX_RECORD_BYTES) -> bytes:
        """All of an input that is one record."""
        data = bytearray()
        for chunk in self.chunks():
            data += chunk
            if len(data) > limit:
                raise InputError(f"the file is longer than the limit of {limit // 2**20} MiB")
        return bytes(data)

    def whole_lines(self) -> Iterator[bytes | None]:
        """Chunks that end where a line does. None stands for one line that is too long."""
        rest, skipped = b"", 0
        for chunk in self.chunks():
            rest += chunk
            if skipped:
                end = re.search(rb"\r\n?|\n", rest) if b"\n" in rest or b"\r" in rest else None
                skipped, rest = (0, rest[end.end() :]) if end else (skipped + len(rest), b"")
                if skipped > MAX_SKIPPED_BYTES:
                    raise InputError(f"a line is {TOO_LARGE}; the rest of the input was not read")
                if end:
                    yield None
            cut = (rest.rfind(b"\n") + 1) or (rest.rfind(b"\r", 0, -1) + 1)
            if cut:
                yield rest[:cut]
                rest = rest[cut:]
            elif len(rest) > MAX_RECORD_BYTES:
                rest, skipped = b"", len(rest)
        if skipped or rest:
            yield None if skipped else rest

    def _read(self) -> Iterator[bytes]:
        read = getattr(self._file, "read1", self._file.read)
        size = HEAD_BYTES
        while chunk := read(size):
            size = CHUNK_BYTES
            if self._progress:
                self._progress(len(chunk))
            yield chunk.encode("utf-8", "replace") if isinstance(chunk, str) else chunk

    def _peek(self, chunks: Iterable[bytes]) -> tuple[bytes, Iterator[bytes]]:
        head, rest = b"", iter(chunks)
        for chunk in rest:
            head += chunk
            if len(head) >= HEAD_BYTES or (re.search(rb"(?m)^[^#\s].*\n", head) and self._quiet()):
                break
        return head, rest

    def _quiet(self) -> bool:
        try:
            return not select.select([self._file], [], [], QUIET_SECONDS)[0]
        except (OSError, ValueError, TypeError):  # not a pipe, or a system that cannot tell
            return False


def _gunzip(chunks: Iterable[bytes]) -> Iterator[bytes]:
    inflater = zlib.decompressobj(31)
    try:
        for chunk in chunks:
            data = chunk
            while not inflater.eof or (data := data.lstrip(b"\0")):
                if inflater.eof:  # another member follows
                    inflater = zlib.decompressobj(31)
                piece = inflater.decompress(data, CHUNK_BYTES)
                data = inflater.unused_data if inflater.eof else inflater.unconsumed_tail
                if not piece and not data:
                    break
                yield piece
    except zlib.error as error:
        raise InputError(f"the gzip data is damaged ({error})") from None
    if not inflater.eof:
        raise InputError("the gzip data is cut short")


def _encoding(head: bytes) -> str:
    for magic, kind in _BINARY.items():
        if head.startswith(magic):
            raise InputError(f"binary file ({kind}), not puzzle text")
    encoding = next((name for mark, name in _MARKS.items() if head.startswith(mark)), "utf-8")
    sample = head[:2048]
    if encoding == "utf-8" and b"\0" in sample:  # UTF-16 with no mark reads as puzzle characters
        for wide in ("utf-16-le", "utf-16-be"):
            usual = re.findall(
                "[\t\n\r -~\xb7\u2501-\u257f\uff01-\uff5e]", sample.decode(wide, "replace")
            )
            if 4 * len(usual) > len(sample):
                encoding = wide
    text = sample.decode(encoding, "replace")
    if 20 * len(re.findall(r"[\0-\x08\x0e-\x19]", text)) > len(text):
        raise InputError("binary file, not puzzle text")
    return encoding
