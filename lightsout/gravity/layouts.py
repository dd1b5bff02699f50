"""Finds levels of a given make-up whose shortest solution has a given length.

Long solutions are rare among random layouts, but a solvable layout has solvable neighbours. So a
hunt draws layouts until one can be solved, and then moves one wall or piece at a time, keeping each
change that leaves the solution no shorter. If blind play wins the result, the changes go on. Every
hunt starts afresh from a seed of its own, so its level resembles no other, and does not depend on
which core ran it.
"""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from lightsout.compiling import compilable, compiled, int64
from lightsout.compiling.wide import lane, no_bits
from lightsout.gravity import physics, solver
from lightsout.gravity.level import CRATE, EMPTY, WALL, Direction, GravityLevel
from lightsout.gravity.physics import Cells, Maze, State, four_moves, four_pulls, state_in
from lightsout.gravity.solver import ANY_FIRST_MOVE, Outcome, Workspace, is_dead_end, search

Dice: TypeAlias = NDArray[np.uint64]  # one number: the state of a random generator
# A row a recipe: the interior's width and height, walls, gems, colours, then the fewest and the
# most crates, and the fewest and the most moves.
Recipes: TypeAlias = NDArray[np.int16]
# A level, unless the attempts ran out; its solution; and the dropped layouts, by reason.
Find: TypeAlias = tuple[GravityLevel | None, str, dict[str, int]]

# Why a layout was dropped. The solver's outcomes come first; a solved one was too short.
_REASONS = ("too easy", "unsolvable", "too deep", "gave up", "too crowded", "won blindly")
_CROWDED, _WON_BLINDLY = len(Outcome), len(Outcome) + 1
_PATIENCE = 100  # changes without a longer solution, before a fresh layout is drawn
_BLIND_WIN_COST = 20  # of that patience
_FIRST_CAP = 2_000  # positions in each of a hunt's first searches
_EFFORT = 4_000_000  # positions, after which a hunt begins no further search
_FAILED, _OUTGROWN = -1, -2
_LAPS = 64
_RANDOM_GAMES, _LUCKY_WINS = 32, 3
_GAME_LENGTH = 8  # times par: the moves of a random game
_ALL_LANES = 0b1111


