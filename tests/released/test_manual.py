"""What the released manual shows is still there. make_manual.py listed it."""

import json
from pathlib import Path

import pytest
from typer.main import get_command

from lightsout import cli
from lightsout.cli import puzzlegen

SHOWN = json.loads((Path(__file__).with_name("fixtures") / "manual.json").read_bytes())
APPS = {"lightsout": cli.app, "puzzlegen": puzzlegen.app}


@pytest.mark.parametrize("module", SHOWN["names"])
def test_its_names_import(module):
    names = SHOWN["names"][module].split()
    found = __import__(module, fromlist=names)
    assert [name for name in names if not hasattr(found, name)] == []


@pytest.mark.parametrize("line", SHOWN["flags"])
def test_its_commands_keep_their_flags(line):
    program, *words = line.split()
    command = get_command(APPS[program])
    for word in words:
        command = command.get_command(None, word)
    flags = {flag for parameter in command.params for flag in parameter.opts}
    assert set(SHOWN["flags"][line].split()) <= flags
