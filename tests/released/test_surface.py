"""Programs written for the release keep working: its names, parameters, flags and routes stand."""

import compileall
import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import lightsout
from lightsout.moves import MOVES
from tests.released import surface

RELEASED = json.loads(Path(__file__).with_name("surface.json").read_bytes())


def takes_the_same_calls(old, new):
    in_order = [parameter for parameter in old if not parameter.startswith(("keyword ", "**"))]
    by_name = {parameter.removeprefix("keyword ") for parameter in old}
    today = [parameter.removeprefix("keyword ") for parameter in new]
    # A parameter that was required may have gained a default.
    relaxed = [p.split("=")[0] if p.split("=")[0] in by_name else p for p in today]
    return (
        relaxed[: len(in_order)] == in_order
        and not any(parameter.startswith("keyword ") for parameter in new[: len(in_order)])
        and by_name <= set(relaxed)
        and all("=" in added or "*" in added for added in set(relaxed) - by_name)
    )


@pytest.mark.parametrize(
    ("new", "expected"),
    [
        (["a=0", "b=1", "c=2", "d=3"], True),
        (["b=1", "a", "keyword c=2"], False),
        (["a", "b=2", "keyword c=2"], False),
        (["a", "keyword b=1", "keyword c=2"], False),
        (["a", "b=1"], False),
        (["a", "b=1", "keyword c=2", "keyword d"], False),
    ],
)
def test_the_comparison_of_signatures(new, expected):
    assert takes_the_same_calls(["a", "b=1", "keyword c=2"], new) == expected


@pytest.mark.parametrize("name", RELEASED["names"])
def test_a_released_name_keeps_its_members_and_parameters(name):
    thing = surface.find(name)
    today = surface.describe(thing)
    for member, old in RELEASED["names"][name].items():
        assert member in today or hasattr(thing, member), f"{name} has lost {member}"
        if old is not None:
            new = today.get(member) or surface.parameters(getattr(thing, member, thing))
            assert takes_the_same_calls(old, new), f"{name} {member}: {old} became {new}"


def test_import_star_gives_what_it_gave():
    for path in RELEASED["listed"]:
        module, name = path.split(":")
        found = {}
        exec(f"from {module} import *", found)
        assert name in found, path


def test_every_command_keeps_its_flags_and_their_defaults():
    today = surface.commands()
    for command, flags in RELEASED["commands"].items():
        assert flags.items() <= today[command].items(), command


def test_every_route_is_still_served():
    today = surface.routes()
    for server, patterns in RELEASED["routes"].items():
        assert set(patterns) <= set(today[server])


@pytest.mark.parametrize("old", [old for old in MOVES if ":" in old])
def test_a_moved_name_is_the_same_object(old):
    assert surface.find(f"lightsout.{old}") is surface.find(f"lightsout.{MOVES[old]}")


def test_a_name_that_never_was_is_still_an_error():
    with pytest.raises(ImportError):
        from lightsout.campaign import nothing  # noqa: F401
    with pytest.raises(ModuleNotFoundError):
        import lightsout.design.nothing  # noqa: F401


def test_moves_are_lazy_and_work_from_a_zip_of_bytecode(tmp_path):
    skipped = shutil.ignore_patterns("__pycache__", "design", "gravity", "puzzlegen", "serve")
    copy = shutil.copytree(lightsout.__path__[0], tmp_path / "tree/lightsout", ignore=skipped)
    compileall.compile_dir(copy, legacy=True, quiet=1)
    for source in copy.rglob("*.py"):
        source.unlink()
    archive = shutil.make_archive(tmp_path / "game", "zip", copy.parent)
    script = f"""
import sys; sys.path.insert(0, {archive!r})
import lightsout.campaign, lightsout.moves
assert not [name for name in sys.modules if name.startswith(("lightsout.ui", "pandas"))]
lightsout.moves.MOVES["old_scoring"] = "scoring"
from lightsout.campaign import Level
from lightsout.old_scoring import stars
print(lightsout.__file__.endswith(".pyc"), Level.__name__, stars is lightsout.stars)
"""
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert printed == "True CampaignLevel True\n"
