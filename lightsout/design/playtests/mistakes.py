"""Where on a board people first went wrong."""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache

from lightsout.board import Board
from lightsout.design.playtests.attempts import by_person
from lightsout.design.words import counted
from lightsout.errors import InputError
from lightsout.formats.playlog import Record
from lightsout.packs import Level
from lightsout.picture import Picture, light_colour
from lightsout.solver import Unsolvable, solve

_COOLEST, _HOTTEST = (255, 224, 200), (255, 84, 48)


@dataclass(frozen=True)
class Mistakes:
    board: Board
    by_cell: Counter[int]  # the players whose first wrong press was there
    players: int  # whose presses are known

    @property
    def summary(self) -> str:
        if not self.by_cell:
            known = f"None of {counted(self.players, 'player')} made a wrong press."
            return known if self.players else "The logs have no presses on this board."
        ((cell, most),) = self.by_cell.most_common(1)
        return (
            f"{self.by_cell.total()} of {counted(self.players, 'player')} went wrong, {most} of "
            f"them first at {self.board.rules.layout.name(cell)}."
        )

    @property
    def pictures(self) -> list[tuple[Picture, str]]:
        """The board with a shortest plan, and the heat map, each with its caption."""
        rules = self.board.rules
        counts = [self.by_cell[cell] for cell in range(rules.cell_count)]
        fills = [_heat(n / max(counts)) if n else light_colour(0, rules.states) for n in counts]
        heat = Picture.of(rules, [min(n, 1) for n in counts], counts)
        return [
            (self.board.picture(solve(self.board).counts), "A shortest plan"),
            (replace(heat, fills=fills, goal=None), "First wrong presses"),
        ]


def first_mistakes(attempts: Iterable[Record], level: Level) -> Mistakes:
    """Count each player's first press, before any win, that brought the board no nearer its end."""
    par = cache(lambda board: solve(board).clicks)
    found: dict[str, int | None] = {}
    settled, played = set(), (level.id, str(level.board))
    for person, record in by_person(attempts):
        if person in settled or (record.level, record.board) != played or not record.moves:
            continue
        with suppress(InputError, Unsolvable):  # a damaged line may not replay
            board = record.start()
            for move, attempt in record.steps():
                is_wrong = move.kind == "press" and par(attempt.board) >= par(board)
                found[person], board = move.cell if is_wrong else None, attempt.board
                if is_wrong or attempt.is_won:
                    settled.add(person)
                    break
    return Mistakes(level.board, Counter(n for n in found.values() if n is not None), len(found))


def _heat(share: float) -> str:
    mixed = (round(a + (b - a) * share) for a, b in zip(_COOLEST, _HOTTEST, strict=True))
    return f"#{bytes(mixed).hex()}"
