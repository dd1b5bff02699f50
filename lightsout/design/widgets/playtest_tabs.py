"""The tuner's tabs that work from playtest logs: what happened, what to expect, and calibrating."""

from base64 import b64encode
from collections.abc import Callable
from datetime import date
from functools import partial
from itertools import count

from lightsout.board import Board
from lightsout.design.building.built import PackChange
from lightsout.design.building.nearby import replacements
from lightsout.design.playtests.calibration import Calibration, calibrate
from lightsout.design.playtests.findings import Findings
from lightsout.design.playtests.forecast import MAX_LEVELS, forecast_quits
from lightsout.design.plots import retention
from lightsout.design.plots.playtests import plot_calibration
from lightsout.design.plots.proposal import changed_numbers, proposal_html
from lightsout.design.waiting import announce
from lightsout.design.widgets import playtest_views as views
from lightsout.design.widgets import review
from lightsout.design.widgets.logs import LogChooser
from lightsout.design.widgets.pack_tool import PackTool, set_changes
from lightsout.design.widgets.parts import choices, command, figure_tiles, notice, page_of
from lightsout.design.widgets.replay import Replay
from lightsout.errors import InputError
from lightsout.formats.files import write_atomically
from lightsout.formats.playlog import Record
from lightsout.packs import Level, Pack
from lightsout.ui.runtime.markup import Action, Content, Html, action, join, tag

_VIEWS = {
    "table": "Table",
    "charts": "Charts",
    "mistakes": "Mistakes",
    "replay": "Replay",
    "advice": "Advice",
}


class LogTab:
    """`select` selects a level of the set on show, by its number in the draft."""

    asks_how_the_test_ended = True

    def __init__(self, tool: PackTool, logs: LogChooser, select: Callable[[int], object]) -> None:
        self._tool, self._tuning, self._logs, self._select = tool, tool.tuning, logs, select

    def view(self, shown: Pack, selected: int) -> Content:
        played = self._tuning.opened(shown.id)
        try:
            content = self._content(played, shown, selected)
        except InputError as error:
            content = notice("problem", str(error))
        return self._logs.view(played if self.asks_how_the_test_ended else None), content

    def _content(self, played: Pack, shown: Pack, selected: int) -> Content:
        """`played` is the set as it was opened, which is what testers had; `shown` is its draft."""
        raise NotImplementedError


class PlaytestTab(LogTab):
    """A table, charts, replays, and boards to put in a level's place."""

    def __init__(self, tool: PackTool, logs: LogChooser, select: Callable[[int], object]) -> None:
        super().__init__(tool, logs, select)
        self.replay, self._view = Replay(tool), "table"
        self._ways: dict[str, bool] = {}  # by level id, where the designer chose: whether easier

    def _content(self, played: Pack, shown: Pack, selected: int) -> Content:
        logs, drafted = self._logs, shown.levels[selected - 1]
        if not logs.attempts:
            return views.nothing_played(played, [])
        places = {each.id: each.number for each in shown.levels}

        def select(level_id: str) -> None:
            if level_id in places:
                self._select(places[level_id])

        def choose(number: int) -> None:
            select(played.levels[number - 1].id)

        level = next((each for each in played.levels if each.id == drafted.id), None)
        chosen = level.number if level else 0

        def open_view(view: str) -> None:
            self._view = view
            found = logs.findings(played, self._tuning.draft.weights) if view == "advice" else None
            if found and found.advice and chosen not in found.advice:
                choose(next(iter(found.advice)))

        switch = choices("Playtest views", open_view, _VIEWS, self._view)
        bar, page = (
            tag("div.wb-row.wb-playtest-bar", switch),
            page_of(chosen or 1, len(played.levels)),
        )
        if self._view == "replay":
            return bar, self.replay.view(logs.attempts, played, drafted.id, select)
        try:
            findings = logs.findings(played, self._tuning.draft.weights)
        except InputError as error:
            return bar, notice("problem", str(error))
        if not findings:
            return bar, views.nothing_played(played, logs.attempts)
        bar = join(views.questions(findings), bar)
        if self._view == "table":
            elsewhere = views.elsewhere(len(logs.attempts) - len(findings.attempts))
            return bar, views.level_table(findings, page, chosen, choose), elsewhere
        if self._view == "charts":
            return bar, views.charts(findings, page, chosen, choose)
        if self._view == "mistakes":
            return bar, views.mistakes(findings, level)
        advised = views.advice_list(findings, shown, chosen, choose)
        return bar, advised, self._offer(findings, shown, drafted, level)

    def _offer(
        self, findings: Findings, shown: Pack, drafted: Level, played: Level | None
    ) -> Content:
        number = drafted.number
        if not played:
            return tag("p.wb-empty", f"Level {number} is new, so nobody has played it.")
        advice = findings.advice.get(played.number)
        # Under advice about other levels, boards for this one could be taken for theirs.
        if findings.advice and not advice and drafted.id not in self._ways:
            anyway = command(f"Replace level {number} anyway", action(self._aim, drafted.id, True))
            return tag("div.wb-empty", tag("p", f"There is no advice on level {number}."), anyway)
        easier = self._ways.get(drafted.id, advice != "harden")
        level = Level(number, played.board, played.optimal)
        found = replacements(self._tuning, shown, level, easier=easier)

        def use(board: Board, text: str) -> Content:
            if board == drafted.board:
                return tag("b.wb-in-draft", "In the draft")
            return command(text, action(self._use, shown.id, number, board), once=True)

        def aim(easier: bool) -> None:
            self._aim(drafted.id, easier)

        ways = choices("Replacements", aim, {True: "Easier", False: "Harder"}, easier)
        return views.offers(findings, played, number, found, ways, use)

    def _aim(self, level_id: str, easier: bool) -> None:
        self._ways[level_id] = easier

    def _use(self, set_id: str, number: int, board: Board) -> str:
        self._tuning.pin(number, board, set_id)
        return f"Pinned the board in level {number}. Not saved yet"


