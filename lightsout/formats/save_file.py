"""A player's progress as text, and what can be rescued from a damaged copy."""

import json
import re
from collections.abc import Collection
from typing import Any, Literal, NamedTuple

import msgspec

from lightsout.formats.bundle_file import BUNDLE_TIERS
from lightsout.formats.files import KIB, is_too_deep
from lightsout.play import race
from lightsout.play.progress import Progress
from lightsout.play.rating import History
from lightsout.scoring import MAX_STARS

FORMAT = 1
MAX_LENGTH = 256 * KIB
# Well under that, because other devices' imports are merged in too. See `is_too_full`.
MAX_AFTER_IMPORT = 32 * KIB

# A classic level's id has the same form as a pack level's.
_STAR_ENTRY = re.compile(r'"([a-z0-9_-]{1,32}_[a-z0-9]{1,8})"\s*:\s*([1-3])(?!\d)')


class Reading(NamedTuple):
    """`progress` is all that could be read, whatever the save's condition.

    `owner` is the stamp of the account that wrote it. Only a save at the portal has one.
    """

    progress: Progress
    condition: Literal["sound", "damaged", "newer"]
    owner: str = ""


def save_text(progress: Progress, owner: str = "") -> str:
    """Write a save. At the portal it names its `owner`, so that no other account takes it."""
    document = {"stars": {}, **progress.document, "format": FORMAT}
    if owner:
        document["owner"] = owner
    return json.dumps(document, sort_keys=True, separators=(",", ":"))


def read_save(text: str | None) -> Reading:
    """Read a save. It never fails: None is a new player, and a bad save gives up what it can."""
    if not text:
        return Reading(Progress(), "sound")
    document = _parse(text)
    version = (document or {}).get("format")
    if document and version is None and document.keys() & {"levelStars", "completedLevels"}:
        return _read_original(document)
    fields = dict(document or _parse_truncated(text))
    stamp = fields.pop("owner", "")
    owner = stamp if isinstance(stamp, str) else ""
    if type(version) is int and version > FORMAT:
        return Reading(_loose_stars(text), "newer", owner)
    whole = document is not None and version == FORMAT
    fields.pop("format", None)
    stars = fields.pop("stars", {})
    kept = _valid_stars(stars)
    progress = Progress(fields | ({"stars": kept} if kept else {}))
    if whole and _are_sound(stars):
        return Reading(progress, "sound", owner)
    # Without a version nothing says that the other fields are ours.
    rescued = progress if version == FORMAT or document is None else Progress()
    return Reading(rescued.merge(_loose_stars(text)), "damaged", owner)


def is_of_this_game(progress: Progress, pack_ids: Collection[str] = ()) -> bool:
    """Whether it holds progress in any mode of the game. Any JSON can say "format"."""
    campaign = progress.section("campaign")
    return bool(
        progress.total_score
        or progress.pack_stars(pack_ids)
        or "steps" in progress.section("learn")
        or History.of(progress).rating.boards
        or any(race.record(progress, tier) for tier in BUNDLE_TIERS)
        or ("format" in campaign and campaign.keys() & {"stars", "failures"})
    )


def is_too_full(progress: Progress, level_ids: Collection[str]) -> bool:
    """Whether an import may not leave this. Stars for `level_ids` are free: play could win them."""
    stars = {k: n for k, n in progress.section("stars").items() if k not in level_ids}
    return len(save_text(Progress({**progress.document, "stars": stars}))) > MAX_AFTER_IMPORT


def _read_original(document: dict[str, Any]) -> Reading:
    """The original game's save. Its older form lists the levels won, and knows of no stars."""
    listed, stars = document.get("completedLevels"), document.get("levelStars", {})
    won = {level: 1 for level in listed if type(level) is str} if type(listed) is list else {}
    won |= _valid_stars(stars)
    progress = Progress({"stars": won} if won else {})
    return Reading(progress, "sound" if _are_sound(stars) else "damaged")


def _parse(text: str) -> dict[str, Any] | None:
    if len(text) > MAX_LENGTH or is_too_deep(text):
        return None
    try:
        decoder = msgspec.json.Decoder(dict[str, Any], float_hook=_number)
        return decoder.decode(text.lstrip("\ufeff"))
    except (msgspec.DecodeError, RecursionError, UnicodeError):
        return None


def _number(text: str) -> float:
    """Some tools write 3 as 3.0, which would replace it in a merge, and then count for nothing."""
    value = msgspec.json.decode(text, type=float)  # refuses one that is out of range
    return int(value) if value.is_integer() and abs(value) < 2**53 else value


def _parse_truncated(text: str) -> dict[str, Any]:
    """Drop the entry that was cut short, and close the objects that were open."""
    head = text[:MAX_LENGTH].rpartition(",")[0]
    return _parse(head + "}" * (head.count("{") - head.count("}"))) or {}


def _valid_stars(stars: Any) -> dict[str, int]:
    entries = stars.items() if isinstance(stars, dict) else ()
    return {level: n for level, n in entries if type(n) is int and 1 <= n <= MAX_STARS}


def _are_sound(stars: Any) -> bool:
    won = sum(n != 0 for n in stars.values()) if isinstance(stars, dict) else None
    return len(_valid_stars(stars)) == won


def _loose_stars(text: str) -> Progress:
    found = {level: int(n) for level, n in sorted(_STAR_ENTRY.findall(text))}
    return Progress({"stars": found} if found else {})
