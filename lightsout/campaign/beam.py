"""A narrow beam search for a hint, by the real scoring, but ignoring the clock.

Its plans are only proposals: whoever uses one plays it through a real `Run` first.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple, TypeAlias

from lightsout.campaign.level import CampaignLevel
from lightsout.campaign.moves import piece_rules
from lightsout.campaign.position import Position
from lightsout.lit_only import bits_of, mask_of
from lightsout.rules import Rules

Placement: TypeAlias = tuple[str, int]  # a piece and the cell pressed, such as ("plus", 7)
Plan: TypeAlias = tuple[Placement, ...]

# What things are worth, in lights.
LINE_WORTH, COMBO_WORTH, WAVE_WORTH = 4, 6, 80


class _Branch(NamedTuple):
    worth: float
    plan: Plan
    at: Position
    hand: tuple[str, ...]


def flair_of(level: CampaignLevel) -> float:
    """How many lights 100 points are worth."""
    return 1.0 if level.target("reachScore") else 0.01


@lru_cache(maxsize=64)
def _piece_masks(rules: Rules, piece: str) -> tuple[int, ...]:
    return tuple(map(mask_of, piece_rules(rules, piece).effects))


def beam_plans(start: Position, depth: int, width: int) -> Iterator[tuple[Plan, bool]]:
    """At each length up to `depth`: the best plan that wins, then the best that does not."""
    level, hand = start.level, start.within_reach
    dealt = start.dealt + (level.has_hold and start.held is None)
    beam = [_Branch(0, (), start, hand)]
    for length in range(depth):
        tried = islice(_best_presses(beam, level.queued(dealt + length)), 2 * width)
        beam, wins = [], list[Plan]()
        for branch in sorted(tried, key=lambda branch: -branch.worth):
            # Time cannot be played, so the best that a survivor's plan can do is a dark board.
            if not branch.at.distance if level.sparks else branch.at.is_won:
                wins.append(branch.plan)
            elif level.picture or branch.at.lit:
                beam.append(branch)
        yield from ((plan, True) for plan in wins[:1])
        if not (beam := beam[:width]):
            return
        yield beam[0].plan, False


def _best_presses(beam: list[_Branch], next_piece: str) -> Iterator[_Branch]:
    """Size up every press, and play them from the one that looks best."""
    rules, seen = beam[0].at.level.rules, set[object]()
    options = [
        (-promise, rank, piece, cell)
        for rank, branch in enumerate(beam)
        for piece, cell, promise in _promises(branch)
    ]
    for _, rank, piece, cell in sorted(options):
        _, plan, at, hand = beam[rank]
        slot, cells = hand.index(piece), list(at.cells)
        hand = tuple(sorted((*hand[:slot], next_piece, *hand[slot + 1 :])))
        for light in piece_rules(rules, piece).effects[cell]:
            cells[light] = (cells[light] + 1) % rules.states
        # Presses commute, so most positions arrive many times over. The first is the best.
        if (key := (bytes(cells), hand, at.combo)) not in seen:
            seen.add(key)
            at = at.with_cells(tuple(cells))
            yield _Branch(_worth(at), (*plan, (piece, cell)), at, hand)


def _promises(branch: _Branch) -> Iterator[tuple[str, int, float]]:
    """Roughly what each press would be worth, without playing it."""
    at, level, states = branch.at, branch.at.level, branch.at.level.rules.states
    pairs = list(enumerate(zip(at.cells, level.aim, strict=True)))
    right = mask_of(n for n, (value, wanted) in pairs if value == wanted)
    wrong = mask_of(n for n, (value, wanted) in pairs if wanted not in (None, value))
    lit = bits_of(at.cells)
    unready = mask_of(n for n, (value, _) in pairs if 0 < value < states - 1)
    lines = [
        (line, line & lit)
        for index, line in enumerate(level.line_masks if level.counts_lines else ())
        if at.open_lines >> index & 1 and not line & unready
    ]
    to_record = at.distance - at.record
    has_combos = level.target("achieveCombo") or flair_of(level) >= 1
    combo = 2 + 3 * at.combo if has_combos else 0
    for piece in filter(level.allows, dict.fromkeys(branch.hand)):
        masks = _piece_masks(level.rules, piece)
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


def _worth(at: Position) -> float:
    level, combo = at.level, at.level.target("achieveCombo")
    return (
        at.score * flair_of(level) / 100
        - at.distance
        + WAVE_WORTH * at.wave
        + LINE_WORTH * min(at.lines, level.target("clearLines"))
        + COMBO_WORTH * (combo if at.best_combo >= combo else at.combo)
    )
