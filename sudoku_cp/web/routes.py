"""The requests that the page makes. Each brings all that is needed to answer it."""

import json
import re
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar, get_args

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from sudoku_cp.engines.registry import AUTO
from sudoku_cp.errors import InputError, SudokuError, UnsupportedError
from sudoku_cp.formats.entry import Entry, Kind, ReadOptions
from sudoku_cp.formats.setters.definition import load_json
from sudoku_cp.formats.stated import with_solution
from sudoku_cp.model.puzzle import Puzzle
from sudoku_cp.model.rules.paths import gap_in
from sudoku_cp.views.exports import Exporter
from sudoku_cp.views.publishing import render
from sudoku_cp.web import files, pictures
from sudoku_cp.web.answers import OFFERED_ENGINES, Inquiry
from sudoku_cp.web.drafts import Data, draft_of, read_draft, require_whole
from sudoku_cp.web.forms import rule_forms
from sudoku_cp.web.workers import Workers

T = TypeVar("T")

STATIC = Path(__file__).with_name("static")
MAX_REQUEST_BYTES = 16 * 2**20
"""Four times the largest puzzle file that can be read; a larger set is opened as FILE."""
EXPORTS = ("toml", "iss", "fpuzzles")


def application(file: files.PuzzleFile | None, workers: Workers) -> Starlette:
    app = Starlette(
        routes=[
            Route("/api/session", session),
            Route("/api/file", listed_file),
            Route("/api/open", listed_upload, methods=["POST"]),
            Route("/api/answers", answers, methods=["POST"]),
            Route("/api/picture", _with_json(picture), methods=["POST"]),
            Route("/api/step", _with_json(step), methods=["POST"]),
            Route("/api/export", _with_json(export), methods=["POST"]),
            Route("/api/save", save, methods=["POST"]),
            Mount("/", StaticFiles(directory=STATIC, html=True)),
        ],
        exception_handlers=dict.fromkeys((SudokuError, OSError, ClientDisconnect), _refusal),
        max_body_size=MAX_REQUEST_BYTES,
    )
    app.state.file, app.state.workers = file, workers
    return app


def session(request: Request) -> Response:
    """What the page needs before it can start."""
    file = request.app.state.file
    return _json(
        {
            "forms": rule_forms(),
            "engines": OFFERED_ENGINES,
            "formats": get_args(Kind),
            "maxRequestBytes": MAX_REQUEST_BYTES,
            "blank": draft_of(Entry(Puzzle())),
            "file": file and file.describe(),
        }
    )


def listed_file(request: Request) -> Response:
    start = _number(request, "start") or 0
    return _json(files.listing(_file(request).entries(), start))


async def listed_upload(request: Request) -> Response:
    """The puzzles in the request's body. The query holds the options of `read`."""
    query = request.query_params
    options = ReadOptions(
        size=_number(request, "size"),
        box=query.get("box"),
        symbols=query.get("symbols"),
        column=query.get("column"),
        solution_column=query.get("solution-column"),
        skip_rules=tuple(query.get("skip-rule", "").replace(",", " ").split()),
        per=query.get("per"),
        kind=query.get("from"),
    )
    entries = files.entries_in(await request.body(), query.get("name", ""), options)
    return _json(await run_in_threadpool(files.listing, entries, _number(request, "start") or 0))


async def answers(request: Request) -> Response:
    """A line of JSON for each finding, as it is made. Closing the request calls off the work."""
    body = await _body(request)
    inquiry = Inquiry(
        _part(body, "draft", dict),
        engine=body.get("engine", AUTO),
        cross_check=bool(body.get("crossCheck")),
        is_patient=bool(body.get("isPatient")),
    )

    async def lines() -> AsyncIterator[str]:
        async for news in request.app.state.workers.news_of(inquiry.run):
            yield json.dumps(news) + "\n"

    return StreamingResponse(lines(), media_type="application/x-ndjson")


