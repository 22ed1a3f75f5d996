"""Columns of numbers, and grids in them: flat, in rows, or one-hot."""

from dataclasses import dataclass, replace
from functools import cache
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sudoku_cp.errors import InputError
from sudoku_cp.formats.columns.texts import LARGEST, Bytes, Flags, Indexes
from sudoku_cp.formats.frames import Rows
from sudoku_cp.model.geometry import Geometry, size_for

SHAPES = "(n, 81) or (n, 9, 9), or one-hot (n, 81, 9), (n, 81, 10) or (n, 9, 9, 9), for any size"
SAMPLE_ROWS = 256
FEWEST_WITNESSES = 8  # so many grids do not all keep the rules by chance when they are misread
NO_DIGIT = 255


@dataclass(frozen=True)
class Numbers:
    """A column that has an array of one shape in each row, or else a null."""

    array: NDArray[Any]
    present: Flags

    @staticmethod
    def of(array: NDArray[Any]) -> "Numbers":
        return Numbers(array, np.ones(len(array), np.bool_))

    def __len__(self) -> int:
        return len(self.array)

    def __getitem__(self, rows: Rows) -> "Numbers":
        return Numbers(self.array[rows], self.present[rows])

    @property
    def ndim(self) -> int:
        return self.array.ndim

    def tolist(self) -> list[Any]:
        rows = zip(self.array.tolist(), self.present.tolist(), strict=True)
        return [row if is_present else None for row, is_present in rows]


