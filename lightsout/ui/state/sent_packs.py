"""The packs that came as codes. The latest are kept, so that a reload or a later visit has them."""

from contextlib import suppress
from typing import Literal

import msgspec

from lightsout.errors import InputError
from lightsout.formats.links import read_pack_code
from lightsout.mesa.account_storage import Shelf
from lightsout.packs import Pack
from lightsout.ui.state.session import Session


class _Sent(msgspec.Struct):
    format: Literal[1]
    id: str
    code: str


_SENT = Shelf("sent", _Sent, lambda note: note.id)


def receive_pack(session: Session, code: str) -> Pack:
    """Raises InputError if the code is no pack's."""
    pack = read_pack_code(code)
    if sent_code(session, pack.id) != code:
        _SENT.put(session.storage, _Sent(1, pack.id, code))
    return pack


def sent_code(session: Session, pack_id: str) -> str:
    """Empty for a pack that did not come as a code."""
    return note.code if (note := _SENT.get(session.storage, pack_id)) else ""


def find_pack(session: Session, pack_id: str) -> Pack | None:
    """One that was sent, or else one of the game's own."""
    with suppress(InputError):
        if code := sent_code(session, pack_id):
            return read_pack_code(code)
    return session.packs.get(pack_id)


def sent_packs(session: Session) -> list[Pack]:
    return [pack for note in _SENT.notes(session.storage) if (pack := find_pack(session, note.id))]
