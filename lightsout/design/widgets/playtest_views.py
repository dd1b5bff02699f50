"""The markup of the tuner's tabs for playtests."""

from collections.abc import Callable, Iterator, Sequence
from math import isnan
from typing import Any, TypeAlias

from lightsout.board import Board
from lightsout.design.building.measures import figure_of, measured
from lightsout.design.building.nearby import Replacement
from lightsout.design.intervals import wilson
from lightsout.design.playtests.calibration import Calibration
from lightsout.design.playtests.costs import MIN_ATTEMPTS, MIN_LEVELS
from lightsout.design.playtests.findings import Findings
from lightsout.design.playtests.mistakes import first_mistakes
from lightsout.design.plots import retention
from lightsout.design.plots.level_chart import Series, level_chart
from lightsout.design.plots.playtests import comparison_table
from lightsout.design.style import ACCENT, MUTED
from lightsout.design.widgets.parts import heading, notice, picture
from lightsout.design.widgets.replay import clock
from lightsout.design.words import counted
from lightsout.errors import InputError
from lightsout.formats.playlog import Record
from lightsout.packs import Level, Pack
from lightsout.ui.runtime.markup import Content, Html, action, button, flag, tag

Choose: TypeAlias = Callable[[int], None]

_COUNTS = ("Par", "Players", "Won", "Moves", "Time", "Hints", "Quits", "Finished", "Cut short")
_COLUMNS = (*_COUNTS, "Cost ÷ predicted", "Advice")
_CUT_SHORT = "Whoever is still playing, or ran out of time, was cut short."
_WATCH = "A small test can raise a false alarm, so watch the replays first."
_COST = "Cost is the moves up to a first win, and a hint or giving up about doubles it."


def nothing_played(played: Pack, attempts: Sequence[Record]) -> Html:
    if attempts:
        some = ", ".join(list(dict.fromkeys(each.level[:40] for each in attempts))[:3])
        text = (
            f"Nobody played {played.title} in these logs. They have levels such as {some}. Open "
            "another set from the list at the top, or watch any attempt under Replay."
        )
    else:
        text = "Record a playtest with lightsout play --record playtests, then read that folder."
    return tag("p.wb-empty", text)


def questions(findings: Findings) -> Html | None:
    asked = [notice("caution", f"{text} Answer above") for text in findings.questions.values()]
    return tag("div.wb-form.wb-playtest-bar", asked) if asked else None


def level_table(findings: Findings, numbers: range, chosen: int, choose: Choose) -> Content:
    rows, advice = [], findings.advice
    pars = {(each.level, each.board): each.optimal for each in findings.attempts}
    rated = findings.ratings.set_index(["level", "board"])
    ratios = (rated.cost / rated.predicted_cost).to_dict()
    for row in findings.funnel[findings.funnel.number.isin(numbers)].to_dict("records"):
        number, par = row["number"], pars[row["level"], row["board"]]
        name = button(".wb-link", action(choose, number), f"Level {number}")
        word = advice.get(number) if row["current"] else None
        cells = [par, row["tried"], row["won"], f"{row['clicks']:.0f}", clock(row["seconds"])]
        most = row["stopped"] + row["unknown"]
        quits = f"{row['stopped']} to {most}?" if row["unknown"] else most
        cells += [count or "·" for count in (row["hints"], quits, row["finished"], row["playing"])]
        ratio = ratios[row["level"], row["board"]]
        cells.append("·" if isnan(ratio) else f"{ratio:.1f}")
        cells.append(tag("b.wb-advised", word) if word else None)
        first = tag("th", name, None if row["current"] else tag("small", " former board"))
        rows.append(tag("tr", first, (tag("td", c) for c in cells), data_chosen=number == chosen))
    head = tag("thead", tag("tr", (tag("th", name) for name in ("Level", *_COLUMNS))))
    note = f"Moves and time are the median of what a player spent. {_COST} {_CUT_SHORT}"
    if len(numbers) < len(findings.played.levels):
        note += f" These are levels {numbers[0]}–{numbers[-1]}; select another to see its page."
    table = tag("div.wb-playtest-table", tag("table", head, tag("tbody", rows)), tabindex=0)
    return table, tag("small", note)


def elsewhere(count: int) -> Html | None:
    text = f" Replay also has the {counted(count, 'attempt')} at levels outside this set."
    return tag("small", text) if count else None


def charts(findings: Findings, numbers: range, chosen: int, choose: Choose) -> Iterator[Html]:
    marks: dict[str, Any] = {"chosen": chosen, "choose": choose}
    levels = findings.played.levels[numbers[0] - 1 : numbers[-1]]
    runs = {level.number: measured(level.board, findings.weights) for level in levels}
    now = findings.ratings[findings.ratings.current].set_index("number")
    low, high = wilson(now.wins, now.attempts)
    now = now.assign(share=now.wins / now.attempts, low=low, high=high)
    wins = [
        Series(
            "Simulated, by sight", "dashes", MUTED, {n: r.won_by_sight for n, r in runs.items()}
        ),
        retention.series("Observed, within 95%", "dots", ACCENT, now, "share", "low", "high"),
    ]
    yield tag(
        "div.wb-playtest-charts",
        retention.cost_chart(findings, numbers, **marks),
        retention.survival_chart(findings, numbers, **marks),
        level_chart("Won at the first attempt", numbers, wins, ".0%", **marks),
        retention.ratings_chart(findings, numbers, **marks),
    )
    yield tag("small", f"{_COST} A rating of 0 means that half win at the first attempt.")


