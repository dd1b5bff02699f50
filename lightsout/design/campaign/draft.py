"""The campaign's packs and its economy as one draft. No level's id ever changes."""

import json
import secrets
from collections.abc import Callable, Mapping
from copy import deepcopy
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

import msgspec

from lightsout.campaign import Campaign
from lightsout.campaign.economy import USUAL_SHOP
from lightsout.design.building.draft import Documents, Draft, json_kind, toml_kind
from lightsout.design.campaign.check import brought_faults
from lightsout.design.campaign.fields import Fields, with_value
from lightsout.errors import InputError, located
from lightsout.formats import campaign_file, economy_file
from lightsout.formats.campaign_file import FORMAT, MAX_LEVELS, assembled, pack_path, pack_text
from lightsout.formats.campaign_level import Line, parse_level, respelt
from lightsout.formats.files import Name, converted
from lightsout.paths import levels_folder

T = TypeVar("T")
Key: TypeAlias = tuple[str | int, ...]  # the way to a number in economy.toml

_ECONOMY = "economy.toml"
_parse_pack = lru_cache(maxsize=32)(campaign_file.parse_pack)
_KINDS = {
    _ECONOMY: toml_kind(economy_file.MAX_BYTES, economy_file.parse_economy),
    "campaign/pack-*[0-9].json": json_kind(
        campaign_file.MAX_BYTES, lambda text: _parse_pack(text, 0), pack_text
    ),
}
_NEW_LEVEL = {
    "title": "New level",
    "description": "Turn every light off.",
    "board": ["##...", "#.#..", ".###.", "..#.#", "...##"],
    "objective": {"type": "clearAllBlocks"},
    "moveLimit": 10,
    "twoStars": [{"type": "movesRemaining", "value": 3}],
    "threeStars": [{"type": "movesRemaining", "value": 5}],
    "run": "a1 c3 e5",
}


