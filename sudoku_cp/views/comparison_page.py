"""A comparison as one page that needs no network."""

from base64 import b64encode
from collections.abc import Iterator, Mapping, Sequence
from heapq import nlargest
from itertools import combinations, islice
from math import inf

from sudoku_cp.analysis.compare.api import Row
from sudoku_cp.analysis.compare.summary import time_of
from sudoku_cp.views import plots
from sudoku_cp.views.comparison import remarks, table_rows
from sudoku_cp.views.pages import figure, page, text
from sudoku_cp.views.svg import draw
from sudoku_cp.views.terminal import duration, heading, safe

MOST_SCATTERS, SLOWEST = 15, 6


def comparison_page(
    rows: Sequence[Row],
    timeout: float,
    batch_rates: Mapping[str, float],
    facts: Sequence[tuple[str, str]],
) -> str:
    head, *lines = table_rows(rows, timeout)
    body = [
        '<div class="scroll"><table>',
        _row(head, "th"),
        *(_row(line, "td") for line in lines),
        "</table></div>",
    ]
    body.append(
        "<p>PAR-2 is the mean time, with twice the time limit for each puzzle not decided.</p>"
    )
    body += [
        "<ul>",
        *(f"<li>{text(remark)}</li>" for remark in remarks(rows, batch_rates)),
        "</ul>",
    ]
    for title, figures in (
        ("Puzzles decided in a given time", _cacti(rows)),
        ("Puzzle by puzzle", _scatters(rows, timeout)),
        ("The slowest puzzles", _slowest(rows)),
    ):
        if drawn := list(figures):
            body += [f"<h2>{title}</h2>", '<div class="cards">', *drawn, "</div>"]
    body += ["<h2>To repeat this run</h2>", '<table class="facts">']
    body += [f"<tr><th>{text(name)}</th><td>{text(value)}</td></tr>" for name, value in facts]
    return page("Engines compared", [*body, "</table>"])


def _row(cells: Sequence[str], tag: str) -> str:
    return "<tr>" + "".join(f"<{tag}>{text(cell)}</{tag}>" for cell in cells) + "</tr>"


def _image(svg: bytes, description: str) -> str:
    return (
        f'<img alt="{text(description)}" src="data:image/svg+xml;base64,{b64encode(svg).decode()}">'
    )


def _times(rows: Sequence[Row]) -> dict[str, list[float | None]]:
    return {
        safe(column[0].engine): list(map(time_of, column)) for column in zip(*rows, strict=True)
    }


def _cacti(rows: Sequence[Row]) -> Iterator[str]:
    for name in dict.fromkeys(row[0].set for row in rows):
        times = _times([row for row in rows if row[0].set == name])
        if times := {engine: ts for engine, ts in times.items() if any(t and t != inf for t in ts)}:
            yield figure(
                _image(plots.cactus(times), f"Cactus plot of {name}"),
                f"{name}: lower and further right is better",
            )


def _scatters(rows: Sequence[Row], timeout: float) -> Iterator[str]:
    times = _times(rows)
    for one, other in islice(combinations(times, 2), MOST_SCATTERS):
        points = [
            (x, y)
            for x, y in zip(times[one], times[other], strict=True)
            if x is not None and y is not None
        ]
        if points:
            picture = _image(
                plots.scatter((one, other), points, timeout),
                f"Scatter plot of {one} against {other}",
            )
            yield figure(picture, f"Above the line, {one} is faster. Red was not decided.")


def _slowest(rows: Sequence[Row]) -> Iterator[str]:
    def cost(row: Row) -> tuple[int, float]:
        times = [time_of(measurement) or 0 for measurement in row]
        return times.count(inf), sum(time for time in times if time != inf)

    for row in nlargest(SLOWEST, rows, key=cost):
        if puzzle := row[0].puzzle:
            times = (
                f"{m.engine} "
                f"{duration(m.seconds or 0) if time_of(m) not in (None, inf) else m.status}"
                for m in row
            )
            yield figure(
                draw(puzzle, notes=False), " ".join([*heading(row[0]), f"({', '.join(times)})"])
            )
