"""Lists the names and flags that a release's manual shows. In a checkout of 1920353:

PYTHONPATH=. python path/to/make_manual.py
"""

import json
import re
from pathlib import Path

from typer.main import get_command

from lightsout import cli
from lightsout.puzzlegen import command as puzzlegen
from tests.released.surface import IMPORT
from tests.test_api import FACADES

manual = "".join(page.read_text("utf-8") for page in (Path("README.md"), *Path().glob("docs/*.md")))
names = {module: set(listed) for module, listed in FACADES.items()}
for module, *imported in IMPORT.findall(manual):
    names.setdefault(module, set()).update(re.findall(r"\w+", "".join(imported)))


def flags(name, command):
    own = (flag for parameter in command.params for flag in parameter.opts)
    yield name, {flag for flag in own if flag.startswith("-") and flag in manual}
    for word, below in getattr(command, "commands", {}).items():
        yield from flags(f"{name} {word}", below)


commands = dict(flags("lightsout", get_command(cli.app)))
commands |= flags("puzzlegen", get_command(puzzlegen.app))
shown = {"names": names, "flags": commands}
text = json.dumps(shown, indent=1, default=lambda words: " ".join(sorted(words)))
Path(__file__).with_name("fixtures").joinpath("manual.json").write_text(text + "\n")
