"""Reads all that the game would read from a `levels` folder, so that no player meets a fault."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from lightsout.errors import InputError
from lightsout.formats.bundle_file import BUNDLE_TIERS, Bundle, BundleTier, read_bundles
from lightsout.formats.campaign_file import read_campaign
from lightsout.formats.pack_file import read_classic, read_packs


def check_playable(folder: Path, *, races: bool = True) -> None:
    """Raise InputError for the first faulty file. Pars are for `lightsout levels check`."""
    read_classic(folder)
    read_packs(folder)
    read_campaign(folder)
    if races:
        check_race_lengths(folder / "races", check_bundles(folder / "races"))


def check_bundles(folder: Path) -> Mapping[BundleTier, Sequence[Bundle]]:
    """The bundles of a folder, every one of which has been read."""
    return {tier: tuple(bundles) for tier, bundles in read_bundles(folder).items()}


def check_race_lengths(folder: Path, tiers: Mapping[BundleTier, Sequence[Bundle]]) -> None:
    """Refuse a tier that has lost whole lines, which would change every day's race.

    puzzlegen.cfg builds its tiers to one length. Races without one may have any lengths.
    """
    if not (folder / "puzzlegen.cfg").exists():
        return
    longest = max(map(len, tiers.values()))
    for tier in BUNDLE_TIERS:
        length = len(tiers.get(tier, ()))
        if length < longest and (folder / f"{tier}.jsonl").exists():
            raise InputError(
                f"{folder / tier}.jsonl: it has {length:,} of the {longest:,} races that another "
                "tier has, so it seems cut short; restore it or run: lightsout levels build --races"
            )
