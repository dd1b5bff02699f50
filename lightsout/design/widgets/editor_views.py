"""The editor's HTML: the verdict on a board, and the panels under its tabs."""

from collections.abc import Collection, Sequence
from functools import lru_cache
from html import escape
from urllib.parse import quote

from lightsout.board import Board
from lightsout.design.analysis.features import board_features
from lightsout.design.building.nearby import Neighbour, SortOrder, neighbours
from lightsout.design.building.tuning import Tuning, classic_variant, measured
from lightsout.design.widgets import markup
from lightsout.design.widgets.markup import button, choices, notice, picture
from lightsout.design.words import counted, set_title
from lightsout.errors import InputError, SearchTooLarge
from lightsout.formats import flip
from lightsout.formats.boards import Entry
from lightsout.formats.table import table_text
from lightsout.levels import LevelSet
from lightsout.scoring import Thresholds
from lightsout.solver import Solution, Unsolvable, solve

RANKINGS: dict[SortOrder, str] = {
    "closest": "Closest",
    "easiest": "Easiest",
    "hardest": "Hardest",
    "symmetric": "Most symmetric",
}
PAGE = 16  # boards in a gallery

cached_neighbours = lru_cache(maxsize=32)(neighbours)


def answer(board: Board) -> Solution | Unsolvable | SearchTooLarge:
    try:
        return solve(board)
    except (Unsolvable, SearchTooLarge) as obstacle:
        return obstacle


def verdict(found: Solution | Unsolvable | SearchTooLarge, thresholds: Thresholds) -> str:
    if isinstance(found, SearchTooLarge):
        return f'<h3 class="wb-verdict">Solvable, par unknown</h3>{notice("caution", str(found))}'
    if isinstance(found, Unsolvable):
        return (
            '<h3 class="wb-verdict wb-no">✕ Unsolvable</h3><div class="wb-proof">'
            f"{picture(found.board, found.pattern)}<div><h4>The proof</h4>"
            f"<p>{escape(str(found).capitalize())}.</p>"
            "<p>The numbers mark that pattern. <b>Variants</b>, below, lists the nearest boards "
            "that can be solved.</p></div></div>"
        )
    if not found.clicks:
        return (
            '<h3 class="wb-verdict">All dark</h3><p>Click the board to begin, start from a random '
            "one, or open one of the game's under <b>Levels</b>.</p>"
        )
    runs = measured(found.board)
    return (
        f'<h3 class="wb-verdict wb-yes">✓ Solvable</h3>{markup.headline(runs)}'
        f"{markup.feature_list(board_features(found.board))}{markup.player_table(runs, thresholds)}"
        f"<small>{markup.MODEL_NOTE}</small>"
    )


def variants_panel(variants: Sequence[Neighbour], ranking: SortOrder) -> str:
    tiles = "".join(
        _tile("variant", v.board, v.board, f"Par {v.optimal}", f"effort ≈{v.effort:.0f}", v.edit)
        for v in variants[:PAGE]
    )
    return (
        f'<div class="wb-row">{choices("Ranking", "rank", RANKINGS, ranking)}'
        f"<small>{counted(len(variants), 'solvable board')} one small edit away. "
        f'Click one to take it.</small></div><div class="wb-gallery">{tiles}</div>'
    )


def _tile(action: str, value: object, board: Board, title: str, *lines: str) -> str:
    notes = "".join(f"<small>{line}</small>" for line in lines)
    return (
        f'<button data-action="{action}" data-value="{value}">'
        f"{picture(board)}<b>{escape(title)}</b>{notes}</button>"
    )


