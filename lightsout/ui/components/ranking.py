"""One PlayMesa leaderboard as a table: the top rows, then the rows around the player."""

from lightsout.i18n import _
from lightsout.mesa.page import sleep
from lightsout.mesa.sdk import MesaError, Row
from lightsout.ui.components.icons import icon
from lightsout.ui.runtime.markup import Content, Html, action, button, tag
from lightsout.ui.state.session import Session

_TOP = 10
_NEIGHBOURS = 2
_WAITS_FOR_SUBMIT = 8


class Ranking:
    def __init__(self, session: Session, board: str, column: str) -> None:
        self._session, self._board, self._column = session, board, column
        self._rows: list[Row] | None = None
        self._failed = False

    def load(self) -> None:
        self._rows, self._failed = None, False
        if self._session.account.kind != "local" and not self._session.sandbox:
            self._session.page.start(self._fetch())
        else:
            self._rows = []

    async def _fetch(self) -> None:
        session = self._session
        # A score that was just earned should be in the table; do not wait long for it, though.
        for _try in range(_WAITS_FOR_SUBMIT):
            if session.scores.is_sending:
                await sleep(0.25)
        try:
            rows = await session.mesa.top(self._board, _TOP)
            if session.account.kind == "member":
                around = await session.mesa.around_player(self._board)
                mine = [n for n, row in enumerate(around) if row.is_current_user]
                if mine:
                    near = around[max(0, mine[0] - _NEIGHBOURS) : mine[0] + _NEIGHBOURS + 1]
                    rows += [row for row in near if row not in rows and row.rank >= len(rows)]
            self._rows = rows
        except MesaError:
            self._failed = True

    def render(self) -> Html:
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
                    tag("td", tag("span.rank", row.rank, data_rank=row.rank)),
                    tag("td", tag("div.player", tag("bdi", row.player_name), you)),
                    tag("td", tag("bdi", row.display_value)),
                    aria_current="true" if you else None,
                )
            )
        head = tag(
            "tr", (tag("th", name, scope="col") for name in (_("Rank"), _("Player"), self._column))
        )
        table = tag("table.table", tag("thead", head), tag("tbody", lines))
        return tag("div.scroll", table, tabindex=0, role="group", aria_label=_("Rankings"))


def _empty(picture: str, text: str, *more: Content) -> Html:
    return tag("div.empty", icon(picture), tag("p", text, role="status"), *more)
