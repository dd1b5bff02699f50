"""What `lightsout levels check` finds in a `levels` folder: a line for each fault."""

from dataclasses import replace
from itertools import zip_longest
from pathlib import Path

from lightsout.design.building.checks import faults, pack_faults
from lightsout.design.building.curves_file import curves_path
from lightsout.design.building.generator import build_set
from lightsout.design.building.pack_source_file import source_path
from lightsout.design.building.saving import pack_of
from lightsout.design.building.sources import read_sources
from lightsout.errors import InputError, located
from lightsout.formats.bundle_file import read_bundles
from lightsout.formats.level_file import read_classic, set_path
from lightsout.formats.pack_file import pack_path, read_packs
from lightsout.formats.playable import check_race_lengths
from lightsout.packs import Pack


def check_classic(folder: Path) -> list[str]:
    curves, problems = read_sources(folder).curves, []
    for variant, level_set in read_classic(folder).items():
        with located(curves_path(folder)):
            fresh = build_set(curves, variant)
        found = list(faults(level_set, curves)) or _differences(level_set, fresh, "curves.toml")
        problems += [f"{set_path(folder, variant)}: {fault}" for fault in found]
    return problems


def check_packs(folder: Path) -> list[str]:
    """A built pack with no source, such as one that a friend sent, is only solved."""
    packs, curves, fresh = read_packs(folder), read_sources(folder, classic=False).curves, {}
    for name in curves.packs:
        with located(source_path(folder, name)):
            fresh[name] = pack_of(curves, name)
    problems = [f"{source_path(folder, n)}: it has not been built" for n in fresh if n not in packs]
    for name, pack in packs.items():
        with located(pack_path(folder, name)):
            found = list(pack_faults(pack))
        if not found and name in fresh:
            found = _differences(pack, fresh[name], f"{name}.toml")
        problems += [f"{pack_path(folder, name)}: {fault}" for fault in found]
    return problems


def check_races(folder: Path) -> list[str]:
    problems = []
    tiers = read_bundles(folder / "races")
    try:
        check_race_lengths(folder / "races", tiers)
    except InputError as fault:
        problems.append(str(fault))
    for bundles in tiers.values():
        for index in range(len(bundles)):
            try:
                bundles[index]  # taking a line proves its pars
            except InputError as fault:
                problems.append(str(fault))
    return problems


def _differences(stored: Pack, fresh: Pack, source: str) -> list[str]:
    if replace(stored, levels=fresh.levels) != fresh:
        return [f"its title, description, rules or stars are not those that {source} builds"]
    return [
        f"level {number}: it is not the board that {source} builds"
        for number, (level, wanted) in enumerate(zip_longest(stored.levels, fresh.levels), 1)
        if level != wanted
    ]
