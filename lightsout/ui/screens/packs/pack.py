"""One pack: the lesson of its rule, and its levels, a page at a time."""

from contextlib import suppress
from typing import Self

from lightsout.errors import InputError
from lightsout.formats.links import pack_code_in
from lightsout.i18n import _, level_text
from lightsout.packs import Level
from lightsout.scoring import MAX_STARS
from lightsout.ui.components.chrome import link_button
from lightsout.ui.components.icons import icon
from lightsout.ui.components.lesson import lesson
from lightsout.ui.components.parts import (
    back_button,
    dialog,
    header,
    level_tile,
    standing,
    stars_text,
    tally_text,
)
from lightsout.ui.modes.level import remember_pack
from lightsout.ui.runtime.markup import Html, action, button, tag
from lightsout.ui.screens.screen import Link, Screen
from lightsout.ui.state.notices import Declined
from lightsout.ui.state.sent_packs import find_pack, receive_pack, sent_code
from lightsout.ui.state.session import Session
from lightsout.ui.state.themes import chosen_palette

_PAGE_SIZE = 20
_COLUMNS = 5


class PackScreen(Screen):
    depth = 2

    def __init__(self, session: Session, pack_id: str, number: int | None = None) -> None:
        """Shows the page with level `number`, or else with the first level not yet won."""
        super().__init__(session)
        if not (pack := find_pack(session, pack_id)):
            fault = session.packs.faults.get(pack_id)
            raise Declined(lambda: fault or _("That link leads to no pack of this game."))
        self._pack, self._chosen = pack, number

    @classmethod
    def from_link(cls, session: Session, link: Link) -> Self:
        with suppress(InputError):
            if code := pack_code_in(link["pack"]):
                return cls(session, receive_pack(session, code).id)
        return cls(session, link["pack"].strip().lower())

    @property
    def link(self) -> Link:
        return {"pack": sent_code(self.session, self._pack.id) or self._pack.id}

    @property
    def tab(self) -> str:
        """The number of the page's first level, in a pack that has several pages."""
        return str(self._page[0].number) if len(self._pages) > 1 and self._chosen else ""

    def show_tab(self, name: str) -> None:
        if name.isdecimal():
            self.turn_to(int(name))

    def resume(self) -> None:
        remember_pack(self.session, self._pack.id)

    def turn_to(self, number: int) -> None:
        self._chosen = max(1, min(number, len(self._pack.levels)))
        self.close()

    def turn(self, pages: int) -> None:
        self.turn_to(self._page[0].number + pages * _PAGE_SIZE)

    def open_level(self, number: int) -> None:
        self.session.go("level", self._pack.levels[number - 1])

    @property
    def _upcoming(self) -> Level:
        levels, progress = self._pack.levels, self.session.progress
        return next((level for level in levels if not progress.stars(level.id)), levels[0])

    @property
    def _pages(self) -> list[tuple[Level, ...]]:
        levels = self._pack.levels
        return [levels[at : at + _PAGE_SIZE] for at in range(0, len(levels), _PAGE_SIZE)]

    @property
    def _page(self) -> tuple[Level, ...]:
        return self._pages[((self._chosen or self._upcoming.number) - 1) // _PAGE_SIZE]

    def render(self) -> Html:
        session, pack, upcoming = self.session, self._pack, self._upcoming
        stars = [session.progress.stars(level.id) for level in pack.levels]
        tally = tally_text(sum(stars), MAX_STARS * len(stars))
        return tag(
            "div.pack-screen",
            header(
                tag("bdi", level_text(pack.title)),
                back_button(action(session.go, "packs")),
                link_button(session, self.link, sent_code(session, pack.id)),
            ),
            tag(
                "div.pack-brief",
                lesson(pack.levels[0].board, chosen_palette(session)),
                standing(tally, sum(map(bool, stars)), len(stars)),
            ),
            tag(
                "div.levels",
                (self._level_button(level, level is upcoming) for level in self._page),
                data_columns=_COLUMNS,
            ),
            self._pager() if len(self._pages) > 1 else None,
        )

    def _level_button(self, level: Level, is_upcoming: bool) -> Html:
        stars = self.session.progress.stars(level.id)
        name = (
            _("Level {number}, completed, {stars}") if stars else _("Level {number}, not completed")
        ).format(number=level.number, stars=stars_text(stars))
        does = action(self.open_level, level.number)
        return level_tile(level.number, stars, does, aria_label=name, data_focus=is_upcoming)

    def _pager(self) -> Html:
        first, last, count = self._page[0].number, self._page[-1].number, len(self._pack.levels)
        span = _("Levels {first}–{last} of {count}").format(first=first, last=last, count=count)
        earlier, later = (
            button(".button", action(self.turn, step), icon(way), enabled=can, aria_label=name)
            for step, way, can, name in (
                (-1, "back", first > 1, _("Earlier levels")),
                (1, "next", last < count, _("Later levels")),
            )
        )
        choose = button(".button", action(self.open, "pages"), span, aria_haspopup="dialog")
        return tag("div.pager", earlier, choose, later)

    def dialog(self) -> Html | None:
        if self.opened != "pages":
            return None
        progress, shown = self.session.progress, self._page[0]
        choices = (
            button(
                ".button",
                action(self.turn_to, page[0].number),
                f"{page[0].number}–{page[-1].number}",
                " ✓" if all(progress.stars(level.id) for level in page) else None,
                data_focus=page[0] is shown,
                aria_current="page" if page[0] is shown else None,
            )
            for page in self._pages
        )
        return dialog(
            ".pages",
            _("Go to levels"),
            tag("div.page-choices", choices, data_columns=3),
            button(".button", action(self.close), _("Close"), aria_keyshortcuts="Escape"),
        )
