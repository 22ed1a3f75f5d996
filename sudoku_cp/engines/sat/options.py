"""The options that shape a formula, whichever solver is given it."""

from dataclasses import dataclass

from sudoku_cp.engines.base import Option
from sudoku_cp.engines.sat.encodings import ENCODINGS, Encoding


def encoding_named(name: str) -> Encoding:
    """A built-in encoding, or a user's, which has then passed its check."""
    if name in ENCODINGS:
        return ENCODINGS[name]
    from sudoku_cp.engines.sat.vetting import vetted

    return vetted(name)


@dataclass(frozen=True)
class EncodingOption(Option):
    """One of the choices, or a user's encoding."""

    @property
    def values(self) -> str:
        return f"{super().values}, FILE.py:NAME"

    def read(self, text: str) -> str:
        if not self.is_foreign(text):
            return super().read(text)
        encoding_named(text)
        return text

    def is_foreign(self, value: str) -> bool:
        return ":" in value


CLAUSES = Option(
    "clauses",
    "extended",
    ("extended", "minimal"),
    "with or without the redundant half of exactly-one",
)
ENCODING = EncodingOption(
    "encoding", "auto", tuple(ENCODINGS), "at-most-one; auto is pairwise up to 32 literals"
)
