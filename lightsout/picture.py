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

    Holes are left out. A goal other than the dark board stands to the right, at half the size.
    """
    width, height = rules.width * _PITCH + 3, rules.height * _PITCH + 3
    scale = min(cell_px, 480 / max(rules.width, rules.height)) / _PITCH
    lit = sum(1 for value in cells if value)
    drawing, whole_width = _panel(rules, cells, marks), float(width)
    if rules.goal:
        drawing += (
            f'<path d="M{width + 2} {height / 2 - 2}l3 2l-3 2z" fill="{DIM}"/>'
            f'<g transform="translate({width + 7} {height / 4}) scale(0.5)">'
            f"{_panel(rules, rules.goal, ())}</g>"
        )
        whole_width += 7 + width / 2
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {whole_width:g} {height}" '
        f'width="{whole_width * scale:.0f}" height="{height * scale:.0f}" role="img" '
        f'aria-label="{rules.width}×{rules.height}, {lit} lit" '
        'font-family="sans-serif" font-size="6" font-weight="700" text-anchor="middle">'
        f"{drawing}</svg>"
    )


def _panel(rules: Rules, cells: Sequence[int | None], marks: Sequence[int]) -> str:
    width, height = rules.width * _PITCH + 3, rules.height * _PITCH + 3
    parts = [f'<rect width="{width}" height="{height}" rx="3" fill="{PANEL}"/>']
    for number, value in enumerate(cells):
        row, column = divmod(number, rules.width)
        if value is None or (row, column) in rules.holes:
            continue
        x, y = column * _PITCH + 2, row * _PITCH + 2
        fill, ink = light_colour(value, rules.states), PANEL if value else INK_ON_DARK
        parts.append(f'<rect x="{x}" y="{y}" width="9" height="9" rx="2" fill="{fill}"/>')
        if (row, column) in rules.locked:
            parts.append(f'<path d="M{x + 3} {y + 3}l3 3m0-3l-3 3" stroke="{ink}"/>')
        elif marks and marks[number]:
            parts.append(f'<text x="{x + 4.5}" y="{y + 6.7}" fill="{ink}">{marks[number]}</text>')
    return "".join(parts)
