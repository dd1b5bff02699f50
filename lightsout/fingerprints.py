"""The hashes by which saves, logs and ids know a board again.

Players' saves hold these values, so the texts that are hashed are a stored format: they look like
Python, but no class or `repr` decides them. A new rule adds to the text only where it is in use.
"""

from collections.abc import Iterable
from zlib import crc32

from lightsout.board import Board
from lightsout.rules import Rules


def checksum(text: str) -> str:
    return f"{crc32(text.encode(errors='replace')):08x}"


def board_fingerprint(board: Board) -> str:
    return checksum(board_form(board))


def boards_fingerprint(boards: Iterable[Board]) -> str:
    """Ties a race's time to the boards that it was set on."""
    return checksum(f"[{', '.join(map(board_form, boards))}]")


def rules_fingerprint(rules: Rules) -> str:
    return str(crc32(_rules_form(rules).encode()))


def board_form(board: Board, *, sort_locks: bool = False) -> str:
    """Unless they are sorted, locked cells come in this host's order, as stored hashes have it."""
    rules = board.rules
    if rules.is_classic:
        return f"Board.parse('{board}', states={rules.states})"
    return f"Board.parse('{board}', rules={_rules_form(rules, sort_locks=sort_locks)})"


def _rules_form(rules: Rules, *, sort_locks: bool = False) -> str:
    fields = {
        "width": rules.width,
        "height": rules.height,
        "states": rules.states != 2 and rules.states,
        "shape": rules.shape != "plus" and repr(rules.shape),
        "wrap": rules.wrap,
        "locked": rules.locked and (sorted(rules.locked) if sort_locks else rules.locked),
        "wiring": rules.wiring,
        "holes": sorted(rules.holes),
        "goal": rules.goal,
        "layout": not rules.is_grid and rules.layout.kind,
        "rows": not rules.is_grid and rules.layout.lengths,
        "edges": rules.layout.lines,
        "lit_only": rules.lit_only,
    }
    return f"Rules({', '.join(f'{name}={value}' for name, value in fields.items() if value)})"
