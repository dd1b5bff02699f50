"""Choosing a race, running it, and its result."""

from collections.abc import Sequence

from lightsout.formats.bundle_file import BundleTier
from lightsout.i18n import _, day, decimal
from lightsout.play.attempt import Attempt
from lightsout.play.race import Splits, clock_text, gap, record
from lightsout.ui.components import parts
from lightsout.ui.components.board import attempt_board, attempt_tools
from lightsout.ui.components.icons import icon
from lightsout.ui.components.parts import race_time
from lightsout.ui.modes import race as races
from lightsout.ui.modes.race import RaceBundle, RaceTable
from lightsout.ui.runtime.markup import Html, action, button, tag
from lightsout.ui.screens.leaderboard import RankedScreen
from lightsout.ui.screens.screen import Link, Phase, Screen, TableScreen, shows_ending
from lightsout.ui.state.session import Declined, Session


def from_link(session: Session, link: Link) -> Screen:
    """A link that names a race opens it for anyone, and no other.

    A race under way goes on, and a result stays; otherwise the clock waits in the lobby.
    """
    if (name := link.get("race", link.get("tab"))) is None:
        if not session.can_race:
            raise Declined(lambda: parts.unlock_text("races link"))
        easiest = next(iter(races.bundles(session)))
        running = next(iter(races.running_bundles(session)), None)
        return RaceLobbyScreen(session, running or races.default_bundle(session, easiest))
    bundle = races.find_bundle(session, name)
    table = RaceTable(session, bundle, ending=shows_ending(link))
    return RaceScreen(table) if table.note and "race" in link else RaceLobbyScreen(session, bundle)


def _race_title(tier: BundleTier) -> str:
    return {
        "easy": _("Easy Race"),
        "medium": _("Medium Race"),
        "hard": _("Hard Race"),
        "expert": _("Expert Race"),
    }[tier]


class RaceLobbyScreen(RankedScreen):
    name = "races"

    def __init__(self, session: Session, bundle: RaceBundle) -> None:
        super().__init__(session)
        self._bundle = bundle
        self._left: dict[BundleTier, RaceBundle] = {}  # what the other tiers were showing

    @property
    def tab(self) -> str:
        return self._bundle.name

    def resume(self) -> None:
        self._leaderboard = (self.session.account.has_portal and self._bundle.leaderboard) or ""
        if self._leaderboard:
            super().resume()

    def choose(self, tier: BundleTier) -> None:
        """A tier keeps the race that it was showing, which may be a shared one."""
        if tier != self._bundle.tier:
            self._left[self._bundle.tier] = self._bundle
            running = next((b for b in races.running_bundles(self.session) if b.tier == tier), None)
            self._show(self._left.get(tier) or running or races.default_bundle(self.session, tier))

    def show_today(self) -> None:
        self._show(races.default_bundle(self.session, self._bundle.tier))

    def _show(self, bundle: RaceBundle) -> None:
        self.leave()
        self._bundle = bundle
        self.resume()

    def step(self, by: int) -> None:
        """To another of a designer's bundles."""
        tier = self._bundle.tier
        index = (self._bundle.index + by) % len(races.bundles(self.session)[tier])
        self._bundle = races.find_bundle(self.session, f"{tier}-{index}")

    def start(self) -> None:
        """Start the race on show, or go on with it."""
        if other := self._in_the_way():
            RaceTable(self.session, other).discard()
        if not (table := RaceTable(self.session, self._bundle)).note:
            table.restart()
        self.session.show(RaceScreen(table))

    def _in_the_way(self) -> RaceBundle | None:
        """The race that starting this one would end."""
        running = races.running_bundles(self.session)
        return running[0] if running and self._bundle not in running else None

    def dialog(self) -> Html | None:
        if self.opened != "start" or not self._in_the_way():
            return None
        text = _("Another race is still under way. Starting this one ends it with no time.")
        return self.question(_("Start another race?"), text, _("Give up and start"), self.start)

    def render(self) -> Html:
        session, bundle = self.session, self._bundle
        # Translators: the player's fastest race of any day. The tier is a name, such as "Easy".
        any_day = _("Your {tier} record").format(tier=parts.tier_name(bundle.tier))
        times = {
            # Translators: the player's fastest time on these boards.
            _("Your best here"): races.best_splits(session, bundle),
            any_day: record(session.progress, bundle.tier),
        }
        bests = parts.figures({name: race_time(s[-1]) if s else "–" for name, s in times.items()})
        label = _("Resume Race") if RaceTable(session, bundle).note else _("Start Race")
        does = self.asking("start", self.start)
        start = button(".button.primary", does, icon("clock"), label, data_focus=True)
        share = self.link_button({"race": bundle.name}, bundle.code)
        tiers = parts.tier_picker(races.bundles(session), bundle.tier, self.choose)
        return tag(
            "div.sheet.lobby",
            self.header(_("Race") if session.can_race else _race_title(bundle.tier), share),
            tiers if session.can_race else None,
            tag("div.card", self._title(), bests, tag("div.dialog-buttons", start)),
            self._ranking(_("Time")) if self._leaderboard else None,
        )

    def _title(self) -> Html:
        bundle = self._bundle
        if not bundle.day:
            return tag(
                "div.stepper",
                # Translators: a bundle is the set of boards of one race.
                parts.icon_button("back", _("Previous bundle"), action(self.step, -1)),
                tag("h2", _("Bundle {number}").format(number=f"{bundle.index:03}")),
                parts.icon_button("next", _("Next bundle"), action(self.step, 1)),
            )
        about = tag("div.remark", tag("div", f"{day(bundle.day)} UTC"), _("Five boards, one clock"))
        if bundle.day == races.today():
            return tag("div", tag("h2", _("Today’s race")), about)
        today = button(".quiet", action(self.show_today), _("Today’s race"), icon("next"))
        title = tag("h2", _("A shared race")), today if self.session.can_race else None
        return tag("div", tag("div.stepper", title), about)


