"""Slow and obvious Lights Out, sharing no code with the package's solver."""

from collections import deque
from functools import cache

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
    presses = tuple(
        frozenset(
            r * width + c for r, c in reach(*cell, width, height, shape, wrap) if (r, c) in lights
        )
        for cell in lights
        if cell not in locked
    )
    return search_back(tuple(goal or (0,) * (width * height)), presses, states)


@cache
def search_back(goal, presses, states):
    """Each of `presses` lists the cells that it changes. The nearest boards come first."""
    found, queue = {goal: 0}, deque([goal])
    while queue:
        board = queue.popleft()
        for press in presses:
            cells = list(board)
            for cell in press:
                cells[cell] = (cells[cell] - 1) % states
            if (before := tuple(cells)) not in found:
                found[before] = found[board] + 1
                queue.append(before)
    return found


def echelon(matrix, prime):
    """The rows of the reduced echelon form that are not zero, by the schoolbook's Gauss-Jordan."""
    left, done = [[entry % prime for entry in row] for row in matrix], []
    for column in range(len(left[0])):
        if pivot := next((row for row in left if row[column]), None):
            top = [entry * pow(pivot[column], -1, prime) % prime for entry in pivot]
            for row in (*left, *done):
                row[:] = [(a - row[column] * b) % prime for a, b in zip(row, top, strict=True)]
            done.append(top)
    return done
