"""ISS's bit strings, in base 64: a set of numbers, a table of pairs, and a state machine."""

import re
from base64 import urlsafe_b64encode
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import product
from string import ascii_lowercase, ascii_uppercase, digits
from typing import NamedTuple, TypeAlias

from sudoku_cp.errors import InputError
from sudoku_cp.model.machines.moves import BREAK, MAX_MOVES, TOO_MANY_MOVES, Symbol, write_moves

MAX_CODE = 400_000
"""The characters in one bit string."""
MAX_STATES = 2**16
MAX_SYMBOLS = 16

_ALPHABET = ascii_uppercase + ascii_lowercase + digits + "-_"
_SIX_BITS = {character: f"{number:06b}" for number, character in enumerate(_ALPHABET)}
_LISTED, _MASKED = range(2)
"""The two forms of a state: a list of its moves, or a mask of its symbols and a target each."""

_Exits: TypeAlias = list[tuple[int, int]]
"""The symbol and the target of each move from one state."""
_Field: TypeAlias = tuple[int, int]
"""A number, and how many bits it takes."""


class Machine(NamedTuple):
    """The fields of a StateMachine, but for its lines."""

    moves: str
    accept: tuple[int, ...]
    start: tuple[int, ...] = (0,)


def _sextets(code: str) -> list[str]:
    if len(code) > MAX_CODE:
        raise InputError(f"its code is longer than the limit of {MAX_CODE:,} characters")
    if stray := re.search(r"[^A-Za-z0-9_-]", code):
        raise InputError(f"its code holds {stray[0]!r}, which is not a character of base 64")
    return [_SIX_BITS[character] for character in code]


# Sets and pairs: the lowest bit of each character comes first


@lru_cache(maxsize=64)
def read_set(code: str) -> tuple[int, ...]:
    bits = "".join(sextet[::-1] for sextet in _sextets(code))
    return tuple(at for at, bit in enumerate(bits) if bit == "1")


@lru_cache(maxsize=256)
def read_pairs(code: str, values: range) -> tuple[tuple[int, ...], ...]:
    """A bit for each pair of values, in their order, says whether it is allowed."""
    allowed = set(read_set(code))
    return tuple(pair for at, pair in enumerate(product(values, repeat=2)) if at in allowed)


def write_pairs(pairs: Iterable[Sequence[int]], values: range) -> str:
    places = {values.index(a) * len(values) + values.index(b) for a, b in pairs}
    bits = sum(1 << place for place in places)
    return "".join(_ALPHABET[bits >> at & 63] for at in range(0, bits.bit_length(), 6))


# State machines: whole bytes, with the highest bit first


class _Bits:
    def __init__(self, code: str) -> None:
        bits = "".join(_sextets(code))
        self._bits, self._at = bits[: len(bits) // 8 * 8], 0

    def take(self, count: int) -> int:
        start, self._at = self._at, self._at + count
        if self._at > len(self._bits):
            raise InputError("its state machine is cut short")
        return int(self._bits[start : self._at] or "0", 2)

    def flags(self, count: int) -> list[int]:
        """Which of the next bits are set, counting from the last."""
        mask = self.take(count)
        return [at for at in range(mask.bit_length()) if mask >> at & 1]

    def is_spent(self) -> bool:
        """Whether only padding is left."""
        return self._bits.find("1", self._at) < 0


@lru_cache(maxsize=128)
def read_machine(code: str, values: range) -> Machine:
    """The starting states come first, and then the other states that accept."""
    if not code:
        return Machine("", ())
    bits = _Bits(code)
    form = bits.take(2)
    state_bits = bits.take(4) + 1
    symbols = bits.take(4) + 1
    if form not in (_LISTED, _MASKED):
        raise InputError("its state machine is in an unknown form")
    starts, others = bits.take(state_bits), bits.take(state_bits)
    accept = (*bits.flags(starts), *range(starts, starts + others))
    alphabet: list[Symbol] = [*values, BREAK]
    moves = []
    for state, symbol, to in _read_moves(bits, form, state_bits, symbols):
        if symbol < len(alphabet):
            moves.append((state, alphabet[symbol], to))
        if len(moves) > MAX_MOVES:
            raise InputError(TOO_MANY_MOVES)
    return Machine(write_moves(moves), accept, tuple(range(starts)))


def _read_moves(
    bits: _Bits, form: int, state_bits: int, symbols: int
) -> Iterator[tuple[int, int, int]]:
    count_bits = bits.take(4) if form == _LISTED else 0
    symbol_bits = (symbols - 1).bit_length()
    for state in range(MAX_STATES):
        if bits.is_spent():
            return
        if form == _MASKED:
            for symbol in bits.flags(symbols):
                yield state, symbol, bits.take(state_bits)
        else:
            for _ in range(bits.take(count_bits)):
                yield state, bits.take(symbol_bits), bits.take(state_bits)
    if not bits.is_spent():
        raise InputError(f"its state machine goes on beyond the limit of {MAX_STATES:,} states")


def write_machine(
    moves: Iterable[tuple[int, Symbol, int]],
    start: Iterable[int],
    accept: Iterable[int],
    values: range,
) -> str:
    """The states are numbered again: those that start, those that accept, then the others."""
    symbol_of = {symbol: at for at, symbol in enumerate([*values, BREAK])}
    listed = {(state, symbol_of[read], to) for state, read, to in moves if read in symbol_of}
    starts, accepting = list(dict.fromkeys(start)), dict.fromkeys(accept)
    others = sorted({state for source, _, to in listed for state in (source, to)})
    order = dict.fromkeys([*starts, *accepting, *others])
    number = {state: at for at, state in enumerate(order)}
    exits: list[_Exits] = [[] for _ in order]
    for state, symbol, to in sorted(listed):
        exits[number[state]].append((symbol, number[to]))
    symbols = 1 + max((symbol for _, symbol, _ in listed), default=0)
    state_bits = max(len(order).bit_length(), 1)
    if symbols > MAX_SYMBOLS or len(order) >= MAX_STATES:
        raise InputError("its state machine is beyond ISS's limits")

    is_deterministic = all(len(dict(pairs)) == len(pairs) for pairs in exits)
    form, write_states = (_MASKED, _masked) if is_deterministic else (_LISTED, _listed)
    sizes = [(form, 2), (state_bits - 1, 4), (symbols - 1, 4)]
    counts = [(len(starts), state_bits), (len(accepting.keys() - starts), state_bits)]
    accepting_starts = [(state in accepting, 1) for state in reversed(starts)]
    return _packed([*sizes, *counts, *accepting_starts, *write_states(exits, symbols, state_bits)])


def _masked(exits: Sequence[_Exits], symbols: int, state_bits: int) -> Iterator[_Field]:
    for pairs in exits:
        yield sum(1 << symbol for symbol, _ in pairs), symbols
        for _, to in pairs:
            yield to, state_bits


def _listed(exits: Sequence[_Exits], symbols: int, state_bits: int) -> Iterator[_Field]:
    count_bits = max(map(len, exits)).bit_length()
    move_bits = (symbols - 1).bit_length() + state_bits
    yield count_bits, 4
    for pairs in exits:
        yield len(pairs), count_bits
        for symbol, to in pairs:
            yield symbol << state_bits | to, move_bits


def _packed(fields: Iterable[_Field]) -> str:
    bits = "".join(f"{value:0{width}b}" for value, width in fields)
    bits += "0" * (-len(bits) % 8)
    data = int(bits, 2).to_bytes(len(bits) // 8)
    return urlsafe_b64encode(data).decode().rstrip("=")
