"""The campaign's packs and its economy as one draft. No level's id ever changes."""

import json
import secrets
from collections.abc import Callable, Mapping
from copy import deepcopy
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

import msgspec

from lightsout.campaign import Campaign
from lightsout.campaign.economy import USUAL_SHOP
from lightsout.design.building.draft import Documents, Draft, json_kind, toml_kind
from lightsout.design.campaign.check import brought_faults
from lightsout.errors import InputError, located
from lightsout.formats import campaign_file
from lightsout.formats.campaign_file import ECONOMY, FORMAT, MAX_LEVELS, parse_pack
from lightsout.formats.campaign_level import MAX_ID, Sentence, parse_level, respelt
from lightsout.formats.files import Name, converted
from lightsout.paths import levels_folder

T = TypeVar("T")
LevelFields: TypeAlias = dict[str, Any]  # a level as its file has it, or a part of one
EconomyKey: TypeAlias = tuple[str | int, ...]  # the way to a number in economy.toml

_LINE_WIDTH = 100
_DEFAULTS = {"states": 2, "wrap": False, "tray": 3, "hold": True, "difficulty": "easy"}
_ALWAYS_WRITTEN = ("title", "description", "difficulty", "twoStars", "threeStars")
_KINDS = {
    ECONOMY: toml_kind(campaign_file.MAX_ECONOMY_BYTES, campaign_file.parse_economy),
    "campaign/pack-*[0-9].json": json_kind(
        campaign_file.MAX_PACK_BYTES, partial(parse_pack, number=0), lambda d: _laid_out(d) + "\n"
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
    def packs(self) -> dict[int, dict[str, Any]]:
        """By number, as their files will have them."""
        numbers = range(1, len(self.documents[ECONOMY]["packs"]) + 1)
        return {n: self.documents[_name(n)] for n in numbers if _name(n) in self.documents}

    @property
    def levels(self) -> dict[int, LevelFields]:
        """By id, in the order of play."""
        return {_whole(v["id"]): v for pack in self.packs.values() for v in pack["levels"]}

    def pack_of(self, level_id: int) -> int:
        for number, pack in self.packs.items():
            if any(_whole(level["id"]) == level_id for level in pack["levels"]):
                return number
        raise InputError(f"the campaign has no level {level_id}")

    def fields(self, level_id: int) -> LevelFields:
        """A copy of a level, with its names spelt the usual way."""
        self.pack_of(level_id)
        return dict(respelt(self.levels[level_id]))

    def set_level(self, fields: LevelFields) -> None:
        self.pack_of(level_id := _whole(fields["id"]))
        self.edit(self._with_levels({level_id: fields}))

    def set_heading(self, number: int, name: str, text: str) -> None:
        """Change a pack's title or description, or raise InputError."""
        checked = converted(text.strip(), Name if name == "title" else Sentence)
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
        last, economy = len(self.packs), deepcopy(self.documents[ECONOMY])
        if _name(last + 1) in self.documents:
            path = self.folder / _name(last + 1)
            raise InputError(f"{path} is in the way: give it [packs.{last + 1}] in {ECONOMY}")
        pay = {name: economy["packs"][str(last)][name] for name in ("xp", "coins")}
        unlock, level = [{"type": "packCompleted", "value": last}], self._new_level()
        economy["packs"][str(last + 1)] = pay | {"unlock": unlock}
        pack = {"format": FORMAT, "title": "New pack", "description": "", "levels": [level]}
        self.edit({ECONOMY: economy, _name(last + 1): pack})
        return _whole(level["id"])

    def _new_level(self) -> LevelFields:
        """Its id is random, since the next free one would be the same in every tool and branch."""
        while (level_id := secrets.randbelow(MAX_ID) + 1) in self.levels:
            pass
        return {"id": level_id, **_NEW_LEVEL}

    def remove_level(self, level_id: int) -> None:
        """What it opened now opens as it did. The last pack goes with its only level."""
        number, ways = self.pack_of(level_id), self.levels[level_id].get("unlock", [])
        changed: dict[int, LevelFields | None] = {}
        for key in self.levels:
            own = (fields := self.fields(key)).get("unlock", [])
            if len(rest := [way for way in own if _awaited(way) != level_id]) < len(own):
                changed[key] = with_value(fields, "unlock", ways and ways + rest)
        documents = self._with_levels(changed | {level_id: None})
        if not documents[_name(number)]["levels"]:
            if number < len(self.packs):
                raise InputError("a pack needs a level, and only the last pack can be removed")
            documents |= {_name(number): None, ECONOMY: deepcopy(self.documents[ECONOMY])}
            del documents[ECONOMY]["packs"][str(number)]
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

    def _with_levels(self, changed: Mapping[int, LevelFields | None]) -> dict[str, Any]:
        """The packs' documents, with other levels, or none, in the places of these ids."""
        documents = {}
        for number, pack in self.packs.items():
            levels = (changed.get(_whole(level["id"]), level) for level in pack["levels"])
            documents[_name(number)] = pack | {"levels": list(filter(None, levels))}
        return documents

    def set_number(self, key: EconomyKey, value: int) -> None:
        """Change a number of the economy, or raise InputError. A price of 0 takes a ware off sale.

        A star's bonus pushes the others, since more stars never pay less.
        """
        place = economy = deepcopy(self.documents[ECONOMY])
        *way, last = key
        for part in way:
            absent = dict(USUAL_SHOP) if part == "shop" else {}
            place = place[part] if isinstance(part, int) else place.setdefault(part, absent)
        place[last] = value
        if isinstance(last, int):
            place[:] = [(min if n < last else max)(_whole(v), value) for n, v in enumerate(place)]
        elif way == ["shop"] and not value:
            del place[last]
        wanted = self._campaign_of({**self.documents, ECONOMY: economy}).economy
        is_back = wanted == self.saved().economy  # even if the file leaves that number unsaid
        self.edit({ECONOMY: self.as_read[ECONOMY] if is_back else economy})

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

        return campaign_file.assembled(
            self.folder,
            lambda path: parsed(path, campaign_file.economy_from),
            lambda path, number: parsed(path, lambda pack: parse_pack(json.dumps(pack), number)),
        )


def value_of(fields: LevelFields, name: str) -> Any:
    """`sparks.every` names a field inside a field, and `objectives` is `objective` with `also`."""
    outer, _, inner = name.partition(".")
    if name == "objectives":
        return [fields["objective"], *fields.get("also", ())] if "objective" in fields else []
    if name in _DEFAULTS:  # a file may have "3" for 3
        default = _DEFAULTS[name]
        return msgspec.convert(fields.get(name, default), type(default), strict=False)
    return (fields.get(outer) or {}).get(inner) if inner else fields.get(name)


def with_value(fields: LevelFields, name: str, value: Any) -> LevelFields:
    """An empty or default value is left out, as in the shipped files."""
    outer, _, inner = name.partition(".")
    if name == "objectives":
        fields = with_value(fields, "objective", value[0] if value else None)
        return with_value(fields, "also", value[1:])
    if inner:
        return with_value(fields, outer, with_value(fields.get(outer) or {}, inner, value))
    is_default = value == _DEFAULTS[name] if name in _DEFAULTS else value in ("", [], {}, None)
    if is_default and name not in _ALWAYS_WRITTEN:
        return {key: kept for key, kept in fields.items() if key != name}
    return fields | {name: value}


def _laid_out(value: Any, key: str = "", indent: str = "") -> str:
    """JSON with a line for each row of a grid, and anything else on one line where it fits."""
    flat, inner = json.dumps(value, ensure_ascii=False), indent + "  "
    has_grid = key in ("board", "locked", "tints", "waves") or '"pattern": ' in flat
    fits = len(f'{indent}"{key}": {flat},') <= _LINE_WIDTH and not has_grid and key != "pattern"
    if fits or not value or not isinstance(value, dict | list | tuple):
        return flat
    if isinstance(value, dict):
        lines = [f"{json.dumps(name)}: {_laid_out(v, name, inner)}" for name, v in value.items()]
    else:
        lines = [_laid_out(item, key, inner) for item in value]
    opening, closing = "{}" if isinstance(value, dict) else "[]"
    return f"{opening}\n{inner}" + f",\n{inner}".join(lines) + f"\n{indent}{closing}"


def _name(number: int) -> str:
    return f"campaign/pack-{number}.json"


def _whole(value: object) -> int:
    """A file may have "3" for 3."""
    return value if type(value) is int else msgspec.convert(value, int, strict=False)


def _awaited(way: LevelFields) -> int:
    """The id of the level whose win opens this way in, or 0."""
    return _whole(way.get("value", 0)) if way["type"] == "levelCompleted" else 0


def level_fields(level_id: int, folder: Path | None = None) -> LevelFields:
    """Read a level as its file has it, to edit and hand to `parse_level` or `save_level`."""
    return CampaignDraft(folder).fields(level_id)


def save_level(fields: LevelFields, folder: Path | None = None) -> None:
    """Replace the level that has this id. Fields that would not load are refused."""
    with located(f"level {fields.get('id')}"):
        parse_level(fields)
    draft = CampaignDraft(folder, is_checked=False)
    draft.set_level(json.loads(json.dumps(fields)))
    draft.save()
