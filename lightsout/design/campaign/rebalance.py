"""A draft of `economy.toml`: its numbers, changed one at a time and saved among its comments."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import tomlkit

from lightsout.campaign import Campaign
from lightsout.campaign.economy import USUAL_SHOP, WARES
from lightsout.errors import InputError, located
from lightsout.formats.campaign_file import read_campaign
from lightsout.formats.economy_file import MAX_BYTES, parse_economy
from lightsout.formats.files import read_toml_text, write_atomically

Key: TypeAlias = tuple[str | int, ...]  # the way to a number in the file


class Setting(NamedTuple):
    group: str
    label: str
    key: Key
    value: int
    most: int  # where its slider usually ends
    step: int = 1
    least: int = 0


def settings(campaign: Campaign) -> Iterator[Setting]:
    """The economy's numbers. A ware whose price is 0 is not on sale."""
    economy, group = campaign.economy, "Hints and skips"
    yield Setting(group, "Hint", ("hint_price",), economy.hint_price, 500, 5, 5)
    yield Setting(group, "Skip", ("skip_price",), economy.skip_price, 2500, 25, 25)
    failures = economy.failures_to_skip
    yield Setting(group, "Failures to skip", ("failures_to_skip",), failures, 9, least=1)
    group = "Bonus coins"
    for n, coins in enumerate(economy.star_coins):
        yield Setting(group, "★" * (n + 1), ("star_coins", n), coins, 400, 5)
    yield Setting(group, "Perfect", ("perfect_coins",), economy.perfect_coins, 400, 5)
    for stars, reward in economy.milestones.items():
        key = "milestones", str(stars), "coins"
        yield Setting("Coins for total stars", f"{stars} stars", key, reward.coins, 4000, 50)
    group = "XP"
    yield Setting(group, "First win", ("first_win_xp",), economy.first_win_xp, 1000, 10)
    for n, percent in enumerate(economy.star_xp_percent):
        yield Setting(group, f"{'★' * (n + 1)} adds %", ("star_xp_percent", n), percent, 300, 5)
    yield Setting(group, "Curve", ("xp_curve",), economy.xp_curve, 20, least=1)
    yield from _pack_settings(campaign)
    for ware in WARES:
        price, is_cheap = economy.shop.get(ware, 0), USUAL_SHOP.get(ware, 1000) < 500
        most, step = (1000, 10) if is_cheap else (8000, 50)
        yield Setting("Shop", ware, ("shop", ware), price, most, step)


def _pack_settings(campaign: Campaign) -> Iterator[Setting]:
    for pack in campaign.packs:
        terms, at = campaign.economy.packs[pack.number], ("packs", str(pack.number))
        name, reward = pack.title, terms.reward.coins
        yield Setting("Coins a level", name, (*at, "coins"), terms.coins, 600, 5)
        yield Setting("Coins for a whole pack", name, (*at, "reward", "coins"), reward, 4000, 50)
        yield Setting("XP a level", name, (*at, "xp"), terms.xp, 3000, 50)
        for n, way in enumerate(terms.unlock):
            key = (*at, "unlock", n, "value")
            if way.type == "coinPurchase":
                yield Setting("Opens for coins", name, key, way.value, 4000, 50, 50)
            elif way.type == "playerLevel":
                yield Setting("Opens at player level", name, key, way.value, 150, least=1)
            elif way.type == "packCompleted":
                most = len(campaign.packs[way.value - 1].levels)
                key = (*at, "unlock", n, "levels")
                yield Setting("Opens after levels", name, key, way.levels or most, most, least=1)


class Rebalance:
    """`saved` is the campaign of a `levels` folder, and `draft` is the same with `changes`."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / "economy.toml"
        self.reload()

    def reload(self) -> None:
        """Read the files again, and drop the changes."""
        self.saved = self.draft = read_campaign(self.path.parent)
        self._text = read_toml_text(self.path, MAX_BYTES)
        self.changes: dict[Key, int] = {}
        self._earlier: list[dict[Key, int]] = []

    def set(self, key: Key, value: int) -> None:
        """Change one number. A star's bonus pushes the others, as more stars never pay less."""
        wanted = self.changes | {key: value}
        if key[0] in ("star_coins", "star_xp_percent"):
            for n, bonus in enumerate(getattr(self.draft.economy, str(key[0]))):
                if n != key[1]:
                    wanted[key[0], n] = min(bonus, value) if n < int(key[1]) else max(bonus, value)
        saved = {setting.key: setting.value for setting in settings(self.saved)}
        before = self.changes
        self._use({key: value for key, value in wanted.items() if value != saved[key]})
        self._earlier.append(before)

    @property
    def can_undo(self) -> bool:
        return bool(self._earlier)

    def undo(self) -> None:
        self._use(self._earlier.pop())

    def save(self) -> None:
        """Write the changed numbers alone. Edits made to the file meanwhile are never lost."""
        if read_toml_text(self.path, MAX_BYTES) != self._text:
            raise InputError(
                f"{self.path} has changed since it was read, so nothing was saved. "
                "Reload reads it again, and drops the changes made here"
            )
        write_atomically({self.path: _changed(self._text, self.changes)})
        self.reload()

    def _use(self, changes: dict[Key, int]) -> None:
        """The draft is read from the very text that `save` would write."""
        with located(self.path):
            economy = parse_economy(_changed(self._text, changes))
        self.changes, self.draft = changes, Campaign(self.saved.packs, economy)


def _changed(text: str, changes: Mapping[Key, int]) -> str:
    document: Any = tomlkit.parse(text)
    for (*way, last), value in changes.items():
        if way == ["shop"] and "shop" not in document:
            document["shop"] = dict(USUAL_SHOP)
        place = document
        for part in way:
            if isinstance(part, str) and part not in place:
                place[part] = tomlkit.inline_table()
            place = place[part]
        if way == ["shop"] and not value:
            del place[last]
        else:
            place[last] = value
    return tomlkit.dumps(document)