class CampaignDraft(Draft):
    """A level may be faulty while it is edited, but nothing is saved that the game cannot load.

    If the draft `is_checked`, a save must not bring a fault that `levels check` would find either.
    """

    def __init__(self, folder: Path | str | None = None, *, is_checked: bool = True) -> None:
        super().__init__(folder or levels_folder(), _KINDS)
        self._is_checked = is_checked
        self.saved()  # a folder that the game cannot load is refused at once

    def saved(self) -> Campaign:
        return self._campaign_of(self.as_read)

    def drafted(self) -> Campaign:
        """Raises InputError while a level is faulty."""
        return self._campaign_of(self.documents)

    @property
    def packs(self) -> dict[int, Fields]:
        """By number, as their files will have them."""
        numbers = range(1, len(self.documents[_ECONOMY]["packs"]) + 1)
        return {n: self.documents[_name(n)] for n in numbers if _name(n) in self.documents}

    @property
    def levels(self) -> dict[int, Fields]:
        """By id, in the order of play."""
        return {_whole(v["id"]): v for pack in self.packs.values() for v in pack["levels"]}

    def pack_of(self, level_id: int) -> int:
        for number, pack in self.packs.items():
            if any(_whole(level["id"]) == level_id for level in pack["levels"]):
                return number
        raise InputError(f"the campaign has no level {level_id}")

    def fields(self, level_id: int) -> Fields:
        """A copy of a level, with its names spelt the usual way."""
        self.pack_of(level_id)
        return dict(respelt(deepcopy(self.levels[level_id])))

    def set_level(self, fields: Fields) -> None:
        self.pack_of(level_id := _whole(fields["id"]))
        self.edit(self._with_levels({level_id: fields}))

    def set_heading(self, number: int, name: str, text: str) -> None:
        """Change a pack's title or description, or raise InputError."""
        checked = converted(text.strip(), Name if name == "title" else Line)
        self.edit({_name(number): self.packs[number] | {name: checked}})

    def add_level(self, number: int) -> int:
        """Start a level at the end of a pack, which opens after the last one there; its id."""
        pack = self.packs[number]
        if len(pack["levels"]) >= MAX_LEVELS:
            raise InputError(f"a pack holds up to {MAX_LEVELS} levels; start a new pack")
        unlock = [{"type": "levelCompleted", "value": _whole(pack["levels"][-1]["id"])}]
        level = self._new_level() | {"unlock": unlock}
        self.edit({_name(number): pack | {"levels": [*pack["levels"], level]}})
        return _whole(level["id"])

    def add_pack(self) -> int:
        """Start a pack that pays as the last one does and opens after it; its one level's id."""
        last, economy = len(self.packs), deepcopy(self.documents[_ECONOMY])
        if _name(last + 1) in self.documents:
            path = pack_path(self.folder, last + 1)
            raise InputError(f"{path} is in the way: give it [packs.{last + 1}] in {_ECONOMY}")
        pay = {name: economy["packs"][str(last)][name] for name in ("xp", "coins")}
        economy["packs"][str(last + 1)] = pay | {
            "unlock": [{"type": "packCompleted", "value": last}]
        }
        level = self._new_level()
        pack = {"format": FORMAT, "title": "New pack", "description": "", "levels": [level]}
        self.edit({_ECONOMY: economy, _name(last + 1): pack})
        return _whole(level["id"])

    def _new_level(self) -> Fields:
        """Its id is random, since the next free one would be the same in every tool and branch."""
        while (level_id := secrets.randbelow(economy_file.MAX_ID) + 1) in self.levels:
            pass
        return {"id": level_id, **_NEW_LEVEL}

    def remove_level(self, level_id: int) -> None:
        """What it opened now opens as it did. The last pack goes with its only level."""
        number, ways = self.pack_of(level_id), self.levels[level_id].get("unlock", [])
        changed: dict[int, Fields | None] = {}
        for key in self.levels:
            own = (fields := self.fields(key)).get("unlock", [])
            if len(rest := [way for way in own if _awaited(way) != level_id]) < len(own):
                changed[key] = with_value(fields, "unlock", ways and ways + rest)
        documents = self._with_levels(changed | {level_id: None})
        if not documents[_name(number)]["levels"]:
            if number < len(self.packs):
                raise InputError("a pack needs a level, and only the last pack can be removed")
            documents |= {_name(number): None, _ECONOMY: deepcopy(self.documents[_ECONOMY])}
            del documents[_ECONOMY]["packs"][str(number)]
        self.edit(documents)

    def swap(self, first: int, second: int) -> None:
        """What opens a level belongs to its place, so that each level still opens the next."""
        other, levels, changed = {first: second, second: first}, self.levels, {}
        for key in levels:
            own = self.fields(key).get("unlock", [])
            ways = [w | {"value": other[n]} if (n := _awaited(w)) in other else w for w in own]
            if key in other or ways != own:
                changed[key] = with_value(levels[other.get(key, key)], "unlock", ways)
        self.edit(self._with_levels(changed))

    def _with_levels(self, changed: Mapping[int, Fields | None]) -> dict[str, Any]:
        """The packs' documents, with other levels, or none, in the places of these ids."""
        documents = {}
        for number, pack in self.packs.items():
            levels = (changed.get(_whole(level["id"]), level) for level in pack["levels"])
            documents[_name(number)] = pack | {"levels": list(filter(None, levels))}
        return documents

    def set_number(self, key: Key, value: int) -> None:
        """Change a number of the economy, or raise InputError. A price of 0 takes a ware off sale.

        A star's bonus pushes the others, since more stars never pay less.
        """
        place = economy = deepcopy(self.documents[_ECONOMY])
        *way, last = key
        for part in way:
            absent = dict(USUAL_SHOP) if part == "shop" else {}
            place = place[part] if isinstance(part, int) else place.setdefault(part, absent)
        place[last] = value
        if isinstance(last, int):
            place[:] = [(min if n < last else max)(_whole(v), value) for n, v in enumerate(place)]
        elif way == ["shop"] and not value:
            del place[last]
        wanted = self._campaign_of({**self.documents, _ECONOMY: economy}).economy
        is_back = wanted == self.saved().economy  # even if the file leaves that number unsaid
        self.edit({_ECONOMY: self.as_read[_ECONOMY] if is_back else economy})

    def check(self) -> None:
        """Raise InputError if the draft may not be saved."""
        drafted = self.drafted()
        if self._is_checked and (faults := brought_faults(self.saved(), drafted)):
            raise InputError("; ".join(faults))

    def _outputs(self) -> dict[str, str | None]:
        self.check()
        return super()._outputs()

    def _campaign_of(self, documents: Documents) -> Campaign:
        def parsed(path: Path, parse: Callable[[Any], T]) -> T:
            with located(path):
                if (name := path.relative_to(self.folder).as_posix()) not in documents:
                    raise InputError("there is no such file")
                return parse(documents[name])

        return assembled(
            self.folder,
            lambda path: parsed(path, economy_file.economy_from),
            lambda path, number: parsed(path, lambda pack: _parse_pack(json.dumps(pack), number)),
        )


def _name(number: int) -> str:
    return pack_path(Path(), number).as_posix()


def _whole(value: object) -> int:
    """A file may have "3" for 3."""
    return msgspec.convert(value, int, strict=False)


def _awaited(way: Fields) -> int:
    """The id of the level whose win opens this way in, or 0."""
    return _whole(way.get("value", 0)) if way["type"] == "levelCompleted" else 0


def level_fields(level_id: int, folder: Path | None = None) -> Fields:
    """Read a level as its file has it, to edit and hand to `parse_level` or `save_level`."""
    return CampaignDraft(folder).fields(level_id)


def save_level(fields: Fields, folder: Path | None = None) -> None:
    """Replace the level that has this id. Fields that would not load are refused."""
    with located(f"level {fields.get('id')}"):
        parse_level(fields)
    draft = CampaignDraft(folder, is_checked=False)
    draft.set_level(json.loads(json.dumps(fields)))
    draft.save()
