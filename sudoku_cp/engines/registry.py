"""The engines by name, and the `NAME[:key=value,...]` text that configures one."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pkgutil import resolve_name

from sudoku_cp.engines.base import Engine, Settings
from sudoku_cp.errors import InputError, UnsupportedError, is_interruption
from sudoku_cp.model.structure import Structure

ENGINES = {
    "cpsat": "sudoku_cp.engines.cpsat.engine:CpSat",
    "sat": "sudoku_cp.engines.sat.engine:Sat",
    "backtrack": "sudoku_cp.engines.backtrack.search:Backtrack",
    "native": "sudoku_cp.engines.native.engine:Native",
}
"""Where each built-in engine lives. None is imported until it is used. A line here puts an engine
in `--engine`, in `engines`, in the cross-check and in `compare`."""

AUTO = "auto"
PREPARED_KEPT = 8

_loaded: dict[str, type[Engine] | str] = {}
_local = threading.local()


def load(name: str) -> type[Engine]:
    """Import an engine, or say why it is missing."""
    if name not in ENGINES:
        raise InputError(f"unknown engine {name!r}; choose from {', '.join([AUTO, *ENGINES])}")
    path = ENGINES[name]
    if path not in _loaded:
        try:
            _loaded[path] = resolve_name(path)
        except ImportError as error:
            if is_interruption(error):
                raise KeyboardInterrupt from None
            _loaded[path] = f"engine {name} is not installed: {error}"
    engine = _loaded[path]
    if isinstance(engine, str):
        raise UnsupportedError(engine)
    return engine


def forget_prepared() -> None:
    """Drop this thread's prepared engines, and all that they have learnt."""
    _local.__dict__.pop("idle", None)


def is_installed(name: str) -> bool:
    try:
        load(name)
    except UnsupportedError:
        return False
    return True


def panel(structure: Structure) -> list["Configuration"]:
    """The built-in engines that can take a structure, each with its default options."""
    installed = filter(is_installed, ENGINES)
    return [Configuration(name) for name in installed if not load(name).refusal(structure)]


@dataclass(frozen=True)
class Configuration:
    """An engine's name and the options that were chosen for it."""

    name: str
    chosen: tuple[tuple[str, str], ...] = ()

    @staticmethod
    def parse(text: str) -> "Configuration":
        if not isinstance(text, str):
            raise InputError(f"an engine is named by text, such as 'sat', not {text!r:.40}")
        name, _, rest = text.strip().partition(":")
        options = {} if name == AUTO else {option.name: option for option in load(name).options}
        chosen: dict[str, str] = {}
        for item in filter(None, rest.split(",")):
            key, equals, value = (part.strip() for part in item.partition("="))
            if key not in options:
                known = f"its options are {', '.join(options)}" if options else "it has none"
                raise InputError(f"unknown option {key!r} for engine {name}; {known}")
            if not equals or key in chosen:
                raise InputError(f"option {key} takes one value, as {key}={options[key].default}")
            chosen[key] = options[key].read(value)
        configuration = Configuration(name, tuple(chosen.items()))
        if name != AUTO:
            load(name).check_settings(configuration.settings)
        return configuration

    @property
    def settings(self) -> Settings:
        defaults = {option.name: option.default for option in load(self.name).options}
        return defaults | dict(self.chosen)

    def __str__(self) -> str:
        options = ",".join(f"{key}={value}" for key, value in self.chosen)
        return f"{self.name}:{options}" if options else self.name

    @contextmanager
    def prepared(self, structure: Structure) -> Iterator[Engine]:
        """Lend this thread's engine for the structure. One that fails is not kept."""
        kind = load(self.name)
        if refusal := kind.refusal(structure):
            raise UnsupportedError(refusal)
        idle: dict[object, Engine] = _local.__dict__.setdefault("idle", {})
        key = (kind, self.chosen, structure)
        engine = idle.pop(key, None) or kind(structure.using(kind.takes), self.settings)
        yield engine
        idle[key] = engine
        if len(idle) > PREPARED_KEPT:
            del idle[next(iter(idle))]
