"""The sliders of one curve, and what each of them changes."""

from collections.abc import Iterator, Sequence
from functools import partial
from math import ceil
from typing import Any

from lightsout.design.building.measures import MAX_BITS, SCALES, figure_of
from lightsout.design.building.source import MAX_SEED, MAX_VARIATION, Stretch
from lightsout.design.players.population import CHASER
from lightsout.design.widgets.controls import Controls
from lightsout.design.widgets.parts import command
from lightsout.packs import Level
from lightsout.play.sight import Weights
from lightsout.rules import Rules
from lightsout.ui.runtime.markup import Action, Html, tag

_AIMS: dict[str, str] = {"surprisal": "Surprisal", "win_rate": "Win rate", "effort": "Effort"}
_TIPS = {
    "clicks": "Fewest moves, for the first and the last level",
    "aim": "The measure by which boards of the right par are chosen",
    "surprisal": "Bits, for the first and the last level. Each halves the chance of a win in par",
    "win_rate": "The percentage won by sight, for the last and the first level",
    "effort": "Moves that simulated players spend on the first and the last level",
    "bend": "The curve's shape: below 0 it climbs early, above 0 late",
    "variation": "How many moves par may stray from the curve",
    "symmetric": "How many of the first levels prefer a symmetric board",
    "seed": "Another seed, other boards",
}


def curve_form(
    controls: Controls, retune: partial[None], stretch: Stretch, rules: Rules
) -> Iterator[Html]:
    """`retune` is called with a setting's name and its new value.

    The sliders end a little past what scrambling finds. A number that is typed may go further.
    """
    curve, limits, aim = stretch.curve, stretch.limits, stretch.curve.aim
    most = min(2 * len(rules.lights) * (rules.states - 1) // 3, limits.clicks)
    label, reach, step = {
        "surprisal": ("Surprisal", (0, min(ceil(1.5 * most), MAX_BITS)), 0.1),
        "win_rate": ("Won, %", (0, 100), 1),
        "effort": ("Effort", (1, min(CHASER.move_limit(rules), limits.effort)), 1),
    }[aim]
    span = min(curve.span), max(curve.span)
    rows: list[tuple[Any, ...]] = [
        (controls.span, "clicks", "Par", curve.clicks, (1, most)),
        (controls.select, "aim", "Aim at", aim, _AIMS),
        (controls.span, aim, label, span, reach, step),
        (controls.slider, "bend", "Bend", curve.bend, (-1, 1), 0.1),
        (controls.slider, "variation", "Variation", curve.variation, (0, MAX_VARIATION), 0.1),
        (controls.slider, "symmetric", "Symmetric", curve.symmetric, (0, stretch.length)),
    ]
    for control, name, label, *shown in rows:
        yield control(label, partial(retune, name), *shown, tip=_TIPS[name])
    seed = controls.number("Seed", partial(retune, "seed"), curve.seed, tip=_TIPS["seed"])
    shuffle = Action(f"shuffle:{retune.args}", partial(retune, "seed", curve.seed % MAX_SEED + 1))
    yield tag("div.wb-row", seed, command("Shuffle", shuffle))


def settings_for(
    name: str, value: Any, stretch: Stretch, levels: Sequence[Level], weights: Weights
) -> dict[str, Any]:
    """What a control's new value changes in the curve of `levels`."""
    if name == "aim":  # a curve that takes up another measure starts from where its levels stand
        most = stretch.limits.effort if value == "effort" else MAX_BITS
        ends = [figure_of(level.board, value, weights) for level in (*levels[:1], *levels[-1:])]
        name, value = value, tuple(sorted(min(round(end), most) for end in ends or (1, 1)))
    return {name: value[:: SCALES[name].harder] if name in SCALES else value}
