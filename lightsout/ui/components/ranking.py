"""One PlayMesa leaderboard as a table: the top rows, then the rows around the player."""

import re

from lightsout.i18n import _, decimal, number
from lightsout.mesa.sdk import MesaError, Row
from lightsout.ui.components.icons import icon
from lightsout.ui.runtime.markup import Content, Html, action, button, tag
from lightsout.ui.state.session import Session

_TOP = 10
_NEIGHBOURS = 2
_TOTAL = re.compile(r"[0-9]{1,3}(,[0-9]{3}){1,3}")
_TIME = re.compile(r"[0-9]+:[0-9]{2}\.[0-9]")


class Ranking:
    def __init__(self, session: Session, board: str, column: str) -> None:
        self._session, self._board, self._column = session, board, column
        self._rows: list[Row] | None = None
        self._failed, self._fetches = False, 0

    def load(self) -> None:
        """Read the table, and again whenever it takes a score of the player's, until `stop`."""
        session = self._session
        self._rows, self._failed = None, False
        if session.has_leaderboards:
            session.scores.watchers[self._board] = lambda: session.page.start(self._fetch())
            session.page.start(self._fetch())
        session.sync.refresh()

    def stop(self) -> None:
        self._session.scores.watchers.pop(self._board, None)

    async def _fetch(self) -> None:
        mesa = self._session.mesa
        self._fetches = this_fetch = self._fetches + 1
        try:
            around = await mesa.around_player(self._board) if mesa.account.kind == "member" else []
            # Ranks shift between two reads, so where one holds the top as well, it is used alone.
            has_top = around and around[0].rank == 1
            top = around[:_TOP] if has_top else await mesa.top(self._board, _TOP)
            rows = _joined(top, around)
        except MesaError:
            rows = None
        if this_fetch == self._fetches:
            self._rows, self._failed = self._rows if rows is None else rows, rows is None

    def render(self) -> Html:
        if not self._session.has_leaderboards:
            return _empty("trophy", _("This copy of the game has no leaderboard."))
        is_guest = self._session.account.kind != "member"
        invitation = _("You are playing as a guest. Sign in on PlayMesa to join the leaderboard.")
        if self._rows:
            return tag(
                "div.ranking",
                tag("p.muted", invitation) if is_guest else None,
                self._table(self._rows),
            )
        if self._failed:
            retry = button(".button", action(self.load), icon("reset"), _("Try again"))
            problem = _("The leaderboard could not be loaded. Your score is safe.")
            return _empty(
                "offline", problem, tag("p.muted", invitation) if is_guest else None, retry
            )
        if self._rows is None:
            return _empty("trophy", _("Loading…"))
        return _empty("trophy", invitation if is_guest else _("No scores yet. Be the first!"))

    def _table(self, rows: list[Row]) -> Html:
        lines = []
        for before, row in zip([rows[0], *rows], rows, strict=False):
            if row.rank > before.rank + 1:
                lines.append(tag("tr.gap", tag("td", "⋯", colspan=3), aria_hidden="true"))
            you = tag("span.you", _("You")) if row.is_current_user else None
            lines.append(
                tag(
                    "tr",
                    tag("td", tag("span.rank", number(row.rank), data_rank=row.rank)),
                    tag("td", tag("div.player", tag("bdi", row.player_name), you)),
                    tag("td", tag("bdi", _local(row.display_value))),
                    aria_current="true" if you else None,
                )
            )
        head = tag(
            "tr",
            (tag("th", name, scope="col") for name in (_("Rank"), _("Player"), _(self._column))),
        )
        table = tag("table.table", tag("thead", head), tag("tbody", lines))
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