def levels_panel(tuning: Tuning, board: Board, slot: int) -> str:
    """The set that `board` could join, and what pinning it as level `slot` would do."""
    variant, found = classic_variant(board), answer(board)
    level_set, curves = tuning.after(variant), tuning.draft.sets[variant]
    par = found.clicks if isinstance(found, Solution) else 0
    fitting = [
        level.number
        for level in level_set.levels
        if not par or par in curves.tiers[level.tier].allowed(level.number)
    ]
    try:
        pairs = zip(level_set.levels, tuning.with_pinned(slot, board).levels, strict=True)
        moved = [new.number for old, new in pairs if old != new and new.number != slot]
        outcome, ok = "No other level changes", True
        if moved:
            outcome = f"So that par does not fall, {markup.levels_text(moved)} will change too"
    except InputError as error:
        outcome, ok = markup.without_key(error), False
    old = level_set.levels[slot - 1].board
    return (
        f'<div class="wb-pinning">{_slots(level_set, curves.pins, fitting, slot)}'
        f"{_offer(old, board, slot, outcome, pinned=slot in curves.pins, ok=ok)}</div>"
    )


def _slots(level_set: LevelSet, pins: Collection[int], fitting: Collection[int], slot: int) -> str:
    cards = "".join(
        f'<div class="wb-card{" wb-unfit" * (level.number not in fitting)}">'
        f'<button data-action="slot" data-value="{level.number}" '
        f'aria-pressed="{str(level.number == slot).lower()}" '
        f'aria-label="Level {level.number}, par {level.optimal}'
        f'{", pinned" * (level.number in pins)}">'
        f"{picture(level.board)}"
        f"<span>{level.number}{markup.PIN * (level.number in pins)}</span></button></div>"
        for level in level_set.levels
    )
    return (
        f"<div><h4>{set_title(level_set.variant)} <small>faded levels need another par"
        f'</small></h4><div class="wb-cards wb-slots">{cards}</div></div>'
    )


def _offer(old: Board, new: Board, slot: int, outcome: str, *, pinned: bool, ok: bool) -> str:
    return (
        f'<div class="wb-offer"><h4>Level {slot}</h4>'
        f'<div class="wb-row">{picture(old)}→{picture(new)}</div>'
        f"{notice('plain' if ok else 'caution', outcome)}"
        f'<div class="wb-row">{button("Pin and save", "pin", kind="wb-primary", enabled=ok)}'
        f"{button('Edit this level', 'open')}{button('Unpin', 'unpin') * pinned}</div></div>"
    )


def exports(board: Board) -> str:
    rules, found = board.rules, answer(board)
    # A CSV is read by the classic rules, under which another rule set's par would be wrong.
    par = found.clicks if isinstance(found, Solution) and rules.is_classic else ""
    row = [str(board), f"{rules.width}x{rules.height}", rules.states, par]
    rows = [
        _export("Text", "board.txt", str(board)),
        _export("CSV", "board.csv", table_text(["board", "size", "states", "optimal"], [row])),
    ]
    try:
        rows.append(_export("Flip game ID", "flip.txt", flip.game_id(board)))
    except InputError as error:
        rows.append(f"<h4>Flip game ID</h4><small>{error}.</small>")
    if not rules.is_classic:
        lost = "Text and CSV hold the lights alone, not the press shape, wrap-around or locks"
        rows += [notice("caution", lost), _export("Python", "board.py", repr(board))]
    return f'<div class="wb-exports">{"".join(rows)}</div>'


def _export(title: str, file_name: str, text: str) -> str:
    return (
        f'<h4>{title}<button class="wb-button wb-link" data-copy="{escape(text)}">Copy</button>'
        f'<a class="wb-button wb-link" download="{file_name}" aria-label="Download {title}" '
        f'href="data:text/plain;charset=utf-8,{quote(text)}">Download</a></h4>'
        f'<pre tabindex="0">{escape(text.strip())}</pre>'
    )


def imported(entries: Sequence[Entry], page: int) -> str:
    if len(entries) < 2:
        return ""
    start = page * PAGE
    shown = entries[start : start + PAGE]
    tiles = "".join(
        _tile("entry", index, entry.board, entry.name[:40] or entry.place)
        for index, entry in enumerate(shown, start)
    )
    more = start + PAGE < len(entries)
    return (
        f"<h4>Boards {start + 1:,}–{start + len(shown):,} of {len(entries):,}"
        f"{button('Previous', 'page', page - 1, kind='wb-link', enabled=page > 0)}"
        f"{button('Next', 'page', page + 1, kind='wb-link', enabled=more)}</h4>"
        f'<div class="wb-gallery">{tiles}</div>'
    )