def picture(body: Data) -> Data:
    """The draft as it stands, with what is wrong with its rules."""
    entry, places, faults = read_draft(_part(body, "draft", dict))
    puzzle = entry.require()
    return {
        "picture": pictures.picture(puzzle),
        "places": places,
        "faults": [fault._asdict() for fault in faults],
        "rules": [{"meaning": rule.describe(), "gap": gap_in(rule)} for rule in puzzle.rules],
        "boxes": puzzle.geometry.boxes,
    }


def step(body: Data) -> Data:
    puzzle = require_whole(_part(body, "draft", dict)).require()
    try:
        return {"picture": pictures.at_step(puzzle, _part(body, "steps", list))}
    except (LookupError, TypeError, ValueError, AttributeError):
        raise InputError("these are not steps of this puzzle") from None


def export(body: Data) -> Data:
    """A `solution` goes with a link, so that SudokuPad can tell a solver who has finished."""
    entry, to = require_whole(_part(body, "draft", dict)), body.get("to")
    if to == "svg":
        return {"text": render(entry, "svg"), "warnings": []}
    if to not in EXPORTS:
        raise InputError(f"the page exports svg, {', '.join(EXPORTS)}")
    if to == "fpuzzles":
        return _link(with_solution(replace(entry, solution=None), str(body.get("solution") or "")))
    return {"text": Exporter(to).write(entry).decode(), "warnings": []}


def _link(entry: Entry) -> Data:
    """Nothing is solved here: the link has the entry's solution, or none."""
    exporter = Exporter("fpuzzles", solution=None if entry.solution else False)
    warnings = [] if entry.solution else ["it holds no solution, as no unique one is known"]
    try:
        link = exporter.write(entry)
    except UnsupportedError:
        link = replace(exporter, as_drawings=True).write(entry)
        warnings.append("rules that f-puzzles lacks are in it as drawings and words only")
    return {"text": link.decode(), "warnings": warnings}


async def save(request: Request) -> Response:
    """Write FILE, if its `stamp` is still the one given, or if none is.

    The `path` is only compared, since a page may outlive its server and meet another.
    """
    body, file = await _body(request), _file(request)
    if body.get("path") != str(file.source):
        raise InputError(f"the server on this port now has another FILE, {file.source.name}")
    entry = await run_in_threadpool(require_whole, _part(body, "draft", dict))
    return _json({"stamp": await run_in_threadpool(file.save, entry, body.get("stamp"))})


def _with_json(answer: Callable[[Data], Data]) -> Callable[[Request], Awaitable[Response]]:
    async def endpoint(request: Request) -> Response:
        return _json(await run_in_threadpool(answer, await _body(request)))

    return endpoint


def _json(content: Data, status: int = 200) -> Response:
    """In ASCII, since a text from the page may hold half of a surrogate pair."""
    return Response(json.dumps(content), status, media_type="application/json")


def _refusal(request: Request, error: Exception) -> Response:
    status = 409 if isinstance(error, files.ChangedError) else 400
    return _json({"error": str(error), "key": getattr(error, "key", None)}, status)


async def _body(request: Request) -> Data:
    body = load_json((await request.body()).decode("utf-8", "replace"))
    if not isinstance(body, dict):
        raise InputError("the request must be a JSON object")
    return body


def _part(body: Data, key: str, kind: type[T]) -> T:
    part: Any = body.get(key)
    if not isinstance(part, kind):
        raise InputError(f"the request lacks its '{key}'")
    return part


def _number(request: Request, key: str) -> int | None:
    text = request.query_params.get(key)
    if text is not None and not re.fullmatch(r"[0-9]{1,9}", text):
        raise InputError(f"{key} is a whole number, not {text!r:.40}")
    return None if text is None else int(text)


def _file(request: Request) -> files.PuzzleFile:
    file: files.PuzzleFile | None = request.app.state.file
    if file is None:
        raise InputError("the server was started with no FILE")
    return file
