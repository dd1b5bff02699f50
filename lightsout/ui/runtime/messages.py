"""What the page may send to Python. Anything else is ignored."""

from typing import Annotated, Any, TypeAlias

import msgspec

from lightsout.mesa.sdk import Account

Name = Annotated[str, msgspec.Meta(max_length=500)]


class Envelope(msgspec.Struct):
    """Each page numbers its messages and resends those not acknowledged."""

    client: Name
    number: int
    body: Any


class Hello(msgspec.Struct, tag="hello"):
    """Sent on loading, on reconnecting, and when the account changes."""

    account: Account = Account()
    items: dict[str, str] = {}
    durable: bool = False
    link: dict[Name, Name] = {}


class Act(msgspec.Struct, tag="act"):
    key: Name


class Replay(msgspec.Struct, tag="replay"):
    """The clicks that a lost kernel never answered, and whose they were."""

    account: Account
    keys: Annotated[list[Name], msgspec.Meta(max_length=200)]


class Reply(msgspec.Struct, tag="reply"):
    id: int
    result: Any = None


class Stored(msgspec.Struct, tag="stored"):
    """Another tab wrote to the browser's storage."""

    key: Name
    text: str | None


class Woke(msgspec.Struct, tag="woke"):
    """The tab is in front again, or back on line."""


Message: TypeAlias = Hello | Act | Replay | Reply | Stored | Woke
