"""An open file to numbered lines, in bounded memory."""

import codecs
import io
import re
import select
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain
from typing import TYPE_CHECKING, Any, BinaryIO, TypeAlias, cast

from sudoku_cp.errors import InputError
from sudoku_cp.formats.limits import MAX_COPY_BYTES, MAX_RECORD_BYTES, MAX_SKIPPED_BYTES, TOO_LARGE
from sudoku_cp.formats.records import Fault, Line, Record

if TYPE_CHECKING:
    from sudoku_cp.formats.blocks import Block

Claim: TypeAlias = "Callable[[bytes, int], Iterator[Block | bytes]]"
"""Cuts whole lines, numbered from the first, into blocks and the stretches between them."""

CHUNK_BYTES = 2**20
HEAD_BYTES = 2**16
QUIET_SECONDS = 0.05  # a pipe that falls silent for this long is judged by what it has sent
ZIP, GZIP = b"PK\x03\x04", b"\x1f\x8b"
BINARY = {
    b"\x89PNG": "a PNG image",
    b"\xff\xd8\xff": "a JPEG image",
    b"GIF8": "a GIF image",
    b"%PDF": "a PDF document",
    b"\xd0\xcf\x11\xe0": "an old Office file; save it as .xlsx or .csv",
    b"\xfd7zXZ": "an xz archive; unpack it first",
    b"BZh9": "a bzip2 archive; unpack it first",
    b"ARROW1": "an Arrow file; save it as Parquet",
}
TYPED = {b"PAR1": "parquet", b"\x93NUMPY": "npy"}
"""The marks of the containers that are no text."""
_NO_TEXT = (ZIP, *BINARY, *TYPED)
NARROW = ["utf_8", "cp1252", "latin_1"]
WIDE = ["utf_16", "utf_32", "utf_16_le", "utf_16_be"]


def encoding_of(data: bytes, among: list[str]) -> str | None:
    """Puzzles are no natural language, so the best reading is the one with most plain symbols."""
    from charset_normalizer import from_bytes

    found = from_bytes(data, steps=1, chunk_size=0, cp_isolation=among, preemptive_behaviour=False)
    best = max(found, key=lambda text: sum(map(str(text).count, "123456789aeiou\n")), default=None)
    return best.encoding if best else None


def decode(raw: bytes, encoding: str | None = None) -> str:
    encoding = "ascii" if raw.isascii() else encoding or encoding_of(raw, NARROW)
    return raw.decode(encoding or "utf-8").removeprefix("\ufeff")


def is_text(data: bytes) -> bool:
    """Whether at most one byte in twenty is a control character."""
    controls = len(data) - len(data.translate(None, bytes([*range(9), *range(14, 26)])))
    return 20 * controls <= len(data)


