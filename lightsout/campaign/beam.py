"""A narrow beam search for a hint, by the real scoring, but ignoring the clock.

Its plans are only proposals: whoever uses one plays it through a real `Run` first.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from lightsout.campaign import position
from lightsout.campaign.goals import is_won
from lightsout.campaign.level import CampaignLevel, mask_of
from lightsout.campaign.pieces import footprints
from lightsout.campaign.position import Position
from lightsout.rules import Rules

Placement: TypeAlias = tuple[str, int]  # a piece and the cell pressed, such as ("plus", 7)
Plan: TypeAlias = tuple[Placement, ...]

# What things are worth, in lights.
LINE_WORTH, COMBO_WORTH, WAVE_WORTH = 4, 6, 80


class Found(NamedTuple):
    plan: Plan
    wins: bool


class _Branch(NamedTuple):
    worth: float
    plan: Plan
    at: Position
    hand: tuple[str, ...]


def counts_lines(level: CampaignLevel) -> bool:
    return bool(level.target("clearLines") or level.target("reachScore"))


def flair_of(level: CampaignLevel) -> float:
    """How many lights 100 points are worth."""
    return 1.0 if level.target("reachScore") else 0.01


@lru_cache(maxsize=64)
def piece_masks(rules: Rules, piece: str) -> tuple[int, ...]:
    return tuple(map(mask_of, footprints(rules, piece)))


def beam_plans(level: CampaignLevel, start: Position, depth: int, width: int) -> Iterator[Found]:
    """At each length from 1 to `depth`: the best plan that wins, then the best that does not."""
    hand = position.within_reach(level, start)
    dealt = start.dealt + (len(hand) > len(start.tray) and start.held is None)
    beam = [_Branch(0, (), start, hand)]
    for length in range(depth):
        tried = _best_presses(level, beam, position.queued(level, dealt + length), 2 * width)
        beam, wins = [], list[Plan]()
        for branch in sorted(tried, key=lambda branch: -branch.worth):
            if _is_won(level, branch.at):
                wins.append(branch.plan)
            elif level.picture or level.sparks or any(branch.at.cells):
                beam.append(branch)
        yield from (Found(plan, True) for plan in wins[:1])
        if not (beam := beam[:width]):
            return
        yield Found(beam[0].plan, False)


def _best_presses(
    level: CampaignLevel, beam: list[_Branch], next_piece: str, limit: int
) -> Iterator[_Branch]:
    """Size up every press, and play the `limit` that look best."""
    rules, seen = level.rules, set[object]()
    options = [
        (-promise, rank, piece, cell)
        for rank, branch in enumerate(beam)
        for piece, cell, promise in _promises(level, branch)
    ]
    for _, rank, piece, cell in sorted(options):
        _, plan, at, hand = beam[rank]
        changes = {n: (at.cells[n] + 1) % rules.states for n in footprints(rules, piece)[cell]}
        slot, cells = hand.index(piece), list(at.cells)
        hand = tuple(sorted((*hand[:slot], next_piece, *hand[slot + 1 :])))
        for light, value in changes.items():
            cells[light] = value
        # Presses commute, so most positions arrive many times over. The first is the best.
        if (key := (bytes(cells), hand, at.combo)) not in seen:
            seen.add(key)
            at = position.change(level, at, changes)
            yield _Branch(_worth(level, at), (*plan, (piece, cell)), at, hand)
            if len(seen) == limit:
                return


def _promises(level: CampaignLevel, branch: _Branch) -> Iterator[tuple[str, int, float]]:
    """Roughly what each press would be worth, without playing it."""
    at, states = branch.at, level.rules.states
    pairs = list(enumerate(zip(at.cells, level.aim, strict=True)))
    right = mask_of(n for n, (value, wanted) in pairs if value == wanted)
    wrong = mask_of(n for n, (value, wanted) in pairs if wanted not in (None, value))
    lit = mask_of(n for n, (value, _) in pairs if value)
    unready = mask_of(n for n, (value, _) in pairs if 0 < value < states - 1)
    lines = [
        (line, line & lit)
        for index, line in enumerate(level.line_masks if counts_lines(level) else ())
        if at.open_lines >> index & 1 and not line & unready
    ]
    to_record = position.distance(level, at.cells) - at.record
    has_combos = level.target("achieveCombo") or flair_of(level) >= 1
    combo = 2 + 3 * at.combo if has_combos else 0
    for piece in filter(level.allows, dict.fromkeys(branch.hand)):
        masks = piece_masks(level.rules, piece)
        gains = [(m & wrong).bit_count() - (states - 1) * (m & right).bit_count() for m in masks]
        worths = [branch.worth + gain + combo * (gain > to_record) for gain in gains]
        for line, lights in lines:
            for cell in _presses_on(masks, line).get(lights, ()):
                worths[cell] += LINE_WORTH
        yield from ((piece, cell, worth) for cell, worth in enumerate(worths) if masks[cell])


@lru_cache(maxsize=256)
def _presses_on(masks: tuple[int, ...], line: int) -> dict[int, list[int]]:
    """For each set of a line's cells, the presses that change just those of it."""
    presses: dict[int, list[int]] = {}
    for cell, mask in enumerate(masks):
        presses.setdefault(mask & line, []).append(cell)
    return presses


def _worth(level: CampaignLevel, at: Position) -> float:
    combo = level.target("achieveCombo")
    return (
        at.score * flair_of(level) / 100
        - position.distance(level, at.cells)
        + WAVE_WORTH * at.wave
        + LINE_WORTH * min(at.lines, level.target("clearLines"))
        + COMBO_WORTH * (combo if at.best_combo >= combo else at.combo)
    )


def _is_won(level: CampaignLevel, at: Position) -> bool:
    if level.sparks:  # time cannot be played, so the best that a plan can do is a dark board
        return not position.distance(level, at.cells)
    return is_won(level, at)
