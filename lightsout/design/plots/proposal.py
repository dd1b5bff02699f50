"""A draft as one page for whoever must approve it. It runs no script and makes no request."""

from collections.abc import Iterable, Iterator
from datetime import date
from importlib.resources import files

from lightsout.design.building.measures import figure_of, figures_of, measured
from lightsout.design.building.tuning import Tuning
from lightsout.design.playtests.findings import Findings, playtest_findings
from lightsout.design.playtests.forecast import MAX_LEVELS, TRIES, forecast_quits
from lightsout.design.playtests.retention import Duration, LastLevel, level_names
from lightsout.design.plots import retention
from lightsout.design.plots.level_chart import Series, level_chart
from lightsout.design.style import ACCENT, MUTED
from lightsout.design.waiting import announced
from lightsout.design.words import counted
from lightsout.errors import InputError
from lightsout.formats.playlog import Record
from lightsout.levels import VARIANTS, Level, LevelSet
from lightsout.picture import board_svg
from lightsout.play.sight import DEFAULT_WEIGHTS, Weights
from lightsout.ui.runtime.markup import Content, Html, tag

_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_FITTED = (
    "The simulated players follow this workspace's own weights, not the default ones. "
    "New weights change boards even in sets that nobody edited."
)
_METHOD = {
    "Par": "The fewest moves that solve a board.",
    "Difficulty in bits": "How unlikely a simulated player is to solve a board in par. Each bit "
    "more halves that chance.",
    "Won by sight": "The share of simulated runs that are won with no learnt method.",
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
    session: Duration = None,
    last_level: LastLevel = None,
) -> str:
    """Turn a draft into a self-contained page: before and after, the forecast, and the boards.

    It covers every set and pack that differs from when `tuning` was opened. A playtest's
    `attempts` add the reasons for each change; `session` and `last_level` are as for `funnel`.

    >>> tuning = Tuning()
    >>> tuning.swap("shapes", 2, 3)
    >>> "2 levels changed" in proposal_html(tuning)
    True
    """
    attempts, weights, sections, titles = list(attempts), tuning.draft.weights, [], []
    ends = set(level_names(last_level))
    known = set[str]()
    for shipped, draft in _touched(tuning):
        known |= (own := {level.id for level in shipped.levels})
        if changed_numbers(shipped, draft):
            titles.append(draft.title)
            findings = playtest_findings(
                attempts, shipped, session=session, last_level=ends & own, weights=weights
            )
            sections.append(tag("section", _section(shipped, draft, findings, weights)))
    if unknown := ends - known:
        raise InputError(f"last_level must be a level's id, not {min(unknown)[:60]!r}")
    stars = _stars(tuning)
    if not sections and not stars:
        raise InputError("the draft changes no level, so there is nothing to propose")
    titles += ["the stars"] * bool(stars)
    subject = " and ".join(titles) if len(titles) < 3 else f"{titles[0]} and {len(titles) - 1} more"
    head = (
        tag("meta", charset="utf-8"),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("meta", http_equiv="Content-Security-Policy", content=_POLICY),
        tag("link", rel="icon", href="data:,"),
        tag("title", f"Proposal: {subject}"),
        tag("style", Html(_styles())),
    )
    banner = tag("p", f"Lights Out proposal, {date.today()}"), tag("h1", f"Retune {subject}")
    terms = tag("dl", ((tag("dt", term), tag("dd", text)) for term, text in _METHOD.items()))
    fitted = tag("section", tag("p", _FITTED)) if weights != DEFAULT_WEIGHTS else None
    main = tag(
        "main", fitted, sections, stars, tag("section", tag("h2", "How to read this"), terms)
    )
    page = tag("html", tag("head", head), tag("body", tag("header", banner), main), lang="en")
    return f"<!doctype html>\n{page.text}\n"


def _touched(tuning: Tuning) -> Iterator[tuple[LevelSet, LevelSet]]:
    """Each set as opened and as drafted, edited ones first. To save time, others are only read."""
    files_now, draft, saved = Tuning(tuning.folder), tuning.draft, tuning.saved
    edited = {variant.name: draft.sets[variant] != saved.sets[variant] for variant in VARIANTS}
    edited |= {name: source != saved.packs.get(name) for name, source in draft.packs.items()}
    # New weights change sets that nobody edited.
    is_calibrated = draft.weights != DEFAULT_WEIGHTS or tuning.is_reweighted
    in_order = sorted(edited.items(), key=lambda pair: not pair[1])
    for name, is_edited in announced("Writing the proposal", in_order):
        yield (
            tuning.opened(name),
            tuning.after(name) if is_edited or is_calibrated else files_now.opened(name),
        )