class RaceScreen(TableScreen[RaceTable]):
    def __init__(self, table: RaceTable) -> None:
        super().__init__(table)
        self.link = {"race": table.bundle.name}

    @property
    def phase(self) -> Phase:
        return (self.table.play.stage,)

    def won_attempts(self) -> Sequence[Attempt]:
        """A race that an earlier release began lacks the moves of its first boards."""
        attempts = self.table.play.attempts
        return attempts if self.is_over and all(each.is_won for each in attempts) else ()

    def _played_elsewhere(self) -> None:
        super()._played_elsewhere()
        if not self.table.note:
            self.back()

    def back(self) -> None:
        self.go(screen="races", tab=self.link["race"])

    def give_up(self) -> None:
        self.table.discard()
        self.back()

    def reset_board(self) -> None:
        self.table.restart(self.table.play.with_board_reset())

    def render(self) -> Html:
        running, bundle = self.table.play, self.table.bundle
        stage = _("Board {n} of {count}").format(n=running.stage + 1, count=len(running.boards))
        # A board with three states and no dim light looks like one with two.
        states = tag("small.race-states", _("{n}-state").format(n=self.board.rules.states))
        clock = running.clock(races.now())
        shown, runs_from = clock_text(clock, tenths=False), clock if self.in_play else None
        stats = (
            tag("span.stat", tag("span", stage, " ", states), role="status"),
            tag("span.clock", shown, role="timer", data_clock=runs_from),
            tag("span.stat", parts.moves_text(running.attempt.clicks) if self.in_play else None),
        )
        share = self.link_button(self.link, bundle.code)
        give_up = button(".quiet", action(self.open, "give-up"), _("Give up"))
        return tag(
            "div.play.racing",
            parts.header(_race_title(bundle.tier), share, self.sound_button()),
            tag("div.race-bar", tag("div.stats", stats), self._splits()),
            attempt_board(running.attempt, self.play),
            attempt_tools(running.attempt, self.play, action(self.reset_board)),
            parts.footer(_("Back"), action(self.back), give_up),
        )

    def _splits(self) -> Html:
        race, rival = self.table.play, self.table.rival
        items = (_split(index, race.splits, rival) for index in range(len(race.boards)))
        # Translators: the clock's time at the end of each board of a race.
        return tag("ol.splits", items, aria_label=_("Splits"))

    def _card(self) -> Html | None:
        if self.opened != "give-up" or self.is_over:
            return None
        text = _("It will end with no time. The clock runs on while you decide.")
        return self.question(_("Give up this race?"), text, _("Give up"), self.give_up)

    def _ending_card(self) -> Html:
        total, bundle = self.table.play.splits[-1], self.table.bundle
        compared = self.table.note and self.table.note.comparison
        before, is_best = (compared.own_best, compared.is_best) if compared else ((), False)
        if is_best:
            remark = _("Your best on these boards!")
        elif before and before[-1] <= total:
            remark = _("Your best is {time}.").format(time=race_time(before[-1]))
        else:
            remark = _("Your fastest time on these boards is the one that counts.")
        does, label = action(self.back), _("Back to Races") if self.session.can_race else _("Back")
        back = button(".button.primary", does, label, data_focus=True, aria_keyshortcuts="Escape")
        again = button(".button", action(self.restart), _("Race Again"))
        result = (
            f"{_('Lights Out')} · {_race_title(bundle.tier)}",
            day(bundle.day) if bundle.day else "",
            f"⏱ {race_time(total)}",
            self.invitation(self.link, bundle.code),
        )
        return parts.dialog(
            ".victory",
            _("Race Complete!"),
            tag("p.final-time", race_time(total)),
            self._splits(),
            tag("p.remark", remark),
            tag("div.dialog-buttons", back, again, self._review_button()),
            self.result_button(*result),
            behind=parts.confetti() if is_best else None,
        )


def _split(index: int, splits: Splits, rival: Splits) -> Html:
    """A finished board's time and its gap to the best; until then, the time to beat."""
    has_rival = index < len(rival)
    if index >= len(splits):
        target = race_time(rival[index]) if has_rival else "–"
        return tag("li", target, aria_current="step" if index == len(splits) else None)
    change = None
    if has_rival:
        seconds = gap(splits[index], rival[index])
        signed = decimal(f"{seconds:+.1f}").replace("-", "−")
        change = tag("small.good" if seconds < 0 else "small.bad", signed)
    return tag("li", tag("strong", race_time(splits[index])), change, data_done=True)
