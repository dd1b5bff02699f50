"""The panels of the tuner: a curve's controls, one level, the changed boards, and the stars."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from math import ceil, floor, isfinite
from statistics import mean
from typing import Any

from lightsout import solve
from lightsout.design.building.checks import RECENT
from lightsout.design.building.measures import board_features, figures_of, measure_named, measured
from lightsout.design.building.saving import Change
from lightsout.design.building.source import MAX_SEED, MAX_VARIATION, Stretch
from lightsout.design.building.tuning import Tuning
from lightsout.design.widgets import parts
from lightsout.design.widgets.controls import Field
from lightsout.design.widgets.pack_tool import measure_titles, range_controls
from lightsout.design.widgets.parts import command, heading, levels_text, picture
from lightsout.design.words import rules_text
from lightsout.packs import Level, Pack, plays_alike
from lightsout.play.sight import Weights
from lightsout.ui.runtime.markup import Action, Content, Html, action, button, tag

_HEADROOM = 2  # a slider reaches to so many times the set's highest figure
_SETTINGS = {  # each with its label and its tip
    "clicks": ("Par", "Fewest moves, for the first and the last level"),
    "aim": ("Aim at", "The measure by which boards of the right par are chosen"),
    "bend": ("Bend", "The curve's shape: below 0 it climbs early, above 0 late"),
    "variation": ("Variation", "How many moves par may stray from the curve"),
    "symmetric": ("Symmetric", "How many of the first levels prefer a symmetric board"),
    "seed": ("Seed", "Another seed, other boards"),
    "no_shifts": ("No shape twice", "No two levels have one shape of lights, in whatever place"),
}
_OBSTACLES = ("decoys", "overlap", "dark_presses", "forced_rises", "double_presses")


def curve_form(
    tuning: Tuning, shown: Pack, stretch: Stretch, plot: Callable[[str], object]
) -> Iterator[Html]:
    """The sliders end a little past what scrambling finds. A number that is typed may go further.

    `plot` is given the measure that the curve aims at, whenever that aim is changed.
    """
    weights = tuning.draft.weights
    source, curve, aim = tuning.source(shown.id), stretch.curve, measure_named(stretch.curve.aim)

    def change(set_id: str, stretch_name: str, name: str, value: Any) -> None:
        if name == "aim":  # a curve takes up another measure from where its levels stand
            levels = [level for level in shown.levels if level.number in source.numbers(stretch)]
            figures, decimals = _figures(levels, value, weights), measure_named(value).decimals
            name, value = value, sorted(round(figures[end], decimals) for end in (0, -1))
        is_aim = name not in (*_SETTINGS, "require")
        if is_aim and measure_named(name).harder < 0:  # it falls, whichever end is typed first
            value = sorted(value, reverse=True)
        # Unlike `tuning.retune`, this lets a slider pass through curves that cannot be built.
        tuning.put(tuning.source(set_id).retuned(stretch_name, **{name: value}))
        if is_aim:
            plot(name)

    retune = partial(change, shown.id, stretch.name)
    ends = "the first and the last level" if aim.harder > 0 else "the last and the first level"
    about = f"{aim.title}{f', in {aim.unit},' * bool(aim.unit)} for {ends}"

    def field(name: str) -> Field:
        label, tip = _SETTINGS.get(name, (aim.title, about))
        return Field(label, partial(retune, name), tip)

    most = min(2 * len(source.rules.lights) * (source.rules.states - 1) // 3, stretch.limits.clicks)
    reach = _reach(aim.name, tuning.opened(shown.id).levels[: parts.PAGE], weights)
    aims = {name: title for name, title in measure_titles().items() if name != "par"}
    step = 10**-aim.decimals
    low, high = (int(end) if step >= 1 and end % 1 == 0 else end for end in sorted(curve.span))
    yield field("clicks").span(curve.clicks, (1, most))
    yield field("aim").select(aim.name, aims | {aim.name: aim.title})
    yield field(aim.name).span((low, high), reach, step)
    yield field("bend").slider(curve.bend, (-1, 1), 0.1)
    yield field("variation").slider(curve.variation, (0, MAX_VARIATION), 0.1)
    yield field("symmetric").slider(curve.symmetric, (0, len(stretch.keys)))
    yield field("no_shifts").checkbox(curve.no_shifts)
    shuffle = Action(f"shuffle:{retune.args}", partial(retune, "seed", curve.seed % MAX_SEED + 1))
    yield tag("div.wb-row", field("seed").number(curve.seed), command("Shuffle", shuffle))
    required = {n: (_closed(low), _closed(high)) for n, low, high in curve.require}
    yield range_controls(partial(retune, "require"), required)


def _closed(end: float) -> float | None:
    return end if isfinite(end) else None


def _figures(levels: Sequence[Level], name: str, weights: Weights) -> list[float]:
    return list(filter(isfinite, figures_of(levels, name, weights))) or [1]


def _reach(name: str, levels: Sequence[Level], weights: Weights) -> tuple[float, float]:
    """How far a measure's slider goes, in a set with these levels."""
    measure, figures = measure_named(name), _figures(levels, name, weights)
    least, most = floor(_HEADROOM * min(0, *figures)), ceil(_HEADROOM * max(1, *figures))
    if measure.unit == "%":
        most = 100
    return measure.least or least, min(most, measure.most or most)


