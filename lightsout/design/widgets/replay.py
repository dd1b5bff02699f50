"""Any logged attempt, in any mode, replayed move by move on the game's canvas."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from lightsout import Board, InputError
from lightsout.campaign import TINT_SYMBOLS, Bomb, Hold, Move, Press, Run, Tick, Undo
from lightsout.design.playtests.foreign_logs import natural
from lightsout.design.widgets import parts
from lightsout.design.widgets.controls import Field, setter
from lightsout.design.widgets.parts import command, known_par, notice, picture
from lightsout.design.words import counted
from lightsout.formats.playlog import Record
from lightsout.layout import Place
from lightsout.packs import Pack
from lightsout.ui import BoardView
from lightsout.ui.runtime.markup import Content, Html, action, tag
from lightsout.ui.screens.campaign.panels import objective_status
from lightsout.ui.screens.campaign.wording import goal_text, loss_text, piece_name

_START = "The board as the player found it."
_LISTED = 500  # attempts in the list at a time


class _Frame(NamedTuple):
    board: Board
    marks: Mapping[Place, str]
    figures: Mapping[str, str | int]
    story: Content


class Replay:
    """Lists every level in the logs. One of the set on show is also the tuner's selected level."""

    def __init__(self) -> None:
        self._canvas: BoardView | None = None
        self._attempt: Record | None = None
        self._frames: list[_Frame] = []
        self._problem, self._is_playing = "", False
        self._index = self._step = 0  # of the attempt among its level's, and of the frame in it
        self._level = self._followed = ""  # ids: the level on show, and the tuner's

    def view(
        self, logged: Sequence[Record], played: Pack, selected: str, select: Callable[[str], None]
    ) -> Html:
        """Offer the attempts at the `selected` level, or at another that was chosen here since."""
        by_level: dict[str, list[Record]] = {}
        for each in logged:
            by_level.setdefault(each.level, []).append(each)
        titles = _titles(by_level, played)
        if selected != self._followed or self._level not in by_level:
            self._level, self._index = selected if selected in titles else next(iter(titles)), 0
        self._followed, attempts = selected, by_level[self._level]
        self._index = self._index if self._index < len(attempts) else 0
        if attempts[self._index] != self._attempt:
            self._load(attempts[self._index])

        def choose_level(level_id: str) -> None:
            self._level, self._index = level_id, 0
            select(level_id)

        first, choose = self._index // _LISTED * _LISTED, setter(self, "_index")
        players = {name: n for n, name in enumerate(dict.fromkeys(e.player for e in logged), 1)}
        board = next((str(v.board) for v in played.levels if v.id == self._level), None)
        options = {
            n: f"{n + 1}. Player {players[each.player]}: {_label(each, board)}"
            for n, each in enumerate(attempts[first : first + _LISTED], first)
        }
        more = command(f"The next {_LISTED} attempts", action(choose, first + _LISTED))
        side = (
            Field("Level", choose_level).select(self._level, titles),
            Field("Attempt", choose).select(self._index, options),
            more if len(attempts) > _LISTED else None,
            self._stepping() if self._frames else None,
            notice("caution", self._problem) if self._problem else None,
        )
        canvas = tag("div", self._board(self._frames[self._step]) if self._frames else None)
        return tag("div.wb-replay", canvas, tag("div.wb-form", side))

    def _board(self, frame: _Frame) -> Html:
        self._canvas = self._canvas or BoardView(frame.board, lambda _: None)
        self._canvas.show(frame.board, frame.marks)
        return parts.embed(self._canvas)

    def _go_to(self, step: int, *, playing: bool = False) -> None:
        self._step, self._is_playing = step, playing and step < len(self._frames) - 1

    def _load(self, attempt: Record) -> None:
        self._attempt, self._problem, self._frames = attempt, "", []
        self._go_to(0)
        try:
            for frame in (_run_frames if attempt.mode == "campaign" else _board_frames)(attempt):
                self._frames.append(frame)
        except InputError as error:  # where the log goes wrong
            self._problem = f"The replay stops short: {error}"
        if not attempt.moves:
            self._problem = "This attempt was logged without its presses"

    def _stepping(self) -> Content:
        step, last = self._step, len(self._frames) - 1
        if self._is_playing:
            play = command("Pause", action(setter(self, "_is_playing"), False))
        else:
            play = command("Watch", action(self._go_to, step * (step < last), playing=True))
        slider = Field("Step", self._go_to).slider(step, (0, last), 1, (0, last))
        onward = action(self._go_to, step + 1, playing=True)  # the browser asks, after a pause
        tick = Html(tag("i", data_tick=onward.key, hidden=True).text, {onward.key: onward})
        frame = self._frames[step]
        row = tag("div.wb-row", play, slider, tick if self._is_playing else None)
        return row, parts.figure_tiles(frame.figures), frame.story


def _titles(by_level: Mapping[str, Sequence[Record]], played: Pack) -> dict[str, str]:
    """Each level's title, by id: those of the set on show first, in their order."""
    names = {v.id: f"Level {v.number} of {played.title}" for v in played.levels if v.id in by_level}
    others = sorted(by_level.keys() - names, key=lambda n: (by_level[n][0].mode, natural(n)))
    names |= {name: _title(by_level[name][0]) for name in others}
    return {n: f"{names[n]} ({counted(len(by_level[n]), 'attempt')})" for n in names}


