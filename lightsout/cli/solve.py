"""`lightsout solve`."""

import json
import os
import re
import sys
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Annotated

import typer
from rich.text import Text

from lightsout import Rules, Solution, Unsolvable, solver
from lightsout.board import ANY_STATE, Board
from lightsout.cli import shared_flags
from lightsout.cli.console import console, printable
from lightsout.errors import InputError, located
from lightsout.formats.boards import (
    MAX_BYTES,
    BoardOptions,
    Entry,
    parse_board,
    parse_boards,
    read_boards,
)
from lightsout.formats.files import decode
from lightsout.formats.notation import LIST_START
from lightsout.formats.rules_schema import parse_size
from lightsout.layout import HOLE, Layout

_FILE_NAME = re.compile(r".*\.[a-zA-Z]{2,5}|(?=.*[^xXoO\d.#/\s])[^:]*[a-zA-Z]{3}[^:]*")


def solve(
    source: Annotated[
        str,
        typer.Argument(
            metavar="BOARD_OR_FILE",
            help="A board such as 010/111/010, a list, a Flip game ID, "
            "a file (text, CSV, JSON or Flip save), or - for standard input.",
        ),
    ],
    states: shared_flags.States = 2,
    as_json: Annotated[bool, typer.Option("--json", help="Print a JSON line a board.")] = False,
    *,
    shape: shared_flags.ShapeName = "plus",
    wrap: shared_flags.Wrap = False,
    goal: shared_flags.GoalText = "",
    layout: shared_flags.LayoutName = "square",
    lit_only: shared_flags.LitOnly = False,
    size: Annotated[
        str, typer.Option(metavar="WxH", help="Each board's width and height, such as 5x4.")
    ] = "",
    symbols: Annotated[
        str, typer.Option(metavar="TEXT", help="The characters for states 0, 1, ..., such as '#O'.")
    ] = "",
    encoding: shared_flags.Encoding = None,
    ignore_column: shared_flags.IgnoreColumn = None,
) -> None:
    """Find the fewest clicks that solve a board, or show why none can."""
    shape, layout = shape.lower(), layout.lower()
    shared_flags.rule_fields(states, shape, wrap, layout, lit_only)
    sides, ignored = parse_size(size) if size else None, tuple(ignore_column or ())
    options = BoardOptions(shape, wrap, goal, sides, symbols, ignored, layout, lit_only)
    entries = _entries(source, states, options, encoding)
    answers = [(entry, _answer(entry, source)) for entry in entries]
    if as_json:
        typer.echo("\n".join(json.dumps(_record(entry, answer)) for entry, answer in answers))
        return
    output = console()
    reports = (_report(entry, answer) for entry, answer in answers)
    if output.is_terminal:
        output.print(*reports, sep="\n")
    else:  # rich would take longer than the solver, for no colour
        sys.stdout.writelines(f"{report.plain}\n" for report in reports)
    if len(answers) > 1:
        unsolvable = sum(isinstance(answer, Unsolvable) for _, answer in answers)
        output.print(f"{len(answers):,} boards, {unsolvable:,} unsolvable")


def _entries(source: str, states: int, options: BoardOptions, encoding: str | None) -> list[Entry]:
    if source == "-":
        with located("standard input"):
            if len(data := sys.stdin.buffer.read(MAX_BYTES + 1)) > MAX_BYTES:
                raise InputError(f"more than the limit of {MAX_BYTES:,} bytes")
            return parse_boards(decode(data, encoding, "standard input"), states, options)
    # "../.." is a dark board as well as a folder; os.path takes over-long names calmly.
    is_file = os.path.exists(source) and not os.path.isdir(source)  # noqa: PTH110, PTH112
    if not is_file and LIST_START.match(source):
        return parse_boards(source, states, options)
    is_drawn = set(source) <= set(f"{options.symbols}{HOLE}/ ")
    if is_file or (len(source) < 4096 and _FILE_NAME.fullmatch(source) and not is_drawn):
        return read_boards(Path(source), states, options, encoding)
    return [Entry(parse_board(source, states, options), "")]


def _answer(entry: Entry, source: str) -> Solution | Unsolvable:
    with located(f"{source}: {entry.place}" if entry.place else "the board"):
        try:
            return solver.solve(entry.board)
        except Unsolvable as proof:
            return proof


def _record(entry: Entry, answer: Solution | Unsolvable) -> dict[str, object]:
    board, rules = entry.board, entry.board.rules
    record: dict[str, object] = {"optimal": None, "presses": None}
    if isinstance(answer, Unsolvable):
        record["quiet_pattern"] = rules.layout.text(answer.weights)
    else:
        record |= {"optimal": answer.clicks, "presses": answer.presses}
        record |= {"sequence": answer.cells} if rules.lit_only else {}
    record |= {"board": str(board), "states": rules.states, **_other_rules(rules)}
    return record | ({"id": entry.name} if entry.name else {})


def _other_rules(rules: Rules) -> dict[str, object]:
    """What the board's text and states do not tell, where it is not as in the classic game."""
    goal = [ANY_STATE if state is None else state for state in rules.goal or ()]
    given = {
        "shape": rules.shape != "plus" and rules.shape,
        "wrap": rules.wrap,
        "goal": goal and rules.text(goal),
        "layout": not rules.is_grid and rules.layout.kind,
        "lit_only": rules.lit_only,
    }
    return {name: value for name, value in given.items() if value}


def _report(entry: Entry, answer: Solution | Unsolvable) -> Text:
    rules = entry.board.rules
    label = printable(entry.name) or entry.place
    title = f"{label + ': ' if label else ''}{rules.layout.title}, {rules.states} states"
    for name, value in _other_rules(rules).items():
        title += f", {name.replace('_', '-')}" if value is True else f", {name} {value}"
    if isinstance(answer, Solution):
        verdict = f"optimal {answer.clicks} click{'' if answer.clicks == 1 else 's'}"
        grids = _side_by_side(entry.board, "Presses", answer.counts)
        if answer.sequence:
            grids.append(f"In this order: {'; '.join(map(rules.layout.name, answer.sequence))}.\n")
    else:
        verdict = "unsolvable"
        grids = _side_by_side(entry.board, "Quiet pattern", answer.weights) + f"Proof: {answer}.\n"
    return Text.assemble((f"{title}: {verdict}\n", "bold"), grids)


def _side_by_side(board: Board, heading: str, marks: Sequence[int]) -> Text:
    layout, holes = board.rules.layout, board.rules.hole_cells
    symbols = ".#" if board.rules.states == 2 else ".12345678"
    lights = [HOLE if n in holes else symbols[value] for n, value in enumerate(board.cells)]
    counts = [HOLE if n in holes else str(count or ".") for n, count in enumerate(marks)]
    rows = list(zip(_drawn(layout, lights), _drawn(layout, counts), strict=True))
    width = max(max(len(left) for left, _ in rows) + 4, 8)
    text = Text.assemble((f"  {'Board':<{width}}{heading}\n", "dim"))
    for left, right in rows:
        text.append(f"  {left:<{width}}", "yellow").append(f"{right}\n", "cyan")
    return text


def _drawn(layout: Layout, symbols: list[str]) -> list[str]:
    """Each row, indented as it lies in the picture."""
    step = min((b[0] - a[0] for a, b in pairwise(layout.centres) if b[0] > a[0]), default=1)
    starts = [cells[0][0] for cells in layout.rows(layout.centres)]
    indents = (round(2 * (start - min(starts)) / step) for start in starts)
    return [" " * n + " ".join(row) for n, row in zip(indents, layout.rows(symbols), strict=True)]
