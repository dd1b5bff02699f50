"""What a move does to a position, and how far that has come. Whether it is allowed is for `run`.

Nothing here can be pumped by toggling. Only what the level deals is ever paid for: a light once, a
line once, a perfect clear once a deal. A combo grows only on a new record for nearness to the aim,
and a deal has only so many of those.
"""

from typing import NamedTuple, assert_never

from lightsout.board import Board
from lightsout.campaign.level import CampaignLevel, Objective, Requirement
from lightsout.campaign.moves import Bomb, Press, piece_rules
from lightsout.lit_only import bits_of, mask_of

LIGHT_POINTS = 20
LINE_POINTS = 100
COMBO_POINTS = 50  # times the length of the combo before this move
MAX_COMBO_STEPS = 4  # or dawdling one light at a time would outscore everything
CLEAR_POINTS = 300


class Tally(NamedTuple):
    have: int
    need: int

    @property
    def met(self) -> bool:
        return self.have >= self.need


class Position(NamedTuple):
    level: CampaignLevel
    tray: tuple[str, ...]
    dealt: int  # pieces taken from the queue
    held: str | None = None
    cells: tuple[int, ...] = ()
    wave: int = 0  # waves that have followed the first board
    unpaid: int = 0  # a bit for each cell that still pays when put right
    open_lines: int = 0  # a bit for each line that still pays when it goes dark
    clear_pays: bool = False
    distance: int = 0  # to the level's aim
    record: int = 0  # the least distance in this wave
    score: int = 0
    lines: int = 0
    combo: int = 0
    best_combo: int = 0
    clears: int = 0
    moves_used: int = 0
    holds: int = 0
    clock: int = 0
    bombs: int = 0
    undos: int = 0

    def __repr__(self) -> str:
        shown = (f"{name}={getattr(self, name)!r}" for name in self._fields if name != "level")
        return f"Position({', '.join(shown)})"

    @classmethod
    def start(cls, level: CampaignLevel) -> "Position":
        tray = tuple(map(level.queued, range(level.tray if level.has_tray else 1)))
        return cls(level, tray, len(tray)).with_board(level.board)

    @property
    def lit(self) -> int:
        return len(self.cells) - self.cells.count(0)

    @property
    def next_piece(self) -> str:
        """The piece that the tray takes in next."""
        return self.level.queued(self.dealt)

    @property
    def within_reach(self) -> tuple[str, ...]:
        """The pieces that the next press could use: the tray, and what one hold would bring."""
        return (*self.tray, self.held or self.next_piece) if self.level.has_hold else self.tray

    @property
    def is_flooded(self) -> bool:
        return self.level.sparks is not None and self.lit > self.level.sparks.max_lit

    @property
    def is_won(self) -> bool:
        return all(self.tally(goal).met for goal in self.level.objectives) and not self.is_flooded

    def tally(self, goal: Objective | Requirement) -> Tally:
        """How far the position has come toward an objective, or toward what a star asks."""
        level, need = self.level, goal.target if isinstance(goal, Objective) else goal.value
        match goal.type:
            case "reachScore" | "score":
                return Tally(self.score, need)
            case "clearLines":
                return Tally(self.lines, need)
            case "achieveCombo" | "comboAchieved":
                return Tally(self.best_combo, need)
            case "perfectClear" | "perfectClears":
                return Tally(self.clears, need)
            case "surviveTime":
                return Tally(self.clock, need)
            case "movesRemaining":
                return Tally((level.moves_allowed or 0) - self.moves_used, need)
            case "timeRemaining":
                return Tally((level.seconds_allowed or 0) - self.clock, need)
            case "noHoldsUsed":
                return Tally(not self.holds, 1)
            case "noUndosUsed":
                return Tally(not self.undos, 1)
            case "noBombsUsed":
                return Tally(not self.bombs, 1)
            case "specificObjective":
                return self.tally(goal.objective) if goal.objective else Tally(self.is_won, 1)
            case "createPattern":
                pairs = zip(goal.pattern, self.cells, strict=True)
                right = [value == wanted for wanted, value in pairs if wanted is not None]
                return Tally(sum(right), len(right))
            case "clearSpecificColor":
                tinted = zip(level.tints, self.cells, strict=True)
                off = [not value for tint, value in tinted if tint == goal.color]
                return Tally(sum(off), len(off))
            case "clearAllBlocks" | "useOnlyPieces" | "clearWithMoves":
                # Pieces and moves are limited as the run goes, so only darkness is left to ask.
                return Tally(not self.lit and self.wave == len(level.waves), 1)
        assert_never(goal)

    def with_board(self, board: Board) -> "Position":
        """Deal a whole board."""
        level, cells = self.level, board.cells
        return self._replace(
            cells=cells,
            unpaid=level.astray(cells),
            open_lines=level.lines_touching(bits_of(cells)),
            clear_pays=any(cells),
            distance=(distance := level.distance(cells)),
            record=distance,
        )

    def after_hold(self, slot: int) -> "Position":
        return self._refilled(slot, self.held)._replace(held=self.tray[slot], holds=self.holds + 1)

    def _refilled(self, slot: int, piece: str | None = None) -> "Position":
        """With this piece in the slot, or else with the next of the queue."""
        tray = (*self.tray[:slot], piece or self.next_piece, *self.tray[slot + 1 :])
        return self._replace(tray=tray, dealt=self.dealt + (piece is None))

    def changes(self, move: Press | Bomb) -> dict[int, int]:
        """The new state of each cell that a move covers."""
        rules = self.level.rules
        cell = rules.layout.places.index(move.cell)
        if isinstance(move, Bomb):
            return dict.fromkeys(sorted((cell, *rules.layout.surroundings[cell])), 0)
        under = piece_rules(rules, self.tray[move.slot], move.turns % 4).effects[cell]
        return {light: (self.cells[light] + 1) % rules.states for light in under}

    def after(self, move: Press | Bomb) -> "Position":
        changed = list(self.cells)
        for cell, value in self.changes(move).items():
            changed[cell] = value
        at = self.with_cells(tuple(changed))
        if isinstance(move, Bomb):
            return at._replace(bombs=at.bombs + 1)
        return at._refilled(move.slot) if self.level.has_tray else at

    def with_cells(self, cells: tuple[int, ...]) -> "Position":
        """Spend a move on bringing the board to `cells`, and pay for what that achieves."""
        level = self.level
        paid = self.unpaid & ~level.astray(cells)
        still_open = self.open_lines & level.lines_touching(bits_of(cells))
        lines = (self.open_lines ^ still_open).bit_count()
        distance = level.distance(cells)
        combo = self.combo + 1 if distance < self.record else 0
        cleared = self.clear_pays and not any(cells)
        points = LIGHT_POINTS * paid.bit_count() + LINE_POINTS * lines + CLEAR_POINTS * cleared
        at = self._replace(
            cells=cells,
            unpaid=self.unpaid ^ paid,
            open_lines=still_open,
            clear_pays=self.clear_pays and not cleared,
            distance=distance,
            record=min(distance, self.record),
            score=self.score + points + COMBO_POINTS * min(max(0, combo - 1), MAX_COMBO_STEPS),
            lines=self.lines + lines,
            combo=combo,
            best_combo=max(combo, self.best_combo),
            clears=self.clears + cleared,
            moves_used=self.moves_used + 1,
        )
        if cleared and at.wave < len(level.waves):
            return at._replace(wave=at.wave + 1).with_board(level.waves[at.wave])
        return at

    @property
    def next_spark(self) -> tuple[int, list[int]] | None:
        """In how many seconds lights next come on, and which; None if the clock stops first."""
        if not (sparks := self.level.sparks):
            return None
        done, since = divmod(self.clock, sparks.every)
        in_time = (done + 1) * sparks.every < (self.level.seconds_allowed or 0)
        cells = map(self.level.rules.layout.places.index, sparks.lights[done % len(sparks.lights)])
        return (sparks.every - since, list(cells)) if in_time else None

    def at_second(self, second: int) -> "Position":
        """Let time pass, until the clock stops or too many lights are on."""
        at, end = self, min(second, self.level.seconds_allowed or 0)
        while (spark := at.next_spark) and at.clock + spark[0] <= end and not at.is_flooded:
            at = at._ignited(*spark)
        return at if at.is_flooded else at._replace(clock=end)

    def _ignited(self, seconds: int, group: list[int]) -> "Position":
        level, rules = self.level, self.level.rules
        fresh = {n for n in group if not self.cells[n]}
        cells = tuple(rules.states - 1 if n in fresh else v for n, v in enumerate(self.cells))
        return self._replace(
            clock=self.clock + seconds,
            cells=cells,
            unpaid=self.unpaid | mask_of(fresh),
            open_lines=self.open_lines | level.lines_touching(mask_of(fresh)),
            clear_pays=self.clear_pays or bool(fresh),
            distance=(distance := level.distance(cells)),
            record=self.record + distance - self.distance,
        )
