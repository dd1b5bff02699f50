"""What a move does to a position. Whether it is allowed, and who has won, is for `run`.

Nothing here can be pumped by toggling. Only what the level deals is ever paid for: a light once, a
line once, a perfect clear once a deal. A combo grows only on a new record for nearness to the aim,
and a deal has only so many of those.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from lightsout.campaign.level import CampaignLevel, mask_of
from lightsout.campaign.pieces import PLUS, footprints
from lightsout.layout import Place

LIGHT_POINTS = 20
LINE_POINTS = 100
COMBO_POINTS = 50  # times the length of the combo before this move
MAX_COMBO_STEPS = 4  # or dawdling one light at a time would outscore everything
CLEAR_POINTS = 300


class Position(NamedTuple):
    cells: tuple[int, ...]
    tray: tuple[str, ...]
    held: str | None = None
    dealt: int = 0  # pieces taken from the queue
    wave: int = 0  # waves that have followed the first board
    unpaid: int = 0  # a bit for each cell that still pays when put right
    open_lines: int = 0  # a bit for each line that still pays when it goes dark
    clear_pays: bool = False
    record: int = 0  # the least distance to the aim in this wave
    score: int = 0
    lines: int = 0
    combo: int = 0
    best_combo: int = 0
    clears: int = 0
    moves_used: int = 0
    holds: int = 0
    clock: int = 0
    bombs: int = 0

    @property
    def lit(self) -> int:
        return len(self.cells) - self.cells.count(0)


def start(level: CampaignLevel) -> Position:
    tray = tuple(queued(level, n) for n in range(level.tray if level.has_tray else 1))
    return with_board(level, Position((), tray, dealt=len(tray)), level.board.cells)


def queued(level: CampaignLevel, index: int) -> str:
    return level.pieces[index % len(level.pieces)] if level.has_tray else PLUS


def within_reach(level: CampaignLevel, at: Position) -> tuple[str, ...]:
    """The pieces that the next press could use: the tray, and what one hold would bring."""
    return (*at.tray, at.held or queued(level, at.dealt)) if level.has_hold else at.tray


def distance(level: CampaignLevel, cells: Sequence[int]) -> int:
    """How many single steps the lights are from the level's aim."""
    states = level.rules.states
    pairs = zip(level.aim, cells, strict=True)
    return sum([(wanted - value) % states for wanted, value in pairs if wanted is not None])


def with_board(level: CampaignLevel, at: Position, cells: tuple[int, ...]) -> Position:
    """Deal a whole board."""
    return at._replace(
        cells=cells,
        unpaid=mask_of(n for n, value in enumerate(cells) if value != (level.aim[n] or 0)),
        open_lines=_lines_touching(level, _lit_mask(cells)),
        clear_pays=any(cells),
        record=distance(level, cells),
    )


def hold(level: CampaignLevel, at: Position, slot: int) -> Position:
    return at._replace(
        tray=_with_piece(at.tray, slot, at.held or queued(level, at.dealt)),
        held=at.tray[slot],
        dealt=at.dealt + (at.held is None),
        holds=at.holds + 1,
    )


def press_changes(
    level: CampaignLevel, at: Position, cell: int, slot: int, turns: int
) -> dict[int, int]:
    """The new state of each cell number under the piece."""
    rules = level.rules
    under = footprints(rules, at.tray[slot], turns % 4)[cell]
    return {number: (at.cells[number] + 1) % rules.states for number in under}


def bomb_changes(level: CampaignLevel, cell: int) -> dict[int, int]:
    places = level.rules.layout.places
    row, column = places[cell]
    return {n: 0 for n, (r, c) in enumerate(places) if max(abs(r - row), abs(c - column)) < 2}


def refill(level: CampaignLevel, at: Position, slot: int) -> Position:
    return at._replace(tray=_with_piece(at.tray, slot, queued(level, at.dealt)), dealt=at.dealt + 1)


def change(level: CampaignLevel, at: Position, changes: dict[int, int]) -> Position:
    """Spend a move on setting some cells, and pay for what that achieves."""
    changed = list(at.cells)
    for number, value in changes.items():
        changed[number] = value
    cells = tuple(changed)
    paid = at.unpaid & mask_of(n for n, value in changes.items() if value == (level.aim[n] or 0))
    still_open = at.open_lines & _lines_touching(level, _lit_mask(cells))
    lines = (at.open_lines ^ still_open).bit_count()
    left = distance(level, cells)
    combo = at.combo + 1 if left < at.record else 0
    cleared = at.clear_pays and not any(cells)
    points = LIGHT_POINTS * paid.bit_count() + LINE_POINTS * lines + CLEAR_POINTS * cleared
    at = at._replace(
        cells=cells,
        unpaid=at.unpaid ^ paid,
        open_lines=still_open,
        clear_pays=at.clear_pays and not cleared,
        record=min(left, at.record),
        score=at.score + points + COMBO_POINTS * min(max(0, combo - 1), MAX_COMBO_STEPS),
        lines=at.lines + lines,
        combo=combo,
        best_combo=max(combo, at.best_combo),
        clears=at.clears + cleared,
        moves_used=at.moves_used + 1,
    )
    if cleared and at.wave < len(level.waves):
        return with_board(level, at._replace(wave=at.wave + 1), level.waves[at.wave].cells)
    return at


def is_flooded(level: CampaignLevel, at: Position) -> bool:
    return level.sparks is not None and at.lit > level.sparks.max_lit


def next_spark(level: CampaignLevel, at: Position) -> tuple[int, tuple[Place, ...]] | None:
    """The second at which lights next come on, and which; None if the clock stops first."""
    if not (sparks := level.sparks):
        return None
    done = at.clock // sparks.every
    due = (done + 1) * sparks.every
    in_time = due < (level.seconds_allowed or 0)
    return (due, sparks.lights[done % len(sparks.lights)]) if in_time else None


def wait(level: CampaignLevel, at: Position, seconds: int) -> Position:
    """Let time pass, until the clock stops or too many lights are on."""
    end = min(at.clock + seconds, level.seconds_allowed or 0)
    while (spark := next_spark(level, at)) and spark[0] <= end and not is_flooded(level, at):
        at = _ignite(level, at._replace(clock=spark[0]), spark[1])
    return at if is_flooded(level, at) else at._replace(clock=end)


def _ignite(level: CampaignLevel, at: Position, group: Iterable[Place]) -> Position:
    rules = level.rules
    fresh = {n for n in map(rules.layout.places.index, group) if not at.cells[n]}
    cells = tuple(rules.states - 1 if n in fresh else value for n, value in enumerate(at.cells))
    return at._replace(
        cells=cells,
        unpaid=at.unpaid | mask_of(fresh),
        open_lines=at.open_lines | _lines_touching(level, mask_of(fresh)),
        clear_pays=at.clear_pays or bool(fresh),
        record=at.record + distance(level, cells) - distance(level, at.cells),
    )


def _with_piece(tray: tuple[str, ...], slot: int, piece: str) -> tuple[str, ...]:
    return (*tray[:slot], piece, *tray[slot + 1 :])


def _lit_mask(cells: Sequence[int]) -> int:
    return sum([1 << number for number, value in enumerate(cells) if value])


def _lines_touching(level: CampaignLevel, mask: int) -> int:
    return sum([1 << index for index, line in enumerate(level.line_masks) if line & mask])
