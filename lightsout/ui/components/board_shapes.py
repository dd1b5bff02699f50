"""What a board needs beyond a square button on each light: outlines, lines, wires and a solid."""

from functools import lru_cache
from math import hypot
from random import Random

from lightsout.i18n import _
from lightsout.layout import Layout
from lightsout.picture import SVG_UNIT, Picture, svg_tile
from lightsout.rules import Rules
from lightsout.ui.components.icons import icon
from lightsout.ui.runtime.markup import Html, join, tag

_DUST = 60  # specks in the sky behind a graph


def outline(layout: Layout, cell: int) -> Html:
    """For a button that is no square: the area that takes a finger, and the line that rings it."""
    shape = layout.shapes[cell]
    paths = (tag("path", d=f"M0 0{svg_tile(shape, *how)}") for how in ((0, 0), (0.04, 0.19)))
    return tag("svg.outline", paths, viewBox="-10 -10 20 20", aria_hidden="true")


def wires(rules: Rules, cell: int) -> Html:
    """A small map of what this cell's press changes, with the cell itself in the middle."""
    centres, reach = rules.layout.centres, _longest_wire(rules) + 0.75
    x, y = centres[cell]
    dots = "".join(
        f"M{centres[n][0] - x:.2f} {centres[n][1] - y:.2f}h0" for n in rules.effects[cell]
    )
    return tag(
        "svg.wires",
        tag("path", d=dots),
        tag("circle", r=0.3),
        viewBox="{0:.2f} {0:.2f} {1:.2f} {1:.2f}".format(-reach, 2 * reach),
        data_aside=rules.states > 2,
        aria_hidden="true",
    )


@lru_cache(maxsize=8)
def _longest_wire(rules: Rules) -> float:
    centres = rules.layout.centres
    ends = ((centres[a], centres[b]) for a, changed in enumerate(rules.effects) for b in changed)
    return max([1, *(abs(p - q) for start, end in ends for p, q in zip(start, end, strict=True))])


def constellation(picture: Picture) -> Html:
    """A graph's lines, which shine between two lights that are on."""
    lines = (tag("path", d=picture.svg_lines(lit), data_lit=lit) for lit in (False, True))
    width, height = (side * SVG_UNIT for side in picture.layout.size)
    return tag(
        "svg.constellation",
        _dust(picture.layout),
        lines,
        viewBox=f"0 0 {width:.1f} {height:.1f}",
        aria_hidden="true",
    )


@lru_cache(maxsize=8)
def _dust(layout: Layout) -> Html:
    dice, (width, height) = Random(layout.cell_count), layout.size
    spots = [(dice.uniform(0, width), dice.uniform(0, height)) for _speck in range(_DUST)]
    specks = [
        f"M{x * SVG_UNIT:.0f} {y * SVG_UNIT:.0f}h0"
        for x, y in spots
        if all(hypot(x - across, y - down) > 0.7 for across, down in layout.centres)
    ]
    return join(tag("path.dust", d="".join(some)) for some in (specks[::4], specks))


def place_on_face(layout: Layout, cell: int) -> tuple[int, str]:
    """The face of a solid that a cell is on, and a style for where it lies from its middle."""
    face, cells = next(entry for entry in enumerate(layout.faces) if cell in entry[1])
    (x, y), first, last = (layout.centres[n] for n in (cell, cells[0], cells[-1]))
    return face, f"--x:{x - (first[0] + last[0]) / 2:g};--y:{y - (first[1] + last[1]) / 2:g}"


def solid(layout: Layout, canvas: Html, cells: Html) -> Html:
    """The buttons fold into a cube, which `scripts/cube.js` turns. The canvas is its small net."""
    faces = [tag("i.face", data_face=face) for face in range(len(layout.faces))]
    name = _("Turn the cube")
    return join(
        tag("div.solid", cells, faces),
        tag("div.net", canvas, faces),
        tag(
            "button.turn",
            icon("cube"),
            type="button",
            aria_label=name,
            title=name,
            aria_keyshortcuts="T",
        ),
    )