class ForecastTab(LogTab):
    """Where players would quit the draft, and its write-up as a proposal."""

    _proposed: tuple[object, Html] | None = None  # the last proposal's draft, and its link

    def _content(self, played: Pack, shown: Pack, selected: int) -> Content:
        draft = self._tuning.draft
        findings = self._logs.findings(played, draft.weights)
        forecast = forecast_quits(played, shown, findings, weights=draft.weights)
        changed = changed_numbers(played, shown)
        verdict = "This set is as shipped. Change a level to see the draft beside it."
        verdict = retention.forecast_verdict(forecast) if changed else verdict
        if len(shown.levels) > MAX_LEVELS:
            verdict += f" The forecast covers the first {MAX_LEVELS} levels."
        propose = command(
            "Write a proposal", action(self._propose), primary=bool(changed), once=True
        )
        link = self._proposed[1] if self._proposed and self._proposed[0] == draft else None
        charts = retention.forecast_charts(forecast, changed, chosen=selected, choose=self._select)
        return (
            views.questions(findings) if findings else None,
            tag("div.wb-row.wb-offer-heading", tag("p", verdict), link, propose),
            figure_tiles(retention.forecast_figures(forecast)) if changed else None,
            tag("div.wb-playtest-charts", charts),
            tag("small", tag("b", retention.SIMULATED), f" {forecast.attrs['basis']}"),
        )

    def _propose(self) -> str:
        tuning, logs = self._tuning, self._logs
        page = proposal_html(
            tuning, logs.attempts, over=logs.over, session=logs.session, last_level=logs.last_levels
        )
        # An earlier proposal may have been sent out, so none is overwritten.
        folder = tuning.folder.resolve().parent / "proposals"
        paths = (folder / f"proposal-{date.today()}-{n}.html" for n in count(1))
        path = next(path for path in paths if not path.exists())
        write_atomically({path: page})
        address = f"data:text/html;base64,{b64encode(page.encode()).decode()}"
        link = tag("a.wb-button", "Download", href=address, download=path.name)
        self._proposed = tuning.draft, link
        return f"Wrote proposals/{path.name}"


class CalibrationTab(LogTab):
    """Fits the player model to the logs. New weights change no board, but offer a rebuild."""

    asks_how_the_test_ended = False
    _fit: tuple[list[Record], Calibration, str] | None = None  # the logs, their fit and its plot
    _offered: tuple[object, list[PackChange]] | None = (
        None  # a draft, and what a rebuild does to it
    )

    def _content(self, played: Pack, shown: Pack, selected: int) -> Content:
        about = (
            "This fits the simulated players to these logs, and tests the fit on levels that "
            "it has not seen. The draft takes the weights only if they beat the defaults."
        )
        start = command(
            "Fit the players", action(self._calibrate), bool(self._logs.attempts), primary=True
        )
        offer = tag("div.wb-row.wb-offer-heading", tag("p", about), start)
        if not self._fit or self._fit[0] is not self._logs.attempts:
            return offer, self._rebuilding()
        _, found, plot = self._fit
        verdict = notice("good" if found.verdict == "better" else "caution", found.summary)
        use = command("Use them anyway", Action("use-weights", partial(self._use, found)))
        is_left = found.presses and found.weights != self._tuning.draft.weights
        top = tag("div.wb-row", verdict, use if is_left else None)
        return (
            offer,
            tag("div.wb-calibration", top, views.calibration(found, plot)),
            self._rebuilding(),
        )

    def _calibrate(self) -> str:
        if not self._fit or self._fit[0] is not self._logs.attempts:
            announce("Fitting the players to the logs")
            found = calibrate(self._logs.attempts)
            plot = b64encode(plot_calibration(found, "").png()).decode()
            self._fit = self._logs.attempts, found, plot
        found = self._fit[1]
        return self._use(found) if found.verdict == "better" else "The weights stay as they were"

    def _use(self, found: Calibration) -> str:
        self._tuning.set_weights(found.weights, found.note)
        return "The figures now follow the fitted weights, and no board has changed. Not saved yet"

    def _list(self) -> None:
        self._offered = self._tuning.draft, self._tuning.rebuild_offer()

    def _rebuild(self, *set_ids: str) -> str:
        self._tuning.rebuild(*set_ids)
        self._offered = None
        return "Rebuilt those boards in the draft. Not saved yet"

    def _rebuilding(self) -> Html:
        if not self._offered or self._offered[0] != self._tuning.draft:
            text = "Boards stay as they are until you ask to choose them afresh by these weights."
            offer = command("See what a rebuild would change", action(self._list), once=True)
            return tag("div.wb-row.wb-offer-heading", tag("p", text), offer)
        changes, ids = set_changes(self._offered[1]), [each.id for each in self._offered[1]]
        text = f"A rebuild would change {review.summary(changes)}."
        accept = command("Rebuild them", action(self._rebuild, *ids), bool(changes), once=True)
        top = tag("div.wb-row.wb-offer-heading", tag("p", text), accept)
        return tag("div.wb-form", top, review.changed_boards(changes))


class LogTabs:
    """The three tabs, and the logs that they share."""

    def __init__(self, tool: PackTool, select: Callable[[int], object]) -> None:
        self.logs = LogChooser(tool.tuning.folder.resolve().parent, tool.controls)
        kinds = {"playtests": PlaytestTab, "forecast": ForecastTab, "calibrate": CalibrationTab}
        self.tabs = {name: kind(tool, self.logs, select) for name, kind in kinds.items()}