def level_panel(pack: Pack, number: int, weights: Weights, commands: Content) -> Html:
    board = pack.levels[number - 1].board
    beside = pack.levels[number - 2].board if number > 1 else None
    solved = picture(board, parts.solution_marks(solve(board))), tag("small", "A shortest solution")
    title = heading("Features", f"▲▼ against level {number - 1}" if beside else "")
    return tag(
        "div.wb-level",
        tag("div.wb-portrait", solved, tag("div.wb-row", commands)),
        tag("p.wb-story", _story(pack, pack.levels[number - 1], weights)),
        parts.headline(board, weights),
        tag("div", title, parts.feature_list(board, beside)),
        tag("div", parts.player_table(board, pack.thresholds, weights)),
    )


def _story(pack: Pack, level: Level, weights: Weights) -> Iterator[Content]:
    """How the level differs from the three before it, which are what a player is used to."""
    runs = measured(level.board, weights)
    recent = pack.levels[max(0, level.number - 1 - RECENT) : level.number - 1]
    yield tag("b", f"Level {level.number}.")
    if not plays_alike(level.board.rules, pack.rules):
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
    names = {"optimal": "par"} | {n: n.replace("_", " ") for n in _OBSTACLES}
    steeper = [
        f"{title} ({getattr(own, name)}, from {typical:.1f})"
        for name, title in names.items()
        if getattr(own, name) >= (typical := mean(getattr(o, name) for o in others)) + 0.5
    ]
    if steeper:
        yield f" Higher here: {', '.join(steeper)}."


def changes_panel(tuning: Tuning, set_id: str, changes: Sequence[Change]) -> Html:
    def card(before: Level, after: Level, origin: int | None) -> Html:
        boards, n, weights = (before.board, after.board), after.number, tuning.draft.weights
        facts = [("Board", "", f"was level {origin}" if origin else "new")]
        for measure in parts.shown_measures():
            old, new = (parts.figure_text(measure, board, weights) for board in boards)
            facts.append((measure.title, f"{old} → ", new))
        keep = action(tuning.pin, n, before.board, set_id)
        link = button(".wb-link", keep, "Keep old", aria_label=f"Keep old level {n}")
        lines = (tag("p", tag("span", name), was, tag("b", now)) for name, was, now in facts)
        title = tag("h4", f"Level {n}", link)
        return tag("div.wb-change", title, parts.before_and_after(*boards), lines)

    cards = [card(c.before, c.after, c.moved_from) for c in changes if c.before and c.after]
    empty = "No board on show has changed. Move a slider to compare."
    return tag("div.wb-changes", cards) if cards else tag("p.wb-empty", empty)


def stars_panel(tuning: Tuning, shown: Pack, levels: Sequence[Level]) -> Iterator[Content]:
    own, weights = tuning.source(shown.id).stars, tuning.draft.weights
    old = own or tuning.draft.stars

    def take_own(pack_id: str, is_own: bool) -> None:
        return tuning.set_stars(pack=pack_id) if is_own else tuning.share_stars(pack_id)

    def change(pack_id: str | None, name: str, percent: int) -> None:
        """One threshold pushes the other along, since two stars cannot be the harder to earn."""
        three = percent if name == "three" else max(old.three, percent)
        two = percent if name == "two" else min(old.two, percent)
        tuning.set_stars(pack=pack_id, three=three, two=two)

    def slider(name: str, sign: str) -> Html:
        does, ends = partial(change, shown.id if own else None, name), (0, 99)
        value, tip = getattr(old, name), "Par divided by the moves made"
        return Field(f"{sign} above, %", does, tip=tip).slider(value, ends, within=ends)

    if not shown.variant:
        label = "This pack has its own thresholds"
        yield Field(label, partial(take_own, shown.id)).checkbox(bool(own))
    yield tag("div.wb-star-controls", slider("three", "★★★"), slider("two", "★★"))
    shared = "The classic sets share these, with every pack that has none of its own."
    yield None if own else tag("small", shared)

    columns = [tag("div", tag("span"), tag("b", "Level"), tag("span", "★★★"), tag("span", "★★"))]
    for level in levels:
        bar = parts.star_bar(measured(level.board, weights).stars(shown.thresholds))
        spare = shown.thresholds.spare(level.optimal)
        figures = (tag("span", "99+" if n is None or n >= 99 else n) for n in spare)
        columns.append(tag("div", bar, tag("b", level.number), figures))
    remark = "and the moves over par that each level forgives"
    yield heading("Stars that simulated players earn", remark)
    yield tag("div.wb-scroller", tag("div.wb-star-mix", columns, style=f"--levels:{len(levels)}"))
    yield parts.STAR_LEGEND
