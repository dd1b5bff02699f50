"""The model of `play.sight`, compiled, to play many runs. Every machine plays them alike."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache, partial
from math import frexp, ldexp
from typing import Any, NamedTuple

import numpy as np
from numba import njit
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import NDArray

from lightsout.design.players.population import Player
from lightsout.design.players.tables import (
    FLAGS,
    Floats,
    Ints,
    Odds,
    Wiring,
    odds,
    wiring,
)
from lightsout.design.random_streams import STEP, draws, mix
from lightsout.play.sight import MAX_FORESEEN, NO_PRESS, Weights, layout
from lightsout.rules import Rules

_LIT, _MIRROR, _OPENS, _FINISH, _CHASE = (
    FLAGS[name] for name in ("lit", "mirror", "opens", "finish", "chase")
)
# A shape's state is one number, so that one addition keeps it up to date. From the lowest bit up,
# it holds which of its lights are right, which are a step from that, and how many are right.
_READY, _COUNT, _BITS = MAX_FORESEEN, 2 * MAX_FORESEEN, 2**MAX_FORESEEN - 1
at: Callable[[Any], int] = np.uint64  # type: ignore[assignment]
_HELPER = ThreadPoolExecutor(1)  # kept, since a redraw of the tuner makes dozens of short calls
_WORTH_SHARING = 2000  # moves, at most, in a call
_STAGE = 4  # moves


class _Runs(NamedTuple):
    """One player's runs, a row each.

    Runs that are held to plans go on in stages. Each stops with its last press chosen but not yet
    made, and leaves that press, its board and the rest of its plan here.
    """

    boards: NDArray[np.uint8]
    starts: Ints  # the row of `boards` from which each run starts
    luck: NDArray[np.uint64]
    limit: int
    plans: NDArray[np.uint8]  # no rows in free play
    pending: Ints


class _Ends(NamedTuple):
    """How each run ended. One that is held to a plan had the chance `fraction` × 2^`power`."""

    moves: Ints
    won: NDArray[np.bool_]
    fraction: Floats
    power: Ints


def play(
    rules: Rules,
    boards: NDArray[np.uint8],
    runs: int,
    seed: int,
    *,
    weights: Weights,
    players: Sequence[Player],
) -> tuple[Ints, NDArray[np.bool_]]:
    """The moves made, and whether they won, indexed [board, player, run].

    A run's luck comes from the seed, its player's name and its own board, not from the batch.
    """
    moves = np.zeros((len(boards), len(players), runs), np.int32)
    won, no_plans = np.zeros(moves.shape, np.bool_), np.zeros((0, rules.cell_count), np.uint8)
    for column, player in enumerate(players):
        # A chaser starts from each side in turn, so that a turned board is as difficult.
        sides = wiring(rules).images[: None if "chase" in dict(player.habits) else 1]
        turned = _counted(rules, boards[:, sides].reshape(-1, rules.cell_count))
        starts = np.arange(len(boards))[:, None] * len(sides) + np.arange(runs) % len(sides)
        luck = _luck(boards, seed)[:, None] ^ _dice(runs, player.name)
        rows, limit = starts.astype(np.int32).ravel(), player.move_limit(rules)
        batch = _Runs(turned, rows, luck.ravel(), limit, no_plans, pending=rows[:0])
        ends = _finish(rules, player.weights(weights), batch)
        moves[:, column], won[:, column] = ends.moves.reshape(-1, runs), ends.won.reshape(-1, runs)
    return moves, won


def plan_chances(
    rules: Rules,
    boards: NDArray[np.uint8],
    plans: Sequence[NDArray[np.uint8]],
    seed: int,
    weights: Weights,
) -> tuple[Floats, Ints]:
    """For boards of one par, the mean chance that a player follows a row of the board's `plans`.

    Each chance is a fraction and a power of two. A run is held to each row, and after every stage
    the likelier runs take the places of the less likely, as in a particle filter. That leaves the
    estimate unbiased, and far steadier than if a few lucky orders of a long plan decided it.
    """
    counts = [len(rows) for rows in plans]
    edges, owners = np.cumsum([0, *counts]), np.repeat(np.arange(len(boards)), counts)
    luck = _luck(boards, seed)[owners] ^ np.concatenate([_dice(n, "plans") for n in counts])
    cells, left = _counted(rules, boards)[owners], np.concatenate(plans)
    rows, pending = np.arange(len(left), dtype=np.int32), np.full(len(left), NO_PRESS, np.int32)
    fraction, power = np.ones(len(boards)), np.zeros(len(boards), np.int32)
    for _ in range(0, int(left[0].sum()), _STAGE):
        ends = _finish(rules, weights, _Runs(cells, rows, luck, _STAGE, left, pending))
        luck = mix(luck + STEP)
        heirs = _resample(ends, edges, luck, fraction, power)
        cells, left, pending = cells[heirs], left[heirs], pending[heirs]
    return fraction, power


@njit(cache=True)  # type: ignore[untyped-decorator]
def _resample(
    ends: _Ends, edges: NDArray[np.int64], luck: NDArray[np.uint64], fraction: Floats, power: Ints
) -> Ints:
    """Multiply in each board's mean chance, and pick its next runs at even steps through those."""
    heirs, running = np.zeros(len(luck), np.int32), np.zeros(len(luck))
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
    return heirs


