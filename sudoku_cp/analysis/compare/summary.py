"""The figures of a comparison, and what is needed to repeat it."""

import hashlib
import os
import platform
import re
import shutil
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from math import ceil, inf
from pathlib import Path
from statistics import mean, median
from typing import NamedTuple

from sudoku_cp import __version__
from sudoku_cp.analysis.compare.api import Experiment, Row
from sudoku_cp.analysis.compare.bench import Measurement
from sudoku_cp.engines.registry import AUTO, Configuration
from sudoku_cp.errors import SudokuError
from sudoku_cp.solving.isolation import describe
from sudoku_cp.solving.result import DECIDED

VIRTUAL_BEST = "virtual best"
WORK = ("nodes", "conflicts", "variables", "constraints")


class Summary(NamedTuple):
    """One configuration on one set. A puzzle that it did not decide takes infinite time."""

    set: str
    engine: str
    decided: int
    timed_out: int
    failed: int
    unsupported: int
    median: float | None
    p95: float | None
    maximum: float | None
    par2: float | None
    """The mean, with twice the time limit for each puzzle that was not decided."""
    relative: float | None = None
    """PAR-2 over the best of the set; None unless it took every puzzle."""
    work: tuple[float | None, ...] = ()
    """The median of each of WORK, over the puzzles that it decided."""


def virtual_best(rows: Sequence[Row]) -> list[Measurement]:
    """For each puzzle, the fastest measurement: what a perfect choice of engine would achieve.

    Where the engines disagree, one of them is wrong, so that puzzle counts as failed.
    """

    def rank(measurement: Measurement) -> tuple[float, bool, bool]:
        time = time_of(measurement)
        return inf if time is None else time, time is None, measurement.status == "error"

    best = (replace(min(row, key=rank), engine=VIRTUAL_BEST) for row in rows)
    return [replace(m, status="error") if m.agreed is False else m for m in best]


def time_of(measurement: Measurement) -> float | None:
    if measurement.status in ("invalid", "unsupported"):
        return None
    return (measurement.seconds or 0.0) if measurement.status in DECIDED else inf


def summarise(rows: Sequence[Row], timeout: float) -> list[Summary]:
    found = []
    for name in dict.fromkeys(row[0].set or "" for row in rows):
        part = [row for row in rows if row[0].set == name]
        lines = [_summary(name, column, timeout) for column in zip(*part, strict=True)]
        best = min(
            (line.par2 for line in lines if line.par2 and not line.unsupported), default=None
        )
        if len(lines) > 1:
            lines.append(_summary(name, virtual_best(part), timeout)._replace(work=()))
        found += [
            s._replace(relative=s.par2 / best) if best and s.par2 and not s.unsupported else s
            for s in lines
        ]
    return found


def _summary(name: str, column: Sequence[Measurement], timeout: float) -> Summary:
    statuses: list[str] = [measurement.status for measurement in column]
    counts = (
        sum(s in DECIDED for s in statuses),
        *map(statuses.count, ("unknown", "error", "unsupported")),
    )
    times = sorted(time for time in map(time_of, column) if time is not None)
    figures: tuple[float | None, ...] = (None,) * 4
    if times:
        par2 = mean(2 * timeout if time == inf else time for time in times)
        figures = (median(times), times[ceil(0.95 * len(times)) - 1], times[-1], par2)
    work = tuple(_median_of(field, column) for field in WORK)
    return Summary._make((name, column[0].engine or "", *counts, *figures, None, work))


def _median_of(field: str, column: Sequence[Measurement]) -> float | None:
    values = (getattr(m, field) for m in column if m.status in DECIDED)
    known: list[float] = [value for value in values if value is not None]
    return median(known) if known else None


def provenance(experiment: Experiment, command: str, files: Iterable[str]) -> list[tuple[str, str]]:
    facts = [
        ("Command", command),
        ("sudoku-cp", __version__),
        ("Python", platform.python_version()),
    ]
    facts += [
        ("System", platform.platform()),
        ("Processor", f"{_processor()}, {os.cpu_count()} cores"),
    ]
    facts.append(
        (
            "Time limit",
            f"{experiment.timeout:g} s a puzzle; the median of {experiment.repeat} run(s)",
        )
    )
    for label, configuration in experiment.engines.items():
        if configuration.name != AUTO:
            facts.append((label, _engine_facts(configuration)))
    for name, entries in experiment.sets.items():
        if name in files and os.path.isfile(name):
            digest = _digest(name)
        else:
            digest = (
                hashlib.sha256("".join(f"{e.puzzle!r}\n" for e in entries).encode()).hexdigest()
                + " (of the puzzles as read)"
            )
        facts.append((name, f"{len(entries)} puzzles; SHA-256 {digest}"))
    return facts


def saved_provenance(command: str, files: Iterable[str], timeout: float) -> list[tuple[str, str]]:
    """Records do not say where they were measured, so this machine is not named."""
    facts = [("Command", command), ("Time limit", f"{timeout:g} s a puzzle")]
    for name in files:
        digest = f"; SHA-256 {_digest(name)}" if os.path.isfile(name) else ""
        facts.append((name, f"the records of an earlier run{digest}"))
    return facts


def _engine_facts(configuration: Configuration) -> str:
    """Its version and settings, and the digest of each file that it names."""
    try:
        about = describe(configuration)
    except SudokuError as error:
        return str(error)
    facts = [about.version, ", ".join(f"{key}={value}" for key, value in about.settings.items())]
    for value in (configuration.name, *about.settings.values()):
        program = value == about.settings.get("program") and shutil.which(value)
        if os.path.isfile(path := program or value.rpartition(":")[0]):
            facts.append(f"{path} has SHA-256 {_digest(path)}")
    return "; ".join(filter(None, facts))


def _digest(path: str) -> str:
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _processor() -> str:
    with suppress(OSError):
        if model := re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text()):
            return model[1]
    return platform.processor() or platform.machine()
