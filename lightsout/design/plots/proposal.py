"""A draft as one page for whoever must approve it, with the charts that the tuner shows too."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

import pandas as pd

from lightsout.design.building.measures import figures_of
from lightsout.design.building.tuning import Tuning
from lightsout.design.differences import FIGURES, card, differences, page
from lightsout.design.playtests.findings import Findings, playtest_findings
from lightsout.design.playtests.forecast import MAX_LEVELS, TRIES, forecast_quits
from lightsout.design.playtests.retention import SURVIVAL, Duration, LastLevel, level_names
from lightsout.design.plots.level_chart import Series, level_chart
from lightsout.design.style import ACCENT, INK, MUTED
from lightsout.design.waiting import announced
from lightsout.design.words import counted
from lightsout.errors import InputError
from lightsout.formats.playlog import Record
from lightsout.packs import VARIANTS, Pack
from lightsout.play.sight import DEFAULT_WEIGHTS, Weights
from lightsout.ui.runtime.markup import Content, Html, tag

OBSERVED = "Observed, within 95%"
SIMULATED = "Simulated, by a model that has not been checked against people playing Lights Out."
_FITTED = (
    "The simulated players follow this workspace's own weights, not the default ones. "
    "New weights change boards even in sets that nobody edited."
)
_METHOD = FIGURES | {
    "Cost": "The moves that testers spent up to their first win. A hint or giving up about doubles "
    "it. The prediction comes from par and the simulated players.",
    "Forecast": f"Simulated players of varied skill and patience try each level up to {TRIES} "
    "times, and each failure may make them quit. The intervals cover doubt about difficulty and "
    "about the risk of quitting, not the error of the model. Trust the direction over the size.",
}


def proposal_html(
    tuning: Tuning,
    attempts: Iterable[Record] = (),
    *,
    over: bool | None = None,
    session: Duration = None,
    last_level: LastLevel = None,
) -> str:
    """Turn a draft into a self-contained page: before and after, the forecast, and the boards.

    It covers every set and pack that differs from when `tuning` was opened. A playtest's
    `attempts` add the reasons for each change; the rest is as for `funnel`.

    >>> tuning = Tuning()
    >>> tuning.swap("shapes", 2, 5)
    >>> "2 levels changed" in proposal_html(tuning)
    True
    """
    attempts, weights, sections, titles = list(attempts), tuning.draft.weights, [], []
    ends, known = set(level_names(last_level)), set[str]()
    find = partial(playtest_findings, attempts, over=over, session=session, weights=weights)
    drafted, saved = tuning.draft.packs, tuning.saved.packs
    edited_first = sorted(drafted, key=lambda name: drafted[name] == saved.get(name))
    for name in announced("Writing the proposal", edited_first):
        shipped, draft = tuning.opened(name), tuning.after(name)
        known |= (own := {level.id for level in shipped.levels})
        if changed_numbers(shipped, draft):
            titles.append(draft.title)
            findings = find(shipped, last_level=ends & own or None)
            sections.append(tag("section", _section(shipped, draft, findings, weights)))
    if unknown := ends - known:
        raise InputError(f"last_level must be a level's id, not {min(unknown)[:60]!r}")
    stars = _stars(tuning)
    if not sections and not stars:
        raise InputError("the draft changes no level, so there is nothing to propose")
    titles += ["the stars"] * bool(stars)
    subject = " and ".join(titles) if len(titles) < 3 else f"{titles[0]} and {len(titles) - 1} more"
    fitted = tag("section", tag("p", _FITTED)) if weights != DEFAULT_WEIGHTS else None
    return page("proposal", f"Retune {subject}", (fitted, sections, stars), _METHOD)


def changed_numbers(shipped: Pack, draft: Pack) -> list[int]:
    """The places that hold another board, or that only one of the two sets has."""
    before, after = ({v.number: v.board for v in each.levels} for each in (shipped, draft))
    return [n for n in sorted(before | after) if before.get(n) != after.get(n)]


def _stars(tuning: Tuning) -> Html | None:
    old, new = tuning.opened(VARIANTS[0]).thresholds, tuning.draft.stars
    if old == new:
        return None
    figures = {"★★★ above": f"{old.three}% → {new.three}%", "★★ above": f"{old.two}% → {new.two}%"}
    text = "A win's stars go by par divided by moves, in every set. The forecast leaves stars out."
    return tag("section", tag("h2", "Stars"), tag("p", text), _tiles(figures))


def _tiles(figures: dict[str, str]) -> Html:
    return tag("div.tiles", (tag("p", name, tag("b", value)) for name, value in figures.items()))


def _section(
    shipped: Pack, draft: Pack, findings: Findings | None, weights: Weights
) -> Iterator[Content]:
    changed = changed_numbers(shipped, draft)
    forecast = forecast_quits(shipped, draft, findings, weights=weights)
    cards = []
    for level in differences(shipped, draft):
        reason = findings.evidence(level.before.number) if findings and level.before else None
        cards.append(card(level, weights, reason and (tag("b", "In the playtest: "), reason)))
    yield tag("h2", f"{draft.title}: {counted(len(cards), 'level')} changed")
    found = findings.summary if findings else ""
    yield tag("p.lead", f"{found} {forecast_verdict(forecast)}".lstrip())
    yield _tiles(forecast_figures(forecast))
    yield tag("p.caution", tag("b", SIMULATED), f" {forecast.attrs['basis']}")
    if max(len(shipped.levels), len(draft.levels)) > MAX_LEVELS:
        yield tag("p", f"The forecast and the charts cover the first {MAX_LEVELS} levels.")
    yield tag("h3", "The boards"), tag("div.cards", cards)
    if findings:
        played = range(1, min(MAX_LEVELS, len(shipped.levels)) + 1)
        yield tag("h3", f"What the playtest of {findings.who} found")
        yield cost_chart(findings, played), survival_chart(findings, played)
    yield tag("h3", "Before and after"), _climb(shipped, draft, changed, weights)
    yield tag("h3", "The forecast"), forecast_charts(forecast, changed)


def _climb(shipped: Pack, draft: Pack, changed: list[int], weights: Weights) -> Html:
    before, after = (
        dict(enumerate(figures_of(each.levels[:MAX_LEVELS], "surprisal", weights), 1))
        for each in (shipped, draft)
    )
    lines = [Series("Shipped", "dashes", MUTED, before), Series("Draft", "line", ACCENT, after)]
    numbers, marked = range(1, max(before | after) + 1), dict.fromkeys(changed, "Changed")
    return level_chart("Simulated difficulty, in bits", numbers, lines, marked=marked)


def by_level(table: pd.DataFrame) -> dict[Any, dict[Any, float]]:
    """Each column's figures by their level's number, as a `Series` takes them."""
    return table.drop_duplicates("number").set_index("number").to_dict()


def cost_chart(findings: Findings, numbers: range, **marks: Any) -> Html:
    """What each level cost, over its prediction: the figures behind the advice."""
    seen = by_level(now := findings.ratings[findings.ratings.current])
    lines = [Series("Predicted", "dashes", MUTED, seen["predicted_cost"])]
    lines *= bool(now.predicted_cost.notna().any())
    lines += [Series(OBSERVED, "dots", ACCENT, seen["cost"], seen["cost_low"], seen["cost_high"])]
    advised = dict.fromkeys(findings.advice, "To change")
    return level_chart("Cost in moves", numbers, lines, marked=advised, **marks)


def survival_chart(findings: Findings, numbers: range, **marks: Any) -> Html:
    seen, title = by_level(findings.funnel), "Players who have not quit"
    line = Series(OBSERVED, "line", INK, *(seen[column] for column in SURVIVAL))
    quits = dict.fromkeys(findings.funnel.number[findings.funnel.stopped > 0], "Someone quit")
    return level_chart(title, numbers, [line], ".0%", marked=quits, **marks)


def forecast_charts(forecast: pd.DataFrame, changed: list[int], **marks: Any) -> Iterator[Html]:
    """Who remains after each level, and who quits at it. An unchanged draft is left out."""
    numbers, marked = range(1, len(forecast) + 1), dict.fromkeys(changed, "Changed")
    shares, counts = (by_level((forecast * scale).assign(number=numbers)) for scale in (1, 100))
    remain = [Series("Shipped", "dashes", MUTED, shares["shipped"])]
    quits = [Series("Shipped", "dashes", MUTED, counts["shipped_quits"])]
    if changed:
        interval = shares["draft_low"], shares["draft_high"]
        remain.append(Series("Draft, within 95%", "line", ACCENT, shares["draft"], *interval))
        quits.append(Series("Draft", "line", ACCENT, counts["draft_quits"]))
    titles = "Simulated players who have not quit", "Simulated quits at each level, of 100 starters"
    yield level_chart(titles[0], numbers, remain, ".0%", marked=marked, **marks)
    yield level_chart(titles[1], numbers, quits, marked=marked, **marks)


def forecast_figures(forecast: pd.DataFrame) -> dict[str, str]:
    end, before, after = forecast.iloc[-1], forecast.shipped_quits, forecast.draft_quits
    number = int((after - before).abs().argmax()) + 1
    return {
        "Play to the end": f"{end.shipped:.0%} → {end.draft:.0%}",
        "Levels before quitting": f"{forecast.shipped.sum():.1f} → {forecast.draft.sum():.1f}",
        f"Quit at level {number}": f"{before[number]:.1%} → {after[number]:.1%}",
    }


def forecast_verdict(forecast: pd.DataFrame) -> str:
    """The draft's effect in a sentence, at the level where it is largest."""
    number = forecast.change.abs().idxmax()
    columns = ["change", "change_low", "change_high"]
    change, low, high = 100 * forecast[columns].to_numpy()[forecast.index == number][0]
    if abs(change) < 0.05:
        return "The draft makes no difference to where simulated players quit."
    doubt = ", so it could go either way" if low < 0 < high else ""
    interval = f"{low:+z.1f} to {high:+z.1f}".replace("-", "−")
    return (
        f"Of 100 simulated players who start, the draft keeps {abs(change):.1f} "
        f"{'more' if change > 0 else 'fewer'} past level {number}, where it matters most. "
        f"The 95% interval is {interval}{doubt}."
    )
