"""Hosts the game in a worker of the player's own browser, under Pyodide: see scripts/worker.js."""

import json
from pathlib import Path

import msgspec

from lightsout.formats.pack_file import read_classic
from lightsout.formats.settings import Settings
from lightsout.ui.game import GameStage


class WorkerHost:
    """Messages come and go as JSON. The page draws the board, from the lights that we list."""

    def __init__(self, settings: str) -> None:
        chosen = msgspec.json.decode(settings, type=Settings)
        self.stage = GameStage(read_classic(Path(chosen.levels) if chosen.levels else None), chosen)

    def receive(self, message: str) -> str | None:
        if not (update := self.stage.receive(json.loads(message))):
            return None
        board = update.frame.board
        return json.dumps({**update.message, "lights": board and board.cells})
