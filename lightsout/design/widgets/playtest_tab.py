"""The tuner's Playtests tab: a table, charts, replays, and boards to put in a level's place."""

from collections.abc import Callable
from typing import Any

from lightsout.board import Board
from lightsout.design.building.replacements import replacements
from lightsout.design.playtests.findings import Findings
from lightsout.design.widgets import playtest_views as views
from lightsout.design.widgets.old_tool import Panel
from lightsout.design.widgets.parts import choices, command, notice, without_key
from lightsout.design.widgets.replay import Replay
from lightsout.design.widgets.tuner_tab import Workbench
from lightsout.errors import InputError
from lightsout.packs import Level, Pack
from lightsout.ui.runtime.markup import Content, action, tag

_VIEWS = {"table": "Table", "charts": "Charts", "replay": "Replay", "advice": "Advice"}
_PAGE = 30  # levels, as on the tuner's own chart


class PlaytestTab:
    """Shows the set as it was opened, which is what the testers played; the draft may differ."""

    title = "Playtests"

    def __init__(self, bench: Workbench) -> None:
        self._bench, self._view, self._refusal = bench, "table", ""
        self._easier: bool | None = None  # None follows the advice
        self._top, self._panel = Panel(bench.attempt), Panel(bench.attempt)
        self.replay: Replay | None = None

    def parts(self, shown: Pack, selected: int) -> list[Any]:
        logs, played = self._bench.logs, self._bench.tuning.opened(shown.id)
        drafted = shown.levels[selected - 1]
        places = {each.id: each.number for each in shown.levels}

        def select(level_id: str) -> None:
            if place := places.get(level_id):
                self._easier = None
                self._bench.select(place)

        if not logs.attempts:
            self._panel.show(views.nothing_played(played, []))
            return [logs.widget(played), self._panel]
        switch = choices("Playtest views", self._open, _VIEWS, self._view)
        self._top.show(tag("div.wb-row.wb-playtest-bar", switch))
        if self._view == "replay":
            self.replay = self.replay or Replay(self._bench, played)
            return [logs.widget(played), self._top, self.replay.widget(played, drafted.id, select)]
        try:
            self._panel.show(self._content(played, shown, drafted, select))
        except InputError as error:
            self._panel.show(notice("problem", str(error)))
        return [logs.widget(played), self._top, self._panel]

    def _content(
        self, played: Pack, shown: Pack, drafted: Level, select: Callable[[str], None]
    ) -> Content:
        logs = self._bench.logs
        if not (findings := logs.findings(played, self._bench.tuning.draft.weights)):
            return views.nothing_played(played, logs.attempts)

        def choose(number: int) -> None:
            select(played.levels[number - 1].id)

        level = next((each for each in played.levels if each.id == drafted.id), None)
        chosen = level.number if level else 0
        first = (max(chosen, 1) - 1) // _PAGE * _PAGE
        numbers = range(1, len(played.levels) + 1)[first : first + _PAGE]
        if self._view == "table":
            elsewhere = views.elsewhere(len(logs.attempts) - len(findings.attempts))
            return views.level_table(findings, numbers, chosen, choose), elsewhere
        if self._view == "charts":
            return views.charts(findings, numbers, chosen, choose)
        advised = views.advice_list(findings, shown, chosen, choose)
        return advised, self._offer(findings, shown, drafted, level)

    def _open(self, view: str) -> None:
        self._view = view

    def _offer(
        self, findings: Findings, shown: Pack, drafted: Level, played: Level | None
    ) -> Content:
        if not played:
            return tag("p.wb-empty", f"Level {drafted.number} is new, so nobody has played it.")
        tuning, advice = self._bench.tuning, findings.advice.get(played.number)
        easier = advice != "harden" if self._easier is None else self._easier
        level = Level(drafted.number, played.board, played.optimal)
        found = replacements(tuning, shown, level, easier=easier)

        def use(board: Board, text: str) -> Content:
            if board == drafted.board:
                return tag("b.wb-in-draft", "In the draft")
            return command(text, action(self._use, shown.id, drafted.number, board))

        ways = choices("Replacements", self._aim, {True: "Easier", False: "Harder"}, easier)
        refusal, self._refusal = self._refusal, ""
        return views.offers(findings, played, found, ways, use, refusal)

    def _aim(self, easier: bool) -> None:
        self._easier = easier

    def _use(self, set_id: str, number: int, board: Board) -> str | None:
        try:
            self._bench.tuning.pin(number, board, set_id)
        except InputError as error:  # the status line is far above the button
            self._refusal = without_key(error)
            return None
        return f"Pinned the board in level {number}. Not saved yet"
