"""A level before it is played: what it asks, what it pays, and how to open it."""

from collections.abc import Callable

from lightsout.campaign import TINT_SYMBOLS, CampaignLevel, Run
from lightsout.campaign.moves import PIECES
from lightsout.formats.campaign_level import read_sketch
from lightsout.i18n import _, level_text
from lightsout.ui.components.board import miniature
from lightsout.ui.components.chrome import link_button
from lightsout.ui.components.icons import icon
from lightsout.ui.components.parts import back_arrow, header, star_row, tier_name
from lightsout.ui.modes.campaign import RunTable
from lightsout.ui.runtime.markup import Content, Html, action, button, tag
from lightsout.ui.screens.campaign.base import CampaignScreen
from lightsout.ui.screens.campaign.cards import about_card
from lightsout.ui.screens.campaign.city import EndingScreen
from lightsout.ui.screens.campaign.collection import CollectionScreen
from lightsout.ui.screens.campaign.goals import goal_panel, goal_picture
from lightsout.ui.screens.campaign.hand import piece_picture
from lightsout.ui.screens.campaign.pack_map import MapScreen
from lightsout.ui.screens.campaign.parts import lock_terms
from lightsout.ui.screens.campaign.play import RunScreen
from lightsout.ui.screens.campaign.shop import ShopScreen
from lightsout.ui.screens.screen import Link, Screen
from lightsout.ui.state.session import Declined, Session

_SIGNS = {">": "next", "<>": "swap"}
_LAMPS = {"1": "dim", "?": "any", **dict.fromkeys("#@RX", "bright")}
_MARKS: dict[str, Content] = {
    "o": icon("tap"),
    "@": icon("tap"),
    "x": icon("lock"),
    "r": TINT_SYMBOLS["red"],
    "?": "?",
}


def from_link(session: Session, link: Link) -> Screen:
    """Without a `screen`, a run under way goes on, and otherwise the level waits at its details."""
    name = link["campaign"].strip().lower()
    named: dict[str, Callable[[Session], Screen]] = {
        "": MapScreen,
        "map": MapScreen,
        "collection": CollectionScreen,
        "shop": ShopScreen,
        "ending": EndingScreen,
    }
    if name in named:
        return named[name](session)
    levels = session.career.campaign.levels.values()
    if not (level := next((v for v in levels if str(v.id) == name.lstrip("0")), None)):
        raise Declined(lambda: _("That link leads to no level of this game."))
    screen, is_open = link.get("screen"), session.career.is_open(level)
    table = RunTable(session, level, ending=screen == "play")
    if is_open and (screen == "play" or (screen != "details" and table.note)):
        run = RunScreen(table)
        run.hide()  # nobody has asked for its clock to start
        return run
    return DetailsScreen(session, level)


class DetailsScreen(CampaignScreen):
    depth = 2

    def __init__(self, session: Session, level: CampaignLevel) -> None:
        super().__init__(session)
        self.link = {"campaign": str(level.id), "screen": "details"}
        self._level = level

    def back(self) -> None:
        self.go(campaign="map", tab=str(self.career.campaign.pack_of[self._level.id].number))

    def play(self) -> None:
        self.session.show(RunScreen.start(self.session, self._level))

    def render(self) -> Html:
        session, career, level = self.session, self.career, self._level
        pack = career.campaign.pack_of[level.id]
        teacher = career.teacher(level) if career.is_open(level) else None
        title = _("{pack} · Level {n}").format(pack=level_text(pack.title), n=self.number_of(level))
        tier = tag(
            "span", tag("i.tier-mark"), " ", tier_name(level.difficulty), data_tier=level.difficulty
        )
        more = star_row(career.stars(level)), tier, tag("span", _("More"), icon("next"))
        return tag(
            "div.details",
            header(
                title,
                back_arrow(action(self.back)),
                link_button(session, {"campaign": str(level.id)}),
            ),
            tag(
                "div.briefing",
                tag("h2", level_text(level.title)),
                _introduction(level, teacher),
                goal_panel(Run.start(level), in_play=False),
                button(".quiet", action(self.open, "about"), more, aria_label=_("More")),
            ),
            self._buttons(),
            data_key=level.id,
        )

    def dialog(self) -> Html | None:
        level = self._level
        if self.opened == "about":
            return about_card(Run.start(level), self.career, level, action(self.close))
        return self.skip_question(level) if self.opened == "skip" else self.buy_question(level)

    def _buttons(self) -> Html:
        career, level = self.career, self._level
        if lock := career.lock(level):
            return tag(
                "div.details-buttons", icon("lock"), lock_terms(lock), self.buy_button(level)
            )
        label = _("Continue") if RunTable(self.session, level).note else _("Play")
        play = button(".button.primary", action(self.play), icon("play"), label, data_focus=True)
        return tag("div.details-buttons", play, self.skip_button(level))


def _introduction(level: CampaignLevel, teacher: CampaignLevel | None) -> Html:
    """One picture and one line: a new rule if there is one, and otherwise the board."""
    if teacher and teacher.sketch:
        picture = tag("div.sketch", map(_sketched, read_sketch(teacher.sketch)), aria_hidden="true")
    else:
        tints = [TINT_SYMBOLS.get(tint) for tint in level.tints]
        # Translators: Spoken before a description of the board as a level begins.
        start = miniature(level.board.picture(tints), _("Starting board"))
        picture = tag(
            "div.sketch", start, (icon("next"), goal_picture(level)) if level.picture else None
        )
    line = tag("p", level_text(teacher.teach if teacher else level.description))
    return tag("div.introduction", picture, line, data_teaches=bool(teacher))


def _sketched(part: list[str] | str) -> Html:
    if isinstance(part, str) and part in PIECES:
        return piece_picture(part)
    if isinstance(part, str):
        return icon(_SIGNS[part]) if part in _SIGNS else tag("b", part)
    lamps = (
        tag(
            "i", _MARKS.get(sign.lower()), data_lamp=_LAMPS.get(sign, "off"), data_sign=sign.lower()
        )
        for sign in "".join(part)
    )
    return tag("div", lamps, style=f"--columns:{len(part[0])}")
