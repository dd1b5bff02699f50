"""Playtest logs: JSON lines, in a file of its own for each visit, so that no two writers meet."""

import secrets
from pathlib import Path
from typing import Annotated, Literal

import msgspec

FORMAT = 1
SUFFIX = ".jsonl"

Count = Annotated[int, msgspec.Meta(ge=0, le=10**9)]


class Record(msgspec.Struct, frozen=True, kw_only=True):
    """An attempt as it stood at one moment.

    An attempt is logged at its first move, now and then while it lasts, and when it ends. Its line
    with the most clicks stands, an ending before "playing"; so a closed tab shows as "playing".
    """

    format: int = FORMAT
    player: str  # a random token that the browser keeps; it says nothing about the person
    attempt: str  # a random token, the same across reloads
    started: Count  # the number of attempts that this player had begun before, on any level
    level: str
    board: str  # the level's start, which tells versions of a retuned level apart
    optimal: Count
    outcome: Literal["playing", "won", "reset", "left"]
    clicks: Count
    hints: Count
    seconds: Count


class PlayLog:
    def __init__(self, folder: Path) -> None:
        self.path = folder / f"{secrets.token_hex(8)}{SUFFIX}"

    def append(self, record: Record) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self.path.open("ab") as file:
            file.write(msgspec.json.encode(record) + b"\n")
