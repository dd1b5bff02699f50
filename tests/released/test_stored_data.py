"""What the release stored opens whole. make_fixtures.py made these files with its code."""

import json
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from lightsout.cli import app
from lightsout.cli.lab import fill_workspace
from lightsout.design import Tuning, funnel
from lightsout.formats.bundle_file import read_bundles
from lightsout.formats.campaign_file import read_campaign
from lightsout.formats.pack_file import read_classic
from lightsout.formats.playlog import read_logs
from lightsout.formats.save_file import read_save, save_text
from lightsout.formats.settings import VARIABLE
from lightsout.packs import Variant
from lightsout.serve.portal import PortalStore
from lightsout.ui import Game
from tests.ui.fake_page import FakePage

FIXTURES = Path(__file__).with_name("fixtures")
BROWSERS = json.loads((FIXTURES / "browsers.json").read_bytes())
AN_HOUR_LATER = 1_803_906_000


@pytest.fixture
def levels(tmp_path):
    shutil.unpack_archive(FIXTURES / "workspace.zip", tmp_path)
    return tmp_path / "levels"


def test_a_workspace_keeps_its_work_and_rebuilds_the_same_levels(levels):
    """A build adds its marks to the built files, and changes nothing else."""
    sets, paths = (
        read_classic(levels),
        set(levels.parent.rglob("*.*")) - {*levels.glob("classic/*")},
    )
    files = {path: path.read_bytes() for path in paths}
    fill_workspace(levels.parent)
    assert CliRunner().invoke(app, ["levels", "build", "--folder", str(levels)]).exit_code == 0
    assert {path: path.read_bytes() for path in files} == files
    assert read_classic(levels) == sets

    retuned = Tuning(levels).source(Variant(5, 2))
    assert (retuned.stretches[1].curve.seed, list(retuned.pins)) == (7, [3])
    campaign = read_campaign(levels)
    assert (len(campaign.levels), campaign.levels[2].title) == (50, "Déjà vu")
    assert [len(list(tier)) for tier in read_bundles(levels / "races").values()] == [2] * 4


@pytest.mark.parametrize("owner", BROWSERS)
def test_a_browser_resumes_where_it_was(owner, levels, monkeypatch):
    monkeypatch.setenv(VARIABLE, json.dumps({"levels": str(levels)}))
    monkeypatch.setattr("time.time", lambda: AN_HOUR_LATER)
    storage, seen = BROWSERS[owner]["storage"], BROWSERS[owner]["seen"]

    def visit(**link):
        return FakePage(Game(), dict(storage), link, None if owner == "guest" else owner)

    assert f"Total score {seen['score']}" in visit().text
    assert visit(campaign="map").soup.select_one(".lo-coins[role]").get_text() == seen["coins"]
    assert str(visit(campaign="12").board) == seen["campaign"]
    assert str(visit(race="hard-2027-03-01").board) == seen["race"]
    assert "Your best here 0:45.0 Your Easy record 0:45.0" in visit(race="easy-2027-03-01").text
    page = visit(level="5x5_2state_12")
    before = page.board
    page.click("Redo")
    assert (str(before), page.board) == (seen["level"], before.press(2, 2))


def test_a_portal_database_keeps_its_saves_and_ranks(tmp_path):
    store = PortalStore(Path(shutil.copy(FIXTURES / "portal.db", tmp_path)))
    stored = store.get("ada", "lightsout.progress")
    assert stored == BROWSERS["ada"]["storage"]["lightsout.copy.1.user:ada"]
    assert json.loads(save_text(read_save(stored).progress)) == json.loads(stored)
    rank, rows = store.ranking("default", "ada")
    assert (rank, [row["playerName"] for row in rows]) == (2, ["Zoë", "Ada"])


def test_play_logs_keep_every_attempt(levels):
    attempts, skipped = read_logs(FIXTURES / "logs")
    assert (len(attempts), skipped) == (22, [])
    table = funnel(attempts, read_classic(levels))
    assert table.current.all()
    assert (table.tried.tolist(), table.won.tolist()) == ([2] * 11, [2] * 10 + [0])
