"""The menu's city: a tower for each set, and a window for each level, dark once it is won."""

from lightsout.packs import VARIANTS
from lightsout.play.progress import Progress
from lightsout.ui.runtime.markup import Html, tag

_WIDTH, _HEIGHT, _PITCH = 360, 170, 11
# For each tower: its left edge, windows across, and the height of its mast.
_TOWERS = ((8, 5, 0), (74, 3, 12), (118, 6, 0), (195, 3, 24), (239, 5, 8), (305, 4, 0))
# Roofs behind the towers, as (width, height); they repeat to either side on a wide screen.
_DISTANCE = ((34, 58), (22, 96), (40, 72), (26, 118), (44, 50), (30, 88), (38, 108), (36, 64))


def skyline(progress: Progress) -> Html:
    walls: list[str] = []
    lit: list[str] = []
    dark: list[str] = []
    for variant, (left, across, mast) in zip(VARIANTS, _TOWERS, strict=True):
        stars = progress.stars_in(variant)
        width, top = across * _PITCH + 6, _HEIGHT - 14 - -(-len(stars) // across) * (_PITCH + 1)
        walls.append(f"M{left} {top}h{width}V{_HEIGHT}H{left}z")
        walls.append(f"M{left + width // 2 - 1} {top}v-{mast}h2v{mast}z")
        for index, won in enumerate(stars):
            row, column = divmod(index, across)
            x, y = left + 5.5 + column * _PITCH, top + 8 + row * (_PITCH + 1)
            (dark if won else lit).append(f"M{x} {y}h6v7h-6z")
    roofs = "".join(f"V{_HEIGHT - height}h{width}" for width, height in _DISTANCE * 9)
    return tag(
        "svg.skyline",
        tag("path.distance", d=f"M-1030 {_HEIGHT}{roofs}V{_HEIGHT}z"),
        tag("path.towers", d="".join(walls)),
        tag("path.windows-dark", d="".join(dark)),
        tag("path.windows-lit", d="".join(lit)),
        viewBox=f"0 0 {_WIDTH} {_HEIGHT}",
        preserveAspectRatio="xMidYMax meet",
        aria_hidden="true",
    )
