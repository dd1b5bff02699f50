"""Choosing a pack."""

from lightsout.i18n import _, level_text, ngettext
from lightsout.packs import Pack
from lightsout.play.progress import LEVELS_TO_UNLOCK
from lightsout.scoring import MAX_STARS
from lightsout.ui.components.chrome import sound_button
from lightsout.ui.components.icons import icon
from lightsout.ui.components.lesson import rule_picture, rule_sentences
from lightsout.ui.components.parts import back_button, header, tally_text
from lightsout.ui.modes.level import can_open_pack
from lightsout.ui.runtime.markup import Html, action, button, tag
from lightsout.ui.screens.screen import Link, Screen
from lightsout.ui.state.sent_packs import sent_packs


def _mean_par(pack: Pack) -> float:
    """The packs with the shortest solutions come first."""
    return sum(level.optimal for level in pack.levels) / len(pack.levels)


class PackListScreen(Screen):
    @property
    def link(self) -> Link:
        return {"screen": "packs"}

    def render(self) -> Html:
        session = self.session
        packs = [*sent_packs(session), *sorted(session.packs.all(), key=_mean_par)]
        locked = ngettext(
            "Complete {n} level in 4×4 to unlock every pack",
            "Complete {n} levels in 4×4 to unlock every pack",
            LEVELS_TO_UNLOCK,
        ).format(n=LEVELS_TO_UNLOCK)
        is_locked = packs and session.knows_progress and not session.is_unlocked
        return tag(
            "div.sheet.pack-list",
            header(_("Packs"), back_button(action(session.go, "menu")), sound_button(session)),
            tag("p.lead", locked) if is_locked else None,
            (tag("p.remark", fault) for fault in session.packs.faults.values()),
            tag("div.pack-cards", map(self._card, packs))
            if packs
            else tag("div.empty", icon("packs"), tag("p", _("This game has no packs yet."))),
        )

    def _card(self, pack: Pack) -> Html:
        session, count = self.session, len(pack.levels)
        # A first level's picture is often bare, and a later one may be on another kind of board.
        early = [level.board.rules for level in pack.levels[: count // 2 + 1]]
        rules = [own for own in early if own.layout.kind == early[0].layout.kind][-1]
        stars = [session.progress.stars(level.id) for level in pack.levels]
        is_open = can_open_pack(session, pack.id)
        title, done = level_text(pack.title), sum(map(bool, stars))
        name = ngettext(
            "{title}, {done} of {count} level completed, {stars}",
            "{title}, {done} of {count} levels completed, {stars}",
            count,
        ).format(
            title=title, done=done, count=count, stars=tally_text(sum(stars), MAX_STARS * count)
        )
        tally = (
            tag("span.star", icon("star"), data_earned=True),
            f"{sum(stars)}/{MAX_STARS * count}",
        )
        return button(
            ".pack-card",
            action(session.go, "pack", pack.id),
            rule_picture(rules),
            tag("strong.pack-name", title, dir="auto"),
            tag("span.pack-tally", tally if is_open else icon("lock")),
            tag(
                "span.pack-about",
                level_text(pack.description) or rule_sentences(rules)[0],
                dir="auto",
            ),
            tag("progress.meter", value=done, max=count, aria_hidden="true"),
            enabled=is_open,
            aria_label=name if is_open else _("{name} (locked)").format(name=title),
        )
