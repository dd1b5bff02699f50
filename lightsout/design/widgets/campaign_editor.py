"""The campaign editor: change a level, have its three-star run found, play it, and save it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path

import ipywidgets

from lightsout.campaign import TINT_SYMBOLS, Campaign, CampaignLevel, CampaignPack, moves_text
from lightsout.campaign.moves import cell_name
from lightsout.campaign.plans import stored_run
from lightsout.design.campaign import arranging, draft
from lightsout.design.campaign.draft import Fields
from lightsout.design.campaign.finder import find_run
from lightsout.design.widgets.campaign_form import Edit, Form
from lightsout.design.widgets.old_tool import Panel, Tool, box, show_options
from lightsout.design.widgets.parts import Tone, choices, command, figure_tiles, notice
from lightsout.errors import InputError
from lightsout.formats.campaign_file import level_fields, read_campaign
from lightsout.formats.campaign_level import parse_level
from lightsout.paths import levels_folder
from lightsout.rules import Cell
from lightsout.ui import Game
from lightsout.ui.runtime.markup import Html, action, button, tag

_MODES = {"paint": "Paint", "press": "Press", "play": "Play"}
_TINTS = {colour[0]: colour for colour in TINT_SYMBOLS}


class SandboxGame(Game):
    """The real game, in a sandbox, on a campaign that need not be saved."""

    def __init__(self) -> None:
        super().__init__(sandbox=True)

    def open_level(self, campaign: Campaign, level: CampaignLevel) -> None:
        self.stage.session.campaign = campaign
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
        self._headings: dict[int, dict[str, str]] = {}  # what was typed, by pack
        self._new_id: int | None = None  # a level that no file has yet
        self._mode, self._layer = "paint", "board"
        self._open(level_id)

        self.form = Form(self._watch, self.edit)
        self.chooser = self._watch(ipywidgets.Dropdown(description="Level"), self._open)
        self.pack_controls = {
            name: self._watch(
                ipywidgets.Text(description=label, continuous_update=False),
                partial(self._set_heading, name),
            )
            for name, label in (("title", "Pack title"), ("description", "Pack description"))
        }
        self.game = SandboxGame()
        self._grid, self._arranger = Panel(self.attempt), Panel(self.attempt)
        heading = box("wb-line wb-pack-heading", *self.pack_controls.values())
        stage = box("wb-stage", self.form.shape, self._grid)
        top = box("wb-places", box("wb-line", self.chooser), self._arranger, heading)
        self._desk = box("wb-campaign", top, stage, self.form.widget)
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

    @property
    def _pack(self) -> CampaignPack:
        """The open level's pack, under the heading that was typed for it."""
        pack = self._campaign.pack_of[self._id]
        typed = {"title": pack.title, "description": pack.description}
        typed |= self._headings.get(pack.number, {})
        return replace(pack, title=typed["title"], description=typed["description"])

    def _set_heading(self, name: str, text: str) -> None:
        self._headings.setdefault(self._pack.number, {})[name] = text.strip()

    def _add_level(self, *, in_new_pack: bool) -> str:
        campaign = read_campaign(self._folder)
        pack = arranging.new_pack(campaign) if in_new_pack else campaign.pack_of[self._id]
        fields = arranging.new_level(campaign, pack)
        self._campaign = arranging.placed(campaign, parse_level(fields), pack)
        self._id = self._new_id = fields["id"]
        self._histories[self._id], self._saved[self._id] = [fields], {}
        return f"Started a level at the end of pack {pack.number}. Draw it, name it, and save it"

    def _discard(self) -> None:
        campaign, pack = read_campaign(self._folder), self._pack
        del self._histories[self._id], self._saved[self._id]
        if pack.number > len(campaign.packs):
            self._headings.pop(pack.number, None)
        self._campaign, self._new_id = campaign, None
        self._open(campaign.packs[: pack.number][-1].levels[-1].id)

    def _neighbour(self, step: int) -> int | None:
        ids, index = list(self._campaign.levels), self._campaign.number_of[self._id] - 1 + step
        return ids[index] if 0 <= index < len(ids) and not self._new_id else None

    def _move(self, other: int) -> str:
        try:
            written = arranging.swap_levels(self._id, other, self._folder)
        except InputError as error:
            raise InputError(f"Not moved. {error}") from None
        self._campaign = read_campaign(self._folder)
        for level_id, saved in self._saved.items():  # drafts take the unlocks of their new places
            ways = level_fields(level_id, self._folder).get("unlock")
            if ways != saved.get("unlock"):
                history = self._histories[level_id]
                history[:] = [draft.with_value(fields, "unlock", ways) for fields in history]
                self._saved[level_id] = draft.with_value(saved, "unlock", ways)
        return (
            f"Moved to place {self._campaign.number_of[self._id]}, and saved in {_names(written)}"
        )

    def _undo(self) -> None:
        self._histories[self._id].pop()

    def _set_mode(self, name: str) -> None:
        if name == "play":
            level = parse_level(self.fields)
            self.game.open_level(arranging.placed(self._campaign, level, self._pack), level)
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
        in_files = read_campaign(self._folder).pack_of.get(self._id)
        stored = level_fields(self._id, self._folder) if in_files else {}
        pack = self._pack
        if in_files and in_files.number != pack.number:
            pack = in_files
        if stored != self._saved[self._id]:
            self._saved[self._id] = stored
            raise InputError(
                "Not saved: the level has changed in its file. Save again to replace it"
            )
        try:
            written = arranging.save_in_pack(self.fields, pack, self._folder)
        except InputError as error:
            raise InputError(f"Not saved. {error}") from None
        self._saved[self._id], campaign = self.fields, read_campaign(self._folder)
        if self._new_id and self._new_id != self._id:
            level, home = self._campaign.levels[self._new_id], self._campaign.pack_of[self._new_id]
            campaign = arranging.placed(campaign, level, home)
        else:
            self._new_id = None
        self._campaign = campaign
        return f"Saved in {_names(written)}"

    def _draw(self) -> None:
        level, fault = None, ""
        try:
            level = parse_level(self.fields)
        except InputError as error:
            fault = str(error)
        if self._layer not in draft.layers(self.fields):
            self._layer = "board"
        is_renamed = self._pack != self._campaign.pack_of[self._id]
        is_changed = is_renamed or self.fields != self._saved[self._id]
        self._show_header(
            choices("Mode", self._set_mode, _MODES, self._mode),
            command("Undo", action(self._undo), len(self._histories[self._id]) > 1),
            command("Find 3-star run", action(self._find), bool(level)),
            command("Save", action(self._save), bool(level) and is_changed, primary=True),
        )
        self._status.show(notice(*(self._news or self._advice(level, fault))))
        self._grid.show(self._drawing_board(level))
        self._arranger.show(tag("div.wb-row", self._arranging_commands()))
        self.form.show(self.fields, fault)
        for name, control in self.pack_controls.items():
            control.value = getattr(self._pack, name)
        show_options(self.chooser, dict(self._level_names()), self._id)
        self._desk.layout.display = "none" if self._mode == "play" else None
        self._sandbox.layout.display = None if self._mode == "play" else "none"

    def _arranging_commands(self) -> Iterator[Html]:
        for text, step in (("Move earlier", -1), ("Move later", 1)):
            other = self._neighbour(step)
            yield command(text, action(self._move, other or self._id), other is not None)
        if self._id == self._new_id:
            yield command("Discard", action(self._discard))
            return
        for text, in_new_pack in (("New level", False), ("New pack", True)):
            yield command(text, action(self._add_level, in_new_pack=in_new_pack), not self._new_id)

    def _level_names(self) -> Iterator[tuple[str, int]]:
        for n, level in self._campaign.levels.items():
            is_changed = n in self._saved and self._histories[n][-1] != self._saved[n]
            number = self._campaign.number_of[n]
            remarks = f" (id {n})" * (n != number) + " (not saved)" * is_changed
            yield f"{number}. {level.title}{remarks}", n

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


def _names(paths: Sequence[Path]) -> str:
    return " and ".join(path.name for path in paths)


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
