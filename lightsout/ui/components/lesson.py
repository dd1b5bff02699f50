"""States any rules, in one picture and a few sentences. `screens/learn` teaches how to win."""

from lightsout.board import Board
from lightsout.i18n import _, ngettext
from lightsout.picture import Picture
from lightsout.rules import Rules
from lightsout.ui.components.board import lamp_paths, thumbnail
from lightsout.ui.components.icons import icon
from lightsout.ui.runtime.lamps import Palette
from lightsout.ui.runtime.markup import Html, tag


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
    if rules.layout.lines:
        presses = {"plus": _("A press changes a light and those joined to it by a line.")}
    elif rules.layout.kind == "hex":
        presses = {"plus": _("A press changes a hexagon and those that touch it.")}
    elif rules.layout.kind == "triangles":
        presses = {"plus": _("A press changes a triangle and those that share a side with it.")}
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
        (rules.lit_only, _("Only a light that is on can be pressed.")),
        (rules.goal, picture),
        (None in (rules.goal or ()), _("A light marked ? may end in any state.")),
        (rules.layout.faces, _("A press reaches round the edges. Swipe to turn the cube.")),
        (shape != "plus" or not rules.is_grid, press),
        (rules.wrap, _("The edges are joined: a press reaches round to the far side.")),
        (rules.states > 2, cycle.format(n=rules.states - 1)),
        (rules.holes, _("A gap has no light, and a press skips it.")),
        (rules.locked, _("A locked light changes, but cannot be pressed.")),
    )
    return [sentence for applies, sentence in sentences if applies] or [press]


def rule_news(rules: Rules, before: Rules) -> str:
    """The sentence for a player who comes from the rules `before`; none if those were alike."""
    now, known = rule_sentences(rules), rule_sentences(before)
    is_alike = (now, rules.shape, rules.layout.kind) == (known, before.shape, before.layout.kind)
    return "" if is_alike else next((said for said in now if said not in known), now[0])


def lesson(board: Board, palette: Palette) -> Html:
    """The picture for `board`'s rules, with all that there is to say of them."""
    rules = board.rules
    pictures: list[Html | None] = [rule_picture(rules)]
    if rules.goal:
        pictures = [thumbnail(board.picture()), icon("next"), *pictures]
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
        return thumbnail(Picture.of(rules, rules.goal))
    pressed = _telling_press(rules)
    lit = [int(cell in rules.effects[pressed]) for cell in range(rules.cell_count)]
    return thumbnail(Picture.of(rules, lit), pressed)


def _telling_press(rules: Rules) -> int:
    """A press that crosses the joined edges, or else the one nearest the middle."""
    layout = rules.layout
    aim = layout.centres[0] if rules.wrap else (layout.size[0] / 2, layout.size[1] / 2)

    def distance(cell: int) -> tuple[bool, float]:
        x, y = layout.centres[cell]
        return not rules.effects[cell], abs(x - aim[0]) + abs(y - aim[1])

    return min(range(rules.cell_count), key=distance)


def _cycle(states: int, palette: Palette) -> Html:
    """The lights as the board draws them, from off round to off."""
    lamps = (
        tag("svg", lamp_paths(value, states, palette), viewBox="-0.5 -0.5 1 1")
        for value in (*range(states), 0)
    )
    return tag("div.cycle", lamps, aria_hidden="true")
