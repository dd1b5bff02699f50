"""One level of a campaign pack, from its JSON fields."""

import re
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
    Requirement,
    RequirementType,
    Sparks,
    Unlock,
    UnlockType,
)
from lightsout.campaign.moves import PIECES, parse_cell, parse_moves
from lightsout.errors import InputError, located
from lightsout.formats.files import Amount, Name, Strict, converted
from lightsout.rules import Goal, Rules

MAX_ID = 99_999_999
MAX_SIDE = 6
TINT_MARKS = {".": ""} | {colour[0]: colour for colour in TINT_SYMBOLS}

TextRows: TypeAlias = Annotated[list[str], msgspec.Meta(min_length=1)]  # such as [".#.", "###"]
Sentence: TypeAlias = Annotated[str, msgspec.Meta(max_length=200)]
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


class _Unlock(Strict):
    type: UnlockType
    value: Annotated[int, msgspec.Meta(ge=0, le=MAX_ID)] = 0
    levels: Amount = 0

    def __post_init__(self) -> None:
        if bool(self.value) == (self.type in ("always", "premium")):
            raise InputError(f"{self.type} {'takes no' if self.value else 'needs a'} value")
        if self.levels and self.type != "packCompleted":
            raise InputError("only packCompleted takes levels")


Ways: TypeAlias = Annotated[tuple[_Unlock, ...], msgspec.Meta(min_length=1)]  # any will do
_ALWAYS = (_Unlock("always"),)


class _Objective(Strict):
    type: ObjectiveType
    target: Amount = 0
    pattern: tuple[str, ...] = ()
    color: str = ""
    pieces: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        needed = _OBJECTIVE_FIELD.get(self.type, "target")
        for name in ("target", "pattern", "color", "pieces"):
            if bool(given := getattr(self, name)) != (name == needed):
                raise InputError(f"{self.type} {'takes no' if given else 'needs'} {name!r}")
        if self.type in ("surviveTime", "clearWithMoves"):
            converted(self.target, Limit, "target")


class _Requirement(Strict):
    type: RequirementType
    value: Amount = 0
    objective: _Objective | None = None

    def __post_init__(self) -> None:
        kind, bonus = self.type, self.objective
        is_bare = kind in ("noHoldsUsed", "noUndosUsed", "noBombsUsed", "specificObjective")
        if bool(self.value) == is_bare:
            raise InputError(f"{kind} {'takes no' if self.value else 'needs a'} value")
        if bonus and kind != "specificObjective":
            raise InputError(f"{kind} takes no objective")
        if bonus and bonus.type in ("useOnlyPieces", "clearWithMoves", "surviveTime"):
            raise InputError(f"{bonus.type} shapes the whole run, so it cannot be a bonus")


class _Sparks(Strict, rename="camel"):
    every: Limit
    lights: Annotated[list[str], msgspec.Meta(min_length=1, max_length=100)]
    max_lit: Limit


class _Level(Strict, rename="camel"):
    id: Annotated[int, msgspec.Meta(ge=1, le=MAX_ID)]
    title: Name
    description: Sentence
    board: TextRows
    objective: _Objective
    two_stars: Annotated[list[_Requirement], msgspec.Meta(min_length=1, max_length=4)]
    three_stars: Annotated[list[_Requirement], msgspec.Meta(min_length=1, max_length=4)]
    also: Annotated[tuple[_Objective, ...], msgspec.Meta(max_length=3)] = ()
    teach: Sentence = ""
    sketch: Sentence = ""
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
    unlock: Ways = _ALWAYS
    run: str = ""

    def marks(self, rows: Sequence[str], legal: str) -> str:
        """Those of a grid that lies over the board, row by row; none if it has no rows."""
        width, height = len(tidy_row(self.board[0])), len(self.board)
        if rows and len(rows) != height:
            raise InputError(f"there are {len(rows)} rows, but the board has {height}")
        for number, row in enumerate(map(tidy_row, rows), 1):
            if len(row) != width:
                raise InputError(f"row {number} has {len(row)} cells, not {width}")
            if stray := next((mark for mark in row if mark not in legal), None):
                place = f"row {number}, column {row.index(stray) + 1}"
                raise InputError(f"{place} is {stray!r}; use one of {' '.join(legal)}")
        return "".join(map(tidy_row, rows))

    def picture(self, rows: Sequence[str], free: str = "") -> Goal:
        states = {".": 0, "#": 1} | {str(state): state for state in range(self.states)}
        return tuple(map(states.get, self.marks(rows, "".join(states) + free)))

    def boards(self) -> list[Board]:
        """The board, and then the waves."""
        width, height = len(tidy_row(self.board[0])), len(self.board)
        if not (2 <= width <= MAX_SIDE and 2 <= height <= MAX_SIDE):
            raise InputError(
                f"board: a board is 2 to {MAX_SIDE} cells a side, not {width}×{height}"
            )
        with located("locked"):
            if set(marks := self.marks(self.locked, ".x")) == {"x"}:
                raise InputError("leave at least one cell to press")
        locked = [cell for cell, mark in enumerate(marks) if mark == "x"]
        rules = Rules(width, height, self.states, wrap=self.wrap).with_locked(locked)
        boards: list[Board] = []
        for rows in (self.board, *self.waves):
            with located("waves" if boards else "board"):
                boards.append(Board(rules, tuple(state or 0 for state in self.picture(rows))))
        return boards


