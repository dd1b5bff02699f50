"""Reads `puzzlegen.cfg`: `key = value` lines, and then perhaps a `[lights]` section."""

import difflib
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import Field, fields, replace
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from lightsout.errors import InputError, located
from lightsout.formats.bundle_file import BUNDLE_TIERS
from lightsout.formats.files import KIB, read_text
from lightsout.puzzlegen.settings import (
    GAMES,
    MOST_GEMS,
    TIER_PREFIX,
    Config,
    Conflict,
    GravityKnobs,
    LightsKnobs,
    Range,
    check_value,
    tier_key,
)

T = TypeVar("T", Config, GravityKnobs, LightsKnobs)

DEFAULT_PATH = Path("puzzlegen.cfg")
MAX_BYTES = 64 * KIB

_SHARED_KEYS = {
    key.name: key for key in fields(Config) if key.name not in ("game", "custom_tiers", *GAMES)
}
_GAME_KEYS = {
    "gravity": {key.name: key for key in fields(GravityKnobs)},
    "lights": {key.name: key for key in fields(LightsKnobs)},
}

# A quotation counts only where a value starts, since an apostrophe may be part of a name.
_QUOTED = r""""[^"]*"|'[^']*'|“[^“”]*”"""
_COMMENT = re.compile(rf"(=\s*(?:{_QUOTED}))|#.*|(?<!\S)(?:;|//).*")
_SECTION = re.compile(r"\[\s*(\w+)\s*\]")
_NUMBER = re.compile(r"[+-]?[0-9]{1,30}")


class _Setting(NamedTuple):
    line: int
    section: str  # empty before the first one
    key: str
    value: Any


def read_config(
    path: Path | str,
    game: str = "gravity",
    warn: Callable[[str], None] = lambda _: None,
    *,
    encoding: str | None = None,
) -> Config:
    """Read the settings for `game` from a `puzzlegen.cfg`."""
    text = read_text(Path(path), MAX_BYTES, encoding)
    with located(path):
        return parse_config(text, game, lambda message: warn(f"{path}: {message}"))


def parse_config(
    text: str, game: str = "gravity", warn: Callable[[str], None] = lambda _: None
) -> Config:
    """Read the settings for `game` from a text. Keys that are left out keep their defaults."""
    latest: dict[tuple[str, str], _Setting] = {}
    for setting in _settings(text):
        if earlier := latest.get((setting.section, setting.key)):
            warn(f"line {setting.line} sets {setting.key} again, and overrides line {earlier.line}")
        if doubt := _doubt(setting):
            warn(f"line {setting.line}: {doubt}")
        latest[setting.section, setting.key] = setting

    def chosen(keys: Iterable[str], section: str) -> list[_Setting]:
        return [
            latest[at] for part in ("", section) for key in keys if (at := (part, key)) in latest
        ]

    config = Config(
        game=game,
        gravity=_applied(GravityKnobs(), chosen(_GAME_KEYS["gravity"], "gravity")),
        lights=_applied(LightsKnobs(), chosen(_GAME_KEYS["lights"], "lights")),
    )
    tiers = chosen([key for _, key in latest if _custom_tier(key)], game)
    ranges = {_custom_tier(tier.key): tier.value for tier in tiers}
    return _applied(config, chosen(_SHARED_KEYS, game) + tiers, custom_tiers=tuple(ranges.items()))


def with_flag(config: Config, key: str, text: str) -> Config:
    """`config` with one of the keys that both games share set as the command line gives it."""
    return replace(config, **{key: _value(_SHARED_KEYS[key], text)})


def _custom_tier(key: str) -> str:
    """The tier of the user's own that `key` defines, if it does."""
    is_custom = key.startswith(TIER_PREFIX) and key not in _SHARED_KEYS
    return key.removeprefix(TIER_PREFIX) if is_custom else ""


def _doubt(setting: _Setting) -> str:
    """Why an allowed setting may not do what was meant."""
    if setting.key == "num_gems" and setting.value.high > MOST_GEMS:
        return f"Grav-85 starts a level of 32 gems with none, so levels get at most {MOST_GEMS}"
    tier = _custom_tier(setting.key)
    if (near := difflib.get_close_matches(tier, BUNDLE_TIERS, 1, 0.75)) and near[0] not in tier:
        return f"this defines a new tier, {tier}; did you mean {near[0]}?"
    return ""


def _applied(defaults: T, settings: list[_Setting], **others: Any) -> T:
    values = {setting.key: setting.value for setting in settings if not _custom_tier(setting.key)}
    try:
        return replace(defaults, **values, **others)
    except Conflict as conflict:
        lines = sorted(setting.line for setting in settings if setting.key in conflict.keys)
        raise InputError(f"{', '.join(f'line {n}' for n in lines)}: {conflict}") from None


def _settings(text: str) -> Iterator[_Setting]:
    section = ""
    for number, whole_line in enumerate(text.split("\n"), 1):
        if not (line := _COMMENT.sub(lambda match: match[1] or "", whole_line).strip()):
            continue
        with located(f"line {number}"):
            if heading := _SECTION.fullmatch(line):
                if (section := heading[1].lower()) not in GAMES:
                    raise InputError(f"the sections are [gravity] and [lights], not {line[:40]}")
                continue
            name, equals, value = (part.strip() for part in line.partition("="))
            if not (name and equals):
                raise InputError(f"expected key = value, not {line[:40]!r}")
            key = _key(name.lower(), section or "gravity")
            unquoted = value[1:-1] if re.fullmatch(_QUOTED, value) else value
            if unquoted is value and value.startswith(('"', "'", "“")):
                raise InputError(f"{key.name} must be one value in quotes, not {value[:40]}")
            yield _Setting(number, section, key.name, _value(key, unquoted))


def _key(name: str, game: str) -> Field[Any]:
    keys = _SHARED_KEYS | _GAME_KEYS[game]
    if name in keys:
        return keys[name]
    if home := next((other for other in GAMES if name in _GAME_KEYS[other]), None):
        raise InputError(f"{name} is not a key of {game}; put it under a line [{home}]")
    if name.startswith(TIER_PREFIX):
        return tier_key(name.removeprefix(TIER_PREFIX))
    near = difflib.get_close_matches(name[:40], keys, 1)
    raise InputError(f"unknown key {name[:40]!r}" + (f"; did you mean {near[0]}?" if near else ""))


def _value(key: Field[Any], text: str) -> Any:
    if not text.strip():
        raise InputError(f"{key.name} has no value")
    value: object
    if isinstance(key.default, Path):
        value = Path.home() / text[2:] if text.startswith("~/") else Path(text)
    elif isinstance(key.default, str):
        value = text.strip().lower()
    elif isinstance(key.default, Range):
        value = _range(key.name, text)
    elif _NUMBER.fullmatch(text.strip()):
        value = int(text)
    else:
        raise InputError(f"{key.name} must be a whole number, not {text[:40]!r}")
    check_value(key, value)
    return value


def _range(name: str, text: str) -> Range:
    """`[6, 10]`, or one number for a range of one."""
    ends = text[1:-1].split(",") if text.startswith("[") and text.endswith("]") else [text]
    if len(ends) > 2 or not all(_NUMBER.fullmatch(end.strip()) for end in ends):
        raise InputError(f"{name} must be two whole numbers, as in [4, 6], not {text[:40]!r}")
    return Range(int(ends[0]), int(ends[-1]))
