"""Ways to finish a run: by the stored run, by the solver, or by search.

Each way only proposes a plan, and may ignore a rule such as the clock or the order of the pieces.
`follow` then plays the plan through a real `Run`, so a finish that comes out is always a true one.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from lightsout.board import Board
from lightsout.campaign import position
from lightsout.campaign.beam import Placement, Plan, beam_plans, counts_lines
from lightsout.campaign.level import CampaignLevel
from lightsout.campaign.moves import Hold, Move, Press
from lightsout.campaign.pieces import PLUS
from lightsout.campaign.run import Refused, Run
from lightsout.solver import Unsolvable, solve

EFFORT = 120_000  # presses that a hint may try
MAX_DEPTH = 24

_SURVIVAL_DEPTH = 3


def moves_for(run: Run, step: Placement) -> tuple[Move, ...]:
    """The press that makes a step, after a hold if it needs one; nothing if it is out of reach."""
    piece, cell, at = step[0], run.level.rules.layout.places[step[1]], run.position
    if piece in at.tray:
        return (Press(cell, at.tray.index(piece)),)
    return (Hold(), Press(cell)) if piece in position.within_reach(run.level, at) else ()


def follow(run: Run, plan: Sequence[Placement]) -> Run:
    """Play as much of a plan as the rules allow, putting off steps whose piece is yet to come."""
    waiting = list(plan)
    while step := next((step for step in waiting if moves_for(run, step)), None):
        waiting.remove(step)
        try:
            run = run.play_all(moves_for(run, step))
        except Refused:
            break
    return run


def steps_of(run: Run) -> Plan:
    """The presses that stand in a run."""
    places, made = run.level.rules.layout.places, zip(run.earlier, run.standing, strict=True)
    return tuple((at.tray[m.slot], places.index(m.cell)) for at, m in made if isinstance(m, Press))


def best_finish(run: Run, effort: int = EFFORT) -> Run | None:
    """The run played on to the best win that was found; None if none was.

    A survival run is not played to the end, only to a board with fewer lights.
    """
    if run.is_over or run.moves_left == 0:
        return None
    if run.level.sparks:
        return _relief(run, effort)
    wins = []
    for plan in _proposals(run, effort):
        if (end := follow(run, plan)).won:
            wins.append(end)
            if end.stars == 3:
                break
    return max(wins, key=lambda end: (end.stars, -end.position.moves_used), default=None)


def _proposals(run: Run, effort: int) -> Iterator[Plan]:
    level = run.level
    yield _rejoin_stored(run)
    if not level.has_tray:
        if level.picture and run.position.clear_pays:
            yield algebraic_plan(run, via_dark=True)
        yield algebraic_plan(run)
    if level.has_tray or level.target("achieveCombo") or counts_lines(level):
        depth = min(run.moves_left or MAX_DEPTH, MAX_DEPTH)
        widths = (_width(run, depth, effort // share) for share in (4, 1))  # narrow mostly does
        found = (f for width in widths for f in beam_plans(level, run.position, depth, width))
        yield next((plan for plan, wins in found if wins), ())


def _width(run: Run, depth: int, effort: int) -> int:
    """How many positions the beam can keep, if the search is to try about `effort` presses."""
    presses = run.level.rules.cell_count * len(position.within_reach(run.level, run.position))
    return max(2, min(effort // (depth * presses), effort // 500))


def _relief(run: Run, effort: int) -> Run | None:
    """The few presses that put out most lights a move. A dark board is worth two lights more."""
    depth = min(run.moves_left or _SURVIVAL_DEPTH, _SURVIVAL_DEPTH)
    found = beam_plans(run.level, run.position, depth, _width(run, depth, effort // 4))
    ends = (follow(run, plan) for plan, _wins in found)
    before, share = position.distance(run.level, run.position.cells), _ration(run)

    def gain_a_move(end: Run) -> float:
        used = end.position.moves_used - run.position.moves_used
        gain = before - position.distance(run.level, end.position.cells)
        wasted = end.loss or not used or gain < share * used
        return 0 if wasted else (gain + 2 * (not end.position.lit)) / used

    best = max(ends, key=gain_a_move, default=None)
    return best if best and before and gain_a_move(best) > 0 else None


def _ration(run: Run) -> float:
    """How many lights each press must put out, on average, for limited presses to last."""
    level, at = run.level, run.position
    if not (level.sparks and run.moves_left):
        return 0
    excess = at.lit - level.sparks.max_lit
    while spark := position.next_spark(level, at):
        excess, at = excess + len(spark[1]), at._replace(clock=spark[0])
    return excess / run.moves_left


def stored_run(level: CampaignLevel) -> Run:
    try:
        return Run.start(level).play_all(level.run)
    except Refused:  # a level that is being edited may have outgrown its run
        return Run.start(level)


@lru_cache(maxsize=64)
def _stored_steps(level: CampaignLevel) -> Plan:
    return steps_of(stored_run(level))


def _rejoin_stored(run: Run) -> Plan:
    """Cancel the presses that the stored run does not have, then make the rest of it.

    Presses commute, and one that is made `states` times changes nothing. So a stray press is
    cancelled by making it up to `states` times, and whole rounds of any press can be left out.
    """
    rest, strays, states = (
        list(_stored_steps(run.level)),
        Counter[Placement](),
        run.level.rules.states,
    )
    for step in steps_of(run):
        if step in rest:
            rest.remove(step)
        else:
            strays[step] += 1
    steps = [step for step, made in strays.items() for _ in range(-made % states)] + rest
    if run.level.waves or run.level.picture:  # here a cell may be pressed again for a new purpose
        return tuple(steps)
    wanted = {step: times % states for step, times in Counter(steps).items()}
    return tuple(step for n, step in enumerate(steps) if steps[:n].count(step) < wanted[step])


def algebraic_plan(run: Run, *, via_dark: bool = False) -> Plan:
    """With the plus alone: the presses that take this wave and those to come to the aim."""
    level, at = run.level, run.position
    dark = (0,) * level.rules.cell_count
    legs = [(at.cells, dark), (dark, level.aim)] if via_dark else [(at.cells, level.aim)]
    legs += [(wave.cells, level.aim) for wave in level.waves[at.wave :]]
    plan: list[Placement] = []
    for cells, aim in legs:
        with suppress(Unsolvable):
            solution = solve(Board(replace(level.rules, goal=aim), cells), shortest=False)
            plan += [(PLUS, cell) for cell in solution.order]
    return tuple(plan)
