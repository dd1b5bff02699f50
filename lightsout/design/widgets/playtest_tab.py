"""The tuner's Playtests tab: a table, charts, replays, and boards to put in a level's place."""

from collections.abc import Callable, Iterator, Sequence
from math import isnan
from typing import Any, TypeAlias

from lightsout import Board, InputError
from lightsout.design.building.generator import par_of
from lightsout.design.building.measures import figure_of, measured
from lightsout.design.building.nearby import replacements
from lightsout.design.building.tuning import Tuning
from lightsout.design.intervals import wilson
from lightsout.design.playtests.findings import Findings, first_mistakes
from lightsout.design.playtests.ratings import MIN_ATTEMPTS, MIN_LEVELS
from lightsout.design.plots.level_chart import Series, level_chart
from lightsout.design.plots.playtests import comparison_table
from lightsout.design.plots.proposal import OBSERVED, by_level, cost_chart, survival_chart
from lightsout.design.style import ACCENT, MUTED
from lightsout.design.widgets import parts
from lightsout.design.widgets.controls import Does
from lightsout.design.widgets.parts import choices, command, heading, notice, picture, toggle
from lightsout.design.widgets.replay import Replay, clock
from lightsout.design.words import counted
from lightsout.formats.playlog import Record
from lightsout.packs import Level, Pack
from lightsout.ui.runtime.markup import Content, Html, action, button, join, tag

Choose: TypeAlias = Callable[[int], None]  # selects a level, by its number as it was played
_Finder: TypeAlias = Callable[[Pack], Findings | None]

_VIEWS = {name: name for name in ("Table", "Charts", "Mistakes", "Replay", "Advice")}
_COUNTS = ("Par", "Players", "Won", "Moves", "Time", "Hints", "Quits", "Finished", "Cut short")
_COLUMNS = (*_COUNTS, "Cost ÷ predicted", "Advice")
_CUT_SHORT = "Whoever is still playing, or ran out of time, was cut short."
_WATCH = "A small test can raise a false alarm, so watch the replays first."
_COST = "Cost is the moves up to a first win, and a hint or giving up about doubles it."
_WRONG = "A press is wrong if it leaves no fewer moves to go. Select another level to see its map."
_TRY = "The figures under the boards are simulated. Try yours in the Play tab."
_NO_OPTION = "No such board was found within the pars that this level may have."
_NOBODY = (
    "Nobody played {} in these logs. They have levels such as {}. Open another set from the list "
    "at the top, or watch any attempt under Replay."
)


class PlaytestTab:
    """`select` takes a level's number in the draft, and `findings` the set as it was played."""

    def __init__(self, tuning: Tuning, select: Does, findings: _Finder) -> None:
        self._tuning, self._select, self._findings = tuning, select, findings
        self._replay, self._view = Replay(), "Table"
        self._ways: dict[str, bool] = {}  # by level id, where the designer chose: whether easier

    def view(self, attempts: Sequence[Record], played: Pack, shown: Pack, selected: int) -> Content:
        """`played` is the set as it was opened, which is what testers had; `shown` is its draft."""
        if not attempts:
            how = "Record a playtest with lightsout play --record playtests, then read that folder."
            return tag("p.wb-empty", how)
        places = {each.id: each.number for each in shown.levels}
        drafted = shown.levels[selected - 1]
        level = next((each for each in played.levels if each.id == drafted.id), None)
        chosen = level.number if level else 0

        def select(level_id: str) -> None:
            if level_id in places:
                self._select(places[level_id])

        def choose(number: int) -> None:
            select(played.levels[number - 1].id)

        def open_view(view: str) -> None:
            self._view = view
            found = self._findings(played) if view == "Advice" else None
            if found and found.advice and chosen not in found.advice:
                choose(next(iter(found.advice)))

        switch = choices("Playtest views", open_view, _VIEWS, self._view)
        bar = tag("div.wb-row.wb-playtest-bar", switch)
        if self._view == "Replay":
            return bar, self._replay.view(attempts, played, drafted.id, select)
        try:
            findings = self._findings(played)
        except InputError as error:
            return bar, notice("problem", str(error))
        if not findings:
            some = ", ".join(list(dict.fromkeys(each.level[:40] for each in attempts))[:3])
            return bar, tag("p.wb-empty", _NOBODY.format(played.title, some))
        bar, page = join(questions(findings), bar), parts.page_of(chosen or 1, len(played.levels))
        if self._view == "Table":
            others = len(attempts) - len(findings.attempts)
            more = f" Replay also has the {counted(others, 'attempt')} at levels outside this set."
            note = tag("small", more) if others else None
            return bar, _table(findings, page, chosen, choose), note
        if self._view == "Charts":
            return bar, _charts(findings, page, chosen=chosen, choose=choose)
        if self._view == "Mistakes":
            return bar, _mistakes(findings, level)
        offers = self._offers(findings, shown, drafted, level)
        return bar, _advice(findings, shown, chosen, choose), offers

    def _offers(
        self, findings: Findings, shown: Pack, drafted: Level, played: Level | None
    ) -> Content:
        """Boards for the place in the draft of the level that was `played`."""
        number, weights = drafted.number, findings.weights
        if not played:
            return tag("p.wb-empty", f"Level {number} is new, so nobody has played it.")

        def aim(easier: bool) -> None:
            self._ways[drafted.id] = easier

        def card(title: str, board: Board, verb: str) -> Html:
            figures = {
                "Par": str(par_of(board)),
                "Surprisal": f"{figure_of(board, 'surprisal', weights):.1f} bits",
                "Won by sight": f"{measured(board, weights).won_by_sight:.0%}",
            }
            does = action(self._use, shown.id, number, board)
            use = command(f"{verb} as level {number}", does, once=True)
            state = tag("b.wb-in-draft", "In the draft") if board == drafted.board else use
            facts = parts.fact_lines(figures)
            return tag("div.wb-change", tag("h4", title), picture(board), facts, state)

        advice = findings.advice.get(played.number)
        # Under advice about other levels, boards for this one could be taken for theirs.
        if findings.advice and not advice and drafted.id not in self._ways:
            anyway = command(f"Replace level {number} anyway", action(aim, True))
            return tag("div.wb-empty", tag("p", f"There is no advice on level {number}."), anyway)
        easier = self._ways.get(drafted.id, advice != "harden")
        options = replacements(self._tuning, shown, number, played.board, easier=easier)
        cards = [card("As played", played.board, "Keep")]
        cards += [card(f"Option {n}", board, "Use") for n, board in enumerate(options, 1)]
        story = tag("b", f"{_named(played.number, number)}. "), findings.evidence(played.number)
        return (
            lead(story, choices("Replacements", aim, {True: "Easier", False: "Harder"}, easier)),
            tag("div.wb-offers", cards),
            tag("small", _TRY) if options else tag("p", _NO_OPTION),
            _comparison(findings, played),
        )

    def _use(self, set_id: str, number: int, board: Board) -> str:
        self._tuning.pin(number, board, set_id)
        return f"Pinned the board in level {number}. Not saved yet"


