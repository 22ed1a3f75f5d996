"""Writing a run of unique rows in one piece, byte for byte as they would be written singly."""

import re

import numpy as np

from sudoku_cp.formats.blocks import Bytes
from sudoku_cp.solving.blocks import UniqueRows
from sudoku_cp.solving.result import Result
from sudoku_cp.views.records import record_line


def write_rows(rows: UniqueRows, form: str) -> bytes:
    """Fill a template, a row of a matrix for each record. Zero bytes pad, and are then dropped."""
    block = rows.block
    if form == "line":
        return _fill([rows.solutions + ord("0"), b" unique\n"], len(rows))
    givens = block.givens[rows.start : rows.stop]
    names = block.names(rows.start, rows.stop)
    columns = {
        "line": _decimal(block.line + rows.start, len(rows)),
        "puzzle": givens + np.where(givens, np.uint8(ord("0")), np.uint8(ord("."))),
        "solution": rows.solutions + ord("0"),
    } | ({} if names is None else {"name": names})
    matches = None if block.stated is None else True
    fixed = Result(status="unique", file=block.file, solution_matches=matches, engine=rows.engine)
    mark = "~" * (len(block.file or "") + 1)  # too long to be part of the file's name
    template = record_line(
        fixed.record() | {key: f"{mark}<{key}>" for key in columns}, form, Result.FIELDS
    )
    pieces = re.split(f"{mark}<(\\w+)>", template.replace(f'"{mark}<line>"', f"{mark}<line>"))
    parts = [columns[piece] if at % 2 else piece.encode() for at, piece in enumerate(pieces)]
    return _fill(parts, len(rows)).replace(b"\0", b"")


def _fill(parts: list[bytes | Bytes], count: int) -> bytes:
    arrays = [
        np.broadcast_to(np.frombuffer(part, np.uint8), (count, len(part)))
        if isinstance(part, bytes)
        else part
        for part in parts
    ]
    return np.concatenate(arrays, axis=1).tobytes()


def _decimal(first: int, count: int) -> Bytes:
    shifted = (
        np.arange(first, first + count)[:, None] // 10 ** np.arange(len(str(first + count)))[::-1]
    )
    return np.where(shifted, shifted % 10 + ord("0"), 0).astype(np.uint8)
