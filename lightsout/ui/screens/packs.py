"""Choosing a pack, and a level in it, a page at a time."""

from contextlib import suppress

from lightsout.errors import InputError
from lightsout.formats.links import pack_code_in, read_pack_code
from lightsout.i18n import _, level_text, ngettext
from lightsout.packs import Level, Pack
from lightsout.scoring import MAX_STARS
from lightsout.ui.components import parts
from lightsout.ui.components.icons import icon
from lightsout.ui.components.rules import rule_lesson, rule_picture, rule_sentences
from lightsout.ui.modes.level import LAST_PACK, SENT_PACKS, SentPack, find_pack, sent_code
from lightsout.ui.runtime.markup import Html, action, button, tag
from lightsout.ui.screens.screen import Link, Screen
from lightsout.ui.state.session import Declined, Session

_PAGE_SIZE = 20
_COLUMNS = 5


def from_link(session: Session, link: Link) -> Screen:
    """A pack is named by its id, or comes whole as a code."""
    if "pack" not in link:
        return PackListScreen(session)
    pack_id = link["pack"].strip().lower()
    with suppress(InputError):
        if code := pack_code_in(link["pack"]):
            pack_id = read_pack_code(code).id
            if sent_code(session, pack_id) != code:
                SENT_PACKS.put(session.storage, SentPack(1, pack_id, code))
    if not (pack := find_pack(session, pack_id)):
        fault = session.packs.faults.get(pack_id)
        raise Declined(lambda: fault or _("That link leads to no pack of this game."))
    return PackScreen(session, pack)


def _mean_par(pack: Pack) -> float:
    """The packs with the shortest solutions come first."""
    return sum(level.optimal for level in pack.levels) / len(pack.levels)


class PackListScreen(Screen):
    name = "packs"

    def render(self) -> Html:
        session = self.session
        sent = (find_pack(session, note.id) for note in SENT_PACKS.notes(session.storage))
        packs = [*filter(None, sent), *sorted(session.packs.all(), key=_mean_par)]
        is_locked = packs and session.knows_progress and not session.is_unlocked
        return tag(
            "div.sheet.pack-list",
            self.header(_("Packs"), self.sound_button()),
            tag("p.lead", parts.unlock_text("packs")) if is_locked else None,
            (tag("p.remark", fault) for fault in session.packs.faults.values()),
            tag("div.pack-cards", map(self._card, packs))
            if packs
            else tag("div.empty", icon("packs"), tag("p", _("This game has no packs yet."))),
        )

    def _is_open(self, pack_id: str) -> bool:
        """Before the packs unlock, the list still leads back to those that came by link."""
        session = self.session
        if session.is_unlocked or session.storage.get(LAST_PACK, str) == pack_id:
            return True
        return bool(session.progress.pack_stars({pack_id}) or sent_code(session, pack_id))

    def _card(self, pack: Pack) -> Html:
        title, count, is_open = level_text(pack.title), len(pack.levels), self._is_open(pack.id)
        # A first level's picture is often bare, and a later one may be on another kind of board.
        early = [level.board.rules for level in pack.levels[: count // 2 + 1]]
        rules = [own for own in early if own.layout.kind == early[0].layout.kind][-1]
        stars = [self.session.progress.stars(level.id) for level in pack.levels]
        done, most = sum(map(bool, stars)), MAX_STARS * count
        name = ngettext(
            "{title}, {done} of {count} level completed, {stars}",
            "{title}, {done} of {count} levels completed, {stars}",
            count,
        ).format(title=title, done=done, count=count, stars=parts.tally_text(sum(stars), most))
        tally = tag("span.star", icon("star"), data_earned=True), f"{sum(stars)}/{most}"
        about = level_text(pack.description) or rule_sentences(rules)[0]
        return button(
            ".pack-card",
            self.to(pack=pack.id),
            rule_picture(rules),
            tag("strong.pack-name", title, dir="auto"),
            tag("span.pack-tally", tally if is_open else icon("lock")),
            tag("span.pack-about", about, dir="auto"),
            tag("progress.meter", value=done, max=count, aria_hidden="true"),
            enabled=is_open,
            aria_label=name if is_open else _("{name} (locked)").format(name=title),
        )


class PackScreen(Screen):
    """It shows the page with the level that its tab names, or else with the first not yet won."""

    depth = 2

    def __init__(self, session: Session, pack: Pack) -> None:
        super().__init__(session)
        self.link = {"pack": sent_code(session, pack.id) or pack.id}
        self._pack, self._chosen = pack, 0
        starts = range(0, len(pack.levels), _PAGE_SIZE)
        self._pages = [pack.levels[start : start + _PAGE_SIZE] for start in starts]

    @property
    def tab(self) -> str:
        """The number of the page's first level, in a pack that has several pages."""
        return str(self._page[0].number) if len(self._pages) > 1 and self._chosen else ""

    def show_tab(self, name: str) -> None:
        if name.isdecimal():
            self.turn_to(int(name))

    def resume(self) -> None:
        self.session.storage.put(LAST_PACK, self._pack.id)

    def turn_to(self, number: int) -> None:
        self._chosen = max(1, min(number, len(self._pack.levels)))
        self.close()

    def turn(self, pages: int) -> None:
        self.turn_to(self._page[0].number + pages * _PAGE_SIZE)

    @property
    def _upcoming(self) -> Level:
        levels, progress = self._pack.levels, self.session.progress
        return next((level for level in levels if not progress.stars(level.id)), levels[0])

    @property
    def _page(self) -> tuple[Level, ...]:
        return self._pages[((self._chosen or self._upcoming.number) - 1) // _PAGE_SIZE]

    def render(self) -> Html:
        session, pack, upcoming = self.session, self._pack, self._upcoming
        stars = [session.progress.stars(level.id) for level in pack.levels]
        tally = parts.tally_text(sum(stars), MAX_STARS * len(stars))
        share = self.link_button(self.link, sent_code(session, pack.id))
        lesson = rule_lesson(pack.levels[0].board, session.palette)
        tiles = (self._level_button(level, level is upcoming) for level in self._page)
        return tag(
            "div.pack-screen",
            self.header(tag("bdi", level_text(pack.title)), share, self.to(screen="packs")),
            tag("div.pack-brief", lesson, parts.standing(tally, sum(map(bool, stars)), len(stars))),
            tag("div.levels", tiles, data_columns=_COLUMNS),
            self._pager() if len(self._pages) > 1 else None,
        )

    def _level_button(self, level: Level, is_upcoming: bool) -> Html:
        stars = self.session.progress.stars(level.id)
        name = (
            _("Level {number}, completed, {stars}") if stars else _("Level {number}, not completed")
        ).format(number=level.number, stars=parts.stars_text(stars))
        does = self.to(level=level.id)
        return parts.level_tile(level.number, stars, does, aria_label=name, data_focus=is_upcoming)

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
        grid = tag("div.page-choices", choices, data_columns=3)
        return parts.dialog(".pages", _("Go to levels"), grid, self.close_button())
