"""The campaign editor's curve: one pack's levels, for the novice and for the taught player."""

from collections.abc import Callable, Mapping

from lightsout.campaign import CampaignLevel
from lightsout.design.campaign.difficulty import RUNS, doubt, figures
from lightsout.design.intervals import wilson
from lightsout.design.plots.level_chart import Series, level_chart
from lightsout.design.style import ACCENT, INK, MUTED, TIER_LOOKS
from lightsout.design.widgets.parts import heading
from lightsout.play.sight import Weights
from lightsout.ui.runtime.markup import Html, tag


def pack_curve(
    numbers: range,
    levels: Mapping[int, CampaignLevel],
    saved: Mapping[int, CampaignLevel],
    weights: Weights,
    chosen: int,
    choose: Callable[[int], object],
) -> Html:
    """`levels` and `saved` are by number. A level that is faulty for the moment is missing."""
    found = {number: figures(level, weights) for number, level in levels.items()}
    won = {number: each.won_by_sight for number, each in found.items()}
    before = {n: figures(saved[n], weights).won_by_sight for n in numbers if n in saved}
    bands = {number: wilson(share * RUNS, RUNS) for number, share in won.items()}
    sight = [Series("Saved", "dashes", MUTED, before)] * (before != won)
    sight.append(
        Series("Won", "line", ACCENT, won, {n: (float(a), float(b)) for n, (a, b) in bands.items()})
    )
    sight.append(Series("", "dots", ACCENT, won))
    method = {number: each.method_moves for number, each in found.items()}
    moves = [
        Series("Stored run", "line", INK, {number: each.par for number, each in found.items()}),
        Series("By the method", "dots", TIER_LOOKS["medium"].colour, method),
    ]
    doubted = [n for n, level in levels.items() if doubt(level, levels.values(), weights)]
    chased = [number for number, each in found.items() if each.falls_to_one_chase]
    charts = (
        level_chart(title, numbers, lines, form, marked=marked, chosen=chosen, choose=choose)
        for title, lines, form, marked in (
            ("Won by sight", sight, ".0%", dict.fromkeys(doubted, "Harder than its label")),
            ("Moves", moves, "g", dict.fromkeys(chased, "Falls to one chase")),
        )
    )
    remark = "for simulated players, not yet checked against people. Click a level to open it"
    return tag("div.wb-pack-curve", heading("The pack's difficulty", remark), charts)
