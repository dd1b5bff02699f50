"""The model of `play.sight`, compiled. Each run has a lane of the vectors until it ends."""

from functools import lru_cache
from math import frexp, ldexp
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from lightsout.compiling import compiled
from lightsout.compiling.wide import LANES, everywhere, least, load, store
from lightsout.design.intervals import Floats
from lightsout.play.sight import FEATURES

Ints: TypeAlias = NDArray[np.int32]
Shorts: TypeAlias = NDArray[np.uint16]
Luck: TypeAlias = NDArray[np.uint64]

FLAGS = {name: 1 << bit for bit, name in enumerate(FEATURES[2:])}  # the first two need no flag
_FLAG_SETS = 2 ** len(FLAGS)
_LIT, _NEAR, _UNDO, _MIRROR, _OPENS, _FINISH, _CHASE = (
    FLAGS[name] for name in ("lit", "near", "undo", "mirror", "opens", "finish", "chase")
)
_PLAYER, _LAST, _WRONG = range(3)  # the rows of `counts`
_TOTAL, _LOT = range(2)  # the rows of `sums`
_IDLE = -1
_OUT_OF_REACH = 2**15
_MULTIPLIER, _INCREMENT = np.uint64(6364136223846793005), np.uint64(1442695040888963407)
_CACHE_LINE = 64  # bytes


class RuleTables(NamedTuple):
    """A rule set as arrays. Lists of cells are rows, filled up with a spare cell past the last."""

    states: int
    sizes: Ints  # how many lights each press changes
    changes: Shorts  # those lights
    changers: Shorts  # the presses that change each cell
    nears: Shorts  # the last presses to which each press is near
    pairs: Ints  # where each press's entries begin in the next two
    shapes: Shorts  # another press, whose shape it reaches into
    shared: Shorts  # the lights that the two share
    chasers: Ints
    leaders: NDArray[np.bool_]
    images: Shorts


class Odds(NamedTuple):
    """A press's odds are the product of an entry of each table. The players' lie side by side."""

    by_dark: Floats  # [press, lights under it that are right already]; 0 where there is no button
    by_flags: Floats
    dark_step: int  # from one player's entries to the next's


class Runs(NamedTuple):
    """Runs to play, an entry each.

    Runs that are held to plans go on in stages. Each stops with its last press chosen but not yet
    made, and leaves that press, its board and the rest of its plan here.
    """

    boards: NDArray[np.uint8]
    starts: Ints  # the row of `boards` from which each run starts
    players: Ints  # its player's place in the odds
    limits: Ints  # of moves, by player
    luck: Luck
    pending: Ints  # a press, or the spare cell for none
    plans: NDArray[np.uint8]  # no rows in free play


class Ends(NamedTuple):
    """How each run ended. One that is held to a plan had the chance `fraction` × 2^`power`."""

    moves: Ints
    won: NDArray[np.bool_]
    fraction: Floats
    power: Ints


class Lanes(NamedTuple):
    """The runs under way, a column each. Most tables have a row a cell, and 0s in a spare row."""

    cells: Shorts
    pressed: Shorts  # 1 for the last press
    darker: Shorts  # 1 for a light that a press would put right, and −1 for one it would spoil
    missing: Shorts  # the right lights that keep a shape from being complete
    dark: Shorts  # a press's place in `Odds.by_dark`
    flags: Shorts  # and in `Odds.by_flags`
    left: Shorts  # of the plan
    counts: Shorts
    odds: Floats  # of each press, and then their running total
    sums: Floats
    runs: NDArray[np.int64]
    dice: Luck