def mistakes(findings: Findings, level: Level | None) -> Content:
    """The heat map of the selected level, unless that is new."""
    if not level:
        return tag("p.wb-empty", "This level is new, so nobody has played it.")
    found = first_mistakes(findings.attempts, level)
    figures = (
        tag("figure", tag("figcaption", caption), Html(drawn.svg(44)))
        for drawn, caption in found.pictures
    )
    note = (
        "A press is wrong if it leaves no fewer moves to go. Select another level to see its map."
    )
    story = tag("p", tag("b", f"Level {level.number}. "), found.summary)
    return story, tag("div.wb-mistakes", figures), tag("small", note)


def advice_list(findings: Findings, draft: Pack, chosen: int, choose: Choose) -> Html:
    if findings.ratings.predicted_cost.isna().all():
        return notice(
            "caution",
            f"Too few played to name any level: that takes {MIN_LEVELS} levels with "
            f"{MIN_ATTEMPTS} players each. You can still replace the selected one",
        )
    if not findings.advice:
        return notice("good", "No level is surely far from its prediction")
    drafted, buttons = {level.id: level for level in draft.levels}, []
    for number, word in findings.advice.items():
        played = findings.played.levels[number - 1]
        now = drafted.get(played.id)
        is_done = not now or now.board != played.board
        name = _named(number, now.number if now else number).lower()
        text = f"{word.capitalize()} {name}{' ✓' * is_done}"
        is_down = flag(number == chosen)
        buttons.append(button(".wb-button", action(choose, number), text, aria_pressed=is_down))
    return tag("div.wb-row.wb-advice", buttons, tag("small", _WATCH))


def _named(played: int, drafted: int) -> str:
    return f"Level {drafted}" + f" (played as {played})" * (played != drafted)


def offers(
    findings: Findings,
    level: Level,
    number: int,
    options: Sequence[Replacement],
    ways: Html,
    use: Callable[[Board, str], Content],
) -> Iterator[Content]:
    """Boards for the `level` that was played, which is now level `number` of the draft."""

    def card(title: str, board: Board, par: int, command: str) -> Html:
        figures = {
            "Par": str(par),
            "Surprisal": f"{figure_of(board, 'surprisal', findings.weights):.1f} bits",
            "Won by sight": f"{measured(board, findings.weights).won_by_sight:.0%}",
        }
        lines = (tag("p", tag("span", name), tag("b", value)) for name, value in figures.items())
        return tag("div.wb-change", tag("h4", title), picture(board), lines, use(board, command))

    story = tag("p", tag("b", f"{_named(level.number, number)}. "), findings.evidence(level.number))
    yield tag("div.wb-row.wb-offer-heading", story, ways)
    cards = [card("As played", level.board, level.optimal, f"Keep as level {number}")]
    cards += [
        card(f"Option {n}", o.board, o.par, f"Use as level {number}")
        for n, o in enumerate(options, 1)
    ]
    yield tag("div.wb-offers", cards)
    if options:
        yield tag("small", "The figures under the boards are simulated. Try yours in the Play tab.")
    else:
        yield tag("p", "No such board was found within the pars that this level may have.")
    yield from _comparison(findings, level)


def _comparison(findings: Findings, level: Level) -> Iterator[Html]:
    if (findings.funnel.level == level.id).sum() < 2:
        return
    try:
        comparison = findings.compare(level.id)
    except InputError:  # nobody met the other board first
        return
    yield heading("Two boards of this level", "the former one, and the later")
    yield tag("div.wb-playtest-table", Html(comparison_table(comparison)._repr_html_()))


def calibration(found: Calibration, png: str) -> Content:
    """`png` is its plot, in base 64."""
    reading = (
        heading("How to read them", ""),
        tag("p", tag("b", "Bits a press"), " is how surprised a predictor is by the presses."),
        tag("p", tag("b", "Miss on a level"), " is how far it is from the moves that one cost."),
        tag("p", "For the levels to change, see Advice in the Playtests tab."),
    )
    about = "The fitted weights, and their tests on held-out data"
    return (
        tag("img", src=f"data:image/png;base64,{png}", alt=about),
        tag("div.wb-calibration-columns", _scores(found), tag("div", reading)),
        tag("small", " ".join([found.note, *found.skipped])),
    )


def _scores(found: Calibration) -> Html:
    def row(name: str, bits: float, miss: float) -> Html:
        figures = "–" if isnan(bits) else f"{bits:.2f}", "–" if isnan(miss) else f"{miss:.0%}"
        return tag("tr", tag("th", name.capitalize()), (tag("td", text) for text in figures))

    titles = "", "Bits a press", "Miss on a level"
    head = tag("tr", (tag("th", title) for title in titles))
    table = tag("table", head, (row(*each) for each in found.scores.itertuples()))
    noise = f"With these testers, even a perfect prediction would miss by {found.noise:.0%}."
    return tag(
        "div",
        heading("Held-out scores", "lower is better"),
        table,
        tag("small", noise) if found.scores.miss.notna().all() else None,
    )
