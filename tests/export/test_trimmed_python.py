"""The zip has only the modules that importing the game loads. This plays on, to catch late ones."""

import ast
import base64
import json
import random
import re
import shutil
import subprocess
from html import unescape
from pathlib import Path
from zipfile import ZipFile

import pytest

from lightsout import Board, Cube, Hexagons, Rules, Triangles
from lightsout.export.downloads import download, find_node, pyodide_in
from lightsout.export.tracer import late_imports
from lightsout.formats.links import board_link
from lightsout.ui import Game
from tests.browser.player import LOCAL_SAVE, UNLOCKING, save_with
from tests.test_layout import STAR
from tests.ui.fake_page import FakePage, _visible

HERE = Path(__file__).parent
LAYOUTS = Hexagons((3, 4, 5, 4, 3)), Triangles(3), Cube(1), STAR
EVERYTHING = {LOCAL_SAVE: save_with(UNLOCKING, campaign={"stars": dict.fromkeys(range(1, 51), 3)})}


class Worker:
    """What FakePage needs of a widget."""

    def __init__(self, process):
        self._process = process

    def _handle_custom_msg(self, content, _buffers):
        print(json.dumps(content), file=self._process.stdin, flush=True)
        self.send(json.loads(self._process.stdout.readline()))


@pytest.fixture(scope="module")
def worker(game_zip, tmp_path_factory):
    folder = tmp_path_factory.mktemp("unpacked")
    with ZipFile(game_zip) as archive:
        archive.extractall(folder)
    starter = HERE.parent.parent / "lightsout/ui/hosts/scripts/python.js"
    node = find_node()[0], "--wasm-tiering-budget=30000000"  # optimise only the hottest code
    command = [*node, HERE / "bridge.mjs", folder, pyodide_in(download())]
    command.append(shutil.copy(starter, folder / "python.mjs"))
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, encoding="utf-8") as process:
        yield Worker(process)


def at(game, link):
    page = FakePage(game, dict(EVERYTHING))
    page.visit(link)
    return page


def test_every_campaign_level_gives_the_hint_that_it_gives_here(worker):
    pages = [at(game, {}) for game in (worker, Game())]
    for number in range(1, 51):
        for page in pages:
            page.visit({"campaign": str(number)})
            page.click("Play")
            page.press((0, 1))
            if page.button("Hint"):
                page.click("Hint")
        assert pages[0].text == pages[1].text
        assert "went wrong" not in pages[0].text


def test_an_import_inside_a_function_is_shipped_unless_it_is_listed_as_the_designers():
    source = b"""
import json
class Mode:
    def open(self):
        if self:
            from lightsout.new import Thing
        import chardet
        import numpy as np
"""
    found = set(map(ast.unparse, late_imports(ast.parse(source))))
    assert found == {"from lightsout.new import Thing", "import numpy as np"}


@pytest.mark.parametrize("lit_only", [False, True])
@pytest.mark.parametrize("layout", LAYOUTS, ids=lambda layout: type(layout).__name__)
def test_a_shared_board_of_any_layout_gives_the_hint_that_it_gives_here(worker, layout, lit_only):
    link = board_link(Board.dark(Rules.on(layout)).after(0).after(4))
    link |= {"lit-only": "1"} if lit_only else {}
    pages = [at(game, link) for game in (worker, Game())]
    for page in pages:
        page.click("Hint")
    assert pages[0].soup.select(".lo-cell") == pages[1].soup.select(".lo-cell") != []


def test_random_clicks_on_every_screen_meet_no_fault(worker):
    page, rng, seen = at(worker, {}), random.Random(1), set()
    for step in range(500):
        if step % 12 == 0:
            page.visit({})
        if step % 150 == 0:
            page.greet(rng.choice(["ada", "ben"]))
        page.fire_timers()
        seen.update(re.findall(r'<main [^>]*data-key="(\w+)"', html := _visible(page.html)))
        buttons = re.findall(r'<button ([^>]*data-action="(.*?)"[^>]*)>', html)
        keys = [key for tag, key in buttons if not re.search("lo-cell|aria-disabled", tag)]
        keys += [key for tag, key in buttons if "lo-cell" in tag][:4]
        page.send(type="act", key=unescape(rng.choice(keys)))
        assert "went wrong" not in page.text
    assert len(seen) >= 10, seen


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (save_with({"4x4_2state_01": 1}).encode("utf-16"), "added to"),
        (save_with({"4x4_2state_02": 1}).encode("utf-16-le"), "added to"),
        (b"caf\xe9", "not a Lights Out save"),
        (b'{"a":' + b"[" * 200_000, "not a Lights Out save"),
    ],
    ids=["utf-16", "utf-16-le", "cp1252", "deep"],
)
def test_importing_odd_files(worker, content, said):
    page = at(worker, {"screen": "saves", "dialog": "import"})
    page.click("Choose a file", text=f"{base64.b64encode(content).decode()} mine.json")
    assert said in page.text