@lru_cache(maxsize=16)
def lanes_for(cell_count: int, thread: int) -> Lanes:
    """A thread's own lanes, which are all idle between calls."""

    def aligned(rows: int, kind: type) -> Any:
        """A vector that straddles two cache lines takes twice as long to load."""
        size = rows * LANES * np.dtype(kind).itemsize
        room = np.zeros(size + _CACHE_LINE, np.uint8)
        start = -room.ctypes.data % _CACHE_LINE
        return room[start : start + size].view(kind).reshape(rows, LANES)

    shorts = aligned(8 * (max(cell_count, _WRONG) + 1), np.uint16).reshape(8, -1, LANES)
    floats = aligned(cell_count, np.float64), aligned(2, np.float64)
    return Lanes._make([*shorts, *floats, np.full(LANES, _IDLE), np.zeros(LANES, np.uint64)])


@compiled
def play_runs(
    rules: RuleTables, tables: Odds, runs: Runs, ends: Ends, lanes: Lanes, first: int, stop: int
) -> None:
    """Play the runs from `first` to `stop`. A lane takes the next as soon as its own has ended."""
    # The steps are closures, which numba inlines: functions would each be compiled twice.
    states, sizes, changes, changers, nears, pairs, shapes, shared, chasers, leaders, images = rules
    by_dark, by_flags, dark_step = tables
    boards, starts, players, limits, luck, pending, plans = runs
    cells, pressed, darker, missing, dark, flags, left, counts, odds, sums, playing, dice = lanes
    moves, won, fraction, power = ends
    count, is_held = len(sizes), len(plans) > 0

    def start(lane: int, run: int) -> None:
        playing[lane], dice[lane], board = run, luck[run], starts[run]
        counts[_PLAYER, lane], counts[_LAST, lane] = players[run], pending[run]
        for cell in range(count):
            cells[cell, lane] = boards[board, cell]
        for cell in range(count * is_held):
            left[cell, lane] = plans[run, cell]

    def pause(lane: int, run: int) -> None:
        pending[run] = counts[_LAST, lane]
        for cell in range(count):
            boards[run, cell] = cells[cell, lane]

    def flag_mirrors() -> None:
        """Note the last press, and its other images under the symmetries that the board has."""
        for p in range(count):
            store(pressed, p, load(counts, _LAST) == p)
            store(flags, p, load(counts, _PLAYER) * _FLAG_SETS)
        for k in range(1, len(images)):
            symmetric = everywhere(1)
            for cell in range(count):
                symmetric &= load(cells, cell) == load(cells, images[k, cell])
            for p in range(count * bool(symmetric)):
                twin = images[k, p]
                mirrors = symmetric & load(pressed, p) & (twin != p)
                store(flags, twin, load(flags, twin) | mirrors * _MIRROR)

    def make_last_press() -> None:
        wrong = everywhere(0)
        for cell in range(count):
            light = load(cells, cell)
            for i in range(changers.shape[1]):
                light += load(pressed, changers[cell, i])
            light = (light != states) * light
            store(cells, cell, light)
            store(darker, cell, (light == states - 1) - (light == 0))
            store(flags, cell, load(flags, cell) | (light != 0) * _LIT)
            wrong += light != 0
        store(counts, _WRONG, wrong)

    def flag_shapes() -> None:
        """Count the right lights under each press, and flag what needs no other shape."""
        chased = everywhere(count)
        for cell in range(count - 1, -1, -1):
            if chasers[cell] >= 0:
                chased += (load(cells, cell) != 0) * (everywhere(chasers[cell]) - chased)
        for p in range(count):
            right, change, near = everywhere(0), everywhere(0), everywhere(0)
            for i in range(sizes[p]):
                right += load(cells, changes[p, i]) == 0
                change += load(darker, changes[p, i])
            for i in range(nears.shape[1]):
                near |= load(pressed, nears[p, i])
            finishes = (change == sizes[p]) & (load(counts, _WRONG) == sizes[p])
            chases = (chased == p) | (chased == count) & leaders[p]
            seen = near * _NEAR | finishes * _FINISH | chases * _CHASE
            store(flags, p, load(flags, p) | seen | load(pressed, p) * (_UNDO * (states == 2)))
            store(dark, p, right + load(counts, _PLAYER) * dark_step)
            store(missing, p, right + (right == 0) * _OUT_OF_REACH)

    def flag_openers() -> None:
        """A press completes another's shape if that has right lights now, and then has none."""
        for p in range(count):
            fewest = everywhere(_OUT_OF_REACH)
            for pair in range(pairs[p], pairs[p + 1]):
                shape, lights = shapes[np.uint64(pair)], shared[np.uint64(pair)]
                after = load(missing, shape) + load(darker, lights[0]) + load(darker, lights[1])
                for i in range(2, len(lights)):
                    after += load(darker, lights[i])
                fewest = least(fewest, after)
            store(flags, p, load(flags, p) | (fewest == 0) * _OPENS)

    def weigh(width: int) -> None:
        """Find every press's odds in the first lanes, each from its own player's tables."""
        for p in range(count):
            for lane in range(width):
                odds[p, lane] = by_dark[p, dark[p, lane]] * by_flags[flags[p, lane]]

    def choose(width: int) -> None:
        """Draw a press by its odds, from the plan's if there is one."""
        total, running = everywhere(0.0), everywhere(0.0)
        for p in range(count):
            own = load(odds, p)
            total += own
            running = running + own * (load(left, p) != 0) if is_held else total
            store(odds, p, running)
        store(sums, _TOTAL, total)
        for lane in range(width):
            dice[lane] = dice[lane] * _MULTIPLIER + _INCREMENT
            share = np.int64(dice[lane] >> np.uint64(24)) / (1 << 40)
            sums[_LOT, lane] = odds[count - 1, lane] * share
        press, lot = everywhere(0), load(sums, _LOT)
        for p in range(count):
            press += load(odds, p) <= lot
        store(counts, _LAST, press)

    def goes_on(lane: int, run: int) -> bool:
        """Count the chosen press as a move, unless the run ended before it."""
        limit, is_won = limits[players[run]], counts[_WRONG, lane] == 0
        if is_won or moves[run] == limit or not sums[_TOTAL, lane]:
            moves[run], won[run] = moves[run] if is_won else limit, is_won
            return False
        moves[run] += 1
        if is_held:
            kept_to_plan = odds[count - 1, lane] / sums[_TOTAL, lane]
            fraction[run], more = frexp(fraction[run] * kept_to_plan)
            power[run] += more
            left[counts[_LAST, lane], lane] -= 1
            plans[run, counts[_LAST, lane]] -= 1
            if moves[run] == limit:
                pause(lane, run)
                return False
        return True

    while True:
        width = 0
        for lane in range(LANES):
            if playing[lane] != _IDLE and not goes_on(lane, playing[lane]):
                playing[lane] = _IDLE
            if playing[lane] == _IDLE and first < stop:
                start(lane, first)
                first += 1
            if playing[lane] != _IDLE:
                width = lane + 1
        if not width:
            return
        flag_mirrors()
        make_last_press()
        flag_shapes()
        flag_openers()
        weigh(width)
        choose(width)


@compiled
def resample(
    ends: Ends, edges: NDArray[np.int64], luck: Luck, fraction: Floats, power: Ints, heirs: Ints
) -> None:
    """Multiply in each board's mean chance, and pick its next runs at even steps through those."""
    running = ends.fraction  # each entry is read before it is replaced
    for board in range(len(fraction)):
        first, stop = edges[board], edges[board + 1]
        top, total = ends.power[first], 0.0
        for run in range(first, stop):
            top = max(top, ends.power[run])
        for run in range(first, stop):
            total += ldexp(ends.fraction[run], int(ends.power[run] - top))
            running[run] = total
        mean, heir = total / (stop - first), first
        fraction[board], more = frexp(fraction[board] * mean)
        power[board] += top + more
        offset = np.int64(luck[first] >> np.uint64(44)) / (1 << 20)
        for run in range(first, stop):
            while heir < stop - 1 and running[heir] <= (run - first + offset) * mean:
                heir += 1
            heirs[run] = heir
