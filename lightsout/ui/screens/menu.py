"""The main menu: what there is to play, how far the player has come in each, and How to Play."""

from lightsout import VARIANTS, Board, Rules
from lightsout.formats.bundle_file import BUNDLE_TIERS
from lightsout.i18n import LANGUAGES, N_, _, level_text, number, pgettext
from lightsout.play import race
from lightsout.play.progress import Progress
from lightsout.play.rating import History
from lightsout.scoring import MAX_STARS
from lightsout.ui.components import parts
from lightsout.ui.components.icons import icon, svg
from lightsout.ui.modes.level import saved_level
from lightsout.ui.runtime.markup import Action, Html, action, button, foreseen, tag
from lightsout.ui.screens.learn.exercise import Exercise, FreePlay, LessonStep
from lightsout.ui.screens.learn.lessons import LESSONS
from lightsout.ui.screens.saves import EXPORTED
from lightsout.ui.screens.screen import Screen

_MUCH_TO_LOSE = 20  # levels
# The presses that light the board of How to Play, by its number of states.
_SCRAMBLES = {2: (4, 8), 3: (4,)}

_WIDTH, _HEIGHT, _PITCH = 360, 170, 11
# For each tower: its left edge, windows across, and the height of its mast.
_TOWERS = ((8, 5, 0), (74, 3, 12), (118, 6, 0), (195, 3, 24), (239, 5, 8), (305, 4, 0))
# Roofs behind the towers, as (width, height); they repeat to either side on a wide screen.
_DISTANCE = ((34, 58), (22, 96), (40, 72), (26, 118), (44, 50), (30, 88), (38, 108), (36, 64))


