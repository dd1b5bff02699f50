"""`levels/economy.toml`: prices, rewards, and what opens each pack."""

import re
from pathlib import Path
from typing import Annotated, Any, TypeAlias, TypeVar

import msgspec

from lightsout.campaign.economy import (
    USUAL_SHOP,
    WARES,
    Economy,
    Lesson,
    PackTerms,
    PowerUp,
    Reward,
    Theme,
    Ware,
)
from lightsout.campaign.level import Unlock, UnlockType
from lightsout.errors import InputError, located
from lightsout.formats.files import (
    KIB,
    Amount,
    Name,
    Strict,
    check_format,
    converted,
    decode_toml,
    read_game_text,
)

FORMAT = 1
MAX_BYTES = 64 * KIB
MAX_ID = 99_999_999  # of a level

Positive: TypeAlias = Annotated[int, msgspec.Meta(ge=1, le=1_000_000)]
T = TypeVar("T")


class StoredUnlock(Strict):
    type: UnlockType
    value: Annotated[int, msgspec.Meta(ge=0, le=MAX_ID)] = 0
    levels: Amount = 0

    def __post_init__(self) -> None:
        if bool(self.value) == (self.type in ("always", "premium")):
            raise InputError(f"{self.type} {'takes no' if self.value else 'needs a'} value")
        if self.levels and self.type != "packCompleted":
            raise InputError("only packCompleted takes levels")


Ways: TypeAlias = Annotated[tuple[StoredUnlock, ...], msgspec.Meta(min_length=1)]  # any will do


class _Reward(Strict):
    xp: Amount = 0
    coins: Amount = 0
    power_ups: dict[PowerUp, Positive] = msgspec.field(default_factory=dict)
    unlocks: tuple[PowerUp, ...] = ()
    themes: tuple[Theme, ...] = ()
    badges: tuple[Name, ...] = ()
    titles: tuple[Name, ...] = ()
    borders: tuple[Name, ...] = ()
    lessons: tuple[Lesson, ...] = ()


class _Pack(Strict):
    xp: Amount
    coins: Amount
    unlock: Ways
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
    level_rewards: dict[str, Any] = msgspec.field(default_factory=dict)
    milestones: dict[str, Any] = msgspec.field(default_factory=dict)
    shop: dict[Any, Any] = msgspec.field(default_factory=USUAL_SHOP.copy)


def read_economy(path: Path) -> Economy:
    text = read_game_text(path, MAX_BYTES)
    with located(path):
        return parse_economy(text)


def parse_economy(text: str) -> Economy:
    return economy_from(decode_toml(text.replace("\N{NO-BREAK SPACE}", " ")))


def economy_from(document: dict[str, Any]) -> Economy:
    check_format(document.get("format", FORMAT), FORMAT)
    stored = converted(document, _Economy)
    for name in ("star_xp_percent", "star_coins"):
        if list(steps := getattr(stored, name)) != sorted(steps):
            raise InputError(f"{name}: more stars must never pay less")
    fields = msgspec.structs.asdict(stored)
    fields["shop"] = _shop(stored.shop)
    fields["packs"] = {
        number: PackTerms(pack.xp, pack.coins, unlocks(pack.unlock), _reward(pack.reward))
        for number, pack in _numbered(stored.packs, "packs", _Pack).items()
    }
    for name in ("level_rewards", "milestones"):
        fields[name] = {n: _reward(r) for n, r in _numbered(fields[name], name, _Reward).items()}
    del fields["format"]
    return Economy(**fields)


def unlocks(stored: Ways) -> tuple[Unlock, ...]:
    return tuple(Unlock(way.type, way.value, way.levels) for way in stored)


def _shop(table: dict[str, Any]) -> dict[Ware, int]:
    if strange := [name for name in table if name not in WARES]:
        raise InputError(f"shop.{strange[0]}: the shop can sell only {', '.join(WARES)}")
    return {
        ware: converted(table[ware], Positive, f"shop.{ware}") for ware in WARES if ware in table
    }


def _numbered(table: dict[str, Any], name: str, schema: type[T]) -> dict[int, T]:
    entries = {}
    for key, value in table.items():
        with located(f"{name}.{key}"):
            if not re.fullmatch("[1-9][0-9]{0,7}", key):
                raise InputError("the key must be a whole number from 1")
            entries[int(key)] = converted(value, schema)
    return entries


def _reward(stored: _Reward) -> Reward:
    return Reward(**msgspec.structs.asdict(stored))
