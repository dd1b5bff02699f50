"""Stepping through a win, and watching a shortest solution."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from typing import Any

from lightsout import Board, SearchTooLarge
from lightsout.i18n import _, listed, number, pgettext
from lightsout.mesa.page import sleep
from lightsout.play.attempt import Attempt
from lightsout.play.review import JudgedPress, Review, Verdict, review
from lightsout.ui.components.board import Trim, board_grid
from lightsout.ui.components.icons import icon
from lightsout.ui.components.parts import fault_text
from lightsout.ui.runtime.markup import Action, Content, Html, action, button, tag
from lightsout.ui.screens.level import BoardScreen
from lightsout.ui.screens.screen import ENDING, Phase, Screen, TableScreen
from lightsout.ui.state.session import Declined

# Then the moves shown, and in a race the board.
REVIEW_TAB = re.compile(r"(review|solution)(?:-([0-9]{1,5}))?(?:-([0-9]{1,2}))?")

_SECONDS_A_MOVE = 1.0
_MOST_STOPS = 60  # along the chart; a finger cannot tell more apart
_ICONS = {
    "needed": "saved",
    "cancelled": "close",
    "quiet": "wave",
    "detour": "detour",
    "undone": "undo",
}


class ReviewScreen(Screen):
    """It has the link of the screen that was `won`, and a tab of its own."""

    def __init__(self, won: TableScreen[Any]) -> None:
        super().__init__(won.session)
        self._won, self._attempts = won, won.won_attempts()
        self.link, self.depth = won.link, won.depth + 1
        self._playback: object = None  # tells the one that runs from any that were stopped
        self.turn_to(0)

    def turn_to(self, index: int) -> None:
        """To one of the boards that were won."""
        self._index = index % len(self._attempts)
        try:
            self._own = review(self._attempts[self._index])
            self._solution = review(Attempt.pressed(self._own.start, self._own.solution))
        except SearchTooLarge:
            raise Declined(lambda: fault_text("deep")) from None
        self._shows_solution = False
        self.jump(0)

    @property
    def _run(self) -> Review:
        return self._solution if self._shows_solution else self._own

    @property
    def _press(self) -> JudgedPress | None:
        return self._run.presses[self._shown - 1] if self._shown else None

    @property
    def board(self) -> Board:
        return self._press.board if self._press else self._run.start

    @property
    def tab(self) -> str:
        tab = f"{'solution' if self._shows_solution else 'review'}-{self._shown}"
        return f"{tab}-{self._index + 1}" if self._index else tab

    def show_tab(self, name: str) -> None:
        if found := REVIEW_TAB.fullmatch(name):
            self.turn_to(int(found[3] or 1) - 1)
            self._shows_solution = found[1] == "solution"
            self.jump(int(found[2] or 0))

    @property
    def phase(self) -> Phase:
        """Unlike those of the screen that was won, whose link is the same."""
        return -1, self._index, self._shows_solution

    def resume(self) -> None:
        self.pause()
        self._won.notice_review()

    leave = resume

    def retry(self) -> None:
        assert isinstance(self._won, BoardScreen)
        self._won.table.restart(self._own.before_slip())
        self.go(**self.link)

    def jump(self, moves: int) -> None:
        self.pause()
        self._shown = max(0, min(moves, len(self._run.presses)))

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

    hide = pause

    def play_or_pause(self) -> None:
        if self._playback:
            self.pause()
            return
        self._shown %= len(self._run.presses)
        self._playback = object()
        self.session.page.start(self._play(self._playback))

    async def _play(self, playback: object) -> None:
        while self._shown < len(self._run.presses):
            await sleep(_SECONDS_A_MOVE)
            if self._playback is not playback:
                return
            self._shown += 1
        self.pause()

    def render(self) -> Html:
        # Translators: a noun; the screen that goes through the moves of a game just won.
        title = _("Shortest solution") if self._shows_solution else _("Review")
        if self._attempts[1:] and not self._shows_solution:
            title = _("Board {n} of {count}").format(n=self._index + 1, count=len(self._attempts))
        return tag(
            "div.study.review",
            self.header(title, self.sound_button(), self.to(**self.link, dialog=ENDING)),
            self._graph(),
            tag("div.arena", self._grid()),
            tag("p.commentary", self._commentary(), role="status"),
            self._transport(),
            tag("div.study-buttons", self._choices()),
        )

    def _graph(self) -> Html:
        run = self._run
        total = number(len(run.presses))
        place = _("Move {number} of {total}").format(number=number(self._shown), total=total)
        is_lost = self._press and self._press.is_dead_end
        count = "∞" if is_lost else run.distances[self._shown]
        distance = _("Distance to goal: {count}").format(count=count)
        chart = _distance_chart(run, self._shown, self.jump)
        readings = tag("p.readings", tag("span", place), tag("strong", distance), role="status")
        return tag("div.study-brief", readings, chart, _tally(run.presses))

    def _grid(self) -> Html:
        """At the start every press is marked; later, those that go with the one just made."""
        run, press, verdicts = self._run, self._press, _verdict_names()
        marked: dict[int, Counter[Verdict]] = defaultdict(Counter)
        for index in press.group if press else range(len(run.presses)):
            if index < self._shown or not press or press.verdict != "needed":
                marked[run.presses[index].cell][run.presses[index].verdict] += 1
        shortcut = run.shortcut if press and press.verdict == "detour" else ()
        if press and press.better is not None:
            shortcut = (press.better,)

        def trim(cell: int) -> Trim:
            counts, is_short = marked[cell], cell in shortcut
            notes = [*map(verdicts.__getitem__, counts), _("Shortest solution") if is_short else ""]
            emblems = tag("span.emblems", map(_emblem, counts, counts.values())) if counts else None
            is_last = bool(press and press.cell == cell)
            return Trim(notes, overlay=emblems, is_ringed=is_last, is_dashed=is_short)

        return board_grid(self.board, lambda _cell: None, trim, live=False)

    def _commentary(self) -> Content:
        press, slip = self._press, self._run.first_slip
        if press and slip == self._shown - 1:
            # Translators: the first move that made a shortest solution impossible.
            return tag("span", tag("strong.slip", _("First slip")), " ", _explanation(press))
        if press:
            return _explanation(press)
        if slip is None:
            return _("Perfect: it cannot be done in fewer moves.")
        return _("The marks show what each press did. Step through your moves to see why.")

    def _transport(self) -> Html:
        def control(picture: str, label: str, does: Action, key: str, enabled: bool = True) -> Html:
            names = {"aria_label": label, "title": label, "aria_keyshortcuts": key}
            face, is_main = icon(picture), picture == "next"
            return button(".button", does, face, enabled=enabled, data_focus=is_main, **names)

        end = len(self._run.presses)
        is_begun, has_more = self._shown > 0, self._shown < end
        playing = ("pause", _("Pause")) if self._playback else ("play", pgettext("video", "Play"))
        return tag(
            "div.transport",
            control("first", _("Go to the start"), action(self.jump, 0), "Home", is_begun),
            control("back", _("Previous move"), action(self.step_by, -1), "ArrowLeft", is_begun),
            control(*playing, action(self.play_or_pause), "P"),
            control("next", _("Next move"), action(self.step_by, 1), "ArrowRight", has_more),
            control("last", _("Go to the end"), action(self.jump, end), "End", has_more),
        )

    def _choices(self) -> list[Html]:
        other = _("Your moves") if self._shows_solution else _("Watch solution")
        choices = [button(".button", action(self.switch), other)]
        if self._attempts[1:]:
            does = action(self.turn_to, self._index + 1)
            choices.append(button(".button.primary", does, _("Next board"), icon("next")))
        elif isinstance(self._won, BoardScreen) and self._own.first_slip is not None:
            label = _("Retry from first slip")
            choices.append(button(".button.primary", action(self.retry), label))
        return choices


def _verdict_names() -> dict[Verdict, str]:
    return {
        "needed": pgettext("kind of press", "Needed"),
        "cancelled": pgettext("kind of press", "Cancelled"),
        # Translators: a set of presses that together change no light.
        "quiet": _("Quiet pattern"),
        "detour": pgettext("kind of press", "Detour"),
        "undone": pgettext("kind of press", "Undone"),
    }


def _explanation(press: JudgedPress) -> str:
    if press.better is not None:
        return _(
            "The marked presses came no nearer to the goal. The dashed light was the way forward."
        )
    if press.verdict == "cancelled":
        # Translators: {numbers} is a list, such as "3, 8".
        text = _("Moves {numbers} pressed the same light, and cancelled each other.")
        return text.format(numbers=listed(str(index + 1) for index in press.group))
    return {
        "needed": _("This press is part of a shortest solution."),
        "quiet": _("Together, the marked presses change nothing."),
        "detour": _("The dashed lights do the same as the marked presses, in fewer moves."),
        "undone": _("You took this press back, but it still counted as a move."),
    }[press.verdict]


def _emblem(verdict: Verdict, count: int = 1) -> Html:
    """Each verdict has an emblem, so none depends on colour."""
    times = count if count > 1 else None
    return tag("span.emblem", icon(_ICONS[verdict]), times, data_verdict=verdict)


def _tally(presses: Iterable[JudgedPress]) -> Html:
    """How many presses earned each verdict. It is also the key to the emblems."""
    counts = Counter(press.verdict for press in presses)
    entries = (
        tag("li", _emblem(verdict), name, tag("strong", counts[verdict]))
        for verdict, name in _verdict_names().items()
        if counts[verdict]
    )
    return tag("ul.verdicts", entries)


def _distance_chart(run: Review, shown: int, jump: Callable[[int], object]) -> Html:
    """The distance to the goal after each move, as a line that a finger can jump along.

    Each move's stretch has its verdict's colour, an undo is upright, and the dashed line is a run
    in par. `shown` counts moves. The buttons and words around the chart say and do the same.
    """
    distances, slip = run.distances, run.first_slip
    moves, top = len(run.presses), max(distances)

    def place(move: int, distance: int) -> tuple[float, float]:
        return round(100 * move / moves, 2), round(100 - 100 * distance / top, 2)

    def dot(selector: str, move: int) -> Html:
        x, y = place(move, distances[move])
        return tag(selector, style=f"--x:{x}%;--y:{y}%")

    points = ["{},{}".format(*place(0, distances[0]))]
    stretches: dict[str, str] = defaultdict(str)  # a path for each verdict
    for index, press in enumerate(run.presses):
        ends = ("undone", index, press.distance_before), (press.verdict, index + 1, press.distance)
        for verdict, move, distance in ends:
            if (point := "{},{}".format(*place(move, distance))) != points[-1]:
                stretches[verdict] += f"M{points[-1]} {point}"
                points.append(point)
    lines = (tag("path", d=path, data_verdict=kind) for kind, path in sorted(stretches.items()))
    picture = tag(
        "svg",
        tag("polygon", points=" ".join(["0,100", *points])),
        tag("path.par-line", d=f"M{points[0]} {place(distances[0], 0)[0]},100"),
        lines,
        viewBox="0 0 100 100",
        preserveAspectRatio="none",
    )
    gaps = min(moves, _MOST_STOPS)
    jumps = [action(jump, round(stop * moves / gaps)) for stop in range(gaps + 1)]
    stops = tag("div.stops", (tag("span", data_action=does.key) for does in jumps))
    return tag(
        "div.distance-chart",
        picture,
        None if slip is None else dot("i.slip-dot", slip + 1),
        dot("i.shown-dot", shown),
        Html(stops.text, {does.key: does for does in jumps}),
        aria_hidden="true",
    )
