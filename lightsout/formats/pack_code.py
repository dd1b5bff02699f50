"""A short pack as one word, which any copy of the game opens: typed as a code, or as `?pack=WORD`.

The word is `PACK`, the format's digit, and the pack in base 32. That is MessagePack under zlib,
whose checksum catches a word that was cut short or mistyped. Pars do not travel: the game solves
each board. The pack's id is a digest of its boards, so stars stay with those puzzles.
"""

import re
import zlib
from base64 import b32decode, b32encode
from functools import lru_cache
from typing import Annotated

import msgspec

from lightsout.board import Board
from lightsout.errors import InputError, located
from lightsout.formats.board_link import Unshareable, shared_par
from lightsout.formats.rules_schema import StoredRules, rules_from, stored_rules
from lightsout.packs import Level, Pack, level_id
from lightsout.scoring import Thresholds

MAX_LEVELS = 50
MAX_LENGTH = 1800  # characters, so that a link fits into one message of a chat

_PREFIX = "PACK1"
_CODE = re.compile(r"PACK\d[A-Z2-7]{30,}", re.IGNORECASE | re.ASCII)
_MAX_UNPACKED = 2**17  # bytes


class _SentLevel(msgspec.Struct, array_like=True):
    rules: Annotated[int, msgspec.Meta(ge=0)]  # its place in the pack's list of them
    lights: bytes  # one number, with a digit for each cell in the base of the states
    breather: bool


class _SentPack(msgspec.Struct, array_like=True):
    title: str
    description: str
    stars: tuple[int, int]
    rules: list[StoredRules]
    levels: Annotated[list[_SentLevel], msgspec.Meta(min_length=1, max_length=MAX_LEVELS)]


@lru_cache(maxsize=8)
def pack_code(pack: Pack) -> str:
    """Raises InputError if the pack is too long for a code, or has a board that none can carry."""
    if len(pack.levels) > MAX_LEVELS:
        raise InputError(f"a link carries up to {MAX_LEVELS} levels, not {len(pack.levels):,}")
    rules, levels = list(dict.fromkeys(level.board.rules for level in pack.levels)), []
    for level in pack.levels:
        with located(f"level {level.number}"):
            shared_par(board := level.board)
        number = int("".join(map(str, board.cells)), board.rules.states)
        lights = number.to_bytes((number.bit_length() + 7) // 8)
        levels.append(_SentLevel(rules.index(board.rules), lights, level.breather))
    stars = pack.thresholds.three, pack.thresholds.two
    sent = _SentPack(pack.title, pack.description, stars, list(map(stored_rules, rules)), levels)
    packed = zlib.compress(msgspec.msgpack.encode(sent), 9)
    if len(code := _PREFIX + b32encode(packed).decode().rstrip("=")) > MAX_LENGTH:
        raise InputError(
            f"a link carries up to {MAX_LENGTH:,} characters, and this pack takes {len(code):,}"
        )
    return code


def pack_code_in(message: str) -> str | None:
    found = _CODE.search(message)
    return found[0].upper() if found else None


@lru_cache(maxsize=32)
def read_pack_code(code: str) -> Pack:
    try:
        if not code.startswith(_PREFIX) or len(code) > MAX_LENGTH:
            raise ValueError("it is of another format")
        letters, unpacker = code.removeprefix(_PREFIX), zlib.decompressobj()
        data = unpacker.decompress(b32decode(letters + "=" * (-len(letters) % 8)), _MAX_UNPACKED)
        if not unpacker.eof:
            raise ValueError("it is cut short")
        return _pack(msgspec.msgpack.decode(data, type=_SentPack))
    except (ValueError, IndexError, zlib.error, msgspec.MsgspecError):
        raise Unshareable("mistyped", "that is no pack's code of this game") from None


def _pack(sent: _SentPack) -> Pack:
    digest = zlib.crc32(msgspec.msgpack.encode([sent.rules, sent.levels]))
    pack_id, levels = f"sent-{digest:08x}", []
    for number, entry in enumerate(sent.levels, 1):
        rules, rest, cells = rules_from(sent.rules[entry.rules]), int.from_bytes(entry.lights), []
        for _ in range(rules.cell_count):
            rest, state = divmod(rest, rules.states)
            cells.append(state)
        board, own_id = Board(rules, tuple(reversed(cells))), level_id(pack_id, number)
        levels.append(
            Level(number, board, shared_par(board), own_id=own_id, breather=entry.breather)
        )
    rules, stars = levels[0].board.rules, Thresholds(*sent.stars)
    return Pack(pack_id, sent.title, rules, tuple(levels), sent.description, stars)
