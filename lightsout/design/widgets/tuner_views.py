"""The tuner's HTML: the tiers' thumbnails, and the panels under its tabs."""

from collections.abc import Collection, Mapping, Sequence
from statistics import mean

import numpy as np

from lightsout.design.analysis.features import board_features
from lightsout.design.building.curves import numbers_of
from lightsout.design.building.tuning import Change, measured
from lightsout.design.style import TIER_LOOKS
from lightsout.design.widgets import markup
from lightsout.design.widgets.markup import button, picture
from lightsout.levels import Level, LevelSet, Tier
from lightsout.scoring import stars
from lightsout.solver import solve

_OBSTACLES = ("decoys", "overlap", "dark_presses", "forced_rises", "double_presses")


def tier_cards(
    tier: Tier, level_set: LevelSet, pins: Collection[int], changed: Collection[int], selected: int
) -> str:
    numbers = numbers_of(tier)
    cards = (
        _card(level_set.levels[n - 1], pinned=n in pins, changed=n in changed, chosen=n == selected)
        for n in numbers
    )
    return (
        f'<h3 style="--tier:{TIER_LOOKS[tier].colour}">{tier.capitalize()} '
        f"<small>{markup.levels_text(numbers)}</small></h3>"
        f'<div class="wb-cards">{"".join(cards)}</div>'
    )


def _card(level: Level, *, pinned: bool, changed: bool, chosen: bool) -> str:
    number = level.number
    return (
        f'<div class="wb-card{" wb-changed" * changed}">'
        f'<button data-action="select" data-value="{number}" aria-pressed="{str(chosen).lower()}" '
        f'aria-label="Level {number}, par {level.optimal}{", changed" * changed}">'
        f"{picture(level.board)}<span>{number}</span></button>"
        f'<button class="wb-pin" data-action="pin" data-value="{number}" '
        f'aria-pressed="{str(pinned).lower()}" aria-label="Pin level {number}" '
        f'title="{"Unpin" if pinned else "Pin: keep this board"}">{markup.PIN}</button></div>'
    )


def level_panel(level_set: LevelSet, number: int, *, pinned: bool) -> str:
    level = level_set.levels[number - 1]
    previous = level_set.levels[number - 2] if number > 1 else None
    runs = measured(level.board)
    beside = board_features(previous.board) if previous else None
    compared = f"<small>▲▼ against level {previous.number}</small>" if previous else ""
    return (
        '<div class="wb-level"><div class="wb-portrait">'
        f"{picture(level.board, solve(level.board).presses)}"
        "<small>A shortest solution</small>"
        f'<div class="wb-row">{button("Unpin" if pinned else "Pin", "pin", number)}'
        f"{button('Play it', 'tab', 'play')}</div></div>"
        f'<p class="wb-story">{_story(level_set.levels, level)}</p>'
        f"<div>{markup.headline(runs)}<h4>Features {compared}</h4>"
        f"{markup.feature_list(board_features(level.board), beside)}</div>"
        f"<div>{markup.player_table(runs, level_set.thresholds)}"
        f"<small>{markup.MODEL_NOTE}</small></div></div>"
    )


def _story(levels: Sequence[Level], level: Level) -> str:
    """How the level differs from the three before it, which are what a player is used to."""
    runs, recent = measured(level.board), levels[max(0, level.number - 4) : level.number - 1]
    story = f"<b>Level {level.number}.</b> Simulated players who go by sight win it "
    story += f"<b>{runs.won_by_sight:.0%}</b> of the time"
    if not recent:
        return f"{story}."
    usual = mean(measured(other.board).won_by_sight for other in recent)
    story += f", after {usual:.0%} on {markup.levels_text([other.number for other in recent])}."
    own, others = board_features(level.board), [board_features(other.board) for other in recent]
    names = {"optimal": "par"} | {n: markup.FEATURE_NAMES[n][0].lower() for n in _OBSTACLES}
    steeper = [
        f"{title} ({getattr(own, name)}, from {typical:.1f})"
        for name, title in names.items()
        if getattr(own, name) >= (typical := mean(getattr(o, name) for o in others)) + 0.5
    ]
    if own.symmetry == 1 < min(other.symmetry for other in others):
        story += " Unlike those, it has no symmetry to lean on."
    return story + (f" Higher here: {', '.join(steeper)}." if steeper else "")


def changes_panel(changes: Sequence[Change], refusals: Mapping[int, str]) -> str:
    """`refusals` says, by level, why its old board could not be kept."""
    if not changes:
        return '<p class="wb-empty">No board of this set has changed. Move a slider to compare.</p>'
    cards = (_change(change, refusals.get(change.after.number)) for change in changes)
    return f'<div class="wb-changes">{"".join(cards)}</div>'


def _change(change: Change, refusal: str | None) -> str:
    old, new = measured(change.before.board), measured(change.after.board)
    origin = f"was level {change.moved_from}" if change.moved_from else "new"
    return (
        f'<div class="wb-change"><h4>Level {change.after.number}'
        f"{button('Keep old', 'keep', change.after.number, kind='wb-link')}</h4>"
        f'<div class="wb-row">{picture(change.before.board)}→{picture(change.after.board)}</div>'
        f"{markup.notice('problem', refusal) if refusal else ''}"
        f"<p><span>Board</span><b>{origin}</b></p>"
        f"<p><span>Par</span>{old.optimal} → <b>{new.optimal}</b></p>"
        f"<p><span>Effort</span>{old.effort:.0f} → <b>{new.effort:.0f}</b></p>"
        f"<p><span>Won by sight</span>{old.won_by_sight:.0%} → <b>{new.won_by_sight:.0%}</b></p>"
        "</div>"
    )


def stars_panel(level_set: LevelSet) -> str:
    thresholds, columns = level_set.thresholds, []
    for level in level_set.levels:
        par = level.optimal
        earned = np.array([stars(n, par, thresholds=thresholds) for n in range(par, par + 100)])
        spare = [int((earned >= count).sum()) - 1 for count in (3, 2)]
        columns.append(
            f"<div>{markup.star_bar(measured(level.board).stars(thresholds))}<b>{level.number}</b>"
            + "".join(f"<span>{'99+' if n == 99 else n}</span>" for n in spare)
            + "</div>"
        )
    return (
        "<h4>Stars that simulated players earn <small>and the clicks over par that each level "
        'forgives</small></h4><div class="wb-star-mix"><div><span></span><b>Level</b>'
        f"<span>★★★</span><span>★★</span></div>{''.join(columns)}</div>{markup.star_legend()}"
    )
