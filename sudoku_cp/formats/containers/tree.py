"""A nested value to its records, whether it came as JSON, as a literal or as XML."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from sudoku_cp.errors import InputError
from sudoku_cp.formats import records
from sudoku_cp.formats.containers import roles
from sudoku_cp.formats.containers.holdings import holding, holds_records, setter_in
from sudoku_cp.formats.containers.roles import GRIDS, Holds, content_of, find_names
from sudoku_cp.formats.entry import ReadOptions
from sudoku_cp.formats.frames import Frame
from sudoku_cp.formats.layouts import masks, nested, objects, unread
from sudoku_cp.formats.layouts.symbols import cell_text, has_blank
from sudoku_cp.formats.records import Aside, Board, Fault, Record, Setter, left_out
from sudoku_cp.model.geometry import MAX_SIZE, MIN_SIZE

NO_PUZZLE = Fault("the record holds no puzzle")
LONGEST_LABEL = 3  # characters; anything longer may be a broken puzzle
MOST_LABELS = 2  # beside one puzzle, such as its number and its level


def walk(value: Any, line: int, options: ReadOptions) -> Iterator[Record | Aside]:
    """The records in a value: it is one, or a set of them."""
    if isinstance(value, dict):
        yield from _walk_object(value, line, options)
    elif not isinstance(value, list):
        yield Record(content_of(cell_text(value)), line)
    elif record := nested.read_triples(value, options):
        yield record._replace(line=line)
    elif (found := nested.read_list(value, line, options)) is not None:
        yield from found
    elif unread.are_cages(value) and not holds_records(value, options):
        yield Aside(line, unread_rule="cages")
    else:
        yield from _walk_set(value, line, options)


def _walk_set(items: list[Any], line: int, options: ReadOptions) -> Iterator[Record | Aside]:
    labels = _labels(items)
    lines = getattr(items, "lines", [line] * len(items))
    for item, at in zip(items, lines, strict=True):
        if item in labels:
            yield left_out(at, str(item))
        elif isinstance(item, list) and len(item) < MIN_SIZE and not holds_records(item, options):
            yield Record(NO_PUZZLE, at)
        else:
            yield from walk(item, at, options)


def _labels(items: list[Any]) -> list[int | str]:
    """The short values of a list that has one other item, as in (7, [...])."""
    if len(items) > MOST_LABELS + 1 or getattr(items, "is_set", False):
        return []
    plain = [item for item in items if type(item) in (int, str)]
    labels = [item for item in plain if 0 < len(str(item)) <= LONGEST_LABEL]
    return labels if len(labels) == len(items) - 1 else []


def _walk_object(
    data: Mapping[str, Any], line: int, options: ReadOptions
) -> Iterator[Record | Aside]:
    if setter := setter_in(data):
        yield Record(setter, line)
        return
    holds = {
        key: Holds.OTHER if unread.may_hold_rule(key) else holding(value, options)
        for key, value in data.items()
    }
    if members := _members(holds, options):
        yield from _walk_members(data, members, holds, line, options)
        return
    try:
        yield _record(data, holds, line, options)
    except InputError as error:  # an option names a field that it lacks
        yield Record(Fault(str(error)), line)


def _members(holds: Mapping[str, Holds], options: ReadOptions) -> list[str]:
    """The fields that hold an object's records, if it is a set.

    It is one record instead if a name points at its puzzle, or it has only one.
    """
    puzzle_names = (options.column,) if options.column else roles.PUZZLE_NAMES
    named = {holds[key] for key in _keys(holds, puzzle_names)}
    names_its_puzzle = Holds.SET not in named and not named.isdisjoint(GRIDS)
    if "definition" in holds or names_its_puzzle:
        return []
    answers = _keys(holds, (*roles.SOLUTION_NAMES, options.solution_column or "solution"))
    members = [k for k in holds if holds[k] in (Holds.SET, Holds.PUZZLE) and k not in answers]
    has_set = any(holds[key] is Holds.SET for key in members)
    return members if has_set or (len(members) > 1 and not answers) else []


def _walk_members(
    data: Mapping[str, Any],
    members: list[str],
    holds: Mapping[str, Holds],
    line: int,
    options: ReadOptions,
) -> Iterator[Record | Aside]:
    """A member that is one puzzle is named by its key. Rules beside the members go for all."""
    rules = tuple(k for k in data if k not in members and unread.holds_rule(k, data[k]))
    beside = {key: data[key] for key in data if holds[key] is Holds.MASK}
    for key, value in data.items():
        if key in members:
            for piece in walk(value, line, options):
                if isinstance(piece, Record):
                    name = key if holds[key] is Holds.PUZZLE else piece.name
                    all_rules = piece.unread_rules + rules
                    piece = piece._replace(name=name, unread_rules=all_rules, waits=False)
                    piece = _minding_masks(piece, beside)
                yield piece
        elif key not in rules and (len(members) > 1 or holds[key] in (*GRIDS, Holds.SET)):
            yield Aside(line, f"the field {key!r:.40} was left out")


def _keys(data: Mapping[str, Any], wanted: Iterable[str]) -> list[str]:
    keys = tuple(data)
    return [keys[at] for at in find_names(keys, tuple(wanted))]


def _record(
    data: Mapping[str, Any], holds: dict[str, Holds], line: int, options: ReadOptions
) -> Record:
    """The puzzle in one field, with what the others add to it."""
    keys = tuple(data)
    *places, warnings = roles.choose(keys, tuple(holds.values()), options)
    puzzle, solution, title = (None if at is None else keys[at] for at in places)
    if puzzle is None:
        puzzle = next((key for key in data if nested.read_triples(data[key], options)), None)
    record = _puzzle_in(data, puzzle, line, options)
    is_whole = "definition" in data or isinstance(record.content, Setter)
    others = [] if is_whole else [key for key in data if key not in (puzzle, solution, title)]
    rules = tuple(key for key in others if unread.holds_rule(key, data[key]))
    lost = [key for key in others if holds[key] in (Holds.PUZZLE, Holds.SET) and key not in rules]
    warnings = warnings or tuple(f"the field {key!r:.40} was left out" for key in lost)
    if puzzle is not None and holds[puzzle] in GRIDS:
        beside = {key: data[key] for key in others if key not in (*rules, *lost)}
        record = _minding_masks(record, beside, is_full=holds[puzzle] is Holds.FULL)
    name = data.get(title or "")
    columns = {key: [value] for key, value in data.items()}
    puzzles = () if puzzle is None else (puzzle,)
    solutions = () if solution is None else (solution,)
    has_only_rules = rules and puzzle is None
    return record._replace(
        content=Fault(records.refusal(rules[0])) if has_only_rules else record.content,
        line=record.line if isinstance(record.content, Fault) else line,
        name=str(name) if type(name) in (str, int) else None,
        stated=nested.any_cells(data.get(solution or "")),
        warnings=record.warnings + warnings,
        unread_rules=record.unread_rules + rules,
        waits=False,
        row=(Frame(columns, puzzles, solutions, title), 0),
    )


def _minding_masks(record: Record, beside: Mapping[str, Any], *, is_full: bool = False) -> Record:
    """A board is refused if it is full, or if a mask that is named for its givens parts them."""
    cells = record.content.cells if isinstance(record.content, Board) else ()
    is_full = is_full or bool(cells and not has_blank(cells))
    for key, value in beside.items():
        if masks.marks_cells(key, value, cells):
            is_saved_game = objects.names_flag(key) and bool(cells and masks.as_mask(value))
            record = masks.doubted(record, key, is_refused=is_full or is_saved_game)
    return record


def _puzzle_in(data: Mapping[str, Any], key: str | None, line: int, options: ReadOptions) -> Record:
    """The puzzle in the field of this key. With no key, there may be a field for each row."""
    if isinstance(data.get("definition"), dict):
        return Record(Setter("definition", data["definition"]))
    value = _as_rows(data, options) if key is None else data[key]
    if isinstance(value, str):
        return Record(content_of(value, is_ours="definition" in data), line)
    if value is not None:
        found = list(walk(value, line, options))
        if len(found) == 1 and isinstance(found[0], Record):
            return found[0]
    return Record(NO_PUZZLE, line)


def _as_rows(data: Mapping[str, Any], options: ReadOptions) -> list[Any] | None:
    """An object's values, if they are the rows of a grid."""
    rows = list(data.values())
    if len(rows) > MAX_SIZE or nested.as_row(rows):
        return None
    return rows if holding(rows, options) in GRIDS else None
