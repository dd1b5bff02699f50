"""`levels/economy.toml`: prices, rewards, and what opens each pack."""

import re
from pathlib import Path
from typing import Annotated, Any, TypeAlias, TypeVar

import msgspec

from lightsout.campaign.economy import Economy, Lesson, PackTerms, PowerUp, Reward, Theme
from lightsout.campaign.level import Unlock, UnlockType
from lightsout.errors import InputError, located
from lightsout.formats.files import KIB, decode_toml, read_toml_text

FORMAT = 1
MAX_BYTES = 64 * KIB

Amount: TypeAlias = Annotated[int, msgspec.Meta(ge=0, le=1_000_000)]
Positive: TypeAlias = Annotated[int, msgspec.Meta(ge=1, le=1_000_000)]
Name: TypeAlias = Annotated[str, msgspec.Meta(min_length=1, max_length=40)]
T = TypeVar("T")

_PLAIN_TYPES = {"int": "a whole number", "str": "text", "bool": "true or false", "array": "a list"}


class Strict(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    """A misspelt field is an error, never a silent default."""


class StoredUnlock(Strict):
    type: UnlockType
    value: Amount = 0
    levels: Amount = 0


class _Reward(Strict):
    xp: Amount = 0
    coins: Amount = 0
    power_ups: dict[PowerUp, Positive] = {}
    unlocks: tuple[PowerUp, ...] = ()
    themes: tuple[Theme, ...] = ()
    badges: tuple[Name, ...] = ()
    titles: tuple[Name, ...] = ()
    borders: tuple[Name, ...] = ()
    lessons: tuple[Lesson, ...] = ()


class _Pack(Strict):
    xp: Amount
    coins: Amount
    unlock: list[StoredUnlock]
    reward: _Reward = msgspec.field(default_factory=_Reward)


class _Economy(Strict):
    format: int
    hint_price: Positive
    skip_price: Positive
    failures_to_skip: Annotated[int, msgspec.Meta(ge=1, le=9)]
    first_win_xp: Amount
    star_xp_percent: tuple[Amount, Amount, Amount]
    star_coins: tuple[Amount, Amount, Amount]
    perfect_coins: Amount
    xp_curve: Positive
    packs: dict[str, Any]
    level_rewards: dict[str, Any] = {}
    milestones: dict[str, Any] = {}


def read_economy(path: Path) -> Economy:
    text = read_toml_text(path, MAX_BYTES)
    with located(path):
        return parse_economy(text)


def parse_economy(text: str) -> Economy:
    document = decode_toml(text)
    if (version := str(document.get("format", FORMAT))) != str(FORMAT):
        raise InputError(f"this is format {version[:20]}, and this release reads up to {FORMAT}")
    stored = converted(document, _Economy)
    for name in ("star_xp_percent", "star_coins"):
        if list(steps := getattr(stored, name)) != sorted(steps):
            raise InputError(f"{name}: more stars must never pay less")
    packs = {}
    for number, pack in _numbered(stored.packs, "packs", _Pack).items():
        with located(f"packs.{number}"):
            packs[number] = PackTerms(
                pack.xp, pack.coins, unlocks(pack.unlock), _reward(pack.reward)
            )
    rewards = {
        name: {n: _reward(r) for n, r in _numbered(getattr(stored, name), name, _Reward).items()}
        for name in ("level_rewards", "milestones")
    }
    fields: dict[str, Any] = msgspec.structs.asdict(stored) | rewards | {"packs": packs}
    del fields["format"]
    return Economy(**fields)


def converted(value: object, schema: type[T]) -> T:
    """`value` checked against `schema`, with the field at fault named first."""
    try:
        return msgspec.convert(value, schema, strict=False)
    except msgspec.ValidationError as error:
        cause, _, place = str(error).partition(" - at `$.")
        cause = re.sub(r"`(\w+)(?: \| null)?`", lambda m: _PLAIN_TYPES.get(m[1], m[0]), cause)
        raise InputError(f"{place.rstrip('`')}: {cause}" if place else cause) from None


def unlocks(stored: list[StoredUnlock]) -> tuple[Unlock, ...]:
    if not stored:
        raise InputError("unlock: give at least one way in")
    for way in stored:
        if bool(way.value) == (way.type in ("always", "premium")):
            raise InputError(f"unlock: {way.type} {'takes no' if way.value else 'needs a'} value")
        if way.levels and way.type != "packCompleted":
            raise InputError("unlock: only packCompleted takes levels")
    return tuple(Unlock(way.type, way.value, way.levels) for way in stored)


def _numbered(table: dict[str, Any], name: str, schema: type[T]) -> dict[int, T]:
    entries = {}
    for key, value in table.items():
        with located(f"{name}.{key}"):
            if not (key.isascii() and key.isdigit() and len(key) < 7) or key.startswith("0"):
                raise InputError("the key must be a whole number from 1")
            entries[int(key)] = converted(value, schema)
    return entries


def _reward(stored: _Reward) -> Reward:
    return Reward(**msgspec.structs.asdict(stored))
