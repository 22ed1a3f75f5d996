"""The command prune."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import TYPE_CHECKING, Annotated

from typer import Option

from sudoku_cp.cli.exits import DONE, NOT_UNIQUE, UNKNOWN, USAGE, code_for
from sudoku_cp.cli.feed import Feed
from sudoku_cp.cli.messages import Faults, say
from sudoku_cp.cli.options import Inputs, Jobs, Writing
from sudoku_cp.cli.output import Output, refuse_other_suffixes, write_each
from sudoku_cp.cli.progress import Bar
from sudoku_cp.errors import InputError, UnsupportedError
from sudoku_cp.formats.entry import Entry
from sudoku_cp.model.puzzle import Puzzle
from sudoku_cp.solving.request import Request
from sudoku_cp.solving.streams import in_order
from sudoku_cp.views.exports import Exporter, Target
from sudoku_cp.views.record_writer import RecordWriter
from sudoku_cp.views.terminal import name_some

if TYPE_CHECKING:
    from sudoku_cp.analysis.generate.pruning import Pruned


def prune(
    inputs: Inputs,
    writing: Writing,
    clues: Annotated[
        list[str] | None,
        Option(metavar="KIND", help="Drop only such clues: given, cage, dot, ... Repeatable."),
    ] = None,
    seed: Annotated[int, Option(metavar="S", help="The order in which clues are tried.")] = 0,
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
    writing.require_text("prune")
    is_single = feed.is_single()
    if writing.names_puzzle_file and not is_single:
        raise InputError("a .toml file holds one puzzle; for a set, name a folder with -o")
    run = _Run(feed, in_order(task, task.failed, feed.entries(), jobs), is_chatty=is_single)
    names_files = writing.names_puzzle_file or (path is not None and path.is_dir())
    if writing.form is None and (names_files or run.has_variants()):
        refuse_other_suffixes(path, "for a variant, prune", [".toml"])
        write_each(run.written("toml"), path, ".toml", is_single, inputs.sources, [feed])
        return run.faults.code
    form = writing.form or ("grid" if is_single else "line")
    with Output(path, inputs.sources, [feed]) as output:
        if form in ("line", "grid"):
            for _, content in run.written(form):
                output.write(content)
        else:
            with RecordWriter(form, Pruned.FIELDS, output.write) as records:
                for _, pruned in run.results():
                    records.add(pruned)
        output.may_replace = run.faults.code == DONE
    return run.faults.code


class _Run:
    """The results as they come. Each fault goes to standard error, and into the exit code."""

    def __init__(self, feed: Feed, done: Iterator[tuple[Entry, "Pruned"]], is_chatty: bool) -> None:
        self._feed, self._done, self._is_chatty = feed, done, is_chatty
        self.faults = Faults()

    def has_variants(self) -> bool:
        """Whether the first puzzle needs a puzzle file. This waits for its result."""
        ahead = list(islice(self._done, 1))
        self._done = chain(ahead, self._done)
        return any(_is_variant(pruned.puzzle) for _, pruned in ahead if pruned.puzzle)

    def results(self) -> Iterator[tuple[Entry, "Pruned"]]:
        with Bar(wanted=not Output(None).is_terminal) as bar:
            for number, (entry, pruned) in enumerate(self._done, 1):
                if not pruned.optimal:
                    bar.pause()
                    self.faults.complain(_code(pruned), pruned)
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
                content = exporter.write(replace(entry, puzzle=pruned.puzzle, solution=stated))
            except UnsupportedError:
                advice = "try --format jsonl, or name a .toml file or a folder with -o"
                self.faults.say(USAGE, entry.place, f"the {form} form cannot hold it; {advice}")
                continue
            yield number, content
            if self._is_chatty:
                say(f"removed {name_some(pruned.removed) or 'nothing'}")


def _is_variant(puzzle: Puzzle) -> bool:
    geometry = puzzle.geometry
    return bool(puzzle.rules or geometry.variables or not geometry.is_usual)


def _code(unfinished: "Pruned") -> int:
    ran_out_of_time = unfinished.optimal is False
    return UNKNOWN if ran_out_of_time else code_for(unfinished.status, NOT_UNIQUE)
