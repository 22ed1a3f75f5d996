"""An engine as `sudoku-cp engines` lists it."""

from collections.abc import Iterator
from typing import NamedTuple

from sudoku_cp.solving.isolation import Description
from sudoku_cp.views.terminal import safe

MARGIN = 23


class Listed(NamedTuple):
    name: str
    about: Description | None = None
    reason: str | None = None
    """What is said in place of `about`."""
    is_missing: bool = False

    def record(self) -> dict[str, object]:
        options = self.about.options if self.about else ()
        return {
            "name": self.name,
            "version": self.about.version if self.about else None,
            "reason": self.reason,
            "options": {
                option.name: {"default": option.default, "values": option.values}
                for option in options
            },
        }

    def text(self) -> str:
        return "".join(f"{safe(line)}\n" for line in self._lines())

    def _lines(self) -> Iterator[str]:
        if self.about is None:
            missing = "missing; " if self.is_missing else ""
            yield f"{self.name}: {missing}{self.reason}"
            return
        yield f"{self.name}: {self.about.summary} [{self.about.version}]"
        for option in self.about.options:
            setting = f"  {option.name}={option.default or ''} "
            needed = " (required)" if option.is_required else ""
            yield setting.ljust(MARGIN) + option.help + needed
            yield " " * MARGIN + f"values: {option.values}"
