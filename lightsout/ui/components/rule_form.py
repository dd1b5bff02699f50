"""The controls with which a player chooses rules."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache

from lightsout.i18n import _
from lightsout.layout import sized_layout
from lightsout.rules import Rules
from lightsout.ui.components.icons import icon
from lightsout.ui.components.lesson import rule_picture, rule_sentences
from lightsout.ui.runtime.markup import Action, Html, action, button, flag, tag

SHAPES = ("plus", "diagonal", "square", "neighbours", "knight", "lines")
SIDES = {"hex": range(2, 5), "triangles": range(3, 7), "cube": range(2, 4)}  # that suit a phone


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
        value, allowed = self._value(name), self._ranges[name]
        # Translators: how many states a light has. With 3, they are off, dim and bright.
        states = _("States")
        label = {"size": _("Size"), "width": _("Width"), "height": _("Height")}.get(name, states)
        less, more = (
            button(
                ".round",
                action(self.step, name, by),
                icon(picture),
                enabled=value + by in allowed,
                aria_label=f"{label} {by:+}",
            )
            for picture, by in (("minus", -1), ("plus", 1))
        )
        is_square = name == "size" and self.rules.is_grid
        shown = tag("output", f"{value}×{value}" if is_square else value, aria_label=label)
        return tag("div.rule-counter", tag("span", label), less, shown, more)

    def _shape(self, shape: str) -> Html:
        sample = _sample(shape)
        return button(
            ".segment",
            action(self.choose_shape, shape),
            rule_picture(sample),
            aria_pressed=flag(shape == self._chosen),
            aria_label=rule_sentences(sample)[0],
        )


@cache
def _sample(shape: str) -> Rules:
    if sides := SIDES.get(shape):
        middling = sides[(len(sides) - 1) // 2]
        return Rules.on(sized_layout(shape, middling, middling))
    return Rules(5, 5, shape=shape)


def _switch(label: str, does: Action, is_on: bool, enabled: bool) -> Html:
    box = tag("i", icon("saved") if is_on else None)
    return button(
        ".switch", does, tag("span", label), box, enabled=enabled, aria_pressed=flag(is_on)
    )