class MenuScreen(Screen):
    """It is also the first screen, which is drawn before the player's save is known."""

    depth, shows_totals = 0, True
    _exercise: Exercise | None = None  # while How to Play is open

    @property
    def board(self) -> Board | None:
        return self._exercise.board if self._exercise else None

    def open(self, name: str) -> None:
        super().open(name)
        self._exercise = None
        if name == "help":
            self.deal(2)

    def deal(self, states: int) -> None:
        task = FreePlay(Board.dark(Rules(3, 3, states)).after(*_SCRAMBLES[states]))
        prompt = N_("Try it: press the ringed light.")
        self._exercise = Exercise(LessonStep(task, prompt, is_guided=True))

    def choose_language(self, code: str) -> None:
        self.session.language.choose(code)
        self.close()

    def open_races(self) -> None:
        if self.session.can_race:
            self.go(screen="races")
        else:
            self.session.toast(lambda: parts.unlock_text("races"))

    def render(self) -> Html:
        session, stars = self.session, _stars_by_mode(self.session.progress)
        status = button(".quiet", self.to(screen="saves"), self.save_status())
        languages = parts.icon_button("globe", _("Language"), action(self.open, "language"))
        top = None if session.sandbox else status, languages, self.sound_button()
        total = tag("strong.unknown", role="img", aria_label=_("Loading…"))
        if session.knows_progress:
            total = tag("strong", number(session.progress.total_score))
        # The total score counts the classic levels alone, but stars come from all.
        count = sum(stars.values())
        shown = icon("star"), number(count)
        all_stars = tag("strong.all-stars", shown, role="img", aria_label=parts.stars_text(count))
        brand = (
            tag("h1.title", _("Lights Out"), tabindex=-1),
            tag("p.tagline", _("Put the city to sleep, one window at a time.")),
            tag("p.total", tag("span", _("Total score")), " ", total, all_stars if count else None),
        )
        return tag(
            "div.menu",
            skyline(session.progress),
            tag("div.menu-top", top if session.is_connected else None),
            tag("div.menu-brand", brand),
            tag("nav.menu-buttons", self._buttons(stars), aria_label=_("Main menu")),
        )

    def _buttons(self, stars: dict[str, int]) -> list[Html | None]:
        # Translators: A verb, on the main menu's big button.
        label = _("Play")
        tally, spoken = _with_stars(label, stars["classic"])
        play, face = foreseen(self.to(screen="levels")), (icon("play"), label, tally)
        leaderboard = parts.icon_button("trophy", _("Leaderboard"), self.to(screen="leaderboard"))
        saves = parts.icon_button("device", _("Your Progress"), self.to(screen="saves"))
        return [
            button(".button.primary.wide", play, face, aria_label=spoken, data_focus=True),
            self._continue_button(),
            self._export_button(),
            tag("div.modes", self._modes(stars), data_columns=3),
            button(".button", foreseen(action(self.open, "help")), icon("help"), _("How to Play")),
            leaderboard if self.session.has_leaderboards else None,
            None if self.session.sandbox else saves,
        ]

    def _continue_button(self) -> Html | None:
        if not (found := saved_level(self.session)):
            return None
        pack, level = found
        if pack.variant:
            label = _("Continue level {n}, {size}×{size} {states}-state")
            label = label.format(n=level.number, **pack.variant._asdict())
        else:
            label = _("Continue level {n}, {pack}")
            label = label.format(n=level.number, pack=level_text(pack.title))
        return button(".button.wide", foreseen(self.to(level=level.id)), tag("span", label))

    def _export_button(self) -> Html | None:
        """For a tester, or a guest with much to lose: a browser may delete their save in a week."""
        session = self.session
        if session.sandbox:
            return None
        if session.settings.playtest:
            # Translators: A playtest is a trial of the game by testers. Its log records
            # their moves.
            return button(".button.wide", self.to(screen="playtest"), _("Playtest log"))
        unexported = session.progress.wins - (session.storage.get(EXPORTED, int) or 0)
        if session.account.kind == "member" or unexported < _MUCH_TO_LOSE:
            return None
        label = tag("span", _("Keep a copy of your progress"))
        return button(".button.wide", self.to(screen="saves"), icon("device"), label)

    def _modes(self, stars: dict[str, int]) -> list[Html]:
        def tile(picture: str, name: str, does: Action, figure: str = "", stars: int = 0) -> Html:
            shown, spoken = _with_stars(name, stars)
            if figure:
                shown, spoken = tag("small.standing-in", figure, dir="ltr"), f"{name}, {figure}"
            elif picture == "lock":
                spoken = _("{name} (locked)").format(name=name)
            face = icon(picture), tag("span.mode-name", name), shown
            return button(".mode", does, face, aria_label=spoken)

        session, rating = self.session, History.of(self.session.progress).rating
        points = number(rating.points) if rating.boards else ""
        times = [splits[-1] for t in BUNDLE_TIERS if (splits := race.record(session.progress, t))]
        learned = sum(lesson.is_finished(session.progress) for lesson in LESSONS.values())
        lessons = f"{learned}/{len(LESSONS)}" if learned else ""
        is_locked = session.knows_progress and not session.can_race
        record = parts.race_time(min(times)) if times and not is_locked else ""
        return [
            tile("map", _("Campaign"), self.to(campaign="map"), stars=stars["campaign"]),
            tile("packs", _("Packs"), self.to(screen="packs"), stars=stars["packs"]),
            tile("book", _("Learn"), self.to(screen="learn"), lessons),
            tile("endless", _("Practice"), self.to(screen="practice"), points),
            # Translators: A noun: the mode in which five boards are solved against the clock.
            tile("lock" if is_locked else "clock", _("Race"), action(self.open_races), record),
            tile("pencil", _("Make a board"), self.to(screen="make")),
        ]

    def dialog(self) -> Html | None:
        if self.opened == "language":
            return self._language_card()
        return self._how_to_play(self._exercise) if self._exercise else None

    def _language_card(self) -> Html:
        """Each language is under its own name, so that a lost player can find theirs."""

        def choice(code: str, name: str) -> Html:
            does, is_own = action(self.choose_language, code), code == self.session.language.chosen
            face = tag("bdi", name, lang=code or None, translate="no" if code else None)
            return parts.segment(does, face, is_chosen=is_own, data_focus=is_own)

        # Translators: The game picks the language, from the player's PlayMesa profile or browser.
        names = {"": pgettext("language", "Automatic"), **LANGUAGES}
        choices = tag("div.language-choices", map(choice, names, names.values()), data_columns=3)
        return parts.dialog(".languages", _("Language"), choices, self.close_cross())

    def _how_to_play(self, exercise: Exercise) -> Html:
        states = exercise.board.rules.states
        again = button(".quiet", action(self.deal, states), _("Try again"))
        coaching = (exercise.reply(), again) if exercise.is_done else _(exercise.step.prompt)
        # Translators: the states that a light goes through. Point the arrows the way you read.
        cycles = {2: _("2-state: off → on → off"), 3: _("3-state: off → dim → bright → off")}
        words = (
            tag("p", _("Click a light to toggle it and its neighbors.")),
            tag("p", tag("strong", _("Goal: Turn all lights off."))),
            parts.segments(cycles, states, self.deal)
            if self.session.is_unlocked
            else tag("p.muted", _("The fewer moves you make, the more stars you earn.")),
        )
        lessons = button(".button", self.to(screen="learn"), icon("book"), _("Learn"))
        return parts.dialog(
            ".tutorial",
            _("How to Play"),
            tag("div.practice", exercise.grid(), tag("p.coaching", coaching, role="status")),
            tag("div.lesson", words),
            tag("div.study-buttons", lessons, self.got_it_button(foreseen(action(self.close)))),
        )


