"""What the page may send to Python. Anything else is ignored."""

from typing import Annotated, Any, TypeAlias

import msgspec

from lightsout.mesa.sdk import Account

ShortText = Annotated[str, msgspec.Meta(max_length=500)]
LinkValue = Annotated[str, msgspec.Meta(max_length=2000)]  # a pack's code is the longest
Tags = Annotated[list[ShortText], msgspec.Meta(max_length=20)]  # languages, the most wanted first


class Envelope(msgspec.Struct):
    """Each page numbers its messages and resends those not acknowledged."""

    client: ShortText
    number: int
    body: Any


class Act(msgspec.Struct, tag="act"):
    """A click. `scene` is the one on which the press began; the first screen has none."""

    key: ShortText
    scene: str | None = None
    text: str = ""


class Unanswered(msgspec.Struct):
    """A click that Python never answered before a reload or a closed tab, and where it was made."""

    link: dict[ShortText, LinkValue]
    act: Act
    stamp: ShortText = ""  # see `Screen.stamp`


class Hello(msgspec.Struct, tag="hello"):
    """Sent on loading, on reconnecting, and when the account changes."""

    account: Account = Account()
    items: dict[str, str] = {}
    durable: bool = False
    link: dict[ShortText, LinkValue] = {}
    address: ShortText = ""  # of the page, if it is one that a friend could open
    languages: dict[ShortText, Tags] = {}  # by decider: see `i18n.DECIDERS`
    unanswered: Annotated[list[Unanswered], msgspec.Meta(max_length=200)] = []  # this player's
    heir: str = ""  # the id of the first account to sign in since the guest last played


class Visit(msgspec.Struct, tag="visit"):
    """The browser's Back or Forward button has led to this link."""

    link: dict[ShortText, LinkValue]


class Reply(msgspec.Struct, tag="reply"):
    id: int
    result: Any = None


class Stored(msgspec.Struct, tag="stored"):
    """Another tab wrote to the browser's storage."""

    key: ShortText
    text: str | None


class Freed(msgspec.Struct, tag="freed"):
    """The browser's storage was full, and now has all that we wrote."""


class Woke(msgspec.Struct, tag="woke"):
    """The tab is in front again, or back on line."""


class Hid(msgspec.Struct, tag="hid"):
    """The player has gone to another tab or app."""


class Idle(msgspec.Struct, tag="idle"):
    """The player has paused, and the screens that the page keeps for their next visit are stale."""


Message: TypeAlias = Hello | Act | Visit | Reply | Stored | Freed | Woke | Hid | Idle
