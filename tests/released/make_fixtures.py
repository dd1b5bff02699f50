"""Makes the files in fixtures/ with the code of 5eb8448, the release. In a checkout of that commit:

PYTHONPATH=. python path/to/make_fixtures.py
"""

import json
import os
import shutil
import tempfile
from pathlib import Path
from unittest import mock

from lightsout import Board, solve
from lightsout.cli.lab import fill_workspace
from lightsout.design.tuning import Tuning
from lightsout.formats.campaign_file import level_fields, read_campaign, save_level
from lightsout.formats.settings import Settings
from lightsout.packs import Variant
from lightsout.serve.portal_store import PortalStore
from lightsout.ui import Game
from tests.ui.fake_page import FakePage

FIXTURES = Path(__file__).with_name("fixtures")
NOW = 1_803_902_400  # noon on 2027-03-01


def make_set_moved_by_a_pin(root):
    """5×5 with a par of 8 pinned at level 12, which then raised the pars of its neighbours."""
    fill_workspace(root)
    tuning, board = Tuning(root / "levels"), Board.dark(Variant(5, 2).rules)
    for number in (0, 2, 6, 9, 12, 13, 16, 23):
        board = board.press(*divmod(number, 5))
    tuning.pin(12, board)
    tuning.save()
    shutil.copy(root / "levels/classic/5x5-2.json", FIXTURES / "moved_by_a_pin.json")


def make_workspace(root):
    """A designer's folder, with a retuned tier, a pin and a renamed campaign level."""
    fill_workspace(root)
    tuning = Tuning(root / "levels")
    tuning.change(tuning.draft.with_tier(Variant(5, 2), "medium", seed=7))
    tuning.pin(3, Board.dark(Variant(5, 2).rules).press(0, 0).press(2, 3).press(4, 1))
    tuning.save()
    save_level(level_fields(2, root / "levels") | {"title": "Déjà vu"}, root / "levels")
    for path in root.glob("levels/races/*.jsonl"):
        path.write_text("".join(path.read_text().splitlines(keepends=True)[:2]))
    shutil.rmtree(root / "notebooks")


def play(levels, clock, storage, user):
    """Win some of everything, then leave a classic board, a race and a campaign run half played."""
    portal, seen = {}, {}

    def visit(**link):
        page = FakePage(Game(), storage, link, user)
        page.portal = portal
        return page

    for number in range(1, 11):
        page = visit(level=f"4x4_2state_{number:02}")
        page.clear(page.board)
    for level in list(read_campaign(levels).levels.values())[:11]:
        page = visit(campaign=str(level.id))
        page.click("Play")
        for move in level.run:
            page.send(type="act", key=f"PlayScreen.pick_up:{move.slot}")
            page.press(move.cell) if hasattr(move, "cell") else page.click("Hold")
    page = visit(race="easy-2027-03-01")
    page.click("Start Race")
    for _ in range(5):
        clock.return_value += 9
        page.clear(page.board)

    page = visit(race="hard-2027-03-01")
    page.click("Start Race")
    clock.return_value += 10
    page.clear(page.board)
    page.press(solve(page.board).cells[0])
    seen["race"] = str(page.board)
    page = visit(level="5x5_2state_12")
    page.press((0, 0), (1, 1), (2, 2))
    page.click("Undo")
    seen["level"] = str(page.board)
    page = visit(campaign="12")
    page.click("Play")
    page.press((2, 2))
    seen["campaign"] = str(page.board)
    seen["coins"] = visit(campaign="map").soup.select_one(".lo-coins[role]").get_text()
    seen["score"] = visit().text.partition("Total score ")[2].split()[0]
    return {"storage": storage, "seen": seen}


with tempfile.TemporaryDirectory() as folder, mock.patch("time.time", return_value=NOW) as clock:
    root, logs = Path(folder), FIXTURES / "logs"
    shutil.rmtree(FIXTURES, ignore_errors=True)
    make_workspace(root)
    shutil.make_archive(FIXTURES / "workspace", "zip", root)
    make_set_moved_by_a_pin(root / "another")
    os.environ.update(Settings(levels=str(root / "levels"), record=str(logs)).to_environment())
    browsers = {user or "guest": play(root / "levels", clock, {}, user) for user in (None, "ada")}
    (FIXTURES / "browsers.json").write_text(json.dumps(browsers, indent=1) + "\n")

    store = PortalStore(FIXTURES / "portal.db")
    store.put("ada", "lightsout.progress", browsers["ada"]["storage"]["lightsout.copy.1.user:ada"])
    store.submit("default", "ada", "Ada", "285", 285)
    store.submit("default", "zoe", "Zoë", "300", 300)
