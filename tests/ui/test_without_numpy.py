"""The exported game has no numpy, so nothing that a player can reach may import it."""

import subprocess
import sys

SCRIPT = """
import pkgutil, random, sys
sys.modules["numpy"] = None
import lightsout.ui.hosts.worker, lightsout.ui.screens as screens
for module in pkgutil.walk_packages(screens.__path__, screens.__name__ + "."):
    __import__(module.name)
from lightsout import Board, Rules, solve
from lightsout.campaign import Run, advise
from lightsout.cli import app
from lightsout.formats.campaign_file import read_campaign
from lightsout.play import attempt, method, practice, review
from lightsout.ui.runtime.lamps import Lamps, Palette

board = practice.deal(Rules(5, 5), 1200, random.Random(1)).board
assert review.review(attempt.Attempt.pressed(board, solve(board).order)).first_slip is None
assert method.mending_table(board.rules) and Lamps.of(board, Palette()).for_page()
assert solve(Board.dark(Rules(7, 7, 3, "lines")).after(3, 3)).order == [3]
assert advise(Run.start(read_campaign().levels[10]))
app(["solve", "[0 1 0; 1 1 1; 0 1 0]"])
"""


def test_the_game_and_a_single_solve_run_without_numpy():
    printed = subprocess.check_output([sys.executable, "-c", SCRIPT], encoding="utf-8")
    assert "optimal 1 click" in printed
