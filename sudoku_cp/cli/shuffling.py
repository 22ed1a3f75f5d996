"""The command shuffle."""

from typing import Annotated, Literal

from typer import Option

from sudoku_cp.cli.exits import DONE, USAGE
from sudoku_cp.cli.feed import Feed
from sudoku_cp.cli.messages import say
from sudoku_cp.cli.options import Inputs, OutputFile, Writing
from sudoku_cp.cli.progress import Bar
from sudoku_cp.cli.rows import RowWriter
from sudoku_cp.formats.entry import Entry
from sudoku_cp.model.geometry import MAX_SIZE, MIN_SIZE

MOST_COPIES = 10**9
"""Of one 9x9 puzzle, they would fill 82 GB."""


def shuffle(
    inputs: Inputs,
    copies: Annotated[
        int, Option(min=1, max=MOST_COPIES, metavar="N", help="How many of each puzzle.")
    ] = 1,
    seed: Annotated[
        int | None, Option(metavar="S", help="The same seed gives the same copies.")
    ] = None,
    form: Annotated[
        Literal["line", "jsonl", "csv"] | None,
        Option("--format", "-f", help="By default as -o's suffix says, or as the input is."),
    ] = None,
    output: OutputFile = None,
) -> int:
    """Write random equivalent puzzles, with their stated solutions and other columns.

    Digits are relabelled, lines reordered, and the grid perhaps transposed. A puzzle with variant
    rules or candidate limits is left out, with a message and exit code 2.

    \b
    Example:
      sudoku-cp shuffle puzzles/hard.txt --copies 3 --seed 1
    """
    from sudoku_cp.analysis.symmetry.copies import of_item, refusal
    from sudoku_cp.analysis.symmetry.moves import Shuffler

    chosen = Writing(form, output).chosen_form()
    feed = Feed(inputs, blocks=range(MIN_SIZE, MAX_SIZE + 1))
    writer = RowWriter(output, inputs.sources, [feed], form=chosen)
    shuffler = Shuffler(seed)
    written = left_out = 0
    with writer, Bar(wanted=not writer.output.is_terminal) as bar:
        for item in feed.items():
            if isinstance(item, Entry) and (fault := item.error or refusal(item.require())):
                bar.pause()
                say(item.place, fault)
                left_out += 1
                continue
            for copy in of_item(item, copies, shuffler):
                writer.add(copy)
                written += 1 if isinstance(copy, Entry) else len(copy)
                bar.show(written, feed.share(left_out + written // copies))
        writer.output.may_replace = written > 0
    return USAGE if left_out else DONE
