"""The figures of a comparison, and what is needed to repeat it."""

import hashlib
import os
import platform
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from math import ceil, inf
from pathlib import Path
from statistics import mean, median
from typing import NamedTuple

from sudoku_cp import __version__
from sudoku_cp.analysis.compare.api import Experiment, Row
from sudoku_cp.analysis.compare.bench import Measurement
from sudoku_cp.engines.registry import ENGINES, Configuration, load
from sudoku_cp.solving.result import DECIDED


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


def time_of(measurement: Measurement) -> float | None:
    if measurement.status in ("invalid", "unsupported"):
        return None
    return (measurement.seconds or 0.0) if measurement.status in DECIDED else inf


def summarise(rows: Sequence[Row], timeout: float) -> list[Summary]:
    found = []
    for name in dict.fromkeys(row[0].set or "" for row in rows):
        columns = zip(*(row for row in rows if row[0].set == name), strict=True)
        lines = [_summary(name, column, timeout) for column in columns]
        best = min((line.par2 for line in lines if line.par2 and not line.unsupported), default=1)
        found += [
            s._replace(relative=s.par2 / best) if s.par2 and not s.unsupported else s for s in lines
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
    return Summary._make((name, column[0].engine or "", *counts, *figures, None))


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
    for engine in experiment.engines:
        configuration = Configuration.parse(engine)
        if configuration.name in ENGINES:
            settings = ", ".join(f"{key}={value}" for key, value in configuration.settings.items())
            facts.append((engine, f"{load(configuration.name).version()}; {settings}"))
    for name, entries in experiment.sets.items():
        if name in files and os.path.isfile(name):
            with open(name, "rb") as file:
                digest = hashlib.file_digest(file, "sha256").hexdigest()
        else:
            digest = (
                hashlib.sha256("".join(f"{e.puzzle!r}\n" for e in entries).encode()).hexdigest()
                + " (of the puzzles as read)"
            )
        facts.append((name, f"{len(entries)} puzzles; SHA-256 {digest}"))
    return facts


def _processor() -> str:
    with suppress(OSError):
        if model := re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text()):
            return model[1]
    return platform.processor() or platform.machine()
