"""One attempt at a level. A run plus a move gives a new run."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property, reduce
from typing import Any, Literal, Self, TypeAlias

from lightsout import Board, InputError
from lightsout.campaign.level import CampaignLevel, Requirement
from lightsout.campaign.moves import (
    Bomb,
    HintBought,
    Hold,
    Move,
    Press,
    Tick,
    Undo,
    moves_text,
    parse_moves,
)
from lightsout.campaign.position import Position
from lightsout.layout import Place

Loss: TypeAlias = Literal["moves", "time", "flooded", "dark", "jammed"]
RefusalKind: TypeAlias = Literal[
    "over", "no piece", "off the board", "no moves", "locked cell", "barred piece", "no hold",
    "nothing to undo", "no clock", "no power-up", "no press helps", "no win found",
    "too few coins", "no skip", "shut", "open already", "theme not earned",
    "not for sale", "played elsewhere",
]  # fmt: skip


class Refused(InputError):
    """The rules forbid a move or a purchase. `about` is the piece, sum or lock concerned."""

    def __init__(self, kind: RefusalKind, about: Any = None) -> None:
        super().__init__(kind)
        self.kind, self.about = kind, about


@dataclass(frozen=True)
class Ghost:
    """What a press or a bomb would do."""

    cells: dict[Place, int]  # each cell that it covers, and the state that it would then have
    points: int
    lines: int
    combo: int
    perfect_clear: bool
    wins: bool


@dataclass(frozen=True)
class Run:
    """One try at a level: its moves so far, and the position that they have led to."""

    position: Position = field(repr=False)
    moves: tuple[Move, ...] = ()
    # The presses and bombs that have not been taken back, each after the position before it.
    standing: tuple[tuple[Position, Press | Bomb], ...] = field(default=(), repr=False, hash=False)
    hint_paid: bool = False

    @classmethod
    def start(cls, level: CampaignLevel) -> Self:
        return cls(Position.start(level))

    @classmethod
    def resume(cls, level: CampaignLevel, saved: str) -> Self | None:
        """The run behind `saved`; None if that is of another level, or of this one as it was."""
        heading, _slash, moves = saved.rpartition("/")
        is_same = heading in (f"{level.id}/{mark}" for mark in level.fingerprints)
        return cls.start(level).play_all(parse_moves(moves)) if is_same else None

    def play(self, move: Move) -> Self:
        """Raises Refused. Power-ups are free here: `Career.play` charges for them."""
        if refusal := self.obstacle(move):
            raise refusal
        at, moves, standing = self.position, self.moves, self.standing
        match move:
            case Tick(seconds):
                at = at.at_second(at.clock + seconds)
                if moves and isinstance(last := moves[-1], Tick):
                    moves, move = moves[:-1], Tick(last.seconds + seconds)
            case Hold(slot):
                at = at.after_hold(slot)
            case Undo():
                back = standing[-1][0]._replace(undos=at.undos + 1)
                at, standing = back.at_second(at.clock), standing[:-1]
            case Press() | Bomb():
                at, standing = at.after(move), (*standing, (at, move))
        is_paid = isinstance(move, HintBought) or (self.hint_paid and isinstance(move, Tick | Hold))
        return type(self)(at, (*moves, move), standing, is_paid)

    def play_all(self, moves: Iterable[Move]) -> Self:
        return reduce(type(self).play, moves, self)

    def obstacle(self, move: Move) -> Refused | None:
        """Why the move cannot be made, or None if it can."""
        level, at = self.level, self.position
        if self.is_over:
            return Refused("over")
        if isinstance(move, Press | Hold) and not 0 <= move.slot < len(at.tray):
            return Refused("no piece")
        if isinstance(move, Press | Bomb) and level.rules.layout.cell_at(*move.cell) is None:
            return Refused("off the board")
        if isinstance(move, Press | Bomb) and self.moves_left == 0:
            return Refused("no moves")
        match move:
            case Press(cell) if cell in level.rules.locked:
                return Refused("locked cell")
            case Press(slot=slot) if not level.allows(at.tray[slot]):
                return Refused("barred piece", at.tray[slot])
            case Hold() if not level.has_hold:
                return Refused("no hold")
            case Undo() if not self.standing:
                return Refused("nothing to undo")
            case Tick(seconds) if seconds < 1 or not level.seconds_allowed:
                return Refused("no clock")
        return None

    def ghost(self, move: Press | Bomb) -> Ghost | None:
        """None if the move would be refused."""
        if self.obstacle(move):
            return None
        run, places = self.play(move), self.level.rules.layout.places
        at, then = self.position, run.position
        cells = {places[cell]: value for cell, value in at.changes(move).items()}
        gains = then.score - at.score, then.lines - at.lines
        return Ghost(cells, *gains, then.combo, then.clears > at.clears, run.won)

    @property
    def level(self) -> CampaignLevel:
        return self.position.level

    @cached_property
    def won(self) -> bool:
        return self.position.is_won

    @cached_property
    def loss(self) -> Loss | None:
        level, at = self.level, self.position
        if self.won:
            return None
        if at.is_flooded:
            return "flooded"
        if self.seconds_left == 0:
            return "time"
        if level.sparks:  # a survivor who cannot move may still last out
            return None
        if self.moves_left == 0:
            return "moves"
        if not (at.lit or level.picture):
            return "dark"
        return None if any(map(level.allows, at.within_reach)) else "jammed"

    @property
    def is_over(self) -> bool:
        return self.won or self.loss is not None

    @property
    def has_cost(self) -> bool:
        """Whether coins or power-ups have gone into the run."""
        return any(
            isinstance(move, HintBought | Undo | Bomb) or (isinstance(move, Press) and move.turns)
            for move in self.moves
        )

    def meets(self, requirement: Requirement) -> bool:
        return self.position.tally(requirement).met

    @property
    def stars(self) -> int:
        """0 until the run is won. Each star needs those below it."""
        if not self.won:
            return 0
        if not all(map(self.meets, self.level.two_stars)):
            return 1
        return 3 if all(map(self.meets, self.level.three_stars)) else 2

    @property
    def board(self) -> Board:
        return Board(self.level.rules, self.position.cells)

    @property
    def moves_left(self) -> int | None:
        allowed = self.level.moves_allowed
        return None if allowed is None else allowed - self.position.moves_used

    @property
    def seconds_left(self) -> int | None:
        allowed = self.level.seconds_allowed
        return None if allowed is None else allowed - self.position.clock

    @property
    def saved(self) -> str:
        """Text for `resume`."""
        return f"{self.level.id}/{self.level.fingerprint}/{moves_text(self.moves)}"

    def _repr_svg_(self) -> str:
        return self.board._repr_svg_()
