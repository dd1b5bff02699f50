"""The simulated players' moves, compiled. Whole numbers only, so every machine plays alike."""

from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache, partial
from typing import NamedTuple, TypeAlias

import numpy as np
from numba import njit
from numpy.typing import NDArray

from lightsout.design.random_streams import draws, mix
from lightsout.errors import InputError
from lightsout.linear import press_matrix, system
from lightsout.rules import Rules
from lightsout.symmetry import symmetries

Ints: TypeAlias = NDArray[np.int32]

PLAYERS = ("greedy", "look-ahead", "pattern-spotter", "light-chaser")
_GREEDY, _LOOK_AHEAD, _SPOTTER, _CHASER = range(len(PLAYERS))

# A press's appeal is counted in sixtieths of a light, and its low bits hold its cell number.
_CELLS = 2**10
_LIGHT = 60
_NOISE = 2 * _LIGHT  # each of two draws that are added to every press's appeal
_REGRET = 3 * _LIGHT // 2  # reluctance to take back an earlier press
_TABOO = 4 * _LIGHT  # and, on top of that, the very last one
_NEVER = -(2**29)
_GLANCES = 3  # first moves that the look-ahead player weighs
_RECALL = 50  # percent of chases after which the chaser remembers how to start the next
_OFFSETS = 2**12
_BLOCK = 8
_HELPER = ThreadPoolExecutor(1)  # kept, since a redraw of the tuner makes dozens of short calls


class _Wiring(NamedTuple):
    """A rule set as arrays. Lists of cells are rows, filled up with a spare cell past the last.

    Loops of one length cost less than the branches that a processor mispredicts at the edges.
    """

    changes: Ints  # the cells that each press changes
    change_counts: Ints
    changers: Ints  # the presses that change each cell
    chasers: Ints  # for each cell, a press that changes it and no cell before it, or -1
    leaders: Ints  # the presses that chasing never makes: the top row, in the classic game
    images: Ints


def _lists(matrix: NDArray[np.uint8]) -> Ints:
    spare = len(matrix)
    cells = np.where(np.pad(matrix, ((0, 1), (0, 0))), np.arange(spare), spare)
    # One memory order for every rule set, or numba would compile again for the other.
    return np.sort(cells)[:, : max(1, matrix.sum(axis=1).max())].astype(np.int32, order="C")


@lru_cache(maxsize=64)
def _wiring(rules: Rules) -> _Wiring:
    matrix = press_matrix(rules)
    first = {changed[0]: press for press, changed in enumerate(rules.effects) if changed}
    chasers = [first.get(cell, -1) for cell in range(rules.cell_count)]
    leaders = [p for p, changed in enumerate(rules.effects) if changed and first[changed[0]] != p]
    arrays = (np.array(values, np.int32) for values in (chasers, leaders, symmetries(rules)))
    return _Wiring(_lists(matrix.T), matrix.sum(axis=0, dtype=np.int32), _lists(matrix), *arrays)


_NOISE_TABLE = _CELLS * (draws(2 * (_OFFSETS + _CELLS), "noise") % np.uint64(_NOISE)).reshape(
    2, -1
).sum(axis=0).astype(np.int32)


@lru_cache(maxsize=8)
def _dice(runs: int) -> NDArray[np.uint64]:
    return draws(len(PLAYERS) * runs, "runs").reshape(runs, -1)


def patience(rules: Rules, optimal: NDArray[np.int64]) -> NDArray[np.int64]:
    """The clicks after which a player gives up."""
    return rules.cell_count + 2 * optimal


