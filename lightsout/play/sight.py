"""The player model: what can be seen of a press, and how much each thing draws a player to it.

A press is chosen with a chance in proportion to exp(weights · features). No feature needs a
solution. The default weights are assumptions: the model has not been checked against people.

A set of cells is an integer here, with a bit for each.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cache, lru_cache, partial
from heapq import nlargest
from itertools import accumulate
from math import exp, log
from numbers import Real
from random import Random
from typing import NamedTuple, TypeAlias

from lightsout import InputError, Rules
from lightsout.board import Board, symmetries
from lightsout.lit_only import mask_of, quiet_bits
from lightsout.solver import shortest_plans, solve

NO_PRESS = -1  # the last press, before the first is made
MAX_WEIGHT = 50
MAX_CELLS = 2**10
MAX_FORESEEN = 24  # lights in a shape that a player can still picture after another press
SAMPLES = 256
_LEAST_CHANCE = 1e-300


@dataclass(frozen=True)
class Weights:
    """How much each feature of a press adds to the logarithm of its odds.

    A light is *wrong* while it differs from the goal. All features but `gain` are 0 or 1.

    >>> Weights(gain=1).scaled(2).gain
    2.0
    """

    gain: float = 0.9  # lights cleared less lights lit; with more states, steps saved less added
    whole: float = 1.5  # every light under the press is wrong: a complete shape
    lit: float = 0.3  # the pressed cell is wrong itself
    near: float = 0.3  # it is within one cell of the last press, and is no undo
    undo: float = -4.0  # it takes the last press back, as pressing again does with two states
    mirror: float = 2.0  # it mirrors the last press, and the board was symmetric before that
    opens: float = 1.5  # it completes another press's shape: one move of looking ahead
    finish: float = 8.0  # it solves the board
    chase: float = 0.0  # it is the next press of chasing the lights down, or starts a new chase

    def __post_init__(self) -> None:
        for name, weight in vars(self).items():
            if not isinstance(weight, Real) or not -MAX_WEIGHT <= float(weight) <= MAX_WEIGHT:
                raise InputError(f"{name} must be -{MAX_WEIGHT} to {MAX_WEIGHT}, not {weight!r}")
            object.__setattr__(self, name, float(weight))

    @property
    def vector(self) -> list[float]:
        """The weights in the order of FEATURES. `Weights(*vector)` is the way back."""
        return [getattr(self, name) for name in FEATURES]

    def scaled(self, skill: float) -> "Weights":
        """The same tastes, followed more surely. At skill 0 every press is as likely."""
        return Weights(
            *(min(max(weight * skill, -MAX_WEIGHT), MAX_WEIGHT) for weight in self.vector)
        )


FEATURES = tuple(field.name for field in fields(Weights))
DEFAULT_WEIGHTS = Weights()


Lights: TypeAlias = tuple[int, ...]  # for each state, the counted cells so far past their goal


class Knowledge(NamedTuple):
    """What a player knows of a set of rules before seeing a board."""

    buttons: list[int]  # the presses that change anything
    counted: int  # the cells that the goal asks a state of
    covers: list[int]  # the counted cells that each press changes
    changers: dict[int, list[int]]  # for each of those cells, as a bit, the presses that change it
    near: list[int]  # for each last press, the presses that are near it
    chasers: dict[int, int]  # for a cell's bit, a press that changes it and none before it
    leaders: int  # the presses that chasing never makes: the classic top row


@lru_cache(maxsize=64)
def knowledge(rules: Rules) -> Knowledge:
    if rules.cell_count > MAX_CELLS:
        raise InputError(f"simulated players take boards of up to {MAX_CELLS:,} cells")
    cells = range(rules.cell_count)
    counted = mask_of(cell for cell in cells if not rules.goal or rules.goal[cell] is not None)
    covers = [mask_of(changed) & counted for changed in rules.effects]
    buttons = [press for press in cells if rules.effects[press]]
    changers = {1 << cell: [p for p in buttons if covers[p] >> cell & 1] for cell in cells}
    again = rules.states > 2  # with two states, the same press again is an undo
    near = [mask_of(others) | again << cell for cell, others in enumerate(rules.surroundings)]
    chasers = {cover & -cover: press for press, cover in enumerate(covers) if cover}
    leaders = mask_of(set(buttons) - set(chasers.values()))
    return Knowledge(buttons, counted, covers, changers, near, chasers, leaders)


def lights_of(board: Board) -> Lights:
    counted, excess = knowledge(board.rules).counted, list(enumerate(board.excess))
    states = range(board.rules.states)
    return tuple(mask_of(c for c, past in excess if past == state) & counted for state in states)


def _pressed(lights: Lights, cover: int, step: int = 1) -> Lights:
    states = range(len(lights))
    return tuple([lights[v] & ~cover | lights[(v - step) % len(lights)] & cover for v in states])


def sightings(rules: Rules, lights: Lights, last: int) -> tuple[dict[int, int], dict[str, int]]:
    """The gain of each press that changes anything, and the presses with each other feature."""
    known, right, ready = knowledge(rules), lights[0], lights[-1]
    wrong, gains, whole, finish = known.counted & ~right, {}, 0, 0
    for press in known.buttons:
        cover = known.covers[press]
        dark = (cover & right).bit_count()
        gains[press] = cover.bit_count() - rules.states * dark
        if cover and not dark:
            whole |= 1 << press
            finish |= (cover == wrong == ready) << press
    waiting = [cell for cell in known.chasers if cell & wrong]
    flags = {"whole": whole, "finish": finish, "lit": wrong, "opens": _openers(known, right, ready)}
    flags["chase"] = 1 << known.chasers[min(waiting)] if waiting else known.leaders
    if last != NO_PRESS:
        flags["near"], flags["undo"] = known.near[last], (rules.states == 2) << last
        flags["mirror"] = _mirrors(rules, _pressed(lights, known.covers[last], -1), last)
    return gains, flags


def appeals(rules: Rules, weights: Weights, lights: Lights, last: int) -> dict[int, float]:
    """The logarithm of the odds of each press that is allowed, and changes anything."""
    gains, flags = sightings(rules, lights, last)
    seen = {press: weights.gain * gain for press, gain in gains.items()}
    for name, presses in flags.items():
        weight = getattr(weights, name)
        while weight and presses:
            presses ^= 1 << (press := presses.bit_length() - 1)
            if press in seen:
                seen[press] += weight
    return {p: seen[p] for p in seen if flags["lit"] >> p & 1} if rules.lit_only else seen


def _openers(known: Knowledge, right: int, ready: int) -> int:
    """The presses that light all that a shape lacks, and put out none of it."""
    found = 0
    for other, shape in enumerate(known.covers):
        if (lacking := shape & right) and shape.bit_count() <= MAX_FORESEEN:
            at_stake = lacking | shape & ready
            for press in known.changers[lacking & -lacking]:
                if known.covers[press] & at_stake == lacking and press != other:
                    found |= 1 << press
    return found


def _mirrors(rules: Rules, before: Lights, last: int) -> int:
    bits = range(rules.cell_count)
    twins = {
        order[last]
        for order in symmetries(rules)[1:]
        if all(cells >> c & 1 == cells >> order[c] & 1 for cells in before[1:] for c in bits)
    }
    return mask_of(twins - {last})


def shared_out(count: int, samples: int) -> list[int]:
    """Which of `count` plans each of about `samples` runs follows, shared evenly."""
    runs = samples // count * count or samples
    return [run * count // runs for run in range(runs)]


def surprisal(board: Board, weights: Weights = DEFAULT_WEIGHTS, samples: int = SAMPLES) -> float:
    """Estimate −log2 of the chance that a player follows a shortest plan without a slip.

    Each sample makes only its plan's presses, as a player would choose among them, and multiplies
    the chances that a player picks any of them. The mean of that product is the plan's chance.
    Raises Unsolvable. This is the game's estimate: its last digits may differ between machines.

    >>> round(surprisal(Board.parse("010/111/010")), 2)
    0.0
    """
    if board.is_solved:
        return 0.0
    if board.rules.lit_only:
        return _lit_only_surprisal(board, weights, samples)
    rules, dice, plans = board.rules, Random(0), shortest_plans(board)
    covers, seen = knowledge(rules).covers, cache(partial(appeals, rules, weights))
    left = [
        [cell for cell, count in enumerate(plans[plan]) for _ in range(count)]
        for plan in shared_out(len(plans), samples)
    ]
    places, logs = [(lights_of(board), NO_PRESS)] * len(left), [0.0] * len(left)
    for _ in range(sum(plans[0])):
        for run, (lights, last) in enumerate(places):
            every, choices = seen(lights, last), list(dict.fromkeys(left[run]))
            right = [every[press] for press in choices]
            total = _log_of_sum(right)
            logs[run] += total - _log_of_sum(list(every.values()))
            running = list(accumulate(exp(appeal - total) for appeal in right))
            press = choices[bisect_right(running, running[-1] * dice.random())]
            left[run].remove(press)
            places[run] = _pressed(lights, covers[press]), press
    return max(0.0, -(_log_of_sum(logs) + log(len(plans) / len(logs))) / log(2))


def _lit_only_surprisal(board: Board, weights: Weights, width: int) -> float:
    """Add up the chances of every line that can still win in par, press by press.

    Only the `width` likeliest boards are followed, and one that is known to win. So the figure is
    exact while there are no more than that, and otherwise a little too high.
    """
    rules, order = board.rules, solve(board).order
    covers, quiet = knowledge(rules).covers, quiet_bits(rules)
    plan = mask_of(cell for cell in set(order) if order.count(cell) % 2)
    known = lights_of(board), NO_PRESS, plan
    chances = {known: 1.0}
    for made, sure in enumerate(order, 1):
        following = defaultdict[tuple[Lights, int, int], float](float)
        for (lights, last, plan), chance in chances.items():
            every = appeals(rules, weights, lights, last)
            total = _log_of_sum(list(every.values())) if every else 0
            for press, appeal in every.items():
                rest = plan ^ 1 << press
                if any((rest ^ other).bit_count() <= len(order) - made for other in quiet):
                    after = _pressed(lights, covers[press]), press, rest
                    following[after] += chance * exp(appeal - total)
        known = _pressed(known[0], covers[sure]), sure, known[2] ^ 1 << sure
        likeliest = nlargest(width, following, key=following.__getitem__)
        chances = {state: following[state] for state in (*likeliest, known)}
    # Rounded, so that the last digits of one machine's `exp` do not decide between boards.
    return max(0.0, round(-log(max(sum(chances.values()), _LEAST_CHANCE), 2), 6))


def _log_of_sum(logarithms: Sequence[float]) -> float:
    largest = max(logarithms)
    return largest + log(sum([exp(value - largest) for value in logarithms]))
