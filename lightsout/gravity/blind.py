"""Players who never look at the board. A level that they win is no puzzle, whatever its par.

Four play side by side, a lane each, and each turns gravity a quarter further than the one before.
"""

import numpy as np
from numpy.typing import NDArray

from lightsout.compiling import compilable, int64
from lightsout.gravity.bits import lane, no_bits
from lightsout.gravity.dice import Dice, roll
from lightsout.gravity.lanes import four_moves, four_pulls, four_states, state_in
from lightsout.gravity.physics import Maze, State, unpack
from lightsout.gravity.search import Workspace, is_dead_end

_LAPS = 64
_RANDOM_GAMES, _LUCKY_WINS = 32, 3
_PATIENCE = 8  # times par: the moves of a random game
_ALL_LANES = 0b1111


@compilable
def falls_to_blind_play(
    cells: NDArray[np.uint8], width: int, height: int, par: int, dice: Dice, space: Workspace
) -> bool:
    """Whether a circle wins, either way round from any side, or random keys win too often."""
    maze, level = unpack(cells, width, height, no_bits(space.words))
    start = four_states(level)
    if _a_circle_wins(start, maze, int64(1)) or _a_circle_wins(start, maze, int64(3)):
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
    for lap in range(1, _LAPS + 1):
        for quarter in range(4):
            states = four_moves(states, maze, four_pulls(maze, quarter * turn))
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
    for _ in range(_PATIENCE):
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
