"""Writing a table as NumPy's .npy or .npz. Nothing in them is pickled.

An array's header states its length and type, so the rows wait in a temporary file until the end.
"""

import io
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack
from math import prod
from tempfile import TemporaryFile
from typing import IO, Any, cast

import numpy as np
from numpy.typing import NDArray

from sudoku_cp.errors import UnsupportedError
from sudoku_cp.formats.columns.numbers import Numbers
from sudoku_cp.formats.frames import Column
from sudoku_cp.solving.result import Result
from sudoku_cp.views.columns import listed
from sudoku_cp.views.records import json_text
from sudoku_cp.views.tables import Gathering, Piece, Sink, Write


class _Spool:
    """One column's rows so far."""

    def __init__(self, name: str, file: IO[bytes]) -> None:
        self._name, self._file = name, file
        self._parts: list[tuple[int, np.dtype[Any] | None]] = []  # rows of nulls have no type
        self._shape: tuple[int, ...] | None = None

    def add(self, array: NDArray[Any] | None, rows: int) -> None:
        if array is not None:
            self._file.write(array.tobytes())
            self._shape = array.shape[1:]
        self._parts.append((rows, None if array is None else array.dtype))

    def require_fit(self, array: NDArray[Any] | None) -> None:
        if array is not None and self._shape not in (None, array.shape[1:]):
            raise _unlike(self._name)

    def dump(self) -> Iterator[bytes]:
        """The .npy file. A null is zeros, or NaN for a single number."""
        shape = self._shape or ()
        types = [dtype for _, dtype in self._parts if dtype is not None]
        dtype = np.result_type(*set(types)) if types else np.dtype("U1")
        has_nan = len(types) < len(self._parts) and not shape and dtype.kind in "biuf"
        dtype = np.dtype(float) if has_nan else dtype
        yield _header(dtype, (sum(rows for rows, _ in self._parts), *shape))
        self._file.seek(0)
        for rows, own in self._parts:
            if own is None:
                part = np.full(rows, np.nan) if has_nan else np.zeros((rows, *shape), dtype)
            else:
                part = np.frombuffer(self._file.read(rows * prod(shape) * own.itemsize), own)
            yield part.astype(dtype, copy=False).tobytes()


def _header(dtype: np.dtype[Any], shape: tuple[int, ...]) -> bytes:
    fields = {"descr": np.lib.format.dtype_to_descr(dtype), "fortran_order": False, "shape": shape}
    header = io.BytesIO()
    np.lib.format.write_array_header_1_0(header, fields)
    return header.getvalue()


class Npz(Gathering):
    """An array for each column."""

    def __init__(self, write: Write) -> None:
        super().__init__(write)
        self._files = ExitStack()
        self._spools: dict[str, _Spool] = {}

    def close(self) -> None:
        with self._files:
            try:
                super().close()
            finally:
                self._dump()

    def _begin(self, names: list[str], pieces: list[Piece]) -> None:
        for name in names:
            self._spools[name] = _Spool(name, self._files.enter_context(TemporaryFile()))  # noqa: SIM115

    def _write_pieces(self, names: list[str], pieces: list[Piece]) -> None:
        for piece in pieces:
            arrays = {name: _as_array(name, piece.column(name), piece.rows) for name in names}
            for name, array in arrays.items():
                self._spools[name].require_fit(array)
            for name, array in arrays.items():
                if piece.rows or array is not None:
                    self._spools[name].add(array, piece.rows)

    def _dump(self) -> None:
        with zipfile.ZipFile(cast("IO[bytes]", Sink(self._write)), "w") as archive:
            for name, spool in self._spools.items():
                with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                    member.writelines(spool.dump())


class Npy(Npz):
    """The one column that it is given."""

    def _dump(self) -> None:
        for spool in self._spools.values():
            for data in spool.dump():
                self._write(data)


def digit_fields(result: Result) -> dict[str, NDArray[np.uint8] | None]:
    """A record's grids, as an array has them. A blank is 0."""
    puzzle, solution = result.puzzle, result.solution
    return {
        "puzzle": np.array([d or 0 for d in puzzle.givens], np.uint8) if puzzle else None,
        "solution": np.array(solution.flat, np.uint8) if solution else None,
    }


def structured(columns: dict[str, NDArray[Any]]) -> NDArray[Any]:
    """Arrays as the fields of one."""
    fields = [(name, array.dtype, array.shape[1:]) for name, array in columns.items()]
    whole = np.empty(len(next(iter(columns.values()))), fields)
    for name, array in columns.items():
        whole[name] = array
    return whole


def _as_array(name: str, column: Column, rows: int) -> NDArray[Any] | None:
    """None if it is all nulls."""
    if isinstance(column, Numbers):
        array = column.array.copy()
        array[~column.present] = 0
        return array
    if isinstance(column, np.ndarray) or hasattr(column, "digits"):
        return np.asarray(column)
    values = listed(column, rows)
    kinds = set(map(type, values)) - {type(None)}
    if kinds == {np.ndarray}:
        return _stacked(name, values)
    if kinds and kinds <= {int, float, bool}:
        array = np.array(values, float if None in values else None)
        if array.dtype != object:
            return array
    texts = [v if isinstance(v, str) else "" if v is None else json_text(v) for v in values]
    return np.array(texts) if kinds else None


def _stacked(name: str, grids: list[NDArray[Any] | None]) -> NDArray[Any]:
    nothing = np.zeros_like(next(grid for grid in grids if grid is not None))
    if any(grid is not None and grid.shape != nothing.shape for grid in grids):
        raise _unlike(name)
    return np.array([nothing if grid is None else grid for grid in grids])


def _unlike(name: str) -> UnsupportedError:
    return UnsupportedError(f"the rows of {name!r:.40} differ in size, so no array can hold them")