class Stream:
    """An input as chunks of bytes in which ASCII stands for itself, and a head to judge it by."""

    def __init__(self, file: BinaryIO, progress: Callable[[int], None] | None = None) -> None:
        self._file, self._progress = file, progress
        self.fault: str | None = None  # why the chunks ended before the input did
        self.line: int | None = None  # where the lines ended
        self.is_live = False  # whether the next chunk may be long in coming
        self.encoding = "utf-8"  # what turns the chunks back into the input's own bytes
        self._is_whole_file = _is_at_start(file)  # so that it can be read again as it is
        self._start(self._read())
        if self.head.startswith(GZIP):
            self._is_whole_file = False
            self._start(self._gunzip(self.chunks()))
        is_marked = self.head.startswith((codecs.BOM_LE, codecs.BOM_BE))
        if (is_marked or not is_text(self.head)) and not self.head.startswith(_NO_TEXT):
            self.encoding = encoding_of(self.head[: len(self.head) // 4 * 4], WIDE) or "utf-8"
        if self.encoding in ("utf_16", "utf_32"):  # name the byte order, so that the mark is kept
            self.encoding += "_le" if self.head.startswith(codecs.BOM_LE) else "_be"
        if self.encoding != "utf-8":
            texts = codecs.iterdecode(self.chunks(), self.encoding, "replace")
            self._start(text.encode() for text in texts)

    def chunks(self) -> Iterator[bytes]:
        return chain([self.head], self._rest)

    def texts(self) -> Iterator[str]:
        """The chunks as text, with no character cut in two."""
        rest = b""
        for chunk in self.chunks():
            whole = (data := rest + chunk).rstrip(bytes(range(128, 256))) or data
            rest = data[len(whole) :]
            yield decode(whole)
        yield decode(rest)

    def whole(self, limit: int = MAX_RECORD_BYTES) -> bytes:
        """All of an input that is one record."""
        data = bytearray()
        for chunk in self.chunks():
            data += chunk
            if len(data) > limit:
                raise InputError(f"the file is longer than the limit of {limit // 2**20} MiB")
        if self.fault:
            raise InputError(self.fault)
        return bytes(data)

    @contextmanager
    def seekable(self) -> Iterator[BinaryIO]:
        """The whole input as a file: the input itself, or else a temporary copy."""
        if self._is_whole_file:
            self._file.seek(0)
            yield self._file
            return
        from tempfile import TemporaryFile

        with TemporaryFile() as copy:
            for chunk in self.chunks():
                copy.write(chunk)
                if copy.tell() > MAX_COPY_BYTES:
                    limit = f"the limit of {MAX_COPY_BYTES // 2**30} GiB"
                    raise InputError(f"piped or gzipped, it is longer than {limit}")
            copy.seek(0)
            yield cast("BinaryIO", copy)

    def lines(self, claim: "Claim | None" = None) -> "Iterator[Line | Record | Block]":
        """Each line; a faulty record in place of one that is too long; and the claimed blocks."""
        number = 1
        for chunk in self._whole_lines():
            if chunk is None:
                yield Record(Fault(f"the line is {TOO_LARGE}"), number)
                number += 1
            for part in claim(chunk, number) if chunk and claim else [chunk or b""]:
                if isinstance(part, bytes):
                    raws = part.splitlines(keepends=True)
                    # Of nothing but empty lines, one will do.
                    yield from numbered(raws if part.strip(b" \r\n") else raws[:1], number)
                    number += len(raws)
                else:
                    yield part
                    number += len(part)
        self.line = number

    def _whole_lines(self) -> Iterator[bytes | None]:
        """Chunks that end where a line does. None stands for one line that is too long."""
        rest, skipped = b"", 0
        for chunk in self.chunks():
            rest += chunk
            if skipped:
                end = re.search(rb"\r\n?|\n", rest) if b"\n" in rest or b"\r" in rest else None
                skipped, rest = (0, rest[end.end() :]) if end else (skipped + len(rest), b"")
                if skipped > MAX_SKIPPED_BYTES:
                    self.fault = f"a line is {TOO_LARGE}; the rest of the input was not read"
                    return
                if end:
                    yield None
            if cut := (rest.rfind(b"\n") + 1) or (rest.rfind(b"\r", 0, -1) + 1):
                yield rest[:cut]
                rest = rest[cut:]
            elif len(rest) > MAX_RECORD_BYTES:
                rest, skipped = b"", len(rest)
        if not self.fault:
            yield None if skipped else rest

    def _read(self) -> Iterator[bytes]:
        read, size = getattr(self._file, "read1", self._file.read), HEAD_BYTES
        try:
            while chunk := read(size):
                size = CHUNK_BYTES
                if self._progress:
                    self._progress(len(chunk))
                yield chunk.encode("utf-8", "replace") if isinstance(chunk, str) else chunk
        except (OSError, UnicodeError) as error:
            self.fault = f"cannot be read: {getattr(error, 'strerror', None) or error}"

    def _gunzip(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        import gzip
        import zlib

        packed: Any = _File(chunks)
        unpacked, gathered = gzip.GzipFile(fileobj=packed, mode="rb"), bytearray()
        try:
            while piece := unpacked.read1(CHUNK_BYTES):  # `read` would lose rows to a late fault
                gathered += piece
                if len(gathered) >= CHUNK_BYTES or not packed.unread:
                    yield bytes(gathered)
                    gathered.clear()
        except EOFError:
            self.fault = "the gzip data is cut short"
        except (gzip.BadGzipFile, zlib.error) as error:
            self.fault = f"the gzip data is damaged ({error})"
        yield bytes(gathered)

    def _start(self, chunks: Iterator[bytes]) -> None:
        self.head, self._rest, self.is_live = b"", chunks, False
        for chunk in chunks:
            self.head += chunk
            has_line = re.search(rb"(?m)^[^#\s].*\n", self.head)
            if len(self.head) >= HEAD_BYTES or (has_line and self._is_quiet()):
                self.is_live = not getattr(self._file, "seekable", bool)()
                return

    def _is_quiet(self) -> bool:
        try:
            return not select.select([self._file], [], [], QUIET_SECONDS)[0]
        except (OSError, ValueError, TypeError):  # not a pipe, or a system that cannot tell
            return False


def _is_at_start(file: BinaryIO) -> bool:
    is_seekable = isinstance(file, io.RawIOBase | io.BufferedIOBase) and file.seekable()
    return is_seekable and file.tell() == 0


def numbered(raws: list[bytes], first: int = 1) -> Iterator[Line]:
    """Files get joined from any sources, so lines that are not all UTF-8 are judged one by one."""
    data = b"".join(raws)
    shared = None if data.isascii() else encoding_of(data, NARROW[:1])
    for number, raw in enumerate(raws, first):
        yield Line(number, decode(raw, shared).rstrip("\r\n\x1a"), raw)


def lines_of(block: "Block") -> Iterator[Line]:
    """A block as lines again, for a container that meets it in the middle of something else."""
    return numbered(block.texts.raws() if block.texts else [], int(block.lines[0]))


class _File:
    """Chunks as a file again."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks, self.unread = chunks, memoryview(b"")

    def read(self, size: int) -> bytes:
        data = self.unread or memoryview(next(self._chunks, b""))
        self.unread = data[size:]
        return bytes(data[:size])