def play(
    rules: Rules, cells: NDArray[np.uint8], optimal: NDArray[np.int64], runs: int, seed: int
) -> tuple[Ints, NDArray[np.bool_]]:
    """Clicks made, and whether they won, indexed [board, player, run], for solvable boards.

    A run's luck comes from the seed and its own board, not from the board's place in the batch.
    """
    if rules.cell_count > _CELLS:
        raise InputError(f"simulated players take boards of up to {_CELLS:,} cells")
    plans = system(rules).plans(cells).astype(np.int32)
    luck = mix((cells + np.uint64(1)) @ draws(rules.cell_count, "players", seed))
    clicks = np.zeros((len(cells), len(PLAYERS), runs), np.int32)
    won = np.zeros(clicks.shape, np.bool_)
    boards, limits = np.ascontiguousarray(cells, np.int32), patience(rules, optimal)
    job = (*_wiring(rules), rules.states, boards, plans, limits, luck, _dice(runs), _NOISE_TABLE)
    play_half = partial(_play, *job, clicks, won)
    # Every run has its own luck, so it does not matter which thread plays it.
    other_half = _HELPER.submit(play_half, 1)
    play_half(0)
    if other_half.cancel():  # on a busy machine, the helper may not even have begun
        play_half(1)
    else:
        other_half.result()
    return clicks, won


