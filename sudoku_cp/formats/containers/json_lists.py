"""JSON's lists of digits as strings, since parsing 81 numbers takes longer than solving them."""

import re

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from sudoku_cp.formats.columns.texts import Bytes, TextCoding, Texts
from sudoku_cp.formats.layouts.symbols import OUTLINE

_DIGIT_LIST = re.compile(rb"\[[\s0-9,]*+(?:\[[\s0-9,]*+\][\s,]*+)*+\]")


def list_codings(sample: bytes) -> set[TextCoding]:
    """Of the lists in some text that are grids of digits."""
    outlines = set(_DIGIT_LIST.findall(sample.translate(OUTLINE)))
    codings = (TextCoding.of(Texts.of([outline.decode()])) for outline in outlines)
    return {coding for coding in codings if coding and b"," in coding.outline}


def quote_lists(data: bytes, codings: set[TextCoding]) -> bytes:
    """Write each list that has one of these codings as a string, padded to the same length."""
    if not codings:
        return data
    quoted = np.frombuffer(data, np.uint8).copy()
    openings = np.flatnonzero(quoted == ord("["))
    for coding in codings:
        length = len(coding.outline)
        starts = openings[openings + length <= len(data)]
        starts = starts[quoted[starts + length - 1] == ord("]")]
        digits, fits = coding.read(Texts(data, starts, starts + length))
        if fits.any():
            spans = sliding_window_view(quoted, length, writeable=True)
            spans[starts[fits]] = _as_strings(digits[fits], length)
    return quoted.tobytes()


def _as_strings(digits: Bytes, length: int) -> Bytes:
    """Each row in quotes, and then spaces up to the length."""
    strings = np.full((len(digits), length), ord(" "), np.uint8)
    end = 1 + digits.shape[1]
    strings[:, 0] = strings[:, end] = ord('"')
    strings[:, 1:end] = digits + ord("0")
    return strings
