"""Small SVG pictures of boards, and the colours of the lights wherever they are drawn."""

from collections.abc import Sequence

from lightsout.rules import Rules

PANEL = "#10142b"
OFF = "#272c44"
DIM = "#aeb4c6"
BRIGHT = "#ffd84d"
INK_ON_DARK = "#f4f1e8"

_PITCH = 10


def light_colour(value: int, states: int) -> str:
    """Off is dark and the last state is yellow; those between climb through grey."""
    if value == 0:
        return OFF
    if value == states - 1:
        return BRIGHT
    shade = 0.6 + 0.4 * value / (states - 2)
    return "#" + "".join(f"{round(channel * shade):02x}" for channel in bytes.fromhex(DIM[1:]))


def board_svg(
    rules: Rules, cells: Sequence[int], marks: Sequence[int] = (), *, cell_px: float = 28
) -> str:
    """Draw `cells`, with each non-zero number of `marks` (presses, say) written on its cell.

    Holes are left out. Under a goal, a dot in each light's corner shows the state that it needs.
    """
    width, height = rules.width * _PITCH + 3, rules.height * _PITCH + 3
    scale = min(cell_px, 480 / max(rules.width, rules.height)) / _PITCH
    lit = sum(1 for value in cells if value)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" '
        f'width="{width * scale:.0f}" height="{height * scale:.0f}" role="img" '
        f'aria-label="{rules.width}×{rules.height}, {lit} lit" '
        'font-family="sans-serif" font-size="6" font-weight="700" text-anchor="middle">'
        f'<rect width="{width}" height="{height}" rx="3" fill="{PANEL}"/>'
    ]
    for number, value in enumerate(cells):
        row, column = divmod(number, rules.width)
        if (row, column) in rules.holes:
            continue
        x, y = column * _PITCH + 2, row * _PITCH + 2
        fill, ink = light_colour(value, rules.states), PANEL if value else INK_ON_DARK
        parts.append(f'<rect x="{x}" y="{y}" width="9" height="9" rx="2" fill="{fill}"/>')
        if rules.goal and (wanted := rules.goal[number]) is not None:
            parts.append(
                f'<circle cx="{x + 7.4}" cy="{y + 1.6}" r="1.3" stroke="{ink}" stroke-width="0.3" '
                f'fill="{light_colour(wanted, rules.states)}"/>'
            )
        if (row, column) in rules.locked:
            parts.append(f'<path d="M{x + 3} {y + 3}l3 3m0-3l-3 3" stroke="{ink}"/>')
        elif marks and marks[number]:
            parts.append(f'<text x="{x + 4.5}" y="{y + 6.7}" fill="{ink}">{marks[number]}</text>')
    return "".join(parts) + "</svg>"
