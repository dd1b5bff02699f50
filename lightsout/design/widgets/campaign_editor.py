"""The campaign editor: change a level, have its three-star run found, play it, and save it."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path

from lightsout import Board, InputError
from lightsout.campaign import Campaign, CampaignLevel, moves_text
from lightsout.campaign.hints import stored_run
from lightsout.design.campaign.draft import CampaignDraft, LevelFields, with_value
from lightsout.design.campaign.finder import find_run
from lightsout.design.campaign.players import RUNS, doubt, hardness
from lightsout.design.differences import differences
from lightsout.design.intervals import wilson
from lightsout.design.players.weights_file import read_weights
from lightsout.design.plots.level_chart import Series, level_chart
from lightsout.design.style import ACCENT, INK, MUTED, TIER_LOOKS
from lightsout.design.waiting import announce
from lightsout.design.widgets.campaign_form import Form
from lightsout.design.widgets.controls import Field
from lightsout.design.widgets.parts import GAP, Tone, choices, command, embed, figure_tiles, heading
from lightsout.design.widgets.tool import BoardChange, SetChange, Tool, View
from lightsout.design.words import counted
from lightsout.formats.campaign_level import parse_level
from lightsout.ui import Game
from lightsout.ui.runtime.markup import Html, action, tag

_HEADINGS = "title", "description"
_MODES = {"paint": "Paint", "press": "Press", "play": "Play"}


class CampaignEditor(Tool):
    """Edits the campaign of a `levels` folder. Only Save writes anything."""

    title = "Campaign editor"
    draft: CampaignDraft

    def __init__(self, level_id: int = 1, folder: Path | str | None = None) -> None:
        super().__init__(CampaignDraft(folder))
        self._mode, self._form = "paint", Form(self.draft)
        self._open(level_id)
        self.files_changed()
        self.redraw()

    def files_changed(self) -> None:
        self._weights = read_weights(self.draft.folder)

    @property
    def fields(self) -> LevelFields:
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
            return View(tag("div.wb-sandbox", embed(self.game)), ("plain", about), modes)
        level, fault = None, ""
        try:
            level = parse_level(self.fields)
        except InputError as error:
            fault = str(error)
        (form := self._form).take_up(self._id, fault)
        stage = tag("div.wb-drawing", form.drawing(presses=self._mode == "press"), self._run(level))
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
        """How hard the open pack's levels are. One that is faulty for the moment is left out."""
        pack, weights = self.draft.packs[self.draft.pack_of(self._id)]["levels"], self._weights
        first = list(self.draft.levels.values()).index(pack[0]) + 1
        levels, numbers = {}, range(first, first + len(pack))
        for number, fields in enumerate(pack, first):
            with suppress(InputError):
                levels[number] = parse_level(fields)
        found = {number: hardness(level, weights) for number, level in levels.items()}
        won = {number: each.won_by_sight for number, each in found.items()}
        saved = enumerate(self.draft.saved().levels.values(), 1)
        before = {n: hardness(level, weights).won_by_sight for n, level in saved if n in numbers}
        ends = wilson([share * RUNS for share in won.values()], RUNS)
        lows, highs = (dict(zip(won, end.tolist(), strict=True)) for end in ends)
        sight = [Series("Saved", "dashes", MUTED, before)] * (before != won)
        sight += [Series("Won", "line", ACCENT, won, lows, highs), Series("", "dots", ACCENT, won)]
        method = {number: each.method_moves for number, each in found.items()}
        moves = [
            Series("Stored run", "line", INK, {number: each.par for number, each in found.items()}),
            Series("By the method", "dots", TIER_LOOKS["medium"].colour, method),
        ]
        doubts = {n: doubt(level, levels.values(), weights) for n, level in levels.items()}
        doubted = {number: "Harder than its label" for number, why in doubts.items() if why}
        chased = {n: "Falls to one chase" for n, each in found.items() if each.falls_to_one_chase}
        chart = partial(level_chart, chosen=self._place + 1, choose=self._open_number)
        remark = "for simulated players, not yet checked against people. Click a level to open it"
        return tag(
            "div.wb-pack-curve",
            heading("The pack's difficulty", remark),
            chart("Won by sight", numbers, sight, ".0%", marked=doubted),
            chart("Moves", numbers, moves, marked=chased),
        )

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
        pack, rename = draft.packs[number], partial(draft.set_heading, number)
        texts = (Field(f"Pack {n}", partial(rename, n)).text(pack[n]) for n in _HEADINGS)
        chooser = Field("Level", self._open).select(self._id, names)
        return tag(
            "div.wb-form.wb-places",
            tag("div.wb-line", chooser, tag("div.wb-row", commands)),
            tag("div.wb-line.wb-pack-heading", texts),
        )

    def _run(self, level: CampaignLevel | None) -> Iterator[Html]:
        find = command("Find 3-star run", action(self._find), bool(level), once=True)
        yield tag("div.wb-row", tag("b", "The stored run"), GAP, find)
        figures: Sequence[str | int] = ["–"] * 4
        if level:
            at = (run := stored_run(level)).position
            figures = run.stars, at.moves_used, f"{at.score:,}", at.best_combo
        yield figure_tiles(dict(zip(("Stars", "Moves", "Score", "Combo"), figures, strict=True)))


def _boards(level: object) -> dict[str, Board]:
    """Every board of a level, by what follows the level's name."""
    if not isinstance(level, CampaignLevel):
        return {}
    boards = {"": level.board} | {f", wave {n}": wave for n, wave in enumerate(level.waves, 2)}
    if level.picture:
        boards[", picture"] = Board(level.rules, tuple(state or 0 for state in level.picture))
    return boards
