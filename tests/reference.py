"""Slow and obvious Lights Out, sharing no code with the package's solver."""

from collections import deque

PLUS = [(0, 0), (0, 1), (0, -1), (1, 0), (-1, 0)]


def distances(width, height, states, shape=PLUS, wrap=False, locked=()):
    """The fewest clicks for every solvable board, by a search back from the dark one."""
    presses = []
    for row in range(height):
        for column in range(width):
            if (row, column) not in locked:
                cells = [(row + down, column + right) for down, right in shape]
                cells = [(r % height, c % width) for r, c in cells] if wrap else cells
                presses.append(
                    {r * width + c for r, c in cells if 0 <= r < height and 0 <= c < width}
                )
    dark = (0,) * (width * height)
    found, queue = {dark: 0}, deque([dark])
    while queue:
        board = queue.popleft()
        for press in presses:
            before = tuple((v - (n in press)) % states for n, v in enumerate(board))
            if before not in found:
                found[before] = found[board] + 1
                queue.append(before)
    return found
