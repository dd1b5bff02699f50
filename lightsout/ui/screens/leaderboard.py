"""The leaderboard of total scores."""

from lightsout.i18n import N_, _, number
from lightsout.mesa.scores import TOTAL_BOARD
from lightsout.ui.components.parts import back_button, header
from lightsout.ui.components.ranking import Ranking
from lightsout.ui.runtime.markup import Html, action, tag
from lightsout.ui.screens.screen import Link, Screen
from lightsout.ui.state.session import Session


class LeaderboardScreen(Screen):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._ranking = Ranking(session, TOTAL_BOARD, N_("Score"))

    @property
    def link(self) -> Link:
        return {"screen": "leaderboard"}

    def resume(self) -> None:
        self._ranking.load()

    def leave(self) -> None:
        self._ranking.stop()

    def render(self) -> Html:
        session = self.session
        total = _("Your total: {score}").format(score=number(session.progress.total_score))
        return tag(
            "div.sheet",
            header(_("Leaderboard"), back_button(action(session.go, "menu"))),
            tag("p.lead", total),
            self._ranking.render(),
        )
