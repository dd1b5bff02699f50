"""A level before it is played: what it asks, what it pays, and how to open it."""

from lightsout.campaign import TINT_SYMBOLS, CampaignLevel, Run
from lightsout.campaign.moves import PIECES
from lightsout.formats.campaign_level import read_sketch
from lightsout.i18n import _, level_text
from lightsout.ui.components.board import miniature
from lightsout.ui.components.icons import icon
from lightsout.ui.components.parts import star_row, tier_name
from lightsout.ui.modes.campaign import RunTable
from lightsout.ui.runtime.markup import Content, Html, action, button, tag
from lightsout.ui.screens.campaign import panels
from lightsout.ui.screens.campaign.base import CampaignScreen, lock_terms
from lightsout.ui.screens.campaign.city import EndingScreen, MapScreen
from lightsout.ui.screens.campaign.play import RunScreen, start_run
from lightsout.ui.screens.campaign.shop import CollectionScreen, ShopScreen
from lightsout.ui.screens.screen import Link, Screen
from lightsout.ui.state.session import Declined, Session

_SIGNS = {">": "next", "<>": "swap"}
_LAMPS = {"1": "dim", "?": "any", **dict.fromkeys("#@RX", "bright")}
_MARKS: dict[str, Content] = dict.fromkeys("o@", icon("tap"))
_MARKS |= {"x": icon("lock"), "r": TINT_SYMBOLS["red"], "?": "?"}


def from_link(session: Session, link: Link) -> Screen:
    """Without a `screen`, a run under way goes on, and otherwise the level waits at its details."""
    name = link["campaign"].strip().lower() or "map"
    for kind in (MapScreen, CollectionScreen, ShopScreen, EndingScreen):
        if kind.name == name:
            return kind(session)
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
    def __init__(self, session: Session, level: CampaignLevel) -> None:
        super().__init__(session)
        self.link = {"campaign": str(level.id), "screen": "details"}
        self._level = level

    def render(self) -> Html:
        career, level, pack = self.career, self._level, self.campaign.pack_of[self._level.id]
        teacher = career.teacher(level) if career.is_open(level) else None
        title = _("{pack} · Level {n}").format(pack=level_text(pack.title), n=self.number_of(level))
        mark = tag("i.tier-mark"), " ", tier_name(level.difficulty)
        tier = tag("span", mark, data_tier=level.difficulty)
        more = star_row(career.stars(level)), tier, tag("span", _("More"), icon("next"))
        share = self.link_button({"campaign": str(level.id)})
        briefing = tag(
            "div.briefing",
            tag("h2", level_text(level.title)),
            _introduction(level, teacher),
            panels.goal_panel(Run.start(level), in_play=False),
            button(".quiet", action(self.open, "about"), more, aria_label=_("More")),
        )
        top = self.narrow_header(title, self.to_map(level), share)
        buttons = tag("div.details-buttons", self._buttons())
        return tag("div.details", top, briefing, buttons, data_key=level.id)

    def dialog(self) -> Html | None:
        level = self._level
        if self.opened == "about":
            about = panels.about_level(Run.start(level), self.career, level)
            return self.note(level_text(level.title), about)
        return self.skip_question(level) if self.opened == "skip" else self.buy_question(level)

    def _buttons(self) -> Content:
        session, level = self.session, self._level
        if lock := self.career.lock(level):
            return icon("lock"), lock_terms(lock), self.buy_button(lock, level)
        face = icon("play"), _("Continue") if RunTable(session, level).note else _("Play")
        play = button(".button.primary", start_run(session, level), face, data_focus=True)
        return play, self.skip_button(level)


def _introduction(level: CampaignLevel, teacher: CampaignLevel | None) -> Html:
    """One picture and one line: a new rule if there is one, and otherwise the board."""
    if teacher and teacher.sketch:
        picture = tag("div.sketch", map(_sketched, read_sketch(teacher.sketch)), aria_hidden="true")
    else:
        tints = [TINT_SYMBOLS.get(tint) for tint in level.tints]
        # Translators: Spoken before a description of the board as a level begins.
        start = miniature(level.board.picture(tints), _("Starting board"))
        goal = panels.goal_picture(level)
        picture = tag("div.sketch", start, (icon("next"), goal) if goal else None)
    line = tag("p", level_text(teacher.teach if teacher else level.description))
    return tag("div.introduction", picture, line, data_teaches=bool(teacher))


def _sketched(part: list[str] | str) -> Html:
    if isinstance(part, str) and part in PIECES:
        return panels.piece_picture(part)
    if isinstance(part, str):
        return icon(_SIGNS[part]) if part in _SIGNS else tag("b", part)
    signs = "".join(part)
    lamps = (
        tag("i", _MARKS.get(mark), data_lamp=_LAMPS.get(sign, "off"), data_sign=mark)
        for sign, mark in zip(signs, signs.lower(), strict=True)
    )
    return tag("div", lamps, style=f"--columns:{len(part[0])}")
