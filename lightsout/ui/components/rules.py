"""Any rules in one picture and a few sentences, and the form in which a player chooses them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache

from lightsout import Board, Rules
from lightsout.i18n import _, ngettext
from lightsout.layout import sized_layout
from lightsout.picture import Picture
from lightsout.ui.components.board import lamp_paths, thumbnail
from lightsout.ui.components.icons import icon
from lightsout.ui.components.parts import segment
from lightsout.ui.runtime.lamps import Palette
from lightsout.ui.runtime.markup import Action, Html, action, button, flag, reused, tag

SHAPES = ("plus", "diagonal", "square", "neighbours", "knight", "lines")
SIDES = {"hex": range(2, 5), "triangles": range(3, 7), "cube": range(2, 4)}  # that suit a phone


@reused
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


def rule_lesson(board: Board, palette: Palette) -> Html:
    """The picture for `board`'s rules, with all that there is to say of them."""
    rules = board.rules
    start = (thumbnail(board.picture()), icon("next")) if rules.goal else None
    # The lights as the board draws them, from off round to off.
    lamps = (
        tag("svg", lamp_paths(value, rules.states, palette), viewBox="-0.5 -0.5 1 1")
        for value in (*range(rules.states), 0)
    )
    cycle = tag("div.cycle", lamps, aria_hidden="true") if rules.states > 2 else None
    words = tag("div.rule-words", tag("p", " ".join(rule_sentences(rules))), cycle)
    return tag("div.rule-lesson", tag("div.rule-pictures", start, rule_picture(rules)), words)


@lru_cache(maxsize=64)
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


@dataclass(frozen=True)
class RuleForm:
    """`ranges` has the values of "states", and of "size" or of both "width" and "height".

    Those are for squares. Where it allows but one size, other layouts are not offered.
    """

    rules: Rules
    ranges: Mapping[str, range]
    on_change: Callable[..., None]  # takes fields of Rules by keyword

    def step(self, name: str, by: int) -> None:
        value, kind = self._value(name) + by, self.rules.layout.kind
        if name == "size":
            self.on_change(layout=sized_layout(kind, value, value))
        else:
            self.on_change(**{name: value}, lit_only=self.rules.lit_only and name != "states")

    def choose_shape(self, shape: str) -> None:
        """`shape` may also name a layout, which has the one press."""
        rules, sample = self.rules, _sample(shape)
        self.on_change(
            layout=rules.layout if rules.layout.kind == sample.layout.kind else sample.layout,
            shape=sample.shape,
            wrap=rules.wrap and sample.is_grid,
            lit_only=rules.lit_only and shape != "neighbours",
        )

    def toggle_wrap(self) -> None:
        self.on_change(wrap=not self.rules.wrap)

    def toggle_lit_only(self) -> None:
        shape = "plus" if self.rules.shape == "neighbours" else self.rules.shape
        self.on_change(lit_only=not self.rules.lit_only, states=2, shape=shape)

    def render(self) -> Html:
        rules = self.rules
        switches = (
            # Translators: a rule, under which a press reaches round to the far side of the board.
            _switch(_("Joined edges"), action(self.toggle_wrap), rules.wrap, rules.is_grid),
            # Translators: a rule, under which only a light that is on can be pressed.
            _switch(_("Lit only"), action(self.toggle_lit_only), rules.lit_only, True),
        )
        shapes = (*SHAPES, *SIDES) if max(map(len, self.ranges.values())) > 1 else SHAPES
        return tag(
            "div.rule-form",
            map(self._counter, self._ranges),
            tag("div.switches", switches),
            tag("div.segments.shapes", map(self._shape, shapes)),
            tag("p.remark", rule_sentences(_sample(self._chosen))[0], aria_hidden="true"),
        )

    @property
    def _chosen(self) -> str:
        return str(self.rules.shape) if self.rules.is_grid else self.rules.layout.kind

    @property
    def _ranges(self) -> Mapping[str, range]:
        sides = SIDES.get(self._chosen)
        return {"size": sides, "states": self.ranges["states"]} if sides else self.ranges

    def _value(self, name: str) -> int:
        return self.rules.layout.side if name == "size" else int(getattr(self.rules, name))

    def _counter(self, name: str) -> Html:
        value = self._value(name)
        # Translators: how many states a light has. With 3, they are off, dim and bright.
        states = _("States")
        label = {"size": _("Size"), "width": _("Width"), "height": _("Height")}.get(name, states)

        def stepper(picture: str, by: int) -> Html:
            does, can = action(self.step, name, by), value + by in self._ranges[name]
            return button(".round", does, icon(picture), enabled=can, aria_label=f"{label} {by:+}")

        less, more = stepper("minus", -1), stepper("plus", 1)
        is_square = name == "size" and self.rules.is_grid
        shown = tag("output", f"{value}×{value}" if is_square else value, aria_label=label)
        return tag("div.rule-counter", tag("span", label), less, shown, more)

    def _shape(self, shape: str) -> Html:
        sample, does = _sample(shape), action(self.choose_shape, shape)
        name = rule_sentences(sample)[0]
        return segment(does, rule_picture(sample), is_chosen=shape == self._chosen, aria_label=name)


@cache
def _sample(shape: str) -> Rules:
    if sides := SIDES.get(shape):
        middling = sides[(len(sides) - 1) // 2]
        return Rules.on(sized_layout(shape, middling, middling))
    return Rules(5, 5, shape=shape)


def _switch(label: str, does: Action, is_on: bool, enabled: bool) -> Html:
    face = tag("span", label), tag("i", icon("saved") if is_on else None)
    return button(".switch", does, face, enabled=enabled, aria_pressed=flag(is_on))
