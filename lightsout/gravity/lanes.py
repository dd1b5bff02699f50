"""The rules for four positions at once, a lane each. Only compiled code can call them."""

from lightsout.compiling import compilable
from lightsout.gravity.bits import Bits, lane, side_by_side
from lightsout.gravity.physics import Maze, Pull, State, fall, pull_of, vanish


@compilable
def _fourfold(bits: Bits) -> Bits:
    lanes: Bits = side_by_side(bits, (bits, bits, bits, bits))
    return lanes


@compilable
def four_states(state: State) -> State:
    return _fourfold(state[0]), _fourfold(state[1]), _fourfold(state[2])


@compilable
def state_in(states: State, number: int) -> State:
    return lane(states[0], number), lane(states[1], number), lane(states[2], number)


@compilable
def four_pulls(maze: Maze, first: int) -> Pull:
    """The pulls of the four directions, clockwise from `first`."""
    one, two = pull_of(maze, first & 3), pull_of(maze, first + 1 & 3)
    three, four = pull_of(maze, first + 2 & 3), pull_of(maze, first + 3 & 3)
    return (
        side_by_side(maze[0], (one[0], two[0], three[0], four[0])),
        side_by_side(maze[0], (one[1], two[1], three[1], four[1])),
        side_by_side(maze[0], (one[2], two[2], three[2], four[2])),
    )


@compilable
def four_moves(states: State, maze: Maze, pulls: Pull) -> State:
    """A move in each lane. A lane that is at rest first waits, unchanged."""
    mazes = _fourfold(maze[0]), _fourfold(maze[1]), maze[2]
    while True:
        states, changed = fall(states, pulls)
        if not changed:
            states, changed = vanish(states, mazes)
            if not changed:
                return states