@njit(cache=True, nogil=True, error_model="numpy")  # type: ignore[untyped-decorator]
def _play(
    changes: Ints,
    change_counts: Ints,
    changers: Ints,
    chasers: Ints,
    leaders: Ints,
    images: Ints,
    states: int,
    boards: Ints,
    plans: Ints,
    limits: NDArray[np.int64],
    luck: NDArray[np.uint64],
    dice: NDArray[np.uint64],
    noise: Ints,
    clicks: Ints,
    won: NDArray[np.bool_],
    half: int,
) -> None:
    # The helpers are closures because numba inlines those; calls that pass arrays cost far more.
    # Unsigned indices spare it the test for negative ones.
    count, at = boards.shape[1], np.uint32
    cells, pressed = np.zeros(count + 1, np.int32), np.zeros(count, np.int32)
    padded = (count // _BLOCK + 1) * _BLOCK  # room for the spare cell, in whole vector registers
    dark, first_dark = np.zeros(padded, np.int32), np.zeros(count, np.int32)  # under each press
    imagined = np.zeros(padded, np.int32)  # `dark`, after a press that is only being weighed
    full, per_dark = np.full(padded, _NEVER, np.int32), np.zeros(padded, np.int32)
    plan = np.zeros(count, np.int32)  # one way to clear the board
    queue = np.zeros(count * states + len(images), np.int32)
    mirrors = np.zeros(len(images), np.bool_)
    state = np.zeros(1, np.uint64)

    def roll(sides: int) -> int:
        state[0] = state[0] * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
        return int(np.int64((state[0] >> np.uint64(32)) * np.uint64(sides) >> np.uint64(32)))

    def turn(press: int) -> int:
        """Add 1 to the lights under a press; the change in how many are lit."""
        change = 0
        for i in range(changes.shape[1]):
            cell = at(changes[at(press), at(i)])
            old = cells[cell]
            cells[cell] = new = (old + 1) * (old + 1 < states)
            darker = int(new == 0) - int(old == 0)
            change -= darker * (cell < count)
            for j in range(changers.shape[1]):
                dark[at(changers[cell, at(j)])] += darker
        return change

    def imagine(press: int) -> None:
        for p in range(padded):
            imagined[at(p)] = dark[at(p)]
        for i in range(changes.shape[1]):
            cell = at(changes[at(press), at(i)])
            darker = int(cells[cell] == states - 1) - int(cells[cell] == 0)
            for j in range(changers.shape[1]):
                imagined[at(changers[cell, at(j)])] += darker

    def glance(unlit: Ints) -> int:
        """The most appealing press, as seen through noise, packed with its appeal."""
        offset, best = at(roll(_OFFSETS)), np.int32(_NEVER)
        for p in range(padded):
            appeal = full[at(p)] - per_dark[at(p)] * unlit[at(p)] + noise[offset + at(p)]
            best = max(best, np.int32(appeal))
        return best  # type: ignore[return-value]

    def last_press(lit: int) -> int:
        """The press that would clear the board, which no player misses, or -1."""
        found = -1
        if lit <= changes.shape[1]:
            for p in range(count):
                if dark[p] == 0 and change_counts[p] == lit:
                    ready = 0
                    for i in range(lit):
                        ready += cells[changes[p, i]] == states - 1
                    found = p if ready == lit else found
        return found

    def choose(player: int) -> int:
        """A press by sight. Looking ahead adds the appeal of the best press that could follow."""
        press, best = -1, _NEVER
        for _ in range(_GLANCES if player == _LOOK_AHEAD else 1):
            appeal = glance(dark)
            option = appeal & (_CELLS - 1)
            if player == _LOOK_AHEAD and option != press:
                imagine(option)
                full[option] += _NEVER * (states == 2)
                appeal += glance(imagined)
                full[option] -= _NEVER * (states == 2)
            if press < 0 or (option != press and appeal > best):
                press, best = option, appeal
        return press

    def queue_images(press: int) -> int:
        """Queue a press's mirror images on a symmetric board; how many there are."""
        queued = 0
        for k in range(len(images)):
            fresh = mirrors[k] and images[k, press] != press
            for i in range(queued):
                fresh &= queue[i] != images[k, press]
            if fresh:
                queue[queued] = images[k, press]
                queued += 1
        return queued

    def queue_leaders() -> int:
        """Queue the presses that start another chase: the right ones, or a guess."""
        queued = 0
        for leader in leaders[: len(leaders) * (roll(100) < _RECALL)]:
            for _ in range((plan[leader] - pressed[leader]) % states):
                queue[queued] = leader
                queued += 1
        if not queued:
            queue[0] = leaders[roll(len(leaders))]
        return max(queued, 1)

    def remember(press: int, last: int) -> int:
        """Make a player loath to take presses back; the one that it must not take back next."""
        pressed[press] = (pressed[press] + 1) * (pressed[press] + 1 < states)
        spent = int(pressed[press] == states - 1) - int(pressed[press] == 0)
        full[press] -= _CELLS * (_REGRET * spent + _TABOO * (spent > 0))
        if last >= 0:
            full[last] += _CELLS * _TABOO
        return press if spent > 0 else -1

    def set_up(board: int, player: int, side: int) -> None:
        for p in range(count):
            source, size = images[side, p], change_counts[p]
            cells[p], plan[p] = boards[board, source], plans[board, source]
            dark[p], pressed[p] = first_dark[source], 0
            # The spotter asks how whole a shape is; the others, how much a press clears.
            seen = 5 if player == _SPOTTER else size
            full[p] = (_LIGHT * _CELLS * seen if size else _NEVER) + p
            per_dark[p] = _CELLS * (_LIGHT * states * seen // max(size, 1))

    def attempt(player: int, lit: int, limit: int) -> tuple[int, bool]:
        made, queued, last, cursor = 0, 0, -1, -1  # the cursor is the cell being chased, if any
        while lit and made < limit:
            press = last_press(lit)
            if press < 0 and not queued and cursor < 0:
                press = choose(player)
                if player == _SPOTTER:
                    queued = queue_images(press)
                elif player == _CHASER and dark[press]:
                    press, cursor = -1, 0
            if press < 0 and not queued:
                while cursor < count and (cells[cursor] == 0 or chasers[cursor] < 0):
                    cursor += 1
                if cursor < count:
                    press = chasers[cursor]
                else:
                    queued, cursor = queue_leaders(), 0
            if press < 0:
                queued -= 1
                press = queue[queued]
            lit += turn(press)
            made, last = made + 1, remember(press, last)
        return made, lit == 0

    for board in range(len(boards)):
        start, lit = boards[board], 0
        for p in range(count):
            lit += start[p] != 0
            first_dark[p] = 0
            for i in range(change_counts[p]):
                first_dark[p] += start[changes[p, i]] == 0
        for k in range(len(images)):
            mirrors[k] = True
            for p in range(count):
                mirrors[k] &= start[images[k, p]] == start[p]
        for player in range(clicks.shape[1]):
            for run in range(half, clicks.shape[2], 2):
                state[0] = luck[board] ^ dice[run, player]
                # Chasing from each side in turn keeps a board's effort the same when it is turned.
                set_up(board, player, run % len(images) if player == _CHASER else 0)
                made, solved = attempt(player, lit, limits[board])
                clicks[board, player, run], won[board, player, run] = made, solved