def parse_level(fields: object) -> CampaignLevel:
    """Make a level from its fields. Whether its run earns three stars is for `check_level`."""
    stored = converted(respelt(fields), _Level)
    board, *waves = stored.boards()
    with located("tints"):
        tints = tuple(TINT_MARKS[mark] for mark in stored.marks(stored.tints, "".join(TINT_MARKS)))
    with located("sketch"):
        read_sketch(stored.sketch)
    with located("run"):
        run = parse_moves(stored.run)
    if unknown := [piece for piece in stored.pieces if piece not in PIECES]:
        raise InputError(f"pieces: {unknown[0][:20]!r} is not one of {', '.join(PIECES)}")

    def objective(given: _Objective, place: str) -> Objective:
        with located(f"{place}: {_OBJECTIVE_FIELD.get(given.type)}"):
            if set(pattern := stored.picture(given.pattern, "?")) == {None}:
                raise InputError("at least one cell must matter")
            if given.color and given.color not in tints:
                raise InputError(f"no cell in tints is {given.color[:20]!r}")
            if missing := [piece for piece in given.pieces if piece not in stored.pieces]:
                raise InputError(f"the level's pieces never deal {missing[0][:20]}")
        return Objective(given.type, given.target, pattern, given.color, given.pieces)

    def requirements(given: list[_Requirement], place: str) -> tuple[Requirement, ...]:
        return tuple(
            Requirement(r.type, r.value, objective(r.objective, place) if r.objective else None)
            for r in given
        )

    first, others = objective(stored.objective, "objective"), stored.also
    names = ("id", "title", "description", "teach", "sketch", "difficulty")
    settings = ("pieces", "tray", "hold", "move_limit", "time_limit")
    unplayed = msgspec.structs.replace(
        stored, description="", teach="", sketch="", run="", unlock=_ALWAYS
    )
    level = CampaignLevel(
        **{name: getattr(stored, name) for name in (*names, *settings)},
        board=board,
        objectives=(first, *(objective(each, "also") for each in others)),
        two_stars=requirements(stored.two_stars, "twoStars"),
        three_stars=requirements(stored.three_stars, "threeStars"),
        waves=tuple(waves),
        tints=tints,
        sparks=_sparks(stored.sparks, board) if stored.sparks else None,
        unlock=tuple(Unlock(way.type, way.value, way.levels) for way in stored.unlock),
        run=run,
        setup=msgspec.to_builtins(unplayed),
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


def tidy_row(row: str) -> str:
    return "".join(row.lower().split())


def read_sketch(text: str) -> list[list[str] | str]:
    """Of a rule in pictures: the rows of each small board, and the pieces and signs between."""
    parts: list[list[str] | str] = []
    for word in text.split():
        rows = word.split("/")
        if all(re.fullmatch("[.1#?o@rRxX*]{1,6}", r) and len(r) == len(rows[0]) for r in rows):
            parts.append(rows)
        elif word in PIECES or re.fullmatch("<>|[>/=]|[+×:0-9]{1,5}", word):
            parts.append(word)
        else:
            kinds = "a board such as .#./#@#, a piece, or a sign such as >"
            raise InputError(f"{word[:20]!r} is not {kinds}")
    return parts


@located("sparks")
def _sparks(stored: _Sparks, board: Board) -> Sparks:
    lights = tuple(tuple(map(parse_cell, group.split())) for group in stored.lights)
    for text, group in zip(stored.lights, lights, strict=True):
        if not set(group) <= set(board.rules.layout.places):
            raise InputError(f"lights: {text[:40]!r} reaches outside the board")
    if board.lit > stored.max_lit:
        raise InputError(f"maxLit: the board starts with {board.lit} lights on")
    return Sparks(stored.every, lights, stored.max_lit)


def _contradiction(level: CampaignLevel) -> str | None:
    kinds = [objective.type for objective in level.objectives]
    if len(set(kinds)) < len(kinds):
        return "also: each type of objective may appear once"
    if not all(wave.lit for wave in level.waves):
        return "waves: every wave needs a light that is on"
    for name, wanted in (("twoStars", level.two_stars), ("threeStars", level.three_stars)):
        if not level.moves_allowed and any(each.type == "movesRemaining" for each in wanted):
            return f"{name}: movesRemaining needs a moveLimit"
        if not level.time_limit and any(each.type == "timeRemaining" for each in wanted):
            return f"{name}: timeRemaining needs a timeLimit"
    if bool(level.sparks) != ("surviveTime" in kinds):
        return "sparks: sparks and a surviveTime objective go together"
    if level.sparks and (level.time_limit or level.waves or level.picture):
        return "sparks: a survival level has no timeLimit, waves or pattern"
    if level.picture and (level.waves or set(kinds) & set(DARKENING)):
        return "objective: a pattern goes with neither waves nor a board that must end dark"
    if not level.board.lit and not (level.picture or kinds == ["surviveTime"]):
        return "board: this objective needs a light that is on"
    return None
