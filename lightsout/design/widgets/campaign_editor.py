"""The campaign editor: change a level, have its three-star run found, play it, and save it."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from pathlib import Path

import ipywidgets

from lightsout.campaign import TINT_SYMBOLS, Campaign, CampaignLevel, moves_text
from lightsout.campaign.moves import cell_name
from lightsout.campaign.plans import stored_run
from lightsout.design.campaign import draft
from lightsout.design.campaign.check import check_replacement, with_level
from lightsout.design.campaign.draft import Fields
from lightsout.design.campaign.finder import find_run
from lightsout.design.widgets.campaign_form import Edit, Form
from lightsout.design.widgets.parts import Tone, choices, command, figure_tiles, notice
from lightsout.design.widgets.tool import Panel, Tool, box
from lightsout.errors import InputError
from lightsout.formats.campaign_file import (
    level_fields,
    pack_path,
    read_campaign,
    save_level,
)
from lightsout.formats.campaign_level import parse_level
from lightsout.paths import levels_folder
from lightsout.rules import Cell
from lightsout.ui import Game
from lightsout.ui.runtime.markup import Html, action, button, tag
from lightsout.ui.state.careers import use_campaign

_MODES = {"paint": "Paint", "press": "Press", "play": "Play"}
_TINTS = {colour[0]: colour for colour in TINT_SYMBOLS}


class SandboxGame(Game):
    """The real game, in a sandbox, on a campaign that need not be saved."""

    def __init__(self) -> None:
        super().__init__(sandbox=True)

    def open_level(self, campaign: Campaign, level: CampaignLevel) -> None:
        use_campaign(self.stage.session, with_level(campaign, level))
        self.stage.go("campaign-details", level)
        self.refresh()


class CampaignEditor(Tool):
    """Edits the levels of a `levels` folder. Each keeps its draft until Save writes it."""

    title = "Campaign editor"

    def __init__(self, level_id: int = 1, folder: Path | str | None = None) -> None:
        super().__init__()
        self._folder = Path(folder) if folder else levels_folder()
        self._campaign = read_campaign(self._folder)
        self._histories: dict[int, list[Fields]] = {}
        self._saved: dict[int, Fields] = {}
        self._mode, self._layer = "paint", "board"
        self._open(level_id)

        self.form = Form(self._watch, self.edit)
        self.chooser = self._watch(ipywidgets.Dropdown(description="Level"), self._open)
        self.game = SandboxGame()
        self._grid = Panel(self.attempt)
        stage = box("wb-stage", box("wb-line", self.chooser), self.form.shape, self._grid)
        self._desk = box("wb-campaign", stage, self.form.widget)
        self._sandbox = box("wb-sandbox", self.game)
        self._lay_out(self._desk, self._sandbox)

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

    def _undo(self) -> None:
        self._histories[self._id].pop()

    def _set_mode(self, name: str) -> None:
        if name == "play":
            self.game.open_level(self._campaign, parse_level(self.fields))
        self._mode = name

    def _set_layer(self, name: str) -> None:
        self._layer = name

    def _click(self, cell: Cell) -> None:
        self.edit(lambda f: draft.clicked(f, self._layer, cell, press=self._mode == "press"))

    def _edit_layer(self, change: Callable[[Fields, str], Fields]) -> None:
        self.edit(lambda fields: change(fields, self._layer))

    def _add_wave(self) -> None:
        self.edit(draft.with_wave)
        self._layer = f"wave {len(self.fields['waves']) + 1}"

    def _find(self) -> str:
        level = parse_level(draft.with_value(self.fields, "run", None))
        self._status.show(notice("plain", "Searching for a three-star run"))
        run = moves_text(find_run(level))
        self.edit(lambda fields: draft.with_value(fields, "run", run))
        return f"Found a three-star run: {run}"

    def _save(self) -> str:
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
        return f"Saved in {pack_path(self._folder, number).name}"

    def _draw(self) -> None:
        level, fault = None, ""
        try:
            level = parse_level(self.fields)
        except InputError as error:
            fault = str(error)
        if self._layer not in draft.layers(self.fields):
            self._layer = "board"
        is_changed = self.fields != self._saved[self._id]
        self._show_header(
            choices("Mode", self._set_mode, _MODES, self._mode),
            command("Undo", action(self._undo), len(self._histories[self._id]) > 1),
            command("Find 3-star run", action(self._find), bool(level)),
            command("Save", action(self._save), bool(level) and is_changed, primary=True),
        )
        self._status.show(notice(*(self._news or self._advice(level, fault))))
        self._grid.show(self._drawing_board(level))
        self.form.show(self.fields, fault)
        if self.chooser.options != (options := tuple(self._level_names())):
            self.chooser.options = options
        self.chooser.value = self._id
        self._desk.layout.display = "none" if self._mode == "play" else None
        self._sandbox.layout.display = None if self._mode == "play" else "none"

    def _level_names(self) -> Iterator[tuple[str, int]]:
        for n, level in self._campaign.levels.items():
            is_changed = n in self._saved and self._histories[n][-1] != self._saved[n]
            yield f"{n}. {level.title}{' (not saved)' * is_changed}", n

    def _advice(self, level: CampaignLevel | None, fault: str) -> tuple[Tone, str]:
        if not level:
            return "problem", f"Level {self._id}: {fault}"
        if self._mode == "play":
            return "plain", "The real game, with endless coins and power-ups. Nothing is kept"
        if stored_run(level).stars < 3:
            return "caution", "The stored run does not earn three stars. Find a new one"
        if self.fields != self._saved[self._id]:
            return "caution", "The run earns three stars. Not saved yet"
        return "plain", "Paint changes one cell. Press adds a plus to the solution"

    def _drawing_board(self, level: CampaignLevel | None) -> Html:
        names = {layer: layer.capitalize() for layer in draft.layers(self.fields)}
        is_wave = self._layer.startswith("wave")
        commands = (
            command("Clear", action(self._edit_layer, draft.cleared)),
            command("Add wave", action(self._add_wave)),
            command("Remove wave", action(self._edit_layer, draft.without_wave), is_wave),
        )
        figures: Sequence[str | int] = ["–"] * 4
        if level:
            at = (run := stored_run(level)).position
            figures = run.stars, at.moves_used, at.score, at.best_combo
        return tag(
            "div.wb-drawing",
            choices("Layer", self._set_layer, names, self._layer),
            _cells(self.fields, self._layer, self._click),
            tag("div.wb-row", commands),
            tag("h4", "The stored run"),
            figure_tiles(dict(zip(("Stars", "Moves", "Score", "Combo"), figures, strict=True))),
        )


def _cells(fields: Fields, layer: str, click: Callable[[Cell], None]) -> Html:
    """The lights of a layer, with the locks and tints that lie over every layer."""
    lights = draft.grid(fields, "board" if layer in ("locked", "tints") else layer)
    locks, tints = draft.grid(fields, "locked"), draft.grid(fields, "tints")
    names = ("off", "dim", "on") if draft.value_of(fields, "states") == 3 else ("off", "on", "on")
    cells, height, width = [], len(lights), len(lights[0])
    for row, column in product(range(height), range(width)):
        state, tint = draft.state_of(lights[row][column]), _TINTS.get(tints[row][column], "")
        name, light = cell_name((row, column)), "any" if state is None else names[state]
        lock = "locked" if locks[row][column] == "x" else ""
        marks = "?" * (state is None), "✕" * bool(lock)
        face = tag("small", name), tag("b", TINT_SYMBOLS.get(tint)), marks
        does, label = (
            action(click, (row, column)),
            ", ".join(filter(None, (name, light, tint, lock))),
        )
        cells.append(button("", does, face, data_light=light, data_tint=tint, aria_label=label))
    return tag("div.wb-cells", cells, style=f"--columns:{width};--side:{max(width, height)}")
