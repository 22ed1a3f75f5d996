"""Sets of digits as integers: bit d - 1 stands for digit d."""

from collections.abc import Iterable, Sequence
from typing import TypeAlias

Mask: TypeAlias = int
Domains: TypeAlias = Sequence[Mask]


def mask_of(digits: Iterable[int]) -> Mask:
    return sum(1 << (digit - 1) for digit in set(digits))


def digits_of(mask: Mask) -> list[int]:
    """The digits in a mask, rising."""
    digits = []
    while mask:
        lowest = mask & -mask
        digits.append(lowest.bit_length())
        mask ^= lowest
    return digits
