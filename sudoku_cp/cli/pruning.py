"""The command prune."""

import sys
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import TYPE_CHECKING, Annotated

from typer import Option

from sudoku_cp.cli.exporting import write_each
from sudoku_cp.cli.feed import Bar, Feed
from sudoku_cp.cli.generating import container_named, names_puzzle_file
from sudoku_cp.cli.options import Inputs, Jobs, Writing
from sudoku_cp.cli.output import Output, refuse_other_suffixes, say
from sudoku_cp.cli.report import EXIT_CODES, NO, UNKNOWN, USAGE, complain
from sudoku_cp.errors import InputError, UnsupportedError
from sudoku_cp.formats.entry import Entry
from sudoku_cp.solving.request import Request
from sudoku_cp.solving.streams import in_order
from sudoku_cp.views.exports import Exporter, Target
from sudoku_cp.views.records import csv_line, record_line
from sudoku_cp.views.terminal import name_some

if TYPE_CHECKING:
    from sudoku_cp.analysis.generate.pruning import Pruned


def prune(
    inputs: Inputs,
    writing: Writing,
    clues: Annotated[
        list[str] | None,
        Option(metavar="KIND", help="Drop only these: given, cage, dot, ... Repeatable."),
    ] = None,
    seed: Annotated[int, Option(metavar="S", help="Another seed tries them in another order.")] = 0,
    timeout: Annotated[float, Option(metavar="SECONDS", help="Time limit for each puzzle.")] = 60.0,
    jobs: Jobs = 1,
) -> int:
    """Drop a unique puzzle's redundant clues, until none is left.

    A variant is written as a puzzle file, and so is any puzzle to -o FILE.toml; a set of them goes
    to the folder that -o names. Exits 1 if a puzzle is not unique. If time runs out, the puzzle is
    written as far as it got, and the exit code is 3.

    \b
    Example:
      sudoku-cp prune puzzles/thermo.toml --clues given -o lean.toml
    """
    from sudoku_cp.analysis.generate.pruning import Pruned, Pruner, kinds_named

    task = Pruner(Request(timeout=timeout), seed, kinds_named(clues or ()))
    feed, path = Feed(inputs), writing.output
    if container := container_named(writing):
        raise InputError(f"prune writes text, not {container}; try --format csv or jsonl")
    single = feed.is_single()
    wants_file = names_puzzle_file(writing)
    if wants_file and not single:
        raise InputError("a .toml file holds one puzzle; for a set, name a folder with -o")
    run = _Run(feed, in_order(task, task.failed, feed.entries(), jobs), is_chatty=single)
    if wants_file or (writing.form is None and (run.has_variants() or (path and path.is_dir()))):
        refuse_other_suffixes(path, "for a variant, prune", [".toml"])
        write_each(run.written("toml"), path, ".toml", single, inputs.sources, [feed])
        return run.code
    form = writing.form or ("grid" if single else "line")
    with Output(path, inputs.sources, [feed]) as output:
        if form in ("line", "grid"):
            for _, content in run.written(form):
                output.write(content)
        else:
            output.write(csv_line(Pruned.FIELDS) if form == "csv" else "")
            for _, pruned in run.results():
                output.write(record_line(pruned.record(), form, Pruned.FIELDS))
        output.may_replace = not run.code
    return run.code


class _Run:
    """The results as they come. Each fault goes to standard error, and into the exit code."""

    def __init__(self, feed: Feed, done: Iterator[tuple[Entry, "Pruned"]], is_chatty: bool) -> None:
        self._feed, self._done, self._is_chatty = feed, done, is_chatty
        self.code = 0

    def has_variants(self) -> bool:
        """Whether the first puzzle needs a puzzle file. This waits for its result."""
        ahead = list(islice(self._done, 1))
        self._done = chain(ahead, self._done)
        puzzles = (pruned.puzzle for _, pruned in ahead if pruned.puzzle)
        return any(p.rules or p.geometry.variables or not p.geometry.is_usual for p in puzzles)

    def results(self) -> Iterator[tuple[Entry, "Pruned"]]:
        with Bar(wanted=not (sys.stdout and sys.stdout.isatty())) as bar:
            for number, (entry, pruned) in enumerate(self._done, 1):
                if not pruned.optimal:
                    bar.pause()
                    complain(pruned)
                    fault = (
                        UNKNOWN if pruned.optimal is False else EXIT_CODES.get(pruned.status, NO)
                    )
                    self.code = max(self.code, fault)
                yield entry, pruned
                bar.show(number, self._feed.share(number))

    def written(self, form: Target) -> Iterator[tuple[int, bytes]]:
        """Each pruned puzzle with its place in the set, and with its name, author and words."""
        exporter = Exporter(form)
        for number, (entry, pruned) in enumerate(self.results(), 1):
            if pruned.removed is None:
                continue
            stated = entry.solution if pruned.solution_matches else None
            try:
                yield number, exporter.write(replace(entry, puzzle=pruned.puzzle, solution=stated))
            except UnsupportedError:
                advice = "try --format jsonl, or name a .toml file or a folder with -o"
                complain(replace(pruned, reason=f"the {form} form cannot hold it; {advice}"))
                self.code = max(self.code, USAGE)
            else:
                if self._is_chatty:
                    say(f"removed {name_some(pruned.removed) or 'nothing'}")
