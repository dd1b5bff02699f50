"""Help for the player of a board: the method's cards, and one offer of a lesson when stuck."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TypeVar

from lightsout import Board, Rules
from lightsout.i18n import _, listed, ngettext
from lightsout.mesa.storage import Note, Shelf
from lightsout.packs import Level
from lightsout.play import method
from lightsout.play.attempt import Attempt
from lightsout.play.method import TopRow, has_method, mending_table
from lightsout.play.progress import Document, Progress
from lightsout.scoring import MAX_STARS
from lightsout.ui.components.board import light_name
from lightsout.ui.components.icons import icon
from lightsout.ui.components.parts import dialog, icon_button
from lightsout.ui.modes.level import BoardTable
from lightsout.ui.runtime.markup import Html, action, button, tag
from lightsout.ui.screens.learn import lessons
from lightsout.ui.screens.learn.lessons import LESSONS, THREE_STARS
from lightsout.ui.screens.screen import ENDING, WON, Phase, TableScreen

T = TypeVar("T", bound=BoardTable)

ROWS_SHOWN = 6  # one of the first six earns three stars on about 19 classic levels in 20


class TopRows(Note):
    """That a chase has found the top rows of a board, and what has come of trying them."""

    level: str
    board: str
    tried: tuple[tuple[TopRow, int], ...] = ()  # each with the moves of its one pass
    chosen: TopRow | None = None


_TOP_ROWS = Shelf("top-rows", TopRows, lambda rows: rows.level)


class CoachedScreen(TableScreen[T]):
    """No lesson is offered twice or once it is finished, and no level makes a second offer."""

    has_lasting_ending = False
    _earlier_moves, _has_played = 0, False  # at this sitting

    @property
    def _level(self) -> Level:
        return self.table.level

    @property
    def attempt(self) -> Attempt:
        return self.table.play

    @property
    def tab(self) -> str:
        return "" if self.in_play or self.opened == ENDING else WON

    @property
    def phase(self) -> Phase:
        """A double tap that dismisses the offer of a lesson must not hit the button under it."""
        return (self._level.id in self._offers.values() and not self._on_offer,)

    def won_attempts(self) -> list[Attempt]:
        return [self.attempt] if self.is_over else []

    def notice_review(self) -> None:
        self.table.note_review()

    def hint(self) -> None:
        self.play(self.attempt.hint())

    def play(self, move: object) -> None:
        super().play(move)
        self._has_played = True
        if has_method(self.board.rules) and (self.is_over or method.needs_mending(self.board)):
            self._remember_top_row()
        if self.is_over:
            self.withdraw()
        if self._level.id not in self._offers.values():
            self._offer_if_stuck()

    def restart(self) -> None:
        self._earlier_moves = 0 if self.is_over else self._earlier_moves + self.attempt.clicks
        super().restart()

    def leave(self) -> None:
        """A screen is also left as the save arrives after a reload, which is no answer."""
        super().leave()
        if self._has_played:
            self.withdraw()

    @property
    def _offers(self) -> Document:
        """For each lesson that has been offered, the id of the level on which that was."""
        return self.session.progress.section("learn", "offered")

    @property
    def _on_offer(self) -> str:
        """The lesson on offer at this level, until the player takes it, declines it or leaves."""
        here = (name for name, level_id in self._offers.items() if level_id == self._level.id)
        closed = self.session.progress.section("learn", "closed")
        return next((name for name in here if name not in closed), "")

    def _offer_if_stuck(self) -> None:
        attempt, par, progress = self.attempt, self.table.par, self.session.progress
        if method.is_stuck(attempt, par, self._earlier_moves + attempt.clicks):
            helpful = method.helpful_lessons(attempt, par)
            lesson = next((name for name in helpful if not LESSONS[name].is_finished(progress)), "")
            if lesson and lesson not in self._offers:
                self.session.sync.record(Progress({"learn": {"offered": {lesson: self._level.id}}}))

    def withdraw(self) -> None:
        if lesson := self._on_offer:
            self.session.sync.record(Progress({"learn": {"closed": {lesson: 1}}}))

    def teach(self, lesson_id: str) -> None:
        self.withdraw()
        self.go(lesson=lesson_id, **self.link)

    def _offer(self) -> Html:
        """It lies over the figures, so nothing moves or appears under a finger on the board."""
        if not (lesson := LESSONS.get(self._on_offer)):
            return tag("div.lesson-offer", role="status")
        # Translators: to a player who is making no progress. The lesson's title follows.
        words = tag("span", _("Stuck? Try a short lesson.")), tag("strong", _(lesson.title))
        take = button(".offered", action(self.teach, lesson.id), tag("span", words), icon("next"))
        decline = icon_button("close", _("Dismiss"), action(self.withdraw))
        return tag("div.lesson-offer", take, decline, role="status")

    def _found(self) -> TopRows | None:
        """It outlasts a Reset and a reload, but not a retuning."""
        found = _TOP_ROWS.get(self.session.storage, self._level.id)
        return found if found and found.board == str(self.attempt.start) else None

    def _remember_top_row(self) -> None:
        attempt, start = self.attempt, self.attempt.start
        found = self._found() or TopRows(1, self._level.id, str(start))
        if attempt.is_won:
            tried, presses = dict(found.tried), sorted(move.cell for move in attempt.moves)
            for row in method.top_rows(start)[:ROWS_SHOWN]:
                if presses == sorted(method.one_pass(start, row)):
                    tried[row] = attempt.clicks
            found.tried, found.chosen = tuple(tried.items()), None
        _TOP_ROWS.put(self.session.storage, found)

    def choose_top_row(self, row: TopRow) -> None:
        if found := self._found():
            found.chosen = row
            _TOP_ROWS.put(self.session.storage, found)
        self.asking("reset", self.restart).run()

    def _top_presses(self) -> Counter[int]:
        """What is left of the chosen top row, for as long as the player keeps to it."""
        moves = self.attempt.moves
        found = self._found() if len(moves) < self.board.rules.cell_count else None
        wanted = Counter(dict(enumerate((found and found.chosen) or ())))
        made = Counter(move.cell if move.kind == "press" else -1 for move in moves)
        return wanted - made if made <= wanted else Counter()

    def _method_button(self) -> Html | None:
        if not has_method(self.board.rules):
            return None
        is_after_reset = not self.attempt.moves and self._found()
        does = action(self.open, "stars" if is_after_reset else "method")
        return icon_button(
            "table", _("The method"), does, aria_haspopup="dialog", aria_keyshortcuts="T"
        )

    def _stars_button(self) -> Html | None:
        """For the victory card of a win by the method that missed a star."""
        attempt, does = self.attempt, action(self.open, "stars")
        is_apt = self.table.stars < MAX_STARS and not (attempt.hints or attempt.reviewed)
        if not (is_apt and self._found() and method.is_mostly_chased(attempt)):
            return None
        return button(".button.star-tip", does, icon("star"), _(THREE_STARS), icon("next"))

    def _card(self) -> Html | None:
        """The method has two: "method" for how to win, and "stars" for how to win in few moves."""
        if self.opened not in ("method", "stars") or not has_method(self.board.rules):
            return None
        if self.opened == "method":
            title, lesson = _("The method"), "chase"
            body = method_card(self.board.rules, method.being_mended(self.attempt))
            other = icon_button("star", _(THREE_STARS), action(self.open, "stars"))
        else:
            title, lesson, body = _(THREE_STARS), "stars", self._stars_card()
            other = icon_button("table", _("The method"), action(self.open, "method"))
        learn = button(".button", action(self.teach, lesson), _("Learn"))
        buttons = tag("div.study-buttons", learn, other, self.got_it_button(data_focus=True))
        return dialog(".method-dialog", title, body, buttons)

    def _stars_card(self) -> Html:
        """The top rows that win, with the moves that each took. A chase finds them."""
        steps = (
            ("reset", _("Reset")),
            # Translators: the second of three short steps: reset, press the top row, chase once.
            ("top-row", _("Press the top row")),
            ("chase", _("Chase once")),
        )
        way = tag("ol.star-steps", (tag("li", icon(picture), words) for picture, words in steps))
        if not (found := self._found()):
            return tag("div.star-way", way, tag("p", _("First chase once, to find the top row.")))
        rows, tried = method.top_rows(self.attempt.start)[:ROWS_SHOWN], dict(found.tried)
        fewest = min(filter(None, map(tried.get, rows)), default=None)

        def choice(row: TopRow) -> Html:
            moves, name = tried.get(row), _("Top lights: {columns}")
            took = moves and ngettext("{count} move", "{count} moves", moves).format(count=moves)
            return button(
                ".top-row",
                action(self.choose_top_row, row),
                _top_strip(self.board.rules, row),
                tag("small", took or _("Try it")),
                aria_label=name.format(columns=_listed(row) or "–") + (f", {took}" if took else ""),
                data_tried=bool(moves),
                data_best=bool(moves) and moves == fewest,
            )

        said = _("All these top rows win. Which is quickest?") if rows[1:] else _("Your top row")
        choices = tag("div.top-rows", map(choice, rows), style=f"--columns:{len(rows[0])}")
        return tag("div.star-way", way, tag("p", said), choices)


def method_card(rules: Rules, chased: Board | None = None) -> Html:
    """With a board that has been `chased`, the table also adds up its lines for that board."""
    lines = mending_table(rules)
    steps = (lessons.CHASE, lessons.MEND, lessons.CHASE_AGAIN)[: None if lines else 1]
    notes = (
        # Translators: "it" is each of the steps above: chasing a light, or mending for one.
        (rules.states == 3, _("Do it once for a bright light, and twice for a dim one.")),
        (any(2 in line.presses for line in lines), _("A 2 in the table means two presses.")),
        (not lines, _(lessons.CHASING_IS_ENOUGH)),
    )
    words = [tag("ol", (tag("li", _(step)) for step in steps))]
    words += (tag("p", note) for applies, note in notes if applies)
    table = table_picture(rules, chased, adds_up=True) if lines else None
    return tag("div.method", tag("div.method-words", words), table)


def table_picture(rules: Rules, chased: Board | None = None, *, adds_up: bool = False) -> Html:
    """The lines that a `chased` board calls for stand out."""
    lines = []
    for line in mending_table(rules):
        lights = [rules.states - 1 if n == line.column else 0 for n in range(rules.width)]
        # Translators: spoken. {columns} is a list, such as "1, 2".
        label = _("Bottom light {column}: press top lights {columns}")
        label = label.format(column=line.column + 1, columns=_listed(line.presses))
        is_due = bool(chased and chased.rows[-1][line.column])
        lines.append(_line(rules, lights, line.presses, label, is_due))
    if chased and adds_up:
        presses = [count % rules.states for count in method.mending_presses(chased)]
        label = _("Your board: press top lights {columns}").format(columns=_listed(presses))
        lines.append(tag("p.mend-sum", _("Your board"), aria_hidden="true"))
        lines.append(_line(rules, chased.rows[-1], presses, label, is_due=True))
    heads = tag("span", _("Bottom row")), tag("span"), tag("span", _("Top row"))
    heading = tag("div.mend-heads", heads, aria_hidden="true")
    return tag("div.mending-table", heading, lines, style=f"--columns:{rules.width}")


def _top_strip(rules: Rules, presses: Iterable[int]) -> Html:
    top = (tag("i", n if n and rules.states > 2 else None, data_pressed=n > 0) for n in presses)
    return tag("span.strip", top)


def _listed(presses: Sequence[int]) -> str:
    return listed(str(n) for n, count in enumerate(presses, 1) for _time in range(count))


def _line(
    rules: Rules, lights: Iterable[int], presses: Iterable[int], label: str, is_due: bool
) -> Html:
    bottom = (tag("i", data_is=light_name(light, rules.states)) for light in lights)
    strips = tag("span.strip", bottom), icon("next"), _top_strip(rules, presses)
    return tag("div.mend", strips, role="img", aria_label=label, data_due=is_due)
