"""Help with a run: the next move of a finish, and a review.

A finish comes from the stored run, from the solver or from a search. Each of them only proposes a
plan, and may ignore a rule such as the clock or the order of the pieces. `follow` then plays the
plan through a real `Run`, so a finish that comes out is always a true one.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from lightsout import Board, InputError, Unsolvable, solve
from lightsout.campaign.beam import Placement, Plan, beam_plans
from lightsout.campaign.level import CampaignLevel
from lightsout.campaign.moves import PLUS, Hold, Move, Press
from lightsout.campaign.run import Ghost, Refused, Run
from lightsout.linear import system
from lightsout.play.attempt import Attempt

MAX_DEPTH = 24

_EFFORT = 120_000  # presses that a hint may try
_SURVIVAL_DEPTH = 3
_MOST_PLANS = 2**16  # as many as a browser can search after each press


@dataclass(frozen=True)
class Advice:
    """The next press toward a win, and what it would do."""

    hold: Hold | None  # to be made first, when the piece is not in the tray
    press: Press
    piece: str
    ghost: Ghost

    @property
    def moves(self) -> tuple[Move, ...]:
        return (self.hold, self.press) if self.hold else (self.press,)


@lru_cache(maxsize=4)  # a screen asks before it sells a hint
def advise(run: Run) -> Advice | None:
    """The move to make, or None when none is known to help. `Career.buy_advice` charges for it."""
    if not (end := best_finish(run)):
        return None
    first, (at, press) = end.moves[len(run.moves)], end.standing[len(run.standing)]
    ghost = Run(at).ghost(press)
    assert ghost and isinstance(press, Press)
    return Advice(first if isinstance(first, Hold) else None, press, at.tray[press.slot], ghost)


def best_finish(run: Run) -> Run | None:
    """The run played on to the best win that was found; None if none was.

    A survival run is not played to the end, only to a board with fewer lights.
    """
    if run.is_over or run.moves_left == 0:
        return None
    if run.level.sparks:
        return _relief(run)
    wins = []
    for plan in _proposals(run):
        if (end := follow(run, plan)).stars == 3:
            return end
        wins += [end] * end.won
    return max(wins, key=lambda end: (end.stars, -end.position.moves_used), default=None)


def moves_for(run: Run, step: Placement) -> tuple[Move, ...]:
    """The press that makes a step, after a hold if it needs one; nothing if it is out of reach."""
    piece, cell, at = step[0], run.level.rules.layout.places[step[1]], run.position
    if piece in at.tray:
        return (Press(cell, at.tray.index(piece)),)
    return (Hold(), Press(cell)) if piece in at.within_reach else ()


def follow(run: Run, plan: Plan) -> Run:
    """Play as much of a plan as the rules allow, putting off steps whose piece is yet to come."""
    waiting = list(plan)
    with suppress(Refused):
        while step := next((step for step in waiting if moves_for(run, step)), None):
            waiting.remove(step)
            run = run.play_all(moves_for(run, step))
    return run


def _proposals(run: Run) -> Iterator[Plan]:
    level = run.level
    yield _rejoin_stored(run)
    if not level.has_tray:
        if level.picture and run.position.clear_pays:
            yield algebraic_plan(run, via_dark=True)
        yield algebraic_plan(run)
    if level.has_tray or level.target("achieveCombo") or level.counts_lines:
        efforts = _EFFORT // 4, _EFFORT  # the smaller mostly does
        found = (each for effort in efforts for each in _search(run, MAX_DEPTH, effort))
        yield next((plan for plan, wins in found if wins), ())


def _search(run: Run, depth: int, effort: int) -> Iterator[tuple[Plan, bool]]:
    """With as many positions in the beam as make it try about `effort` presses."""
    depth = min(run.moves_left or depth, depth)
    presses = run.level.rules.cell_count * len(run.position.within_reach)
    return beam_plans(run.position, depth, max(2, effort // max(depth * presses, 500)))


def _relief(run: Run) -> Run | None:
    """The few presses that put out most lights a move. A dark board is worth two lights more."""
    at, share = run.position, _ration(run)

    def gain_a_move(end: Run) -> float:
        used, gain = end.position.moves_used - at.moves_used, at.distance - end.position.distance
        wasted = end.loss or not used or gain < share * used
        return 0 if wasted else (gain + 2 * (not end.position.lit)) / used

    ends = (follow(run, plan) for plan, _wins in _search(run, _SURVIVAL_DEPTH, _EFFORT // 4))
    best = max(ends, key=gain_a_move, default=None) if at.distance else None
    return best if best and gain_a_move(best) > 0 else None


def _ration(run: Run) -> float:
    """How many lights each press must put out, on average, for limited presses to last."""
    if not (run.level.sparks and run.moves_left):
        return 0
    at, excess = run.position, run.position.lit - run.level.sparks.max_lit
    while spark := at.next_spark:
        at, excess = at._replace(clock=at.clock + spark[0]), excess + len(spark[1])
    return excess / run.moves_left


@lru_cache(maxsize=64)
def stored_run(level: CampaignLevel) -> Run:
    try:
        return Run.start(level).play_all(level.run)
    except Refused:  # a level that is being edited may have outgrown its run
        return Run.start(level)


def _steps_of(run: Run) -> list[Placement]:
    """The presses that stand in a run."""
    cell_of = run.level.rules.layout.places.index
    return [(at.tray[m.slot], cell_of(m.cell)) for at, m in run.standing if isinstance(m, Press)]


def _rejoin_stored(run: Run) -> Plan:
    """Cancel the presses that the stored run does not have, then make the rest of it.

    Presses commute, and one that is made `states` times changes nothing. So a stray press is
    cancelled by making it up to `states` times, and whole rounds of any press can be left out.
    """
    level, states = run.level, run.level.rules.states
    rest, strays = _steps_of(stored_run(level)), Counter[Placement]()
    for step in _steps_of(run):
        if step in rest:
            rest.remove(step)
        else:
            strays[step] += 1
    steps = [step for step, made in strays.items() for _ in range(-made % states)] + rest
    if level.waves or level.picture:  # here a cell may be pressed again for a new purpose
        return tuple(steps)
    return tuple(s for n, s in enumerate(steps) if steps[:n].count(s) < steps.count(s) % states)


def algebraic_plan(run: Run, *, via_dark: bool = False) -> Plan:
    """With the plus alone: the presses that take this wave and those to come to the aim."""
    level, cells, plan = run.level, run.position.cells, list[Placement]()
    boards = [run.board] if via_dark else []
    boards.append(Board(level.aimed_rules, (0,) * len(cells) if via_dark else cells))
    boards += [Board(level.aimed_rules, wave.cells) for wave in level.waves[run.position.wave :]]
    for board in boards:
        with suppress(Unsolvable):
            plan += [(PLUS, cell) for cell in solve(board, shortest=False).order]
    return tuple(plan)


def as_attempt(run: Run) -> Attempt | None:
    """A won run of plain presses, as an attempt at the level's aim, which can be reviewed.

    None where the run is more than the clearing of one board: with pieces, waves, sparks or bombs,
    or when it won short of the aim or went on past it. Undone presses were refunded.
    """
    level, at = run.level, run.position
    is_plain = not (level.has_tray or level.sparks or at.wave or at.bombs)
    # A star may ask for a dark board where the win asks only for one colour to go out.
    rules = level.aimed_rules if at.lit else level.rules
    if run.won and is_plain and system(rules).quiet_count <= _MOST_PLANS:
        with suppress(InputError):
            cells = (cell for _piece, cell in _steps_of(run))
            attempt = Attempt.pressed(Board(rules, level.board.cells), cells)
            return attempt if attempt.is_won else None
    return None
