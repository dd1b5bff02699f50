"""A campaign level as data: its board, pieces, objectives, star requirements and lock."""

import zlib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, TypeAlias

from lightsout.board import Board
from lightsout.campaign.moves import Move
from lightsout.rules import Cell, Rules

ObjectiveType: TypeAlias = Literal[
    "reachScore",
    "clearLines",
    "createPattern",
    "surviveTime",
    "clearAllBlocks",
    "clearSpecificColor",
    "achieveCombo",
    "perfectClear",
    "useOnlyPieces",
    "clearWithMoves",
]
RequirementType: TypeAlias = Literal[
    "score",
    "movesRemaining",
    "timeRemaining",
    "noHoldsUsed",
    "noUndosUsed",
    "noBombsUsed",
    "perfectClears",
    "comboAchieved",
    "specificObjective",
]
UnlockType: TypeAlias = Literal[
    "always",
    "levelCompleted",
    "starsEarned",
    "playerLevel",
    "packCompleted",
    "premium",
    "coinPurchase",
]
Difficulty: TypeAlias = Literal["easy", "medium", "hard", "expert"]
Picture: TypeAlias = tuple[int | None, ...]  # a state for each cell; None where any will do

TINT_SYMBOLS = {"red": "▲", "green": "■", "blue": "◆"}
DARKENING = ("clearAllBlocks", "useOnlyPieces", "clearWithMoves")  # won by the last wave going dark


@dataclass(frozen=True)
class Objective:
    """`target` counts points, lines, seconds, combo length, perfect clears or moves."""

    type: ObjectiveType
    target: int = 0
    pattern: Picture = ()
    color: str = ""
    pieces: tuple[str, ...] = ()


@dataclass(frozen=True)
class Requirement:
    """For a star. A specificObjective asks for a bonus `objective`, or else just for the win."""

    type: RequirementType
    value: int = 0
    objective: Objective | None = None


@dataclass(frozen=True)
class Unlock:
    """One way in. A packCompleted with `levels` asks for only that many of pack `value`."""

    type: UnlockType
    value: int = 0
    levels: int = 0


@dataclass(frozen=True)
class Sparks:
    """`every` so many seconds the next group of `lights` comes on, round and round."""

    every: int
    lights: tuple[tuple[Cell, ...], ...]
    max_lit: int


@dataclass(frozen=True)
class CampaignLevel:
    """`title`, `description` and `teach` are source text, which the screens translate."""

    id: int
    title: str
    description: str
    board: Board
    objectives: tuple[Objective, ...]
    two_stars: tuple[Requirement, ...]
    three_stars: tuple[Requirement, ...]
    teach: str = ""
    difficulty: Difficulty = "easy"
    waves: tuple[Board, ...] = ()  # each follows a perfect clear
    tints: tuple[str, ...] = ()  # a colour or "" for each cell, if any cell has one
    pieces: tuple[str, ...] = ()  # the queue, which repeats; with none, every press is a plus
    tray: int = 3
    hold: bool = True
    sparks: Sparks | None = None
    move_limit: int | None = None
    time_limit: int | None = None
    unlock: tuple[Unlock, ...] = (Unlock("always"),)  # any one will do
    run: tuple[Move, ...] = ()  # earns three stars

    @property
    def rules(self) -> Rules:
        return self.board.rules

    @property
    def has_tray(self) -> bool:
        return bool(self.pieces)

    @property
    def has_hold(self) -> bool:
        return self.has_tray and self.hold

    def objective(self, kind: ObjectiveType) -> Objective | None:
        return next((found for found in self.objectives if found.type == kind), None)

    def target(self, kind: ObjectiveType) -> int:
        """0 if the level has no such objective."""
        return found.target if (found := self.objective(kind)) else 0

    def allows(self, piece: str) -> bool:
        only = self.objective("useOnlyPieces")
        return only is None or piece in only.pieces

    @cached_property
    def moves_allowed(self) -> int | None:
        return min(filter(None, (self.move_limit, self.target("clearWithMoves"))), default=None)

    @cached_property
    def seconds_allowed(self) -> int | None:
        """When the clock stops; None for an untimed level, which needs no ticks."""
        return self.target("surviveTime") or self.time_limit

    @cached_property
    def picture(self) -> Picture | None:
        """What a createPattern level shows beside the board."""
        return found.pattern if (found := self.objective("createPattern")) else None

    @cached_property
    def aim(self) -> Picture:
        """The board that progress is measured toward: the picture, one colour off, or darkness."""
        colour = self.objective("clearSpecificColor")
        needs_dark = any(o.type in (*DARKENING, "perfectClear") for o in self.objectives)
        if not colour or needs_dark:
            return self.picture or (0,) * self.rules.cell_count
        rest = self.picture or (None,) * self.rules.cell_count
        return tuple(0 if t == colour.color else v for t, v in zip(self.tints, rest, strict=True))

    @cached_property
    def line_masks(self) -> tuple[int, ...]:
        """Each row and then each column, with a bit for each of its cells."""
        width, count = self.rules.width, self.rules.cell_count
        rows = (range(start, start + width) for start in range(0, count, width))
        columns = (range(start, count, width) for start in range(width))
        return tuple(map(mask_of, (*rows, *columns)))

    @property
    def fingerprint(self) -> str:
        """Changes with anything that changes how the level plays, and is the same on any host."""
        return self.fingerprints[0]

    @cached_property
    def fingerprints(self) -> tuple[str, ...]:
        """`fingerprint`, then the one in older saves, which listed locks in this host's order."""
        bare = replace(self, title="", description="", teach="", unlock=(), run=())
        # Stored runs hold this value, so the class's own name must stay out of it.
        fields = repr(replace(bare, difficulty="easy")).removeprefix(type(self).__name__)
        in_order = fields
        for board in (self.board, *self.waves):
            in_order = in_order.replace(repr(board.rules.locked), repr(sorted(board.rules.locked)))
        texts = dict.fromkeys((in_order, fields))
        return tuple(f"{zlib.crc32(f'Level{text}'.encode()):08x}" for text in texts)


@dataclass(frozen=True)
class CampaignPack:
    """A titled row of levels, in the order in which they are played."""

    number: int
    title: str
    description: str
    levels: tuple[CampaignLevel, ...]


def mask_of(numbers: Iterable[int]) -> int:
    return sum(1 << number for number in numbers)
