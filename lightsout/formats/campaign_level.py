"""One level of a campaign pack, from its JSON fields."""

from collections.abc import Sequence
from typing import Annotated, Any, TypeAlias, get_args

import msgspec

from lightsout.board import Board
from lightsout.campaign.level import (
    DARKENING,
    TINT_SYMBOLS,
    CampaignLevel,
    Difficulty,
    Objective,
    ObjectiveType,
    Picture,
    Requirement,
    RequirementType,
    Sparks,
    UnlockType,
)
from lightsout.campaign.moves import parse_cell, parse_moves
from lightsout.campaign.pieces import PIECES
from lightsout.errors import InputError, located
from lightsout.formats.economy_file import StoredUnlock, unlocks
from lightsout.formats.schema import Amount, Name, Strict, converted
from lightsout.rules import Cell, Rules

MAX_SIDE = 6

TextRows: TypeAlias = list[str]  # such as [".#.", "###", ".#."]
Line: TypeAlias = Annotated[str, msgspec.Meta(max_length=200)]
Limit: TypeAlias = Annotated[int, msgspec.Meta(ge=1, le=600)]

_OBJECTIVE_FIELD = {
    "createPattern": "pattern",
    "clearSpecificColor": "color",
    "useOnlyPieces": "pieces",
    "clearAllBlocks": None,
}
_KINDS = (ObjectiveType, RequirementType, UnlockType, Difficulty)
_NAMES = (*PIECES, *TINT_SYMBOLS, *(name for kind in _KINDS for name in get_args(kind)))
_SPELLINGS = {name.lower(): name for name in _NAMES}


class _Objective(Strict):
    type: ObjectiveType
    target: Amount = 0
    pattern: tuple[str, ...] = ()
    color: str = ""
    pieces: tuple[str, ...] = ()


class _Requirement(Strict):
    type: RequirementType
    value: Amount = 0
    objective: _Objective | None = None


class _Sparks(Strict, rename="camel"):
    every: Limit
    lights: Annotated[list[str], msgspec.Meta(min_length=1, max_length=100)]
    max_lit: Limit


class _Level(Strict, rename="camel"):
    id: Limit
    title: Name
    description: Line
    board: TextRows
    objective: _Objective
    two_stars: Annotated[list[_Requirement], msgspec.Meta(min_length=1, max_length=4)]
    three_stars: Annotated[list[_Requirement], msgspec.Meta(min_length=1, max_length=4)]
    also: Annotated[tuple[_Objective, ...], msgspec.Meta(max_length=3)] = ()
    teach: Line = ""
    difficulty: Difficulty = "easy"
    states: Annotated[int, msgspec.Meta(ge=2, le=3)] = 2
    wrap: bool = False
    locked: tuple[str, ...] = ()
    tints: tuple[str, ...] = ()
    waves: Annotated[tuple[TextRows, ...], msgspec.Meta(max_length=9)] = ()
    pieces: Annotated[tuple[str, ...], msgspec.Meta(max_length=100)] = ()
    tray: Annotated[int, msgspec.Meta(ge=1, le=3)] = 3
    hold: bool = True
    sparks: _Sparks | None = None
    move_limit: Limit | None = None
    time_limit: Limit | None = None
    unlock: list[StoredUnlock] = msgspec.field(default_factory=lambda: [StoredUnlock("always")])
    run: str = ""


def parse_level(fields: object) -> CampaignLevel:
    """Make a level from its fields. Whether its run earns three stars is for `check_level`."""
    stored = converted(respelt(fields), _Level)
    rules = _rules(stored)
    with located("board"):
        board = _board(stored.board, rules)
    with located("waves"):
        waves = tuple(_board(rows, rules) for rows in stored.waves)
        if not all(wave.lit for wave in waves):
            raise InputError("every wave needs a light that is on")
    with located("tints"):
        legend = {".": ""} | {colour[0]: colour for colour in TINT_SYMBOLS}
        marks = _marks(stored.tints, rules, "".join(legend)) if stored.tints else ""
        tints = tuple(legend[mark] for mark in marks)
    with located("pieces"):
        _check_pieces(stored.pieces)
    objectives = []
    for name, objective in (("objective", stored.objective), *(("also", o) for o in stored.also)):
        with located(name):
            objectives.append(_objective(objective, rules, tints, stored.pieces))
    with located("twoStars"):
        two = tuple(_requirement(wanted, stored, rules, tints) for wanted in stored.two_stars)
    with located("threeStars"):
        three = tuple(_requirement(wanted, stored, rules, tints) for wanted in stored.three_stars)
    with located("sparks"):
        sparks = _sparks(stored.sparks, board) if stored.sparks else None
    with located("run"):
        run = parse_moves(stored.run)
    names = ("id", "title", "description", "teach", "difficulty")
    settings = ("pieces", "tray", "hold", "move_limit", "time_limit")
    level = CampaignLevel(
        **{name: getattr(stored, name) for name in (*names, *settings)},
        board=board,
        objectives=tuple(objectives),
        two_stars=two,
        three_stars=three,
        waves=waves,
        tints=tints,
        sparks=sparks,
        unlock=unlocks(stored.unlock),
        run=run,
    )
    if problem := _contradiction(level):
        raise InputError(problem)
    return level


def respelt(value: Any, key: object = "", depth: int = 6) -> Any:
    """Names of types, pieces and colours may be typed in any letter case."""
    if isinstance(value, str) and key in ("type", "pieces", "color", "difficulty"):
        return _SPELLINGS.get(value.strip().lower(), value)
    if depth and isinstance(value, dict):
        return {name: respelt(item, name, depth - 1) for name, item in value.items()}
    if depth and isinstance(value, list):
        return [respelt(item, key, depth - 1) for item in value]
    return value


