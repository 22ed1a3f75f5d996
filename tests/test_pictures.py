import json
import os
import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest
from helpers import (
    PUZZLES,
    SOLUTION,
    UNIQUE,
    cli,
    full_grid,
)
from rule_examples import EXAMPLES

import sudoku_cp
from sudoku_cp import Puzzle
from sudoku_cp.views.svg import draw

NASTY = '</title><script>alert("x")</script> & $x$'
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")

IN_WORDS = ("sum", "allowed", "expression", "any-of", "all-of", "repeat")
IN_WORDS += ("quadruple", "state-machine")  # unless they have a shape that can be drawn


def texts(svg):
    return [node.text for node in ElementTree.fromstring(svg).iterfind(".//{*}text")]


def test_puzzles_and_results_draw_themselves():
    assert "".join(texts(Puzzle(UNIQUE)._repr_svg_())) == UNIQUE.replace(".", "")
    assert "".join(texts(sudoku_cp.solve(UNIQUE)._repr_svg_())) == SOLUTION + "unique"
    assert "64" in texts(Puzzle(full_grid(64))._repr_svg_())


@pytest.mark.parametrize("rule", EXAMPLES, ids=str)
def test_every_rule_is_drawn_or_put_in_words(rule):
    puzzle = Puzzle(size=4, rules=[rule])
    words = " ".join(texts(draw(puzzle)))
    if draw(puzzle, notes=False) == draw(Puzzle(size=4)):
        assert rule.kind in IN_WORDS or not rule.is_clue
        assert all(cell in words for cell in getattr(rule, "cells", ()))
    assert rule.describe().split()[-1] in words


def test_names_stay_text(tmp_path):
    stdin = json.dumps({"name": NASTY, "puzzle": UNIQUE})
    assert NASTY in " ".join(texts(cli("render", stdin=stdin).stdout))
    assert cli("render", "-o", tmp_path / "book.html", stdin=stdin).returncode == 0
    assert "<script" not in (tmp_path / "book.html").read_text()


def test_a_report_draws_each_shape_once(tmp_path):
    path = tmp_path / "steps.html"
    assert cli("explain", PUZZLES / "killer.toml", "--report", path).returncode == 0
    page = path.read_text()
    names = re.findall(r' id="(\w+)"', page)
    assert len(set(names)) == len(names)
    assert set() < set(re.findall(r'<use href="#(\w+)"', page)) <= set(names)
    assert len(page) < 1_000_000


def in_browser(page, width):
    """What a real browser makes of a page, shown in a frame of that width."""
    frame = page.with_name("frame.html")
    frame.write_text(
        f"""<iframe src="{page.name}" width="{width}" height="800"></iframe><pre></pre><script>
        onload = () => {{
          const inner = frames[0].document, root = inner.documentElement;
          document.querySelector("pre").textContent = JSON.stringify({{
            overflow: root.scrollWidth - root.clientWidth,
            pictures: [...inner.querySelectorAll("figure > *:not(figcaption)")]
              .map(node => node.naturalWidth !== 0 && node.getBoundingClientRect().width > 100),
            scripts: inner.scripts.length,
          }});
        }}</script>"""
    )
    flags = (
        "headless disable-gpu disable-quic no-first-run disable-background-networking "
        "disable-component-update disable-sync allow-file-access-from-files dump-dom"
    )
    flags += " no-sandbox" * (hasattr(os, "geteuid") and os.geteuid() == 0)
    command = [
        CHROMIUM,
        *(f"--{flag}" for flag in flags.split()),
        f"--user-data-dir={page.parent / 'profile'}",
        frame.as_uri(),
    ]
    dom = subprocess.run(command, capture_output=True, text=True, timeout=120).stdout
    return json.loads(re.search(r"<pre>(.*?)</pre>", dom)[1])


@pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")
@pytest.mark.parametrize(
    ("command", "pictures"),
    [
        (["compare", "-e", "sat", "-e", "backtrack", "--report"], 4),
        (["render", "-o"], 4),
        (["explain", "--report"], 8),
    ],
)
def test_pages_in_a_browser(tmp_path, command, pictures):
    pytest.importorskip("matplotlib")
    source, page = tmp_path / "a <b> $c$.jsonl", tmp_path / "page.html"
    source.write_text(2 * (json.dumps({"name": NASTY, "puzzle": ".." + SOLUTION[2:]}) + "\n"))
    assert cli(*command, page, source).returncode == 0
    assert not re.search(r'(?:src|href)="(?!data:|#)', page.read_text())
    for width in (360, 1300):
        assert in_browser(page, width) == {
            "overflow": 0,
            "pictures": [True] * pictures,
            "scripts": 0,
        }
