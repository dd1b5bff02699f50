"""Grav-85 in plain Python, piece by piece. It shares no rules with the product."""

from collections import Counter

from lightsout.gravity import GravityLevel

STEPS = {"U": (0, -1), "R": (1, 0), "D": (0, 1), "L": (-1, 0)}
CRATE = "c"


def pieces_of(level):
    gems = {place: "rgb"[colour] for place, colour in level.gems}
    return dict.fromkeys(level.crates, CRATE) | gems


def slide(pieces, walls, letter):
    dx, dy = STEPS[letter]
    settled = {}
    for (x, y), kind in sorted(pieces.items(), key=lambda p: -(p[0][0] * dx + p[0][1] * dy)):
        while (x + dx, y + dy) not in walls and (x + dx, y + dy) not in settled:
            x, y = x + dx, y + dy
        settled[x, y] = kind
    return settled


def matched(pieces):
    return {
        (x, y)
        for (x, y), kind in pieces.items()
        if kind != CRATE and any(pieces.get((x + dx, y + dy)) == kind for dx, dy in STEPS.values())
    }


def move(pieces, walls, letter):
    while gone := matched(pieces := slide(pieces, walls, letter)):
        pieces = {place: kind for place, kind in pieces.items() if place not in gone}
    return pieces


def move_as_the_game(pieces, walls, letter):
    """The real game looks for matches only after something has moved."""
    return pieces if slide(pieces, walls, letter) == pieces else move(pieces, walls, letter)


def is_won_by(level, letters):
    pieces = pieces_of(level)
    for letter in letters:
        pieces = move_as_the_game(pieces, level.walls, letter)
        if not (counts := gem_counts(pieces)) or 1 in counts.values():
            break
    return not counts


def falls_to_a_circle(level, laps=10):
    circles = (order[side:] + order[:side] for order in ("URDL", "ULDR") for side in range(4))
    return any(is_won_by(level, circle * laps) for circle in circles)


def random_win_rate(level, random, games, keys=50):
    return sum(is_won_by(level, random.choices("URDL", k=keys)) for _ in range(games)) / games


def gem_counts(pieces):
    return Counter(kind for kind in pieces.values() if kind != CRATE)


def solve(level, max_moves=15, any_first_move=False, prune=False):
    """The first shortest solution in the order U, R, D, L, or None; and the positions reached."""
    layer = [(pieces_of(level), "", None if any_first_move else "URDL"[level.gravity])]
    seen = set()
    for _ in range(max_moves):
        following = []
        for pieces, path, gravity in layer:
            for letter in STEPS:
                if letter == gravity:
                    continue
                after = move(pieces, level.walls, letter)
                if not (counts := gem_counts(after)):
                    return path + letter, seen
                key = frozenset(after.items()), letter
                if key not in seen and not (prune and 1 in counts.values()):
                    seen.add(key)
                    following.append((after, path + letter, letter))
        layer = following
    return None, seen


def difficulty(level, optimal, max_moves=15, weights=(0.45, 0.20, 0.15, 0.20)):
    counts = gem_counts(pieces_of(level))
    inside = [(x, y) for x in range(1, level.width - 1) for y in range(1, level.height - 1)]
    density = sum(place in level.walls for place in inside) / len(inside)
    metrics = (
        (optimal, 1, max_moves),
        (counts.total(), 2, 16),
        (len(counts), 1, 3),
        (density, 0.1, 0.5),
    )
    scaled = [min(max((value - low) / (high - low), 0), 1) for value, low, high in metrics]
    bonus = 0.05 * sum(count % 2 for count in counts.values())
    return min(1, bonus + sum(weight * part for weight, part in zip(weights, scaled, strict=True)))


def images(rows):
    """The eight rotations and reflections of a list of strings."""
    for _ in range(4):
        rows = ["".join(column) for column in zip(*reversed(rows), strict=True)]
        yield rows
        yield rows[::-1]


def random_level(
    random, sides=(6, 10), gems=(4, 12), crates=(0, 4), colours=(2, 3), walls=(15, 35)
):
    """The defaults are the default config's. Gems of a colour may touch, as in a designed level."""
    width, height = (random.randint(*sides) - 2 for _ in range(2))
    area, palette = width * height, "rgb"[: random.randint(*colours)]
    cells = [palette[n % len(palette)] for n in range(random.randint(*gems))]
    cells += "#" * (area * random.randint(*walls) // 100) + CRATE * random.randint(*crates)
    cells = [*cells, *"." * area][:area]
    random.shuffle(cells)
    rows = ["#" + "".join(cells[y * width : (y + 1) * width]) + "#" for y in range(height)]
    border = "#" * (width + 2)
    return GravityLevel.parse("/".join([border, *rows, border]), random.choice("URDL"))