def _title(attempt: Record) -> str:
    name = attempt.level.removeprefix(f"{attempt.mode}_")
    if attempt.mode == "race":
        return f"Race {', board '.join(name.rsplit('_', 1))}"
    if attempt.mode == "campaign":
        return f"Campaign {name}: {(attempt.setup or {}).get('title', 'no title')}"
    return f"{attempt.mode.capitalize()} level {name}"


def _label(attempt: Record, board: str | None) -> str:
    outcome = attempt.outcome.replace("playing", "open")
    words = [outcome, counted(attempt.clicks, "move"), clock(attempt.seconds)]
    words += [counted(attempt.hints, "hint")] * (attempt.hints > 0)
    return ", ".join(words + ["former board"] * (board not in (None, attempt.board)))


def clock(seconds: float) -> str:
    return f"{round(seconds) // 60}:{round(seconds) % 60:02}"


def _board_frames(attempt: Record) -> Iterator[_Frame]:
    """The start, and then a frame for each move."""

    def figures(clicks: int, time: int) -> dict[str, str | int]:
        to_go = "–" if needed is None else needed
        return {"Moves": clicks, "Time": clock(time / 1000), "Presses to go": to_go}

    needed, last = known_par(start := attempt.start()), 0
    layout = start.rules.layout
    yield _Frame(start, {}, figures(0, 0), tag("p", _START))
    for (move, after), time in zip(attempt.steps(), attempt.times, strict=False):
        was, needed = needed, known_par(after.board)
        place, name = layout.places[move.cell], layout.name(move.cell)
        deed = {
            "press": f"pressed {name}",
            "hint": f"took a hint, at {name}",
            "undo": "undid a move",
            "redo": "redid a move",
        }[move.kind]
        verdict = ""
        if needed is not None and was is not None:
            verdict = "That helps." if needed < was else "That does not help."
        said = f"After {(time - last) / 1000:.1f} s the player {deed}. "
        story = tag("p", said, tag("b", "Solved." if after.is_won else verdict))
        marks = {place: str(after.clicks)} if move.kind in ("press", "hint") else {}
        yield _Frame(after.board, marks, figures(after.clicks, time), story)
        last = time


def _run_frames(attempt: Record) -> Iterator[_Frame]:
    if not attempt.setup:  # the board at least can be shown
        yield _Frame(attempt.start(), {}, {}, tag("p", _START))
    before, last = attempt.first_run(), 0
    yield _run_frame(before, None, 0, _START)
    for (move, run), time in zip(attempt.runs(), attempt.times, strict=False):
        if not isinstance(move, Tick):
            said = f"After {(time - last) / 1000:.1f} s the player {_deed(move, before)}."
            yield _run_frame(run, move, time, said)
            last = time
        elif run.is_over or run.board != before.board:
            lights = " More lights came on." * (run.board != before.board)
            yield _run_frame(run, move, time, f"The player waited for {move.seconds} s.{lights}")
        before = run


def _deed(move: Move, before: Run) -> str:
    tray, layout = before.position.tray, before.level.rules.layout
    where = layout.name(layout.places.index(move.cell)) if isinstance(move, Press | Bomb) else ""
    match move:
        case Press(_, slot, turns) if before.level.has_tray:
            turned = ", turned," if turns else ""
            return f"placed the {piece_name(tray[slot])} piece{turned} on {where}"
        case Press():
            return f"pressed {where}"
        case Bomb():
            return f"set off a bomb at {where}"
        case Hold(slot):
            return f"put the {piece_name(tray[slot])} piece on hold"
        case Undo():
            return "undid a move"
    return "bought a hint"


def _run_frame(run: Run, move: Move | None, time: int, said: str) -> _Frame:
    level, at = run.level, run.position
    tints = zip(level.rules.layout.places, level.tints, strict=False)
    marks = {place: TINT_SYMBOLS[tint] for place, tint in tints if tint}
    if isinstance(move, Press | Bomb):
        marks[move.cell] = str(at.moves_used)
    moves = f"{at.moves_used} of {level.moves_allowed}" if level.moves_allowed else at.moves_used
    limit = level.seconds_allowed
    seconds = f"{clock(at.clock)} of {clock(limit)}" if limit else clock(time / 1000)
    figures = {"Moves": str(moves), "Time": seconds, "Score": f"{at.score:,}"}
    ending = f"Won, with {'★' * run.stars}." if run.won else loss_text(run) if run.loss else ""
    facts = {goal_text(goal): objective_status(run, goal) for goal in level.objectives}
    if level.has_tray:
        facts["In the tray"] = ", ".join(map(piece_name, at.tray))
    if at.held:
        facts["On hold"] = piece_name(at.held)
    wanted = level.picture and picture(Board(level.rules, tuple(v or 0 for v in level.picture)))
    aims = tag("div.wb-replay-aims", tag("div", parts.fact_lines(facts)), wanted or None)
    return _Frame(run.board, marks, figures, (tag("p", f"{said} ", tag("b", ending)), aims))
