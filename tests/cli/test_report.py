import subprocess
import sys

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import sync_playwright
from typer.testing import CliRunner

from lightsout.cli import app
from tests.browser.chromium import launch

NAME = "<script>alert(1)</script><img src=x> $a_b$ **{bold}**"
PACK = f"""id,board,optimal,<b>Best
{NAME},0100/1110/0100/0000,2,9
corner,1000/0000/0000/0000,4
turned,0000/0010/0111/0010,1
"""


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """A report, made beside a stray module."""
    folder = tmp_path_factory.mktemp("report")
    (folder / "<i>{pack}.csv").write_text(PACK)
    (folder / "pandas.py").write_text("raise SystemExit")
    done = subprocess.run(
        [sys.executable, "-P", "-m", "lightsout", "report", "<i>{pack}.csv", "-o", "out/a.html"],
        cwd=folder,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return done, folder / "out/a.html"


def test_the_command_sums_up_and_writes_one_file_without_paths(made):
    done, path = made
    assert "3 levels, 3 flagged: unsolvable 1, wrong par 1, duplicate 1." in done.stdout
    assert list(path.parent.iterdir()) == [path]
    for machine_path in (path.parent.parent, sys.prefix, "://localhost", "https://"):
        assert str(machine_path) not in path.read_text()


def test_the_page_stands_alone_and_names_stay_text(made):
    url, requests = made[1].as_uri(), []
    with sync_playwright() as playwright:
        page = launch(playwright).new_page(viewport={"width": 360, "height": 640})
        page.on("request", lambda request: requests.append(request.url))
        page.goto(url)
        assert page.locator("h1").inner_text() == "<i>{pack}.csv"
        assert page.get_by_role("cell", name=NAME, exact=True).count() == 1
        assert page.locator("script").count() == 0
        assert page.evaluate("[...document.images].map(i => i.naturalWidth > 0)") == [True] * 3
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        assert "score economy" not in page.inner_text("main")
        assert "these columns were ignored: '<b>Best'" in page.inner_text("main")
        assert "planted" not in page.inner_text("main")
        assert Axe().run(page).response["violations"] == []
    assert [request for request in requests if not request.startswith("data:")] == [url]


def test_without_a_source_the_classic_levels_and_their_scores_are_audited(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # Drawing would take most of the time.
    monkeypatch.setattr("lightsout.design.analysis.report._output_html", lambda _value: None)
    assert "180 levels" in CliRunner().invoke(app, ["report"]).stdout
    page = (tmp_path / "audit.html").read_text("utf-8")
    assert "The classic levels" in page and "score economy" in page


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["bad.csv"], "bad.csv: line 3: row 1, column 2 is 'x'"),
        (["missing.csv"], "missing.csv: cannot be read"),
        (["bad.csv", "-o", "bad.csv"], "would replace its source"),
    ],
)
def test_bad_input_leaves_every_file_as_it_was(tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    files = {"bad.csv": PACK.replace("1000/", "1x00/"), "audit.html": "an earlier report"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    result = CliRunner().invoke(app, ["report", *arguments])
    assert result.exit_code == 2
    assert message in result.stderr
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == files
