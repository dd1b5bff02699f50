"""The game's widgets. They work alike under Voilà and in JupyterLab."""

from lightsout.ui.board_view import BoardView
from lightsout.ui.game import Game
from lightsout.ui.playground import Playground

__all__ = ["BoardView", "Game", "Playground"]
