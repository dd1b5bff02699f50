"""The campaign editor: change a level, have its three-star run found, play it, and save it."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, partial
from itertools import product
from pathlib import Path

from lightsout.board import Board
from lightsout.campaign import TINT_SYMBOLS, Campaign, CampaignLevel, moves_text
from lightsout.campaign.moves import cell_name
from lightsout.campaign.plans import stored_run
from lightsout.design.campaign import fields as edits
from lightsout.design.campaign.difficulty import doubt
from lightsout.design.campaign.draft import CampaignDraft
from lightsout.design.campaign.fields import OVERLAYS, STATES, Fields, layers, value_of, with_value
from lightsout.design.campaign.finder import find_run
from lightsout.design.differences import differences
from lightsout.design.players.weights_file import read_weights
from lightsout.design.waiting import announce
from lightsout.design.widgets.campaign_curve import pack_curve
from lightsout.design.widgets.campaign_form import Form
from lightsout.design.widgets.parts import Tone, choices, command, figure_tiles
from lightsout.design.widgets.tool import BoardChange, SetChange, Tool, View
from lightsout.design.words import counted
from lightsout.errors import InputError
from lightsout.formats.campaign_level import parse_level
from lightsout.ui import Game
from lightsout.ui.runtime.markup import Html, action, button, tag

_MODES = {"paint": "Paint", "press": "Press", "play": "Play"}
_TINTS = {colour[0]: colour for colour in TINT_SYMBOLS}


class CampaignEditor(Tool):
    """Edits the campaign of a `levels` folder. Only Save writes anything."""

    title = "Campaign editor"
    draft: CampaignDraft

    def __init__(self, level_id: int = 1, folder: Path | str | None = None) -> None:
        super().__init__(CampaignDraft(folder))
        self._mode, self._layer = "paint", "board"
        self._open(level_id)
        self.files_changed()
        self.redraw()

    def files_changed(self) -> None:
        self._weights = read_weights(self.draft.folder)

    @property
    def fields(self) -> Fields:
        """The open level, as `parse_level` and `save_level` take it."""
        return self.draft.fields(self._id)

    @cached_property
    def game(self) -> Game:
        return Game(sandbox=True)

    def _open(self, level_id: int) -> None:
        self.draft.pack_of(level_id)
        self._id, self._place = level_id, list(self.draft.levels).index(level_id)

    def _open_number(self, number: int) -> None:
        self._open(list(self.draft.levels)[number - 1])

    def _add_level(self, in_new_pack: bool) -> str:
        draft = self.draft
        self._open(draft.add_pack() if in_new_pack else draft.add_level(draft.pack_of(self._id)))
        return f"Started a level at the end of pack {draft.pack_of(self._id)}. Draw it and name it"

    def _set_mode(self, name: str) -> None:
        if name == "play":
            self.game.stage.session.campaign = self.draft.drafted()
            self.game.stage.session.visit({"campaign": str(self._id), "screen": "details"})
            self.game.refresh()
            self._played = self.draft.documents
        self._mode = name

    def _set_layer(self, name: str) -> None:
        self._layer = name

    def _click(self, cell: int) -> None:
        self._edit_layer(partial(edits.clicked, cell=cell, press=self._mode == "press"))

    def _edit_layer(self, change: Callable[[Fields, str], Fields]) -> None:
        self.draft.set_level(change(self.fields, self._layer))

    def _clear(self) -> None:
        self._edit_layer(edits.cleared)

    def _add_wave(self) -> None:
        self.draft.set_level(edits.with_wave(self.fields))
        self._layer = f"wave {len(self.fields['waves']) + 1}"

    def _remove_wave(self) -> None:
        self._edit_layer(edits.without_wave)

    def _find(self) -> str:
        announce("Searching for a three-star run")
        run = moves_text(find_run(parse_level(with_value(self.fields, "run", None))))
        self.draft.set_level(with_value(self.fields, "run", run))
        return f"Found a three-star run: {run}"

    def preview(self) -> list[SetChange]:
        announce("Checking the changed levels")
        self.draft.check()
        changes, saved, drafted = [], self.draft.saved(), self.draft.drafted()
        for level in differences(saved, drafted):
            old, new = (_boards(side and side.level) for side in (level.before, level.after))
            changes += [
                BoardChange(f"Level {level.number}{name}", old.get(name), new.get(name), level.what)
                for name in old | new
                if old.get(name) != new.get(name) or (not name and "moved" in level.what)
            ]
        doubts = [
            f"Level {drafted.number_of[key]} is {why}."
            for key, each in drafted.levels.items()
            if each != saved.levels.get(key) and (why := self._doubt(drafted, each))
        ]
        return [SetChange("The campaign", " ".join(doubts), changes)] if changes or doubts else []

    def _doubt(self, campaign: Campaign, level: CampaignLevel) -> str:
        return doubt(level, campaign.pack_of[level.id].levels, self._weights)

    def view(self) -> View:
        ids = list(self.draft.levels)  # Undo or Reload may have taken the open level away
        self._open(self._id if self._id in ids else ids[max(0, min(self._place, len(ids)) - 1)])
        if self._mode == "play" and self._played != self.draft.documents:
            self._mode = "paint"  # after an Undo or a Reload, the game shows a level that is gone
        modes = choices("Mode", self._set_mode, _MODES, self._mode)
        if self._mode == "play":
            about = "The real game, with endless coins and power-ups. Nothing is kept"
            return View(tag("div.wb-sandbox", self.embed(self.game)), ("plain", about), modes)
        level, fault = None, ""
        try:
            level = parse_level(self.fields)
        except InputError as error:
            fault = str(error)
        form = Form(self.controls, self.draft, self._id, fault)
        stage = tag("div.wb-drawing", form.shape(), self._drawing_board(level))
        body = tag("div.wb-campaign", self._places(ids), stage, form.details(), self._curve())
        tone, advice = self._advice(level, fault)
        return View(body, (tone, advice), modes, can_save=tone != "problem")

    def _advice(self, level: CampaignLevel | None, fault: str) -> tuple[Tone, str]:
        if not level:
            return "problem", f"Level {self._place + 1}: {fault}"
        try:
            drafted = self.draft.drafted()
        except InputError as error:
            return "problem", str(error).removeprefix(f"{self.draft.folder}{os.sep}")
        if stored_run(level).stars < 3:
            return "caution", "The stored run does not earn three stars. Find a new one"
        if why := self._doubt(drafted, level):
            return "caution", f"Level {self._place + 1} is {why}"
        if not self.draft.is_saved:
            return "caution", f"{counted(len(self.draft.edits), 'change')}, not saved yet"
        return "plain", "Paint changes one cell. Press adds a plus to the solution"

    def _curve(self) -> Html:
        pack = self.draft.packs[self.draft.pack_of(self._id)]["levels"]
        first = list(self.draft.levels.values()).index(pack[0]) + 1
        levels, numbers = {}, range(first, first + len(pack))
        for number, fields in enumerate(pack, first):
            with suppress(InputError):
                levels[number] = parse_level(fields)
        saved = dict(enumerate(self.draft.saved().levels.values(), 1))
        return pack_curve(numbers, levels, saved, self._weights, self._place + 1, self._open_number)

    def _places(self, ids: Sequence[int]) -> Html:
        """Which level is open, where it stands, and the heading of its pack."""
        draft, saved, names = self.draft, self.draft.saved().levels, {}
        changed = {edit.place[2] for edit in draft.edits if len(edit.place) > 2}
        for number, (key, level) in enumerate(draft.levels.items(), 1):
            is_changed = key in changed or key not in saved
            remarks = f" (id {key})" * (key != number) + " (not saved)" * is_changed
            names[key] = f"{number}. {level['title']}{remarks}"
        commands = []
        for text, place in (("Move earlier", self._place - 1), ("Move later", self._place + 1)):
            does = action(draft.swap, self._id, ids[place % len(ids)])
            commands.append(command(text, does, 0 <= place < len(ids), once=True))
        for text, in_new_pack in (("New level", False), ("New pack", True)):
            commands.append(command(text, action(self._add_level, in_new_pack), once=True))
        if self._id not in saved:  # nobody can have stars on it yet
            commands.append(command("Delete", action(draft.remove_level, self._id), once=True))
        number = draft.pack_of(self._id)
        heading = (
            self.controls.text(
                f"Pack {name}", partial(draft.set_heading, number, name), draft.packs[number][name]
            )
            for name in ("title", "description")
        )
        chooser = self.controls.select("Level", self._open, self._id, names)
        return tag(
            "div.wb-form.wb-places",
            tag("div.wb-line", chooser, tag("div.wb-row", commands)),
            tag("div.wb-line.wb-pack-heading", heading),
        )

    def _drawing_board(self, level: CampaignLevel | None) -> Iterator[Html]:
        names = {layer: layer.capitalize() for layer in layers(self.fields)}
        self._layer = self._layer if self._layer in names else "board"
        yield choices("Layer", self._set_layer, names, self._layer)
        yield self._cells()
        yield tag(
            "div.wb-row",
            command("Clear", action(self._clear)),
            command("Add wave", action(self._add_wave), once=True),
            command("Remove wave", action(self._remove_wave), "wave" in self._layer, once=True),
        )
        find = command("Find 3-star run", action(self._find), bool(level), once=True)
        yield tag("div.wb-row", tag("b", "The stored run"), tag("span.wb-gap"), find)
        figures: Sequence[str | int] = ["–"] * 4
        if level:
            at = (run := stored_run(level)).position
            figures = run.stars, at.moves_used, f"{at.score:,}", at.best_combo
        yield figure_tiles(dict(zip(("Stars", "Moves", "Score", "Combo"), figures, strict=True)))

    def _cells(self) -> Html:
        """The lights of the layer, with the locks and tints that lie over every layer."""
        grids = layers(self.fields)
        lights = grids["board" if self._layer in OVERLAYS else self._layer]
        names = ("off", "dim" if value_of(self.fields, "states") == 3 else "on", "on")
        cells, height, width = [], len(lights), len(lights[0])
        for cell, (row, column) in enumerate(product(range(height), range(width))):
            state, tint = (
                STATES.get(lights[row][column]),
                _TINTS.get(grids["tints"][row][column], ""),
            )
            name, light = cell_name((row, column)), "any" if state is None else names[state]
            lock = "locked" * (grids["locked"][row][column] == "x")
            marks = "?" * (state is None), "✕" * bool(lock)
            face = tag("small", name), tag("b", TINT_SYMBOLS.get(tint)), marks
            does, label = (
                action(self._click, cell),
                ", ".join(filter(None, (name, light, tint, lock))),
            )
            cells.append(button("", does, face, data_light=light, data_tint=tint, aria_label=label))
        return tag("div.wb-cells", cells, style=f"--columns:{width};--side:{max(width, height)}")


def _boards(level: object) -> dict[str, Board]:
    """Every board of a level, by what follows the level's name."""
    if not isinstance(level, CampaignLevel):
        return {}
    boards = {"": level.board} | {f", wave {n}": wave for n, wave in enumerate(level.waves, 2)}
    if level.picture:
        boards[", picture"] = Board(level.rules, tuple(state or 0 for state in level.picture))
    return boards
