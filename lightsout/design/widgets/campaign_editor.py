"""The campaign editor: change a level, have its three-star run found, play it, and save it."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any

import ipywidgets

from lightsout.campaign import TINT_SYMBOLS, Campaign, CampaignLevel, moves_text
from lightsout.campaign.moves import cell_name, parse_cell
from lightsout.campaign.plans import stored_run
from lightsout.design.campaign import draft
from lightsout.design.campaign.check import check_replacement
from lightsout.design.campaign.draft import Fields
from lightsout.design.campaign.finder import find_run
from lightsout.design.widgets.campaign_form import Edit, Form
from lightsout.design.widgets.markup import Tone, button, choices, figure_tiles
from lightsout.design.widgets.surface import Tool, box, one_of
from lightsout.errors import InputError
from lightsout.formats.campaign_file import (
    level_fields,
    pack_path,
    parse_level,
    read_campaign,
    save_level,
)
from lightsout.paths import levels_folder
from lightsout.ui import Game
from lightsout.ui.screens.campaign.careers import use_campaign

_MODES = {"paint": "Paint", "press": "Press", "play": "Play"}
_TINTS = {colour[0]: colour for colour in TINT_SYMBOLS}


class Rehearsal(Game):
    """The real game, in a sandbox, on a campaign that need not be saved."""

    def __init__(self) -> None:
        super().__init__(sandbox=True)

    def open_level(self, campaign: Campaign, level: CampaignLevel) -> None:
        packs = (
            replace(pack, levels=tuple(level if v.id == level.id else v for v in pack.levels))
            for pack in campaign.packs
        )
        use_campaign(self.stage.session, Campaign(tuple(packs), campaign.economy))
        self.stage.go("campaign-details", level)
        self.refresh()


class CampaignEditor(Tool):
    """Edits the levels of a `levels` folder. Each keeps its draft until Save writes it."""

    title = "Campaign editor"

    def __init__(self, level_id: int = 1, folder: Path | str | None = None) -> None:
        super().__init__(
            {
                "mode": self._set_mode,
                "layer": lambda name: setattr(
                    self, "_layer", one_of(name, draft.layers(self.fields))
                ),
                "cell": self._click,
                "clear": lambda _: self.edit(lambda fields: draft.cleared(fields, self._layer)),
                "add-wave": self._add_wave,
                "drop-wave": lambda _: self.edit(lambda f: draft.without_wave(f, self._layer)),
                "undo": self._undo,
                "find": self._find,
                "save": self._save,
            }
        )
        self._folder = Path(folder) if folder else levels_folder()
        self._campaign = read_campaign(self._folder)
        self._histories: dict[int, list[Fields]] = {}
        self._saved: dict[int, Fields] = {}
        self._mode, self._layer = "paint", "board"
        self._open(level_id)

        self.form = Form(self._watch, self.edit)
        self.chooser = self._watch(ipywidgets.Dropdown(description="Level"), self._open)
        self.game = Rehearsal()
        self._header, self._status = self._surface("wb-header"), self._surface()
        self._grid = self._surface("wb-drawing")
        stage = box("wb-stage", box("wb-line", self.chooser), self.form.shape, self._grid)
        self._desk, self._table = (
            box("wb-campaign", stage, self.form.widget),
            box("wb-rehearsal", self.game),
        )
        self._lay_out([self._header, self._status, self._desk, self._table])

    @property
    def fields(self) -> Fields:
        """The draft, as `parse_level` and `save_level` take it."""
        return self._histories[self._id][-1]

    def edit(self, change: Edit) -> None:
        if (fields := change(self.fields)) != self.fields:
            self._histories[self._id].append(fields)

    def _open(self, level_id: int) -> None:
        if level_id not in self._histories:
            self._saved[level_id] = level_fields(level_id, self._folder)
            self._histories[level_id] = [self._saved[level_id]]
        self._id = level_id

    def _undo(self, _: str) -> None:
        if len(history := self._histories[self._id]) > 1:
            history.pop()

    def _set_mode(self, name: str) -> None:
        if one_of(name, _MODES) == "play":
            self.game.open_level(self._campaign, parse_level(self.fields))
        self._mode = name

    def _click(self, name: str) -> None:
        cell, rows = parse_cell(name), draft.grid(self.fields, "board")
        if cell[0] < len(rows) and cell[1] < len(rows[0]):
            self.edit(lambda f: draft.clicked(f, self._layer, cell, press=self._mode == "press"))

    def _add_wave(self, _: str) -> None:
        self.edit(draft.with_wave)
        self._layer = f"wave {len(self.fields['waves']) + 1}"

    def _find(self, _: str) -> None:
        level = parse_level(draft.with_value(self.fields, "run", None))
        self._status.html = self._notice(("plain", "Searching for a three-star run"))
        run = moves_text(find_run(level))
        self.edit(lambda fields: draft.with_value(fields, "run", run))
        self._news = ("good", f"Found a three-star run: {run}")

    def _save(self, _: str) -> None:
        number = self._campaign.pack_of[self._id].number
        if faults := check_replacement(read_campaign(self._folder), parse_level(self.fields)):
            raise InputError(f"Not saved. {'; '.join(faults)}")
        if level_fields(self._id, self._folder) != self._saved[self._id]:
            self._saved[self._id] = level_fields(self._id, self._folder)
            raise InputError(
                "Not saved: the level has changed in its file. Save again to replace it"
            )
        save_level(self.fields, self._folder)
        self._saved[self._id], self._campaign = self.fields, read_campaign(self._folder)
        self._news = ("good", f"Saved in {pack_path(self._folder, number).name}")

    def _draw(self) -> None:
        level, fault = None, ""
        try:
            level = parse_level(self.fields)
        except InputError as error:
            fault = str(error)
        if self._layer not in draft.layers(self.fields):
            self._layer = "board"
        self._header.html = self._header_html(is_sound=bool(level))
        self._status.html = self._notice(self._advice(level, fault))
        self._grid.html = self._drawing_html(level)
        self.form.show(self.fields, fault)
        if self.chooser.options != (options := tuple(self._level_names())):
            self.chooser.options = options
        self.chooser.value = self._id
        self._desk.layout.display = "none" if self._mode == "play" else None
        self._table.layout.display = None if self._mode == "play" else "none"

    def _level_names(self) -> Iterator[tuple[str, int]]:
        for n, level in self._campaign.levels.items():
            is_changed = n in self._saved and self._histories[n][-1] != self._saved[n]
            yield f"{n}. {level.title}{' (not saved)' * is_changed}", n

    def _advice(self, level: CampaignLevel | None, fault: str) -> tuple[Tone, str]:
        if not level:
            return "problem", f"Level {self._id}: {fault}"
        if self._mode == "play":
            return (
                "plain",
                "This is the real game, with endless coins and power-ups. Nothing is kept",
            )
        if stored_run(level).stars < 3:
            return "caution", "The stored run does not earn three stars. Find a new one"
        if self.fields != self._saved[self._id]:
            return "caution", "The run earns three stars. Not saved yet"
        return "plain", "Paint changes one cell. Press adds a plus to the solution"

    def _header_html(self, is_sound: bool) -> str:
        is_changed = self.fields != self._saved[self._id]
        return (
            f"<h2>{self.title}</h2>{choices('Mode', 'mode', _MODES, self._mode)}"
            '<span class="wb-gap"></span>'
            + button("Undo", "undo", enabled=len(self._histories[self._id]) > 1)
            + button("Find 3-star run", "find", enabled=is_sound)
            + button("Save", "save", kind="wb-primary", enabled=is_sound and is_changed)
        )

    def _drawing_html(self, level: CampaignLevel | None) -> str:
        names = {layer: layer.capitalize() for layer in draft.layers(self.fields)}
        tools = (
            button("Clear", "clear")
            + button("Add wave", "add-wave")
            + button("Remove wave", "drop-wave", enabled=self._layer.startswith("wave"))
        )
        figures: dict[str, Any] = dict.fromkeys(("Stars", "Moves", "Score", "Combo"), "–")
        if level:
            at = (run := stored_run(level)).position
            figures = dict(
                zip(figures, (run.stars, at.moves_used, at.score, at.best_combo), strict=True)
            )
        return (
            f"{choices('Layer', 'layer', names, self._layer)}{_grid_html(self.fields, self._layer)}"
            f'<div class="wb-row">{tools}</div><h4>The stored run</h4>{figure_tiles(figures)}'
        )


def _grid_html(fields: Fields, layer: str) -> str:
    """The lights of a layer, with the locks and tints that lie over every layer."""
    lights = draft.grid(fields, "board" if layer in ("locked", "tints") else layer)
    locks, tints = draft.grid(fields, "locked"), draft.grid(fields, "tints")
    names = ("off", "dim", "on") if draft.value_of(fields, "states") == 3 else ("off", "on", "on")
    cells = []
    for row, column in product(range(len(lights)), range(len(lights[0]))):
        state, tint = draft.state_of(lights[row][column]), _TINTS.get(tints[row][column], "")
        name, light = cell_name((row, column)), "any" if state is None else names[state]
        lock = "locked" if locks[row][column] == "x" else ""
        cells.append(
            f'<button data-action="cell" data-value="{name}" data-light="{light}" '
            f'data-tint="{tint}" aria-label="{", ".join(filter(None, (name, light, tint, lock)))}">'
            f"<small>{name}</small><b>{TINT_SYMBOLS.get(tint, '')}</b>"
            f"{'?' * (state is None)}{'✕' * bool(lock)}</button>"
        )
    side = max(len(lights), len(lights[0]))
    style = f"--columns:{len(lights[0])};--side:{side}"
    return f'<div class="wb-cells" style="{style}">{"".join(cells)}</div>'
