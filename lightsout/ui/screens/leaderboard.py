"""A PlayMesa leaderboard as a table: the top rows, then the rows around the player."""

import re

from lightsout.i18n import _, decimal, number
from lightsout.mesa.scores import TOTAL_BOARD
from lightsout.mesa.sdk import MesaError, Row
from lightsout.ui.components.icons import icon
from lightsout.ui.runtime.markup import Content, Html, action, button, tag
from lightsout.ui.screens.screen import Screen

_TOP = 10
_NEIGHBOURS = 2
_TOTAL = re.compile(r"[0-9]{1,3}(,[0-9]{3}){1,3}")
_TIME = re.compile(r"[0-9]+:[0-9]{2}\.[0-9]")


class RankedScreen(Screen):
    """It reads its leaderboard on entry, and again whenever that takes a score of the player's."""

    _leaderboard = TOTAL_BOARD
    _rows: list[Row] | None = None
    _failed, _fetches = False, 0

    def resume(self) -> None:
        session = self.session
        self._rows, self._failed = None, False
        if session.has_leaderboards:
            session.scores.watchers[self._leaderboard] = lambda: session.page.start(self._fetch())
            session.page.start(self._fetch())
        session.sync.refresh()

    def leave(self) -> None:
        self.session.scores.watchers.clear()

    async def _fetch(self) -> None:
        mesa, board = self.session.mesa, self._leaderboard
        self._fetches = this_fetch = self._fetches + 1
        try:
            around = await mesa.around_player(board) if mesa.account.kind == "member" else []
            # Ranks shift between two reads, so where one holds the top as well, it is used alone.
            has_top = around and around[0].rank == 1
            rows = _joined(around[:_TOP] if has_top else await mesa.top(board, _TOP), around)
        except MesaError:
            rows = None
        if this_fetch == self._fetches:
            self._rows, self._failed = self._rows if rows is None else rows, rows is None

    def _ranking(self, column: str) -> Html:
        if not self.session.has_leaderboards:
            return _empty("trophy", _("This copy of the game has no leaderboard."))
        invitation = _("You are playing as a guest. Sign in on PlayMesa to join the leaderboard.")
        aside = None if self.session.account.kind == "member" else tag("p.muted", invitation)
        if self._rows:
            return tag("div.ranking", aside, _table(self._rows, column))
        if self._failed:
            retry = button(".button", action(self.resume), icon("reset"), _("Try again"))
            problem = _("The leaderboard could not be loaded. Your score is safe.")
            return _empty("offline", problem, aside, retry)
        if self._rows is None:
            return _empty("trophy", _("Loading…"))
        return _empty("trophy", invitation if aside else _("No scores yet. Be the first!"))


class LeaderboardScreen(RankedScreen):
    name = "leaderboard"

    def render(self) -> Html:
        total = _("Your total: {score}").format(score=number(self.session.progress.total_score))
        ranking = self._ranking(_("Score"))
        return tag("div.sheet", self.header(_("Leaderboard")), tag("p.lead", total), ranking)


def _table(rows: list[Row], column: str) -> Html:
    lines = []
    for before, row in zip([rows[0], *rows], rows, strict=False):
        if row.rank > before.rank + 1:
            lines.append(tag("tr.gap", tag("td", "⋯", colspan=3), aria_hidden="true"))
        you = tag("span.you", _("You")) if row.is_current_user else None
        cells = (
            tag("td", tag("span.rank", number(row.rank), data_rank=row.rank)),
            tag("td", tag("div.player", tag("bdi", row.player_name), you)),
            tag("td", tag("bdi", _local(row.display_value))),
        )
        lines.append(tag("tr", cells, aria_current="true" if you else None))
    heads = (tag("th", name, scope="col") for name in (_("Rank"), _("Player"), column))
    table = tag("table.table", tag("thead", tag("tr", heads)), tag("tbody", lines))
    return tag("div.scroll", table, tabindex=0, role="group", aria_label=_("Rankings"))


def _joined(top: list[Row], around: list[Row]) -> list[Row]:
    """The top rows, and those next to the player's."""
    mine = next((n for n, row in enumerate(around) if row.is_current_user), None)
    if mine is None:
        return top
    if around[0].rank == 1:
        return [row for n, row in enumerate(around) if n < _TOP or abs(n - mine) <= _NEIGHBOURS]
    near = around[max(0, mine - _NEIGHBOURS) : mine + _NEIGHBOURS + 1]
    return [row for row in top if row.rank < near[0].rank and not row.is_current_user] + near


def _local(shown: str) -> str:
    """Every player submits a total or a time in its English form, whatever their language."""
    if _TOTAL.fullmatch(shown):
        return number(int(shown.replace(",", "")))
    return decimal(shown) if _TIME.fullmatch(shown) else shown


def _empty(picture: str, text: str, *more: Content) -> Html:
    return tag("div.empty", icon(picture), tag("p", text, role="status"), *more)
