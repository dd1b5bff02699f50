"""The controls with which a player chooses rules."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from lightsout.i18n import _
from lightsout.rules import Rules
from lightsout.ui.components.icons import icon
from lightsout.ui.components.lesson import rule_picture, rule_sentences
from lightsout.ui.runtime.markup import Html, action, button, flag, tag

SHAPES = ("plus", "diagonal", "square", "neighbours", "knight", "lines")


@dataclass(frozen=True)
class RuleForm:
    """`ranges` has the values of "states", and of "size" or of both "width" and "height"."""

    rules: Rules
    ranges: Mapping[str, range]
    on_change: Callable[..., None]  # takes fields of Rules by keyword

    def step(self, name: str, by: int) -> None:
        fields = ("width", "height") if name == "size" else (name,)
        self.on_change(**dict.fromkeys(fields, self._value(name) + by))

    def choose_shape(self, shape: str) -> None:
        self.on_change(shape=shape)

    def toggle_wrap(self) -> None:
        self.on_change(wrap=not self.rules.wrap)

    def render(self) -> Html:
        rules = self.rules
        wrap = button(
            ".switch",
            action(self.toggle_wrap),
            # Translators: a rule, under which a press reaches round to the far side of the board.
            tag("span", _("Joined edges")),
            tag("i", icon("saved") if rules.wrap else None),
            aria_pressed=flag(rules.wrap),
        )
        return tag(
            "div.rule-form",
            map(self._counter, self.ranges),
            wrap,
            tag("div.segments.shapes", map(self._shape, SHAPES)),
            tag("p.remark", rule_sentences(Rules(5, 5, shape=rules.shape))[0], aria_hidden="true"),
        )

    def _value(self, name: str) -> int:
        return int(getattr(self.rules, "width" if name == "size" else name))

    def _counter(self, name: str) -> Html:
        value, allowed = self._value(name), self.ranges[name]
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
        shown = tag("output", f"{value}×{value}" if name == "size" else value, aria_label=label)
        return tag("div.rule-counter", tag("span", label), less, shown, more)

    def _shape(self, shape: str) -> Html:
        sample = Rules(5, 5, shape=shape)
        return button(
            ".segment",
            action(self.choose_shape, shape),
            rule_picture(sample),
            aria_pressed=flag(shape == self.rules.shape),
            aria_label=rule_sentences(sample)[0],
        )