@dataclass(frozen=True)
class NumberCoding:
    """Grids as arrays of one shape and type. A blank is 0, -1 or NaN."""

    size: int
    shape: tuple[int, ...]
    dtype: np.dtype[Any]
    classes: int = 0
    """If it is one-hot: the size, or one more where the first class is the blank."""
    are_classes_first: bool = False
    shift: int = 0
    """What has been added to every value, the blank too."""

    @staticmethod
    def of(array: NDArray[Any]) -> "NumberCoding | None":
        """The one that the shape of the array's rows gives, if any does."""
        shape, axes = array.shape[1:], tuple(side for side in array.shape[1:] if side != 1)
        if array.dtype.kind not in "biuf" or not axes:
            return None
        if size := _size_of(axes):
            return NumberCoding(size, shape, array.dtype) if array.dtype.kind != "b" else None
        for classes, grid, are_first in (axes[-1], axes[:-1], False), (axes[0], axes[1:], True):
            if (size := _size_of(grid)) and classes in (size, size + 1):
                return NumberCoding(size, shape, array.dtype, classes, are_first)
        return None

    def shifted_to_fit(self, column: Numbers) -> "NumberCoding":
        """Models' tokens often run from 1 to 10, and their classes from -1 to 8."""
        sample = column.array[:SAMPLE_ROWS][column.present[:SAMPLE_ROWS]]
        if self.classes or not sample.size:
            return self
        counts = {value: np.count_nonzero(sample == value) for value in (-1, 0, 1, self.size + 1)}
        house = len(sample) * self.size  # how often one digit occurs in full grids
        has_no_digit_one = counts[1] == 0 or counts[1] > house
        if counts[self.size + 1] and not counts[0] and not counts[-1] and has_no_digit_one:
            return replace(self, shift=1)
        is_full = counts[0] == house and len(sample) >= FEWEST_WITNESSES
        if counts[0] and sample.max() == self.size - 1 and (counts[-1] or is_full):
            return replace(self, shift=-1)
        return self

    def refuse_other_axes(self, column: Numbers) -> None:
        """Nothing in the shape (n, 9, 9, 9) says which axis is the digit's."""
        if self.classes != self.size or self.size**2 in self.shape:
            return
        sample, geometry = column[:SAMPLE_ROWS], Geometry.of(self.size)

        def sound_rows(coding: NumberCoding) -> int:
            digits, fits = coding.read(sample)
            return int(np.count_nonzero(fits & are_sound(digits, geometry)))

        if len(sample) < FEWEST_WITNESSES or 2 * sound_rows(self) > len(sample):
            return
        if sound_rows(replace(self, are_classes_first=True)) == len(sample):
            raise InputError(
                "the one-hot grids keep the rules only if the digit is their first axis, "
                "but it is read as the last; move it with np.moveaxis(array, 1, -1)"
            )

    def read(self, column: Numbers) -> tuple[Bytes, Flags]:
        if column.array.shape[1:] != self.shape:
            nothing = np.zeros((len(column), self.size**2), np.uint8)
            return nothing, np.zeros(len(column), np.bool_)
        digits = self._digits(column.array)
        if digits.max(initial=0) <= self.size:
            return digits, column.present.copy()
        return digits, column.present & (digits.max(axis=1) <= self.size)

    def write(self, digits: Bytes) -> NDArray[Any]:
        if not self.classes:
            values = digits.astype(np.int16) + self.shift if self.shift else digits
            return values.astype(self.dtype, copy=False).reshape(len(digits), *self.shape)
        hot = digits[:, :, None] == self._class_digits()
        hot = hot.swapaxes(1, 2) if self.are_classes_first else hot
        return np.asarray(hot, self.dtype).reshape(len(digits), *self.shape)

    def fault(self, row: NDArray[Any], *, is_negative_blank: bool = True) -> str:
        """Why a row of the right shape holds no grid."""
        faulty = self._digits(row[None])[0] > self.size
        at = int(np.argmax(faulty if is_negative_blank or self.classes else row.ravel() < 0))
        cell = Geometry.of(self.size).cells[at]
        if self.classes:
            return f"{cell} is not one-hot: a cell is all 0, but for at most one 1"
        return f"{cell}: {row.flat[at]} is outside {self.shift} to {self.size + self.shift}"

    def _class_digits(self) -> Bytes:
        return np.arange(self.size + 1, dtype=np.uint8)[-self.classes :]

    def _digits(self, array: NDArray[Any]) -> Bytes:
        """A cell that holds neither a digit nor a blank is above the size."""
        if self.classes:
            return self._from_one_hot(array)
        values = np.ascontiguousarray(array).reshape(len(array), self.size**2)
        if values.dtype.kind in "iu" and not self.shift:
            unsigned = values.view(values.dtype.str.replace("i", "u"))  # a negative one is large
            if unsigned.max(initial=0) <= self.size:
                return values.astype(np.uint8, copy=False)
        if self.shift:
            values = values.astype(np.float32) - self.shift
        with np.errstate(invalid="ignore"):
            digits: Bytes = values.astype(np.uint8)
        if (changed := digits != values).any():
            is_blank = np.isnan(values[changed]) | (values[changed] == -1) & (not self.shift)
            digits[changed] = np.where(is_blank, 0, NO_DIGIT)
        return digits

    def _from_one_hot(self, array: NDArray[Any]) -> Bytes:
        cells = self.size**2
        if self.are_classes_first:
            values = array.reshape(len(array), self.classes, cells).swapaxes(1, 2)
        else:
            values = array.reshape(len(array), cells, self.classes)
        hot = values == 1
        digits: Bytes = np.einsum("ijk,k->ij", hot.view(np.uint8), self._class_digits())
        ones = np.einsum("ijk->ij", hot.view(np.uint8))
        digits[ones > 1] = NO_DIGIT
        if np.count_nonzero(values != 0) != np.count_nonzero(hot):
            digits[((values != 0) & ~hot).any(axis=2)] = NO_DIGIT
        return digits


def _size_of(axes: tuple[int, ...]) -> int | None:
    """The size of a grid that is flat or square."""
    is_grid = len(axes) == 1 or (len(axes) == 2 and axes[0] == axes[1])
    return size_for(prod(axes)) if is_grid else None


def are_sound(grids: Bytes, geometry: Geometry) -> Flags:
    """For each grid, whether no digit repeats in a row, a column or a box."""
    return np.asarray(~houses_with_repeats(grids, geometry).any(axis=0))


def houses_with_repeats(grids: Bytes, geometry: Geometry) -> Flags:
    """For each house in turn, the grids in which it has a digit twice."""
    word = np.uint16 if geometry.size <= LARGEST else np.uint64  # a house's sum must fit
    bits = word(1) << (np.ascontiguousarray(grids.T) - 1)  # a blank's is shifted out
    held = bits[houses_of(geometry).T]
    return np.asarray(held.sum(axis=0, dtype=word) != np.bitwise_or.reduce(held))


@cache
def houses_of(geometry: Geometry) -> Indexes:
    """The cells of each row, then of each column, then of each box."""
    houses = (*geometry.rows, *geometry.columns, *geometry.boxes)
    return np.array([list(geometry.indexes(house)) for house in houses])
