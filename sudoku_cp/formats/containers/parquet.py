"""A Parquet file as batches of columns, a part of a row group at a time."""

from collections.abc import Iterator
from typing import Any, BinaryIO

from sudoku_cp.errors import InputError, import_extra
from sudoku_cp.formats.containers.batches import Batch, read_batches, rows_in_batch
from sudoku_cp.formats.entry import Origin, ReadOptions
from sudoku_cp.formats.frames import distinct_names
from sudoku_cp.formats.limits import MAX_RECORD_BYTES, TOO_LARGE
from sudoku_cp.formats.records import Piece

BUFFER_BYTES = 2**20  # with a buffer, a column of a row group is not read all at once
VALUE_BYTES = 8  # the most that a number takes, however well the file packs it


def read_parquet(file: BinaryIO, options: ReadOptions) -> "Iterator[Origin | Piece]":
    pyarrow, parquet = (import_extra(name, "parquet") for name in ("pyarrow", "pyarrow.parquet"))
    faults = (pyarrow.ArrowException, OSError, UnicodeError)
    try:
        table = parquet.ParquetFile(
            file, buffer_size=BUFFER_BYTES, pre_buffer=False, page_checksum_verification=True
        )
        metadata = table.schema_arrow.metadata or {}
        yield Origin(kind="parquet", metadata=tuple(metadata.items()))
        yield from read_batches(_batches(table, faults), options)
    except faults as error:
        raise _damaged(error) from None


def _batches(table: Any, faults: tuple[type[Exception], ...]) -> Iterator[Batch]:
    """Each row group is read by itself, so that a fault in one loses no row of another."""
    for group in range(table.num_row_groups):
        try:
            rows = rows_in_batch(_row_bytes(table.metadata.row_group(group)))
            for batch in table.iter_batches(rows, [group], use_threads=False):
                batch.validate(full=True)
                yield _as_batch(batch)
        except faults as error:
            raise _damaged(error) from None


def _as_batch(batch: Any) -> Batch:
    return dict(zip(distinct_names(batch.schema.names), batch.columns, strict=True))


def _row_bytes(group: Any) -> float:
    """What a row takes once it is unpacked, on average."""
    columns = map(group.column, range(group.num_columns))
    total = sum(max(c.total_uncompressed_size, VALUE_BYTES * c.num_values) for c in columns)
    row_bytes: float = total / max(group.num_rows, 1)
    if row_bytes > MAX_RECORD_BYTES:
        raise InputError(f"the rows are {TOO_LARGE}")
    return row_bytes


def _damaged(error: Exception) -> InputError:
    return InputError(
        f"the Parquet file is damaged or cut short: {' '.join(str(error).split()):.200}"
    )
