"""The manual's shell examples and links. Its Python examples run as doctests."""

import re
import shlex
from pathlib import Path

import pytest
from typer.main import get_command
from typer.testing import CliRunner

from lightsout import cli
from lightsout.cli import puzzlegen

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
APPS = {"lightsout": cli.app, "puzzlegen": puzzlegen.app}


def commands(page):
    for block in re.findall(r"^```sh\n(.*?)^```", page.read_text("utf-8"), re.M | re.S):
        for line in block.splitlines():
            program, *arguments = shlex.split(line, comments=True)
            if program in APPS:
                yield APPS[program], arguments


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [p for p in PAGES if any(commands(p))], ids=lambda p: p.name)
def test_shell_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("winter.csv").write_text("board\n0100/1110/0100/0000\n")
    Path("levels/races").mkdir(parents=True)
    Path("levels/races/puzzlegen.cfg").write_text("num_puzzles = 5\n")
    for app, arguments in commands(page):
        if arguments[0] in ("play", "export"):  # too slow here, so only the flags are checked
            command = get_command(app).get_command(None, arguments[0])
            command.make_context(arguments[0], arguments[1:])
        else:
            result = CliRunner().invoke(app, arguments)
            assert result.exit_code == 0, (arguments, result.output)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"
