"""`lightsout solve`."""

import json
import os
import re
import sys
from pathlib import Path
from typing import Annotated

import typer
from rich.text import Text

from lightsout import solver
from lightsout.board import Board, Rows
from lightsout.console import console, printable, refusing_bad_input
from lightsout.errors import InputError, located
from lightsout.formats.boards import MAX_BYTES, Entry, parse_board, parse_boards, read_boards
from lightsout.formats.files import decode
from lightsout.notation import rows_text
from lightsout.solver import Solution, Unsolvable

_FILE_NAME = re.compile(r".*\.[a-zA-Z]{2,5}|(?=.*[^xXoO\d.#/\s])[^:]*[a-zA-Z]{3}[^:]*")


def solve(
    source: Annotated[
        str,
        typer.Argument(
            metavar="BOARD_OR_FILE",
            help="A board such as 010/111/010, a Flip game ID, "
            "a file (text, CSV, level set or Flip save), or - for standard input.",
        ),
    ],
    states: Annotated[int, typer.Option(help="States of a light: 2 to 9.")] = 2,
    as_json: Annotated[bool, typer.Option("--json", help="Print a JSON line a board.")] = False,
) -> None:
    """Find the fewest clicks that clear a board, or show why none can."""
    with refusing_bad_input():
        answers = [(entry, _answer(entry, source)) for entry in _entries(source, states)]
    if as_json:
        typer.echo("\n".join(json.dumps(_record(entry, answer)) for entry, answer in answers))
        return
    output = console()
    for entry, answer in answers:
        output.print(_report(entry, answer))
    if len(answers) > 1:
        unsolvable = sum(isinstance(answer, Unsolvable) for _, answer in answers)
        output.print(f"{len(answers):,} boards, {unsolvable:,} unsolvable")


def _entries(source: str, states: int) -> list[Entry]:
    if source == "-":
        with located("standard input"):
            if len(data := sys.stdin.buffer.read(MAX_BYTES + 1)) > MAX_BYTES:
                raise InputError(f"more than the limit of {MAX_BYTES:,} bytes")
            return parse_boards(decode(data), states)
    # "../.." is a dark board as well as a folder; os.path takes over-long names calmly.
    is_file = os.path.exists(source) and not os.path.isdir(source)  # noqa: PTH110, PTH112
    if is_file or (len(source) < 4096 and _FILE_NAME.fullmatch(source)):
        return read_boards(Path(source), states)
    return [Entry(parse_board(source, states), "")]


def _answer(entry: Entry, source: str) -> Solution | Unsolvable:
    with located(f"{source}: {entry.place}" if entry.place else "the board"):
        try:
            return solver.solve(entry.board)
        except Unsolvable as proof:
            return proof


def _record(entry: Entry, answer: Solution | Unsolvable) -> dict[str, object]:
    record: dict[str, object] = (
        {"optimal": answer.clicks, "presses": answer.presses}
        if isinstance(answer, Solution)
        else {"optimal": None, "presses": None, "quiet_pattern": rows_text(answer.pattern)}
    )
    record |= {"board": str(entry.board), "states": entry.board.rules.states}
    return record | ({"id": entry.name} if entry.name else {})


def _report(entry: Entry, answer: Solution | Unsolvable) -> Text:
    rules = entry.board.rules
    label = printable(entry.name) or entry.place
    title = f"{label + ': ' if label else ''}{rules.width}×{rules.height}, {rules.states} states"
    if isinstance(answer, Solution):
        verdict = f"optimal {answer.clicks} click{'' if answer.clicks == 1 else 's'}"
        grids = _side_by_side(entry.board, "Presses", answer.presses)
    else:
        verdict = "unsolvable"
        grids = _side_by_side(entry.board, "Quiet pattern", answer.pattern) + f"Proof: {answer}.\n"
    return Text.assemble((f"{title}: {verdict}\n", "bold"), grids)


def _side_by_side(board: Board, heading: str, marks: Rows) -> Text:
    width = max(2 * board.rules.width + 3, 8)
    text = Text.assemble((f"  {'Board':<{width}}{heading}\n", "dim"))
    for lights, counts in zip(board.rows, marks, strict=True):
        left = " ".join(".#"[v] if board.rules.states == 2 else str(v or ".") for v in lights)
        right = " ".join(str(count or ".") for count in counts)
        text.append(f"  {left:<{width}}", "yellow").append(f"{right}\n", "cyan")
    return text