def lead(text: Content, *commands: Content) -> Html:
    return tag("div.wb-row.wb-offer-heading", tag("p", text), commands)


def questions(findings: Findings | None) -> Html | None:
    if not findings or not findings.questions:
        return None
    asked = (notice("caution", f"{text} Answer above") for text in findings.questions.values())
    return tag("div.wb-form.wb-playtest-bar", asked)


def _table(findings: Findings, numbers: range, chosen: int, choose: Choose) -> Content:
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


def _charts(findings: Findings, numbers: range, **marks: Any) -> Content:
    """Beside what was observed runs its prediction, which goes on where nobody played."""
    levels = findings.played.levels[numbers[0] - 1 : numbers[-1]]
    now = findings.ratings[findings.ratings.current]
    least, most = wilson(now.wins, now.attempts)
    seen = by_level(now.assign(share=now.wins / now.attempts, least=least, most=most))
    by_sight = {v.number: measured(v.board, findings.weights).won_by_sight for v in levels}
    wins = [Series("Simulated, by sight", "dashes", MUTED, by_sight)]
    wins.append(Series(OBSERVED, "dots", ACCENT, seen["share"], seen["least"], seen["most"]))
    curve = {level.number: findings.predicted(level.board) for level in levels}
    ratings = [Series("Predicted", "dashes", MUTED, curve)] * bool(now.predicted.notna().any())
    ratings.append(Series(OBSERVED, "dots", ACCENT, seen["rating"], seen["low"], seen["high"]))
    charts = (
        cost_chart(findings, numbers, **marks),
        survival_chart(findings, numbers, **marks),
        level_chart("Won at the first attempt", numbers, wins, ".0%", **marks),
        level_chart("Rating: higher is harder", numbers, ratings, **marks),
    )
    note = f"{_COST} A rating of 0 means that half win at the first attempt."
    return tag("div.wb-playtest-charts", charts), tag("small", note)


def _mistakes(findings: Findings, level: Level | None) -> Content:
    """The heat map of the selected level, unless that is new."""
    if not level:
        return tag("p.wb-empty", "This level is new, so nobody has played it.")
    found = first_mistakes(findings.attempts, level)
    figures = (
        tag("figure", tag("figcaption", caption), Html(drawn.svg(44)))
        for drawn, caption in found.pictures
    )
    story = tag("p", tag("b", f"Level {level.number}. "), found.summary)
    return story, tag("div.wb-mistakes", figures), tag("small", _WRONG)


def _advice(findings: Findings, draft: Pack, chosen: int, choose: Choose) -> Html:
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
        buttons.append(toggle(text, action(choose, number), number == chosen))
    return tag("div.wb-row.wb-advice", buttons, tag("small", _WATCH))


def _named(played: int, drafted: int) -> str:
    return f"Level {drafted}" + f" (played as {played})" * (played != drafted)


def _comparison(findings: Findings, level: Level) -> Iterator[Html]:
    if (findings.funnel.level == level.id).sum() < 2:
        return
    try:
        comparison = findings.compare(level.id)
    except InputError:  # nobody met the other board first
        return
    yield heading("Two boards of this level", "the former one, and the later")
    yield tag("div.wb-playtest-table", Html(comparison_table(comparison)._repr_html_()))