def _counted(rules: Rules, boards: NDArray[np.uint8]) -> NDArray[np.uint8]:
    return np.ascontiguousarray(boards * layout(rules).counted, np.uint8)


def _luck(boards: NDArray[np.uint8], seed: int) -> NDArray[np.uint64]:
    return mix((boards + np.uint64(1)) @ _dice(boards.shape[1], f"players/{seed}"))


@lru_cache(maxsize=256)
def _dice(count: int, name: str) -> NDArray[np.uint64]:
    return draws(count, name)


def _finish(rules: Rules, weights: Weights, runs: _Runs) -> _Ends:
    count = len(runs.starts)
    ends = _Ends(
        np.zeros(count, np.int32), np.zeros(count, bool), np.ones(count), np.zeros(count, np.int32)
    )
    play_part = partial(_play, wiring(rules), odds(rules, weights), runs, ends)
    # Every run has its own luck, so it does not matter which thread plays it.
    half = count // 2 if count * runs.limit >= _WORTH_SHARING else 0
    other_half = _HELPER.submit(play_part, 0, half) if half else None
    play_part(half, count)
    if other_half and other_half.cancel():  # on a busy machine, the helper may not have begun
        play_part(0, half)
    elif other_half:
        other_half.result()
    return ends


@njit(cache=True, nogil=True, error_model="numpy")  # type: ignore[untyped-decorator]
def _play(rules: Wiring, tables: Odds, runs: _Runs, ends: _Ends, first: int, stop: int) -> None:
    # The helpers are closures because numba inlines those; calls that pass arrays cost far more.
    # Unsigned indices spare it the test for negative ones.
    states, sizes, changes, changers, places, shared, most_shared, follows = rules[:8]
    chasers, leaders, images, skews = rules[8:]
    by_dark, by_flags = tables
    boards, starts, luck, limit, plans, pending = runs
    count = len(sizes)
    cells = np.zeros(count + 1, np.int32)
    shapes, flags = np.zeros(count + 1, np.int64), np.zeros(count + 1, np.int32)
    skew, twins = np.zeros(1, np.int64), np.zeros(len(images), np.int32)
    nearly_whole, state = np.zeros(count + 1, np.int32), np.zeros(1, np.uint64)
    chances, running = np.zeros(count), np.zeros(count)

    def shift(cell: int, darker: int, readier: int) -> None:
        """Tell the shapes over a light how it has changed."""
        each, counted = darker + (readier << _READY), darker << _COUNT
        for j in range(changers.shape[1]):
            shapes[at(changers[at(cell), at(j)])] += places[at(cell), at(j)] * each + counted

    def set_up(board: int) -> int:
        """Lay a board out; how many of its lights are wrong."""
        wrong, skew[0] = 0, 0
        for p in range(count):
            shapes[at(p)] = 0
        for cell in range(count):
            cells[at(cell)] = light = boards[at(board), at(cell)]
            flags[at(cell)] = _LIT * (light != 0)
            shift(cell, int(light == 0), int(light == states - 1))
            skew[0] ^= skews[at(cell), light]
            wrong += light != 0
        return wrong

    def turn(press: int) -> int:
        """Add 1 to the lights under a press; the change in how many are wrong."""
        change = 0
        for i in range(changes.shape[1]):
            cell = changes[at(press), at(i)]
            old = cells[at(cell)]
            cells[at(cell)] = new = (old + 1) * (old + 1 < states)
            flags[at(cell)] = _LIT * (new != 0)
            darker = int(new == 0) - int(old == 0)
            shift(cell, darker, int(new == states - 1) - int(new == 0))
            skew[0] ^= skews[at(cell), at(old)] ^ skews[at(cell), at(new)]
            change -= darker * (cell < count)
        return change

    def find_twins(press: int) -> int:
        """List a press's other images under the symmetries that the board has; how many."""
        found = 0
        for k in range(1, len(images)):
            if skew[0] >> 8 * k & 255 == 0 and images[k, press] != press:
                differing = 0  # the byte may be 0 by chance
                for cell in range(count):
                    differing += cells[at(cell)] != cells[at(images[at(k), at(cell)])]
                twins[found] = images[k, press]
                found += differing == 0
        return found

    def flag_openers() -> None:
        """Another press completes a shape if it changes its right lights, and puts none right."""
        found = 0
        for p in range(count):
            nearly_whole[at(found)] = p
            found += at(shapes[at(p)] - (1 << _COUNT)) < at(most_shared << _COUNT)
        for n in range(found):
            near = at(nearly_whole[at(n)])
            missing = shapes[near] & _BITS
            if not missing:  # too large to foresee
                continue
            touchy = missing | shapes[near] >> _READY & _BITS
            cell = at(changes[near, at(trailing_zeros(missing))])
            for j in range(changers.shape[1]):
                p = at(changers[cell, at(j)])
                flags[p] |= _OPENS * (shared[near, p] & touchy == missing)

    def flag_finish(wrong: int) -> None:
        for p in range(count):
            if shapes[at(p)] >> _COUNT == 0 and sizes[at(p)] == wrong:
                ready = 0
                for i in range(wrong):
                    ready += cells[changes[p, i]] == states - 1
                flags[p] |= _FINISH * (ready == wrong)

    def flag_chase() -> None:
        cell = 0
        while cell < count and (cells[at(cell)] == 0 or chasers[at(cell)] < 0):
            cell += 1
        if cell < count:
            flags[chasers[cell]] |= _CHASE
        else:
            for i in range(len(leaders)):
                flags[leaders[i]] |= _CHASE

    def look(last: int, twin_count: int, wrong: int) -> float:
        """Find every press's odds, and their running total; the sum of all."""
        for i in range(twin_count):
            flags[twins[i]] |= _MIRROR
        flag_openers()
        if wrong <= changes.shape[1]:
            flag_finish(wrong)
        if by_flags[_CHASE] != 1:
            flag_chase()
        total = 0.0
        for p in range(count):
            own, dark = flags[at(p)], shapes[at(p)] >> _COUNT
            chance = by_dark[at(p), at(dark)] * by_flags[at(own | follows[at(last), at(p)])]
            chances[at(p)], flags[at(p)] = chance, own & _LIT  # only this flag outlasts a move
            total += chance
            running[at(p)] = total
        return total

    def keep_to_plan(run: int) -> float:
        total = 0.0
        for p in range(count):
            total += chances[at(p)] * (plans[at(run), at(p)] > 0)
            running[at(p)] = total
        return total

    def choose(total: float) -> int:
        state[0] = state[0] * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
        lot, press = total * (np.int64(state[0] >> np.uint64(24)) / (1 << 40)), 0
        for p in range(count):
            press += running[at(p)] <= lot
        return press

    is_held = len(plans) > 0
    for run in range(first, stop):
        state[0], wrong = luck[run], set_up(starts[run])
        moves, twin_count, last = 0, 0, pending[run] if is_held else NO_PRESS
        while True:
            if last != NO_PRESS:
                twin_count = find_twins(last)
                wrong += turn(last)
            if not wrong or moves == limit:
                break
            total = look(count if last == NO_PRESS else last, twin_count, wrong)
            if not total:  # no press changes anything
                moves = limit
                break
            if is_held:
                right = keep_to_plan(run)
                ends.fraction[run], power = frexp(ends.fraction[run] * (right / total))
                ends.power[run] += power
                total = right
            last, moves = choose(total), moves + 1
            if is_held:
                plans[run, last] -= 1
                if moves == limit:
                    pending[run] = last
                    for cell in range(count):
                        boards[at(run), at(cell)] = cells[at(cell)]
                    break
        ends.moves[run], ends.won[run] = moves, wrong == 0
