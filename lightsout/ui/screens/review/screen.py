"""Stepping through a win, and watching a shortest solution."""

import re
from functools import cached_property, reduce

from lightsout.board import Board
from lightsout.i18n import _, number, pgettext
from lightsout.mesa.page import sleep
from lightsout.play.attempt import Attempt, Move
from lightsout.play.review import Review, Step, review
from lightsout.ui.components.board import board_grid, cell_label
from lightsout.ui.components.chrome import sound_button
from lightsout.ui.components.icons import icon
from lightsout.ui.components.parts import back_button, header
from lightsout.ui.runtime.markup import Content, Html, action, button, tag
from lightsout.ui.screens.classic.board import BoardScreen
from lightsout.ui.screens.review.chart import distance_chart
from lightsout.ui.screens.review.verdicts import by_cell, emblem, explanation, tally, verdict_name
from lightsout.ui.screens.screen import ENDING, Link, Screen
from lightsout.ui.state.learning import note_review
from lightsout.ui.state.session import Session

REVIEW_TAB = re.compile(r"(review|solution)(?:-([0-9]{1,5}))?")  # and the moves shown

_SECONDS_A_MOVE = 1.0


class ReviewScreen(Screen):
    """It has the link of the board that was `won`, and a tab of its own."""

    def __init__(self, session: Session, won: BoardScreen) -> None:
        super().__init__(session)
        self._won, self._own = won, review(won.attempt)
        self.depth = won.depth + 1
        self._shows_solution, self._shown = False, 0
        self._playback: object = None  # tells the one that runs from any that were stopped

    @cached_property
    def _solution(self) -> Review:
        presses = (Move("press", cell) for cell in self._own.solution)
        return review(reduce(Attempt.push, presses, Attempt.begin(self._own.start)))

    @property
    def _run(self) -> Review:
        return self._solution if self._shows_solution else self._own

    @property
    def _step(self) -> Step | None:
        return self._run.steps[self._shown - 1] if self._shown else None

    @property
    def board(self) -> Board:
        return self._step.board if self._step else self._run.start

    @property
    def link(self) -> Link:
        return self._won.link

    @property
    def tab(self) -> str:
        return f"{'solution' if self._shows_solution else 'review'}-{self._shown}"

    def show_tab(self, name: str) -> None:
        if found := REVIEW_TAB.fullmatch(name):
            self._shows_solution = found[1] == "solution"
            self.jump(int(found[2] or 0))

    @property
    def phase(self) -> int:
        """Below those of the board that was won, whose link is the same."""
        return -1 - self._shows_solution

    def resume(self) -> None:
        self.pause()
        note_review(self.session, self._won.level_id)

    def hide(self) -> None:
        self.pause()

    def leave(self) -> None:
        self.pause()
        note_review(self.session, self._won.level_id)

    def back(self) -> None:
        self._won.open(ENDING)
        self.session.go("again", self._won)

    def retry(self) -> None:
        self._won.start_from(self._own.before_slip())
        self.session.go("again", self._won)

    def jump(self, moves: int) -> None:
        self.pause()
        self._shown = max(0, min(moves, len(self._run.steps)))

    def step_by(self, moves: int) -> None:
        self.jump(self._shown + moves)

    def switch(self) -> None:
        """Between the player's moves and the solution, which plays by itself."""
        self._shows_solution = not self._shows_solution
        self.jump(0)
        if self._shows_solution:
            self.play_or_pause()

    def pause(self) -> None:
        self._playback = None

    def play_or_pause(self) -> None:
        if self._playback:
            self.pause()
            return
        self._shown %= len(self._run.steps)
        self._playback = object()
        self.session.page.start(self._play(self._playback))

    async def _play(self, playback: object) -> None:
        while self._shown < len(self._run.steps):
            await sleep(_SECONDS_A_MOVE)
            if self._playback is not playback:
                return
            self._shown += 1
        self.pause()

    def render(self) -> Html:
        # Translators: a noun; the screen that goes through the moves of a game just won.
        title = _("Shortest solution") if self._shows_solution else _("Review")
        return tag(
            "div.study.review",
            header(title, back_button(action(self.back)), sound_button(self.session)),
            self._graph(),
            tag("div.arena", self._grid()),
            tag("p.commentary", self._commentary(), role="status"),
            self._transport(),
            tag("div.study-buttons", self._choices()),
        )

    def _graph(self) -> Html:
        run, slip = self._run, self._run.first_slip
        place = _("Move {number} of {total}").format(
            number=number(self._shown), total=number(len(run.steps))
        )
        distance = _("Distance to goal: {count}").format(count=run.distances[self._shown])
        chart = distance_chart(
            run.distances,
            [step.verdict for step in run.steps],
            self._shown,
            None if slip is None else slip + 1,
            lambda moves: action(self.jump, moves),
        )
        readings = tag("p.readings", tag("span", place), tag("strong", distance), role="status")
        return tag("div.study-brief", readings, chart, tally(run.steps))

    def _grid(self) -> Html:
        """At the start every press is marked; later, those that go with the one just made."""
        run, step, board = self._run, self._step, self.board
        marked = by_cell(run.steps)
        if step:
            marked = by_cell(run.steps[index] for index in step.group)
            if step.verdict == "needed":
                marked = by_cell(run.steps[index] for index in step.group if index < self._shown)
        shortcut = run.shortcut if step and step.verdict == "detour" else ()

        def extras(number: int) -> dict[str, object]:
            cell = board.rules.layout.places[number]
            names = [cell_label(board, number), *map(verdict_name, marked.get(cell, ()))]
            if cell in shortcut:
                names.append(_("Shortest solution"))
            return {
                "aria_label": ", ".join(names),
                "data_hinted": bool(step and step.cell == cell),
                "data_dashed": cell in shortcut,
            }

        overlays = {
            board.rules.layout.places.index(cell): tag(
                "span.emblems", (emblem(*entry) for entry in counts.items())
            )
            for cell, counts in marked.items()
        }
        return board_grid(board, lambda _cell: None, live=False, extras=extras, overlays=overlays)

    def _commentary(self) -> Content:
        step, slip = self._step, self._run.first_slip
        if step and slip == self._shown - 1:
            # Translators: the first move that made a shortest solution impossible.
            return tag("span", tag("strong.slip", _("First slip")), " ", explanation(step))
        if step:
            return explanation(step)
        if slip is None:
            return _("Perfect: it cannot be done in fewer moves.")
        return _("The marks show what each press did. Step through your moves to see why.")

    def _transport(self) -> Html:
        is_begun, is_over = self._shown > 0, self._shown == len(self._run.steps)
        playing = ("pause", _("Pause")) if self._playback else ("play", pgettext("video", "Play"))
        controls = (
            ("first", _("Go to the start"), action(self.jump, 0), is_begun, "Home"),
            ("back", _("Previous move"), action(self.step_by, -1), is_begun, "ArrowLeft"),
            (*playing, action(self.play_or_pause), True, "P"),
            ("next", _("Next move"), action(self.step_by, 1), not is_over, "ArrowRight"),
            (
                "last",
                _("Go to the end"),
                action(self.jump, len(self._run.steps)),
                not is_over,
                "End",
            ),
        )
        buttons = (
            button(
                ".button",
                does,
                icon(picture),
                enabled=enabled,
                aria_label=label,
                title=label,
                aria_keyshortcuts=key,
                data_focus=picture == "next",
            )
            for picture, label, does, enabled, key in controls
        )
        return tag("div.transport", buttons)

    def _choices(self) -> list[Html]:
        other = _("Your moves") if self._shows_solution else _("Watch solution")
        choices = [button(".button", action(self.switch), other)]
        if self._own.first_slip is not None:
            choices.append(
                button(".button.primary", action(self.retry), _("Retry from first slip"))
            )
        return choices
