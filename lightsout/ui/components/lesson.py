"""States any rules, in one picture and a few sentences. `screens/learn` teaches how to win."""

from collections.abc import Sequence

from lightsout.board import Board
from lightsout.i18n import _, ngettext
from lightsout.rules import Rules
from lightsout.ui.components.icons import icon
from lightsout.ui.components.parts import light_name
from lightsout.ui.runtime.lamps import Palette, drawing
from lightsout.ui.runtime.markup import Html, tag

_PITCH = 10


def rule_sentences(rules: Rules) -> list[str]:
    """What a player of the classic game has to be told, the most surprising first."""
    presses = {
        "plus": _("A press changes a light and its four neighbors."),
        "diagonal": _("A press changes a light and its four diagonal neighbors."),
        "square": _("A press changes a light and all eight around it."),
        "neighbours": _("A press changes the four neighbors, but not the light itself."),
        # Translators: the knight of chess.
        "knight": _("A press changes a light and those a knight’s move away."),
        "lines": _("A press changes its whole row and column."),
        "merlin": _("A corner changes its block of four, a side its edge, and the center a plus."),
    }
    shape = rules.shape if isinstance(rules.shape, str) and not rules.wiring else ""
    press = presses.get(shape, _("Hold a light, or point at it, to see what it changes."))
    cycle = ngettext(
        "Each change adds a dot. After {n} dot, a light goes off.",
        "Each change adds a dot. After {n} dots, a light goes off.",
        rules.states - 1,
    )
    if rules.states == 3:
        cycle = _("Lights go from off to dim to bright, and then off again.")
    picture = _("Make the picture: light the ringed cells, and no others.")
    if rules.states > 2:
        picture = _("Make the picture: bring each light to the number in its corner, or else off.")
    sentences = (
        (rules.goal, picture),
        (None in (rules.goal or ()), _("A light marked ? may end in any state.")),
        (shape != "plus", press),
        (rules.wrap, _("The edges are joined: a press reaches round to the far side.")),
        (rules.states > 2, cycle.format(n=rules.states - 1)),
        (rules.holes, _("A gap has no light, and a press skips it.")),
        (rules.locked, _("A locked light changes, but cannot be pressed.")),
    )
    return [sentence for applies, sentence in sentences if applies] or [press]


def lesson(board: Board, palette: Palette) -> Html:
    """The picture for `board`'s rules, with all that there is to say of them."""
    rules = board.rules
    pictures: list[Html | None] = [rule_picture(rules)]
    if rules.goal:
        pictures = [thumbnail(rules, board.cells), icon("next"), *pictures]
    return tag(
        "div.rule-lesson",
        tag("div.rule-pictures", pictures),
        tag(
            "div.rule-words",
            tag("p", " ".join(rule_sentences(rules))),
            _cycle(rules.states, palette) if rules.states > 2 else None,
        ),
    )


def rule_picture(rules: Rules) -> Html:
    """The goal if there is one, or else one telling press on a dark board."""
    if rules.goal:
        return thumbnail(rules, rules.goal)
    pressed = _telling_press(rules)
    lit = rules.effects[pressed]
    return thumbnail(rules, [int(number in lit) for number in range(rules.cell_count)], pressed)


def _telling_press(rules: Rules) -> int:
    """A press that crosses the joined edges, or else the one nearest the middle."""
    row, column = (0, 0) if rules.wrap else ((rules.height - 1) / 2, (rules.width - 1) / 2)

    def distance(number: int) -> tuple[bool, float]:
        down, across = divmod(number, rules.width)
        return not rules.effects[number], abs(down - row) + abs(across - column)

    return min(range(rules.cell_count), key=distance)


def thumbnail(rules: Rules, cells: Sequence[int | None], pressed: int | None = None) -> Html:
    """A small board. It is decoration: words beside it say the same."""
    shapes = []
    for number, value in enumerate(cells):
        row, column = divmod(number, rules.width)
        if (row, column) in rules.holes:
            continue
        x, y = column * _PITCH, row * _PITCH
        light = light_name(value or 0, rules.states)
        shapes.append(tag("rect", x=x + 0.6, y=y + 0.6, width=8.8, height=8.8, rx=2, data_is=light))
        if number == pressed:
            shapes.append(tag("circle", cx=x + 5, cy=y + 5, r=2.4, data_on=light))
        elif value is None or (value and rules.states > 2):
            shapes.append(tag("text", value or "?", x=x + 5, y=y + 7.4, data_on=light))
    width, height = rules.width * _PITCH, rules.height * _PITCH
    frame = {"x": -2, "y": -2, "width": width + 4, "height": height + 4}
    return tag(
        "svg.thumbnail",
        tag("rect", rx=3, data_is="joined" if rules.wrap else "panel", **frame),
        shapes,
        viewBox=f"-3 -3 {width + 6} {height + 6}",
        aria_hidden="true",
    )


def _cycle(states: int, palette: Palette) -> Html:
    """The lights as the board draws them, from off round to off."""
    lamps = (
        tag(
            "svg",
            (tag("path", d=path, fill=fill) for path, fill in drawing(value, states, palette)[1:]),
            viewBox="0 0 1 1",
        )
        for value in (*range(states), 0)
    )
    return tag("div.cycle", lamps, aria_hidden="true")