def find_levels(
    recipes: Recipes, seeds: Sequence[int], max_attempts: int, max_states: int, blind_proof: bool
) -> list[Find]:
    """A hunt for each seed. A level's optimum is the same under both rules for the first move.

    No gem touches its colour at the start, so none matches before something has moved. The real
    game, which looks for matches only then, therefore plays these levels as the solver does.
    """
    area = int((recipes[:, 0] * recipes[:, 1]).max())

    def work(seed: int, space: Workspace) -> Find | None:
        dice, tally = np.array([seed], np.uint64), np.zeros(len(_REASONS), np.int64)
        cells = np.empty(area, np.uint8)
        row, moves, turn = _hunt(
            recipes, max_attempts, max_states, blind_proof, dice, cells, tally, space
        )
        if row == _OUTGROWN:
            return None
        dropped = dict(zip(_REASONS, tally.tolist(), strict=True))
        if row == _FAILED:
            return None, "", dropped
        width, height = recipes[row, :2].tolist()
        # The search allowed any first move; a start gravity other than that move bars nothing.
        gravity = Direction((int(space.path[0]) + turn) % len(Direction))
        grid = np.full((height + 2, width + 2), WALL, np.uint8)
        grid[1:-1, 1:-1] = cells[: width * height].reshape(height, width)
        level = GravityLevel.from_cells(width + 2, height + 2, gravity, grid.tobytes())
        return level, space.letters(moves), dropped

    return solver.run_searches(work, seeds, area, min(max_states, _EFFORT // 2))


@compiled
def _hunt(
    recipes: Recipes,
    max_attempts: int,
    max_states: int,
    blind_proof: bool,
    dice: Dice,
    cells: Cells,
    tally: NDArray[np.int64],
    space: Workspace,
) -> tuple[int, int, int]:
    """The recipe's row, the optimum, and 1 to 3 quarter turns. The level is left in `cells`."""
    row = best = stale = effort = 0
    for _ in range(max_attempts):
        if effort > _EFFORT:
            break
        if not best or stale > _PATIENCE:
            row, best, stale = roll(dice, len(recipes)), 0, 0
        width, height = int64(recipes[row, 0]), int64(recipes[row, 1])
        first = second = 0
        if best:
            first, second = _shuffle_two(cells, width, height, dice)
        elif not _scatter(cells, recipes, row, dice):
            tally[_CROWDED] += 1
            continue
        # Another layout is a better bet than a long search, until many have failed.
        most, cap = int64(recipes[row, 8]), min(max_states, max(_FIRST_CAP, effort // 2))
        outcome, moves, visited = search(
            cells, width, height, int64(ANY_FIRST_MOVE), most, cap, space
        )
        if outcome == Outcome.GAVE_UP.value and visited < cap:
            return _OUTGROWN, 0, 0
        effort += visited
        if moves >= recipes[row, 7]:
            if not (blind_proof and _falls_to_blind_play(cells, width, height, moves, dice, space)):
                return row, moves, 1 + roll(dice, int64(3))
            tally[_WON_BLINDLY] += 1
            # A few of its neighbours are worth a look, however long this layout took to find.
            stale = stale + _BLIND_WIN_COST if best >= recipes[row, 7] else 0
            best = int64(recipes[row, 7])
            continue
        tally[outcome] += 1
        stale = 0 if moves > best else stale + 1
        if moves < best:
            cells[first], cells[second] = cells[second], cells[first]
        else:
            best = moves
    return _FAILED, 0, 0


@compilable
def _scatter(cells: Cells, recipes: Recipes, row: int, dice: Dice) -> bool:
    """Lay a recipe out at random. False if some gem found no cell clear of its colour."""
    width = int64(recipes[row, 0])
    area = width * recipes[row, 1]
    walls, gems, colours = recipes[row, 2], recipes[row, 3], recipes[row, 4]
    crates = recipes[row, 5] + roll(dice, recipes[row, 6] - recipes[row, 5] + 1)
    for cell in range(area):
        cells[cell] = EMPTY
    for piece in range(gems + walls + crates):
        content = piece % colours + 1 if piece < gems else WALL if piece < gems + walls else CRATE
        for _ in range(8 * area):
            cell = roll(dice, area)
            if cells[cell] == EMPTY:
                cells[cell] = content
                if not _meets_its_colour(cells, cell, width, area):
                    break
                cells[cell] = EMPTY
        else:
            return False
    return True


@compilable
def _shuffle_two(cells: Cells, width: int, height: int, dice: Dice) -> tuple[int, int]:
    """Swap two cells that differ, and say which. No gem comes to touch its colour."""
    area = width * height
    for _ in range(area):
        first, second = roll(dice, area), roll(dice, area)
        if cells[first] != cells[second]:
            cells[first], cells[second] = cells[second], cells[first]
            if not (
                _meets_its_colour(cells, first, width, area)
                or _meets_its_colour(cells, second, width, area)
            ):
                return first, second
            cells[first], cells[second] = cells[second], cells[first]
    return 0, 0


@compilable
def _meets_its_colour(cells: Cells, cell: int, width: int, area: int) -> bool:
    gem, column = cells[cell], cell % width
    return bool(
        EMPTY < gem < CRATE
        and (
            (column > 0 and cells[cell - 1] == gem)
            or (column < width - 1 and cells[cell + 1] == gem)
            or (cell >= width and cells[cell - width] == gem)
            or (cell + width < area and cells[cell + width] == gem)
        )
    )


@compilable
def _falls_to_blind_play(
    cells: Cells, width: int, height: int, par: int, dice: Dice, space: Workspace
) -> bool:
    """Whether a circle wins, either way round from any side, or random keys win too often.

    Such a level is no puzzle, whatever its par. Four players who never look at the board play side
    by side, a lane each, and each turns gravity a quarter further than the one before.
    """
    maze, level = physics.unpack(cells, width, height, no_bits(space.words))
    start = physics.four_states(level)
    for turn in range(1, 4, 2):  # clockwise, and the other way
        if _a_circle_wins(start, maze, turn):
            return True
    wins = 0
    for games in range(4, _RANDOM_GAMES + 1, 4):
        wins += _random_wins(start, maze, par, dice)
        if wins > _LUCKY_WINS or (not wins and 2 * games >= _RANDOM_GAMES):
            break
    return wins > _LUCKY_WINS


@compilable
def _a_circle_wins(states: State, maze: Maze, turn: int) -> bool:
    """A lap that ends where an earlier one did will only repeat, so that player is done."""
    earlier, done = states, 0
    for move in range(4 * _LAPS):  # a loop for each lap would be unrolled, and slow to compile
        states = four_moves(states, maze, four_pulls(maze, move * turn))
        lap, quarter = divmod(move + 1, 4)
        if quarter:
            continue
        changes = states[0] ^ earlier[0] | states[1] ^ earlier[1] | states[2] ^ earlier[2]
        for player in range(4):
            state = state_in(states, player)
            if not bool(state[1] | state[2]):
                return True
            if is_dead_end(state) or not bool(lane(changes, player)):
                done |= 1 << player
        if done == _ALL_LANES:
            break
        if lap & lap - 1 == 0:  # Brent's way to catch a cycle of any length
            earlier = states
    return False


@compilable
def _random_wins(states: State, maze: Maze, par: int, dice: Dice) -> int:
    """The wins of four games. No key comes twice in a row, which would change nothing."""
    direction = wins = 0
    for _ in range(_GAME_LENGTH):
        for _ in range(par):
            direction += 1 + roll(dice, int64(3))
            states = four_moves(states, maze, four_pulls(maze, direction))
        wins = losses = 0
        for player in range(4):
            state = state_in(states, player)
            wins += not bool(state[1] | state[2])
            losses += is_dead_end(state)
        if wins + losses == 4:
            break
    return wins


@compilable
def roll(dice: Dice, sides: int) -> int:
    """0 to `sides` − 1, by SplitMix64: unlike a library's generator, it can never change."""
    dice[0] += np.uint64(0x9E3779B97F4A7C15)
    bits = (dice[0] ^ dice[0] >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return int64(bits >> np.uint64(32)) * sides >> 32