def changed_numbers(shipped: LevelSet, draft: LevelSet) -> list[int]:
    """The places that hold another board, or that only one of the two sets has."""
    before, after = ({v.number: v.board for v in each.levels} for each in (shipped, draft))
    return [n for n in sorted(before | after) if before.get(n) != after.get(n)]


def _styles() -> str:
    sheets = ("analysis/report.css", "plots/proposal.css")
    return "".join(files("lightsout.design").joinpath(name).read_text("utf-8") for name in sheets)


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
    shipped: LevelSet, draft: LevelSet, findings: Findings | None, weights: Weights
) -> Iterator[Content]:
    changed = changed_numbers(shipped, draft)
    forecast = forecast_quits(shipped, draft, findings, weights=weights)
    cards = list(_cards(shipped, draft, findings, weights))
    yield tag("h2", f"{draft.title}: {counted(len(cards), 'level')} changed")
    found = findings.summary if findings else ""
    yield tag("p.lead", f"{found} {retention.forecast_verdict(forecast)}".lstrip())
    yield _tiles(retention.forecast_figures(forecast))
    yield tag("p.caution", tag("b", retention.SIMULATED), f" {forecast.attrs['basis']}")
    if max(len(shipped.levels), len(draft.levels)) > MAX_LEVELS:
        yield tag("p", f"The forecast and the charts cover the first {MAX_LEVELS} levels.")
    yield tag("h3", "The boards"), tag("div.cards", cards)
    if findings:
        played = range(1, min(MAX_LEVELS, len(shipped.levels)) + 1)
        yield tag("h3", f"What the playtest of {findings.who} found")
        yield retention.cost_chart(findings, played), retention.survival_chart(findings, played)
    yield tag("h3", "Before and after"), _climb(shipped, draft, changed, weights)
    yield tag("h3", "The forecast"), retention.forecast_charts(forecast, changed)


def _climb(shipped: LevelSet, draft: LevelSet, changed: list[int], weights: Weights) -> Html:
    before, after = (
        dict(enumerate(figures_of(each.levels[:MAX_LEVELS], "surprisal", weights), 1))
        for each in (shipped, draft)
    )
    lines = [Series("Shipped", "dashes", MUTED, before), Series("Draft", "line", ACCENT, after)]
    numbers, marked = range(1, max(before | after) + 1), dict.fromkeys(changed, "Changed")
    return level_chart("Simulated difficulty, in bits", numbers, lines, marked=marked)


def _cards(
    shipped: LevelSet, draft: LevelSet, findings: Findings | None, weights: Weights
) -> Iterator[Html]:
    """A pack's levels are followed by id, so one that only makes way for another is no change."""
    before, after = ({level.id: level for level in each.levels} for each in (shipped, draft))
    kept = [name for name in before if name in after]
    old_order = dict(zip((name for name in after if name in before), kept, strict=True))
    places = {level.board: level.number for level in shipped.levels}
    for name in after | before:
        old, new = before.get(name), after.get(name)
        if old and new and old.board == new.board and old_order[name] == name:
            continue
        origin = places.get(new.board) if new else None
        deed = f"was level {origin}" if origin else "new board" if new else "removed"
        reason = findings.evidence(old.number) if findings and old else None
        sides = {"Shipped": old, "Draft": new}
        if old and new and old.board == new.board:
            sides = {"Moved": new}
        yield tag(
            "article",
            tag("h4", f"Level {(new or before[name]).number} ", tag("small", deed)),
            tag("div", (_board(label, v, weights) for label, v in sides.items() if v)),
            tag("p", tag("b", "In the playtest: "), reason) if reason else None,
        )


def _board(label: str, level: Level, weights: Weights) -> Html:
    board = level.board
    bits = figure_of(board, "surprisal", weights)
    won = measured(board, weights).won_by_sight
    figures = f"par {level.optimal}, {bits:.1f} bits", f"{won:.0%} won by sight"
    picture = Html(board_svg(board.rules, board.cells))
    return tag(
        "figure", picture, tag("figcaption", tag("b", label), (tag("div", f) for f in figures))
    )
