"""Slow and obvious Lights Out, sharing no code with the package's solver."""

from collections import deque

PLUS = [(0, 0), (0, 1), (0, -1), (1, 0), (-1, 0)]
MERLIN = ["1245", "123", "2356", "147", "24568", "369", "4578", "789", "5689"]  # keys 1 to 9


def reach(row, column, width, height, shape, wrap):
    if shape == "merlin":
        return [divmod(int(key) - 1, 3) for key in MERLIN[3 * row + column]]
    if shape == "lines":
        return [(r, c) for r in range(height) for c in range(width) if r == row or c == column]
    cells = [(row + down, column + right) for down, right in shape]
    return [(r % height, c % width) for r, c in cells] if wrap else cells


def distances(width, height, states, shape=PLUS, wrap=False, locked=(), holes=(), goal=None):
    """The fewest clicks for every solvable board, by a search back from the goal."""
    lights = [(r, c) for r in range(height) for c in range(width) if (r, c) not in holes]
    presses = [
        {r * width + c for r, c in reach(*cell, width, height, shape, wrap) if (r, c) in lights}
        for cell in lights
        if cell not in locked
    ]
    goal = goal or (0,) * (width * height)
    found, queue = {goal: 0}, deque([goal])
    while queue:
        board = queue.popleft()
        for press in presses:
            before = tuple((v - (n in press)) % states for n, v in enumerate(board))
            if before not in found:
                found[before] = found[board] + 1
                queue.append(before)
    return found