def _stars_by_mode(progress: Progress) -> dict[str, int]:
    """From the save alone, so that the menu reads no pack and no campaign."""
    classic = sum(sum(progress.stars_in(variant)) for variant in VARIANTS)
    campaign = (n for n in progress.section("campaign", "stars").values() if isinstance(n, int))
    return {
        "classic": classic,
        "packs": sum(progress.section("stars").values()) - classic,
        "campaign": sum(min(max(count, 0), MAX_STARS) for count in campaign),
    }


def _with_stars(name: str, count: int) -> tuple[Html | None, str]:
    """What a button shows of a mode's stars, and its spoken name."""
    if not count:
        return None, name
    tally = tag("small.standing-in", icon("star"), number(count))
    return tally, f"{name}, {parts.stars_text(count)}"


def skyline(progress: Progress) -> Html:
    """The city: a tower for each set, and a window for each level, dark once it is won."""
    walls: list[str] = []
    lit: list[str] = []
    dark: list[str] = []
    for variant, (left, across, mast) in zip(VARIANTS, _TOWERS, strict=True):
        stars = progress.stars_in(variant)
        width, top = across * _PITCH + 6, _HEIGHT - 14 - -(-len(stars) // across) * (_PITCH + 1)
        walls.append(f"M{left} {top}h{width}V{_HEIGHT}H{left}z")
        walls.append(f"M{left + width // 2 - 1} {top}v-{mast}h2v{mast}z")
        for index, won in enumerate(stars):
            row, column = divmod(index, across)
            x, y = left + 5.5 + column * _PITCH, top + 8 + row * (_PITCH + 1)
            (dark if won else lit).append(f"M{x} {y}h6v7h-6z")
    roofs = "".join(f"V{_HEIGHT - height}h{width}" for width, height in _DISTANCE * 9)
    paths = (
        tag("path.distance", d=f"M-1030 {_HEIGHT}{roofs}V{_HEIGHT}z"),
        tag("path.towers", d="".join(walls)),
        tag("path.windows-dark", d="".join(dark)),
        tag("path.windows-lit", d="".join(lit)),
    )
    return svg(".skyline", f"0 0 {_WIDTH} {_HEIGHT}", paths, fit="xMidYMax meet")
