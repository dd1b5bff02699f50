"""What the host chooses for every player. The launcher hands it to kernels in one variable."""

import os

import msgspec

VARIABLE = "LIGHTSOUT_SETTINGS"
DEFAULT_PORT = 8866


class Settings(msgspec.Struct, frozen=True):
    levels: str | None = None  # a `levels` folder
    bundles: str | None = None  # a designer's own race bundles
    record: str | None = None  # where playtest logs go
    playtest: bool = False  # the browser keeps a playtest log, for the tester to save
    unlocked: bool = False  # every classic level, and every pack of `levels/packs`, is open
    premium: bool = False  # every campaign pack is open
    share_url: str | None = None  # the address in the links that players copy

    @classmethod
    def from_environment(cls) -> "Settings":
        return msgspec.json.decode(os.environ.get(VARIABLE, "{}"), type=cls)

    def to_environment(self) -> dict[str, str]:
        return {VARIABLE: msgspec.json.encode(self).decode()}
