"""A logged attempt as steps to show: for each a board, a few figures and a sentence."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from lightsout.board import Board
from lightsout.campaign import TINT_SYMBOLS, Bomb, Hold, Move, Press, Run, Tick, Undo
from lightsout.design.widgets.parts import picture
from lightsout.errors import InputError
from lightsout.formats.playlog import Record
from lightsout.rules import Cell
from lightsout.solver import solve
from lightsout.ui.runtime.markup import Content, tag
from lightsout.ui.screens.campaign.views import objective_lines
from lightsout.ui.screens.campaign.wording import loss_text, piece_name

_START = "The board as the player found it."


class Step(NamedTuple):
    board: Board
    marks: Mapping[Cell, str]
    figures: Mapping[str, str | int]
    story: Content


def steps_of(attempt: Record) -> Iterator[Step]:
    """The start, and then a step for each move. Raises InputError where the log goes wrong."""
    return _run_steps(attempt) if attempt.mode == "campaign" else _board_steps(attempt)


def clock(seconds: float) -> str:
    return f"{round(seconds) // 60}:{round(seconds) % 60:02}"


def _place(cell: Cell) -> str:
    return f"row {cell[0] + 1}, column {cell[1] + 1}"


def _board_steps(attempt: Record) -> Iterator[Step]:
    def figures(clicks: int, time: int) -> dict[str, str | int]:
        to_go = "–" if needed is None else needed
        return {"Moves": clicks, "Time": clock(time / 1000), "Presses to go": to_go}

    needed, last = _needed(start := attempt.start()), 0
    yield Step(start, {}, figures(0, 0), tag("p", _START))
    for (move, after), time in zip(attempt.steps(), attempt.times, strict=False):
        was, needed = needed, _needed(after.board)
        deed = {
            "press": f"pressed {_place(move.cell)}",
            "hint": f"took a hint, at {_place(move.cell)}",
            "undo": "undid a move",
            "redo": "redid a move",
        }[move.kind]
        verdict = ""
        if needed is not None and was is not None:
            verdict = "That helps." if needed < was else "That does not help."
        said = f"After {(time - last) / 1000:.1f} s the player {deed}. "
        story = tag("p", said, tag("b", "Solved." if after.is_won else verdict))
        marks = {move.cell: str(after.clicks)} if move.kind in ("press", "hint") else {}
        yield Step(after.board, marks, figures(after.clicks, time), story)
        last = time


def _needed(board: Board) -> int | None:
    try:
        return solve(board).clicks
    except InputError:
        return None


def _run_steps(attempt: Record) -> Iterator[Step]:
    if not attempt.setup:  # the board at least can be shown
        yield Step(attempt.start(), {}, {}, tag("p", _START))
    before, last = attempt.first_run(), 0
    yield _run_step(before, None, 0, _START)
    for (move, run), time in zip(attempt.runs(), attempt.times, strict=False):
        if not isinstance(move, Tick):
            said = f"After {(time - last) / 1000:.1f} s the player {_deed(move, before)}."
            yield _run_step(run, move, time, said)
            last = time
        elif run.is_over or run.board != before.board:
            lights = " More lights came on." * (run.board != before.board)
            yield _run_step(run, move, time, f"The player waited for {move.seconds} s.{lights}")
        before = run


def _deed(move: Move, before: Run) -> str:
    tray = before.position.tray
    match move:
        case Press(cell, slot, turns) if before.level.has_tray:
            turned = ", turned," if turns else ""
            return f"placed the {piece_name(tray[slot])} piece{turned} on {_place(cell)}"
        case Press(cell):
            return f"pressed {_place(cell)}"
        case Bomb(cell):
            return f"set off a bomb at {_place(cell)}"
        case Hold(slot):
            return f"put the {piece_name(tray[slot])} piece on hold"
        case Undo():
            return "undid a move"
    return "bought a hint"


def _run_step(run: Run, move: Move | None, time: int, said: str) -> Step:
    level, at = run.level, run.position
    tints = enumerate(level.tints)
    marks = {divmod(n, level.rules.width): TINT_SYMBOLS[tint] for n, tint in tints if tint}
    if isinstance(move, Press | Bomb):
        marks[move.cell] = str(at.moves_used)
    figures: dict[str, str | int] = {
        "Moves": f"{at.moves_used} of {level.moves_allowed}"
        if level.moves_allowed
        else at.moves_used,
        "Time": f"{clock(at.clock)} of {clock(level.seconds_allowed)}"
        if level.seconds_allowed
        else clock(time / 1000),
        "Score": f"{at.score:,}",
    }
    ending = f"Won, with {'★' * run.stars}." if run.won else loss_text(run) if run.loss else ""
    facts = {line.text: line.status for line in objective_lines(run)}
    if level.has_tray:
        facts["In the tray"] = ", ".join(map(piece_name, at.tray))
    if at.held:
        facts["On hold"] = piece_name(at.held)
    lines = (tag("p", tag("span", name), tag("b", value)) for name, value in facts.items())
    wanted = level.picture and picture(Board(level.rules, tuple(v or 0 for v in level.picture)))
    aims = tag("div.wb-replay-aims", tag("div", lines), wanted or None)
    return Step(run.board, marks, figures, (tag("p", f"{said} ", tag("b", ending)), aims))
