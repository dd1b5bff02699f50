"""A campaign level as data: its board, pieces, objectives, star requirements and lock."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, TypeAlias

from lightsout.board import Board
from lightsout.campaign.moves import PLUS, Move
from lightsout.fingerprints import board_form, checksum
from lightsout.layout import Place
from lightsout.lit_only import mask_of
from lightsout.rules import Goal, Rules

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

TINT_SYMBOLS = {"red": "▲", "green": "■", "blue": "◆"}
DARKENING = ("clearAllBlocks", "useOnlyPieces", "clearWithMoves")  # won by the last wave going dark


@dataclass(frozen=True)
class Objective:
    """`target` counts points, lines, seconds, combo length, perfect clears or moves."""

    type: ObjectiveType
    target: int = 0
    pattern: Goal = ()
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
    lights: tuple[tuple[Place, ...], ...]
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
    sketch: str = ""  # a picture for `teach`: small boards and signs, with spaces between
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
    # For a play log: the fields from which `parse_level` makes a level that plays like this one.
    setup: dict[str, Any] = field(default_factory=dict, compare=False, repr=False)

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

    @cached_property
    def counts_lines(self) -> bool:
        return bool(self.target("clearLines") or self.target("reachScore"))

    def queued(self, index: int) -> str:
        return self.pieces[index % len(self.pieces)] if self.has_tray else PLUS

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
    def picture(self) -> Goal | None:
        """What a createPattern level shows beside the board."""
        return found.pattern if (found := self.objective("createPattern")) else None

    @cached_property
    def aim(self) -> Goal:
        """The board that progress is measured toward: the picture, one colour off, or darkness."""
        colour = self.objective("clearSpecificColor")
        needs_dark = any(o.type in (*DARKENING, "perfectClear") for o in self.objectives)
        if not colour or needs_dark:
            return self.picture or (0,) * self.rules.cell_count
        rest = self.picture or (None,) * self.rules.cell_count
        return tuple(0 if t == colour.color else v for t, v in zip(self.tints, rest, strict=True))

    @cached_property
    def aimed_rules(self) -> Rules:
        return replace(self.rules, goal=self.aim)

    def distance(self, cells: Sequence[int]) -> int:
        """How many single steps the lights are from the aim."""
        states, pairs = self.rules.states, zip(self.aim, cells, strict=True)
        return sum([(wanted - value) % states for wanted, value in pairs if wanted is not None])

    def astray(self, cells: Sequence[int]) -> int:
        """A bit for each light that is not as the aim has it. One that is free is to be off."""
        return sum([1 << n for n, value in enumerate(cells) if value != (self.aim[n] or 0)])

    @cached_property
    def mechanics(self) -> set[str]:
        """What a player must have been told about."""
        present = {
            "pieces": self.has_tray,
            "hold": self.has_hold,
            "three states": self.rules.states == 3,
            "wrapping": self.rules.wrap,
            "locked cells": self.rules.locked,
            "waves": self.waves,
            "a move limit": self.moves_allowed,
            "a time limit": self.time_limit,
            "several objectives": len(self.objectives) > 1,
            "free cells in a picture": None in (self.picture or ()),
        }
        return {name for name, used in present.items() if used} | {o.type for o in self.objectives}

    @cached_property
    def line_masks(self) -> tuple[int, ...]:
        """Each row and then each column, with a bit for each of its cells."""
        rows = self.rules.layout.rows(range(self.rules.cell_count))
        return tuple(map(mask_of, (*rows, *zip(*rows, strict=True))))

    def lines_touching(self, cells: int) -> int:
        """A bit for each line that meets a mask of cells."""
        return sum([1 << index for index, line in enumerate(self.line_masks) if line & cells])

    @property
    def fingerprint(self) -> str:
        """Changes with anything that changes how the level plays, and is the same on any host."""
        return self.fingerprints[0]

    @cached_property
    def fingerprints(self) -> tuple[str, ...]:
        """`fingerprint`, then the one in older saves, which listed locks in this host's order."""
        texts = (_level_form(self, sort_locks=in_order) for in_order in (True, False))
        return tuple(map(checksum, dict.fromkeys(texts)))


@dataclass(frozen=True)
class CampaignPack:
    """A titled row of levels, in the order in which they are played."""

    number: int
    title: str
    description: str
    levels: tuple[CampaignLevel, ...]


def _level_form(level: CampaignLevel, *, sort_locks: bool) -> str:
    """The text behind a fingerprint. Saves hold its hash, so not a character of it may change.

    That includes the repr of an Objective, a Requirement and Sparks, and so their fields' names.
    """
    board, *waves = (board_form(b, sort_locks=sort_locks) for b in (level.board, *level.waves))
    return (
        f"Level(id={level.id}, title='', description='', board={board}, "
        f"objectives={level.objectives}, two_stars={level.two_stars}, "
        f"three_stars={level.three_stars}, teach='', difficulty='easy', "
        f"waves=({', '.join(waves)}{',' * (len(waves) == 1)}), tints={level.tints}, "
        f"pieces={level.pieces}, tray={level.tray}, hold={level.hold}, sparks={level.sparks}, "
        f"move_limit={level.move_limit}, time_limit={level.time_limit}, unlock=(), run=())"
    )
