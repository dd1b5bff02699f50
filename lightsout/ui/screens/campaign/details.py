"""A level before it is played: what it asks, what it pays, and how to open it."""

from collections.abc import Callable

from lightsout.campaign import TINT_SYMBOLS, CampaignLevel, Run
from lightsout.i18n import _, level_text, ngettext, number
from lightsout.picture import Picture
from lightsout.ui.components.board import miniature
from lightsout.ui.components.chrome import link_button
from lightsout.ui.components.icons import icon
from lightsout.ui.components.parts import back_button, header, star_row
from lightsout.ui.modes.campaign import RunTable
from lightsout.ui.runtime.markup import Html, action, button, tag
from lightsout.ui.screens.campaign.base import CampaignScreen
from lightsout.ui.screens.campaign.collection import CollectionScreen
from lightsout.ui.screens.campaign.pack_map import MapScreen
from lightsout.ui.screens.campaign.parts import chips, coins, lock_terms, star_terms
from lightsout.ui.screens.campaign.play import RunScreen
from lightsout.ui.screens.campaign.shop import ShopScreen
from lightsout.ui.screens.campaign.views import Briefing, briefing
from lightsout.ui.screens.campaign.wording import reward_lines
from lightsout.ui.screens.screen import Link, Screen
from lightsout.ui.state.notices import Declined
from lightsout.ui.state.session import Session


def from_link(session: Session, link: Link) -> Screen:
    """Without a `screen`, a run under way goes on, and otherwise the level waits at its details."""
    name = link["campaign"].strip().lower()
    named: dict[str, Callable[[Session], Screen]] = {
        "": MapScreen,
        "map": MapScreen,
        "collection": CollectionScreen,
        "shop": ShopScreen,
    }
    if name in named:
        return named[name](session)
    levels = session.career.campaign.levels.values()
    if not (level := next((v for v in levels if str(v.id) == name.lstrip("0")), None)):
        raise Declined(lambda: _("That link leads to no level of this game."))
    screen, is_open = link.get("screen"), session.career.is_open(level)
    table = RunTable(session, level, ending=screen == "play")
    if is_open and (screen == "play" or (screen != "details" and table.note)):
        return RunScreen(table)
    return DetailsScreen(session, level)


class DetailsScreen(CampaignScreen):
    depth = 2

    def __init__(self, session: Session, level: CampaignLevel) -> None:
        super().__init__(session)
        self._level = level

    @property
    def link(self) -> Link:
        return {"campaign": str(self._level.id), "screen": "details"}

    def back(self) -> None:
        self.session.go("campaign", self._level)

    def play(self) -> None:
        self.session.go("campaign-play", self._level)

    def render(self) -> Html:
        session, level, told = self.session, self._level, briefing(self._level)
        pack = self.career.campaign.pack_of[level.id]
        return tag(
            "div.details",
            header(
                _("{pack} · Level {n}").format(
                    pack=level_text(pack.title), n=self.number_of(level)
                ),
                back_button(action(self.back)),
                link_button(session, {"campaign": str(level.id)}),
            ),
            tag(
                "div.briefing",
                self._introduction(told),
                self._terms(told),
                role="region",
                aria_label=told.title,
                tabindex=0,
            ),
            self._buttons(),
            data_key=level.id,
        )

    def dialog(self) -> Html | None:
        ask = self.skip_question if self.opened == "skip" else self.buy_question
        return ask(self._level)

    def _introduction(self, told: Briefing) -> Html:
        level = self._level
        # Translators: Spoken before a description of the board as a level begins.
        tints = [TINT_SYMBOLS.get(tint) for tint in level.tints]
        start = miniature(level.board.picture(tints), _("Starting board"))
        target = level.picture and miniature(Picture.of(level.rules, level.picture), _("Picture"))
        tier = tag("li", tag("i.tier-mark"), told.difficulty, data_tier=level.difficulty)
        return tag(
            "div.introduction",
            tag("div.pictures", start, (icon("next"), target) if target else None),
            tag("h2", told.title),
            tag("p.muted", told.description),
            tag("ul.pills", tier, (tag("li", limit) for limit in told.limits)),
            tag("p.level-tip", icon("help"), told.teach) if told.teach else None,
        )

    def _terms(self, told: Briefing) -> Html:
        career, level = self.career, self._level
        prizes, stars = reward_lines(career.on_offer(level), career, level.id), career.stars(level)
        score = career.best_score(level)
        best = ngettext("Best: {n} point", "Best: {n} points", score).format(n=number(score))
        return tag(
            "div.conditions",
            tag("h3", _("Objective")),
            tag("ul.objectives", (tag("li", text) for text in told.objectives)),
            tag("h3", _("Stars")),
            star_terms(Run.start(level)),
            (tag("h3", _("Rewards at three stars")), chips(prizes, _("Rewards"), ".prizes"))
            if prizes
            else None,
            tag("p.best", star_row(stars), best) if stars else None,
        )

    def _buttons(self) -> Html:
        career, level = self.career, self._level
        if lock := career.lock(level):
            reason = lock_terms(lock)
            return tag("div.details-buttons", icon("lock"), reason, self.buy_button(level))
        label = _("Continue") if RunTable(self.session, level).note else _("Play")
        skip = self.skip_button(level)
        return tag(
            "div.details-buttons",
            button(".button.primary", action(self.play), icon("play"), label, data_focus=True),
            (skip, coins(career.coins)) if skip else None,
        )