def _rules(stored: _Level) -> Rules:
    height, width = len(stored.board), len(_tidy(stored.board[0])) if stored.board else 0
    if not (2 <= width <= MAX_SIDE and 2 <= height <= MAX_SIDE):
        raise InputError(f"board: a board is 2 to {MAX_SIDE} cells a side, not {width}×{height}")
    with located("locked"):
        marks = _marks(stored.locked, Rules(width, height), ".x") if stored.locked else ""
        if marks and "." not in marks:
            raise InputError("leave at least one cell to press")
    locked = frozenset(divmod(n, width) for n, mark in enumerate(marks) if mark == "x")
    return Rules(width, height, stored.states, wrap=stored.wrap, locked=locked)


def _tidy(row: str) -> str:
    return "".join(row.lower().split())


def _marks(rows: Sequence[str], rules: Rules, legal: str) -> str:
    """The marks of a grid that lies over the board, row by row."""
    if len(rows) != rules.height:
        raise InputError(f"there are {len(rows)} rows, but the board has {rules.height}")
    for number, row in enumerate(map(_tidy, rows), 1):
        if len(row) != rules.width:
            raise InputError(f"row {number} has {len(row)} cells, not {rules.width}")
        if stray := next((mark for mark in row if mark not in legal), None):
            place = f"row {number}, column {row.index(stray) + 1}"
            raise InputError(f"{place} is {stray!r}; use one of {' '.join(legal)}")
    return "".join(map(_tidy, rows))


def _picture(rows: Sequence[str], rules: Rules, extra: str = "") -> Picture:
    states = {".": 0, "#": 1} | {str(state): state for state in range(rules.states)}
    return tuple(map(states.get, _marks(rows, rules, "".join(states) + extra)))


def _board(rows: TextRows, rules: Rules) -> Board:
    return Board(rules, tuple(value or 0 for value in _picture(rows, rules)))


def _check_pieces(pieces: Sequence[str]) -> None:
    if unknown := [piece for piece in pieces if piece not in PIECES]:
        raise InputError(f"{unknown[0][:20]!r} is not one of {', '.join(PIECES)}")


def _objective(
    stored: _Objective, rules: Rules, tints: Sequence[str], queue: Sequence[str]
) -> Objective:
    needed = _OBJECTIVE_FIELD.get(stored.type, "target")
    for name in ("target", "pattern", "color", "pieces"):
        if bool(getattr(stored, name)) != (name == needed):
            raise InputError(f"{stored.type} {'needs' if name == needed else 'takes no'} {name!r}")
    with located(needed):
        pattern = _picture(stored.pattern, rules, "?") if stored.pattern else ()
        if set(pattern) == {None}:
            raise InputError("at least one cell must matter")
        if stored.color and stored.color not in tints:
            raise InputError(f"no cell in tints is {stored.color[:20]!r}")
        _check_pieces(stored.pieces)
        if missing := [piece for piece in stored.pieces if piece not in queue]:
            raise InputError(f"the level's pieces never deal {missing[0]}")
        if stored.type in ("surviveTime", "clearWithMoves"):
            converted(stored.target, Limit)
    return Objective(stored.type, stored.target, pattern, stored.color, stored.pieces)


def _requirement(
    stored: _Requirement, level: _Level, rules: Rules, tints: Sequence[str]
) -> Requirement:
    kind, kinds = stored.type, [goal.type for goal in (level.objective, *level.also)]
    is_bare = kind in ("noHoldsUsed", "noUndosUsed", "noBombsUsed", "specificObjective")
    if bool(stored.value) == is_bare:
        raise InputError(f"{kind} {'takes no' if stored.value else 'needs a'} value")
    if kind == "movesRemaining" and not (level.move_limit or "clearWithMoves" in kinds):
        raise InputError("movesRemaining needs a moveLimit")
    if kind == "timeRemaining" and not level.time_limit:
        raise InputError("timeRemaining needs a timeLimit")
    if not stored.objective:
        return Requirement(kind, stored.value)
    if kind != "specificObjective":
        raise InputError(f"{kind} takes no objective")
    if stored.objective.type in ("useOnlyPieces", "clearWithMoves", "surviveTime"):
        raise InputError(f"{stored.objective.type} shapes the whole run, so it cannot be a bonus")
    return Requirement(kind, 0, _objective(stored.objective, rules, tints, level.pieces))


def _sparks(stored: _Sparks, board: Board) -> Sparks:
    lights: list[tuple[Cell, ...]] = []
    for group in stored.lights:
        lights.append(tuple(map(parse_cell, group.split())))
        if not all(map(board.rules.contains, lights[-1])):
            raise InputError(f"lights: {group[:40]!r} reaches outside the board")
    if board.lit > stored.max_lit:
        raise InputError(f"maxLit: the board starts with {board.lit} lights on")
    return Sparks(stored.every, tuple(lights), stored.max_lit)


def _contradiction(level: CampaignLevel) -> str | None:
    kinds = [objective.type for objective in level.objectives]
    if len(set(kinds)) < len(kinds):
        return "also: each type of objective may appear once"
    if bool(level.sparks) != ("surviveTime" in kinds):
        return "sparks: sparks and a surviveTime objective go together"
    if level.sparks and (level.time_limit or level.waves or level.picture):
        return "sparks: a survival level has no timeLimit, waves or pattern"
    if level.picture and (level.waves or set(kinds) & set(DARKENING)):
        return "objective: a pattern goes with neither waves nor a board that must end dark"
    if not level.board.lit and not (level.picture or kinds == ["surviveTime"]):
        return "board: this objective needs a light that is on"
    return None
