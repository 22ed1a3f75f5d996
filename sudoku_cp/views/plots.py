"""The plots of a comparison, drawn by Matplotlib. Their size does not grow with the set."""

import io
from collections.abc import Mapping, Sequence
from math import inf
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import NullFormatter

from sudoku_cp.views.terminal import duration

CACTUS_POINTS = 400
_STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # engine and file names are plain text
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "grid.alpha": 0.25,
    "svg.hashsalt": "sudoku-cp",
}


def _log_axis(axis: Axis) -> None:
    axis.set_major_formatter(lambda seconds, _: duration(seconds))
    axis.set_minor_formatter(NullFormatter())


def _svg(figure: Figure) -> bytes:
    data = io.BytesIO()
    figure.savefig(
        data, format="svg", dpi=110, metadata={"Date": None, "Creator": None, "Type": None}
    )
    return data.getvalue()


def cactus(times: Mapping[str, Sequence[float | None]]) -> bytes:
    """For each configuration, how many puzzles it decided within each time."""
    with matplotlib.rc_context(_STYLE):
        figure = Figure(figsize=(4.8, 3.6 + 0.2 * len(times)), layout="constrained")
        axes = figure.subplots()
        for number, (engine, seconds) in enumerate(times.items()):
            decided = np.sort([time for time in seconds if time and time != inf])
            shown = np.unique(
                np.linspace(0, len(decided) - 1, min(len(decided), CACTUS_POINTS)).astype(int)
            )
            dashes = ("-", "--", ":")[number // 10 % 3]
            axes.plot(
                shown + 1,
                decided[shown],
                dashes,
                label=engine,
                marker="." if len(decided) < 50 else "",
            )
        axes.set(yscale="log", xlabel="puzzles decided", ylabel="time for each")
        _log_axis(axes.yaxis)
        figure.legend(loc="outside lower center", frameon=False, fontsize="small")
        return _svg(figure)


def scatter(names: tuple[str, str], points: Sequence[tuple[float, float]], timeout: float) -> bytes:
    """A dot for each puzzle. One that was not decided stands at the time limit, in red."""
    pairs = np.array(points)
    late = (pairs == inf).any(axis=1)
    pairs = np.where(pairs == inf, timeout, np.maximum(pairs, 1e-7))
    dots: dict[str, Any] = (
        {"markersize": 9, "alpha": 0.7} if len(pairs) < 500 else {"markersize": 4, "alpha": 0.4}
    )
    span = pairs.min() / 2, pairs.max() * 2
    with matplotlib.rc_context(_STYLE):
        figure = Figure(figsize=(4.2, 4), layout="constrained")
        axes = figure.subplots()
        axes.plot(span, span, color="grey", linewidth=0.8)
        for part, colour in ((pairs[~late], "tab:blue"), (pairs[late], "tab:red")):
            axes.plot(
                *part.T,
                ".",
                color=colour,
                **dots,
                markeredgewidth=0,
                rasterized=True,
            )
        axes.set(xscale="log", yscale="log", xlim=span, ylim=span, xlabel=names[0], ylabel=names[1])
        _log_axis(axes.xaxis)
        _log_axis(axes.yaxis)
        return _svg(figure)
