"""The tuner's markup: the tiers' thumbnails, and the panels under its tabs."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from statistics import mean

import numpy as np

from lightsout.design.building.built import Change
from lightsout.design.building.checks import RECENT, Cliff
from lightsout.design.building.measures import board_features, measured
from lightsout.design.building.source import Stretch
from lightsout.design.style import ACCENT, TIER_LOOKS
from lightsout.design.widgets import parts
from lightsout.design.widgets.controls import Controls
from lightsout.design.widgets.parts import heading, levels_text, picture
from lightsout.design.words import rules_text
from lightsout.packs import Level, Pack, plays_alike
from lightsout.play.sight import Weights
from lightsout.scoring import Thresholds, stars
from lightsout.solver import solve
from lightsout.ui.runtime.markup import Action, Content, Html, action, button, flag, join, tag

_OBSTACLES = ("decoys", "overlap", "dark_presses", "forced_rises", "double_presses")


def colour_of(stretch: Stretch) -> str:
    return TIER_LOOKS[stretch.tier].colour if stretch.tier else ACCENT


def column(title: str, remark: str, colour: str, cards: Content, form: Content) -> Html:
    boards = tag("h3", f"{title} ", tag("small", remark)), tag("div.wb-cards", cards)
    both = tag("div.wb-preview", boards), tag("div", form)
    return tag("div.wb-tier", both, style=f"--tier:{colour}", role="group", aria_label=title)


def cliff_text(steep: Sequence[Cliff]) -> str:
    first, *others = steep
    also = f" (and at {levels_text([cliff.number for cliff in others])})" if others else ""
    return f"A cliff at level {first.number}: {first}{also}"


def pin_button(number: int, does: Action, is_pinned: bool) -> Html:
    name, tip = f"Pin level {number}", "Unpin" if is_pinned else "Pin: keep this board"
    return button(
        ".wb-pin", does, parts.PIN, aria_pressed=flag(is_pinned), aria_label=name, title=tip
    )


def level_panel(level_set: Pack, number: int, weights: Weights, commands: Content) -> Html:
    level = level_set.levels[number - 1]
    runs = measured(level.board, weights)
    beside = board_features(level_set.levels[number - 2].board) if number > 1 else None
    solution = (
        picture(level.board, parts.solution_marks(solve(level.board))),
        tag("small", "A shortest solution"),
    )
    title = heading("Features", f"▲▼ against level {number - 1}" if beside else "")
    features = parts.feature_list(board_features(level.board), beside)
    chase = parts.chase_notice(level.board, level_set.thresholds)
    return tag(
        "div.wb-level",
        tag("div.wb-portrait", solution, tag("div.wb-row", commands)),
        tag("p.wb-story", _story(level_set, level, weights)),
        parts.headline(level.board, weights),
        tag("div", title, features),
        tag("div", parts.player_table(runs, level_set.thresholds), chase),
    )


def _story(level_set: Pack, level: Level, weights: Weights) -> Iterator[Content]:
    """How the level differs from the three before it, which are what a player is used to."""
    runs = measured(level.board, weights)
    recent = level_set.levels[max(0, level.number - 1 - RECENT) : level.number - 1]
    yield tag("b", f"Level {level.number}.")
    if not plays_alike(level.board.rules, level_set.rules):
        yield f" It has rules of its own: {rules_text(level.board.rules)}."
    yield " Simulated players who go by sight win it "
    yield tag("b", f"{runs.won_by_sight:.0%}"), " of the time" if recent else " of the time."
    if not recent:
        return
    usual = mean(measured(other.board, weights).won_by_sight for other in recent)
    yield f", after {usual:.0%} on {levels_text([other.number for other in recent])}."
    own, others = board_features(level.board), [board_features(other.board) for other in recent]
    if own.symmetry == 1 < min(other.symmetry for other in others):
        yield " Unlike those, it has no symmetry to lean on."
    names = {"optimal": "par"} | {n: parts.FEATURE_NAMES[n][0].lower() for n in _OBSTACLES}
    steeper = [
        f"{title} ({getattr(own, name)}, from {typical:.1f})"
        for name, title in names.items()
        if getattr(own, name) >= (typical := mean(getattr(o, name) for o in others)) + 0.5
    ]
    if steeper:
        yield f" Higher here: {', '.join(steeper)}."


def changes_panel(
    changes: Sequence[Change], weights: Weights, keep: Callable[[int], object]
) -> Html:
    cards = [
        _change_card(each.before, each.after, each.moved_from, weights, keep)
        for each in changes
        if each.before and each.after
    ]
    empty = "No board on show has changed. Move a slider to compare."
    return tag("div.wb-changes", cards) if cards else tag("p.wb-empty", empty)


def _change_card(
    before: Level, after: Level, origin: int | None, weights: Weights, keep: Callable[[int], object]
) -> Html:
    boards, n = (before.board, after.board), after.number
    figures = {"Board": ("", f"was level {origin}" if origin else "new")}
    for measure in parts.shown_measures():
        old, new = (parts.figure_text(measure, board, weights) for board in boards)
        figures[measure.title] = f"{old} → ", new
    link = button(".wb-link", action(keep, n), "Keep old", aria_label=f"Keep old level {n}")
    return tag(
        "div.wb-change",
        tag("h4", f"Level {n}", link),
        parts.before_and_after(*boards),
        (tag("p", tag("span", name), was, tag("b", now)) for name, (was, now) in figures.items()),
    )


def star_sliders(controls: Controls, change: partial[None], thresholds: Thresholds) -> Html:
    bounds, tip = (0, 99), "Par divided by the moves made"
    sliders = (
        controls.slider(
            f"{sign} above, %", partial(change, name), value, bounds, 1, bounds, tip=tip
        )
        for name, sign, value in (("three", "★★★", thresholds.three), ("two", "★★", thresholds.two))
    )
    return tag("div.wb-star-controls", sliders)


def stars_panel(levels: Sequence[Level], thresholds: Thresholds, weights: Weights) -> Html:
    columns = [tag("div", tag("span"), tag("b", "Level"), tag("span", "★★★"), tag("span", "★★"))]
    for level in levels:
        par, bar = level.optimal, parts.star_bar(measured(level.board, weights).stars(thresholds))
        earned = np.array([stars(n, par, thresholds=thresholds) for n in range(par, par + 100)])
        spare = [int((earned >= count).sum()) - 1 for count in (3, 2)]
        figures = (tag("span", "99+" if moves == 99 else moves) for moves in spare)
        columns.append(tag("div", bar, tag("b", level.number), figures))
    remark = "and the moves over par that each level forgives"
    title = heading("Stars that simulated players earn", remark)
    mix = tag("div.wb-star-mix", columns, style=f"--levels:{len(levels)}")
    return join(title, tag("div.wb-scroller", mix), parts.star_legend())
