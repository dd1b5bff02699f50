"""The tuner's tab that fits the player model to the chosen logs, and saves its weights."""

from base64 import b64encode
from math import isnan
from typing import Any

from lightsout.design.players.weights_file import MAX_BYTES, weights_path
from lightsout.design.playtests.calibration import Calibration, calibrate
from lightsout.design.plots.playtests import plot_calibration
from lightsout.design.waiting import announce
from lightsout.design.widgets.old_tool import Panel
from lightsout.design.widgets.parts import command, heading, notice
from lightsout.design.widgets.tuner_tab import Workbench
from lightsout.errors import InputError
from lightsout.formats.files import read_bytes, write_atomically
from lightsout.formats.playlog import Record
from lightsout.packs import Pack
from lightsout.ui.runtime.markup import Content, Html, action, tag

_OFFER = (
    "Calibrate fits the simulated players to these logs, and tests the fit on levels that it has "
    "not seen. It saves the weights only if they prove better than the defaults."
)
_READING = tag(
    "div",
    heading("How to read them", ""),
    tag("p", tag("b", "Bits a press"), " is how surprised a predictor is by the testers' presses."),
    tag("p", tag("b", "Miss on a level"), " is how far it is from the moves that a level cost."),
    tag("p", "For the levels to change, see Advice in the Playtests tab."),
)


class CalibrationTab:
    title = "Calibrate"

    def __init__(self, bench: Workbench) -> None:
        self._bench, self._panel = bench, Panel(bench.attempt)
        self._path = weights_path(bench.tuning.folder)
        self._found: Calibration | None = None
        self._fitted_to: list[Record] | None = None
        self._picture = self._problem = ""
        self._replaced: bytes | None = None  # what saving overwrote; empty if there was no file

    def parts(self, shown: Pack, selected: int) -> list[Any]:
        attempts = self._bench.logs.attempts
        if attempts is not self._fitted_to:
            self._found, self._replaced, self._problem = None, None, ""
        has_logs = bool(attempts)
        offer = tag(
            "div.wb-row.wb-calibration-offer",
            tag("p", _OFFER),
            command("Test only", action(self._fit), has_logs),
            command("Calibrate and save", action(self._calibrate), has_logs, primary=True),
        )
        result = self._result(self._found) if self._found else None
        problem = notice("problem", self._problem) if self._problem else None
        self._panel.show(tag("div.wb-calibration", offer, problem, result))
        return [self._bench.logs.widget(), self._panel]

    def _fit(self) -> Calibration:
        if not self._found:
            announce("Fitting the players to the logs")
            self._fitted_to = self._bench.logs.attempts
            self._found = calibrate(self._fitted_to)
            self._picture = b64encode(plot_calibration(self._found, "").png()).decode()
        return self._found

    def _calibrate(self) -> None:
        if self._fit().verdict == "better":
            self._save()

    def _save(self) -> None:
        if self._replaced is not None:
            return
        try:
            earlier = read_bytes(self._path, MAX_BYTES) if self._path.exists() else b""
            self._fit().save(self._bench.tuning.folder, force=True)
        except InputError as error:  # the status line is far above the button
            self._problem = str(error)
            return
        self._replaced, self._problem = earlier, ""
        self._bench.tuning.reload_weights()

    def _restore(self) -> None:
        if self._replaced:
            write_atomically({self._path: self._replaced})
        else:
            self._path.unlink(missing_ok=True)
        self._replaced = None
        self._bench.tuning.reload_weights()

    def _result(self, found: Calibration) -> Content:
        source = f"data:image/png;base64,{self._picture}"
        return (
            notice("good" if found.verdict == "better" else "caution", found.summary),
            self._saving(found),
            tag("img", src=source, alt="The fitted weights, and their tests on held-out data"),
            tag("div.wb-calibration-columns", _scores(found), _READING),
            tag("small", " ".join([found.note, *found.skipped])),
        )

    def _saving(self, found: Calibration) -> Html | None:
        if self._replaced is not None:
            text = f"Saved to {self._path.name}. The draft above now follows these weights"
            if self._bench.tuning.is_reweighted:
                text += "; press Save and rebuild to write its levels, in every set and pack"
            restore = command("Restore the earlier weights", action(self._restore))
            return tag("div.wb-row", notice("good", text), restore)
        if found.verdict == "better" or not found.presses:
            return None
        anyway = command("Use them anyway", action(self._save))
        return tag("div.wb-row", notice("plain", "These weights were not saved"), anyway)


def _scores(found: Calibration) -> Html:
    def row(name: str, bits: float, miss: float) -> Html:
        figures = "–" if isnan(bits) else f"{bits:.2f}", "–" if isnan(miss) else f"{miss:.0%}"
        return tag("tr", tag("th", name.capitalize()), (tag("td", text) for text in figures))

    titles = "", "Bits a press", "Miss on a level"
    head = tag("tr", (tag("th", title) for title in titles))
    table = tag("table", head, (row(*each) for each in found.scores.itertuples()))
    noise = f"With these testers, even a perfect prediction would miss by {found.noise:.0%}."
    return tag(
        "div",
        heading("Held-out scores", "lower is better"),
        table,
        tag("small", noise) if found.scores.miss.notna().all() else None,
    )
