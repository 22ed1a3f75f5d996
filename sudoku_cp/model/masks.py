"""Sets of values as integers: bit v stands for value v."""

from collections.abc import Iterable, Sequence
from typing import TypeAlias

Mask: TypeAlias = int
Domains: TypeAlias = Sequence[Mask]


def mask_of(digits: Iterable[int]) -> Mask:
    mask = 0
    for digit in digits:
        mask |= 1 << digit
    return mask


def digits_of(mask: Mask) -> list[int]:
    """The values in a mask, rising.

    >>> digits_of(0b10110)
    [1, 2, 4]
    """
    digits = []
    while mask:
        lowest = mask & -mask
        digits.append(lowest.bit_length() - 1)
        mask ^= lowest
    return digits


def highest(mask: Mask) -> int:
    """The highest value in a mask; of a mask with one value, that value."""
    return mask.bit_length() - 1
