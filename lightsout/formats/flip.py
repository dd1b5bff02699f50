"""Game IDs and saves of Flip, from Simon Tatham's Portable Puzzle Collection."""

import re
from dataclasses import replace
from functools import lru_cache

from lightsout import Board, InputError
from lightsout.rules import SHAPES, Rules

_LINK = r"(?:https?://[^\s#]*+#)?"  # the web version puts the ID at the end of its address
_GAME_ID = re.compile(_LINK + r"(\d{1,4})(?:[x×](\d{1,4}))?[cr]?:([^,]*)(?:,(.*))?", re.IGNORECASE)
# A square's seed may give one side, as in 5#12345. 10#1 is a board, since # is a light too.
_SEED_ID = re.compile(
    _LINK + r"(?:(?:\d+x\d+[cr]?|\d+[cr])(?:#|%23).*|(?=.*[2-9])[1-9]\d?(?:#|%23)\d+)",
    re.IGNORECASE,
)
_SAVE_START = re.compile(r"^[ \t]*+SAVEFILE *+:", re.IGNORECASE | re.MULTILINE)
_SAVE_FIELD = re.compile(r"^[ \t]*(\w+) *:\d+:(.*)$", re.MULTILINE)


def is_game_id(text: str) -> bool:
    return bool(_GAME_ID.fullmatch(text) or _SEED_ID.fullmatch(text))


def is_save(text: str) -> bool:
    return bool(_SAVE_START.search(text))


def parse_game_id(text: str) -> Board:
    """Read `<w>x<h>:<matrix>,<grid>`. Matrix bit i·cells + j says that pressing i flips j."""
    match = _GAME_ID.fullmatch(text.strip())
    if not match or match[4] is None:
        raise InputError(
            "a Flip game ID looks like 3x3:<matrix>,<grid>; copy it from Game > Specific, "
            "not from Random Seed"
        )
    rules = _rules(int(match[1]), int(match[2] or match[1]), match[3].strip())
    return Board(rules, tuple(map(int, _bits(match[4].strip(), rules.cell_count, "grid"))))


@lru_cache(maxsize=16)
def _rules(width: int, height: int, digits: str) -> Rules:
    plain = Rules(width, height)
    count = plain.cell_count
    matrix = _bits(digits, count * count, "matrix")
    wiring = tuple(
        tuple(j for j in range(count) if matrix[i * count + j] == "1") for i in range(count)
    )
    locked = plain.with_locked(cell for cell in range(count) if not wiring[cell])
    named = (replace(locked, shape=shape, wrap=wrap) for wrap in (False, True) for shape in SHAPES)
    return next((r for r in named if r.effects == wiring), replace(plain, wiring=wiring))


def game_id(board: Board) -> str:
    """Flip has no goal, so a light is on there if it differs from its goal here."""
    rules = board.rules
    if rules.states != 2:
        raise InputError(f"Flip has two states, and this board has {rules.states}")
    cells = range(rules.cell_count)
    matrix = "".join("01"[j in changed] for changed in rules.effects for j in cells)
    return f"{rules.width}x{rules.height}:{_hex(matrix)},{_hex(''.join(map(str, board.excess)))}"


def saved_game_id(text: str) -> str:
    """The ID of the board that a saved game started from."""
    fields: dict[str, str] = {}
    for field in _SAVE_FIELD.finditer(text):
        if (name := field[1].upper()) == "DESC" and name in fields:
            raise InputError("there is more than one saved game; keep each in a file of its own")
        fields[name] = field[2].strip()
    if (game := fields.get("GAME", "Flip")).lower() != "flip":
        raise InputError(f"this is a save of {game[:40]!r}, not of Flip")
    size = fields.get("CPARAMS") or fields.get("PARAMS")
    if not size or "DESC" not in fields:
        raise InputError(f"the Flip save has no {'DESC' if size else 'PARAMS'} line")
    parse_game_id(found := f"{size}:{fields['DESC']}")  # a damaged one must not pass for a board
    return found


def _bits(digits: str, count: int, part: str) -> str:
    length = -(-count // 4)
    if stray := re.search(r"[^0-9a-fA-F]", digits):
        raise InputError(f"the Flip {part} has {stray[0]!r}, which is not a hex digit")
    if len(digits) != length:
        raise InputError(f"the Flip {part} has {len(digits)} hex digits; this size needs {length}")
    return f"{int(digits, 16):0{4 * length}b}"[:count]


def _hex(bits: str) -> str:
    length = -(-len(bits) // 4)
    return f"{int(bits.ljust(4 * length, '0'), 2):0{length}x}"
