"""The tuner's tabs that work from playtest logs: what happened, what to expect, and calibrating."""

import tempfile
from base64 import b64encode
from collections.abc import Callable, Iterator
from datetime import date
from functools import cache, partial
from itertools import count
from math import inf, isnan
from pathlib import Path
from typing import Any

from lightsout.design.building.saving import PackChange
from lightsout.design.playtests.calibration import Calibration, calibrate
from lightsout.design.playtests.findings import Findings, playtest_findings
from lightsout.design.playtests.forecast import MAX_LEVELS, forecast_quits
from lightsout.design.plots import proposal
from lightsout.design.plots.playtests import plot_calibration
from lightsout.design.waiting import announce
from lightsout.design.widgets.controls import Field, Upload
from lightsout.design.widgets.pack_tool import PackTool, set_changes
from lightsout.design.widgets.parts import command, figure_tiles, heading, notice
from lightsout.design.widgets.playtest_tab import PlaytestTab, lead, questions
from lightsout.design.widgets.tool import changed_boards, summary
from lightsout.design.words import counted, is_simulated, players_text
from lightsout.errors import InputError, hearing_warnings
from lightsout.formats.files import write_atomically
from lightsout.formats.playlog import SUFFIX, Logs, read_logs
from lightsout.packs import Pack
from lightsout.ui.runtime.markup import Action, Content, Html, action, tag

_SKIPPED_LISTED = 3
_STATES = {None: "(not said)", True: "over", False: "still running"}
_SCORES = {
    "Bits a press": " is how surprised a predictor is by the presses.",
    "Miss on a level": " is how far it is from the moves that one cost.",
}
_SESSIONS = {None: "(not said)", inf: "as long as they liked"} | {
    60 * minutes: f"{minutes} minutes" for minutes in (10, 15, 20, 30, 45, 60, 90)
}


class LogTabs:
    """The three tabs, each under the controls that read a folder of logs, or uploaded files.

    `select` selects a level of the set on show, by its number in the draft.
    """

    def __init__(self, tool: PackTool, select: Callable[[int], object]) -> None:
        self._tool, self._tuning, self._select = tool, tool.tuning, select
        self._playtests = PlaytestTab(tool.tuning, select, self._findings)
        self._logs, self._uploads = Logs([], []), list[Upload]()
        self._typed = self._source = ""
        # Whether the test is over, and the seconds that each tester had; None until that is said.
        self._said: dict[str, Any] = {"over": None, "session": None}
        self._ends: dict[str, str] = {}  # by set, the id of the level at which its test ended
        self._found = cache(partial(playtest_findings, []))
        self._fit: tuple[Calibration, Html] | None = None  # to these logs, and its plot
        self._proposed: tuple[object, Html] | None = None  # the last proposal's draft, and its link
        self._offered: tuple[object, list[PackChange]] | None = None  # a draft, and its rebuild

    def read(self, source: Path | str) -> None:
        """Take the logs in a file or a folder, whose path starts at the workspace."""
        self._take(read_logs(self._tool.workspace / Path(source).expanduser()), str(source))
        self._typed, self._uploads = str(source), []

    def _read_typed(self, text: str) -> None:
        self._typed = text.strip().strip("\"'")
        if self._typed:
            self.read(self._typed)

    def _read_again(self) -> None:
        if not self._typed:
            raise InputError("type the folder that holds the logs, or upload them")
        self.read(self._typed)
        self._tool.refusals.clear()

    def _add_uploads(self, files: list[Upload]) -> None:
        """Testers send their files one by one, so uploads add up."""
        uploads = list(dict.fromkeys([*self._uploads, *files]))
        with tempfile.TemporaryDirectory() as folder:
            for number, file in enumerate(uploads):
                name = Path(file.name).name.removesuffix(SUFFIX) + SUFFIX
                write_atomically({Path(folder, str(number), name): file.content})
            attempts, skipped = read_logs(Path(folder))
        named = [text.lstrip("0123456789")[1:] for text in skipped]
        self._take(Logs(attempts, named), counted(len(uploads), "uploaded file"))
        self._typed, self._uploads = "", uploads
        self._tool.refusals.clear()

    def _take(self, logs: Logs, source: str) -> None:
        if not logs.attempts:
            raise InputError(next(iter(logs.skipped), f"there are no {SUFFIX} logs in {source}"))
        self._logs, self._source, self._fit = logs, source, None
        self._found = cache(partial(playtest_findings, logs.attempts))

    def _findings(self, played: Pack) -> Findings | None:
        last, weights = self._ends.get(played.id) or None, self._tuning.draft.weights
        with hearing_warnings(lambda doubt: None):  # `who` counts those who shared a browser
            return self._found(played, last_level=last, weights=weights, **self._said)

    def view(self, tab: str, shown: Pack, selected: int) -> Content:
        played = self._tuning.opened(shown.id)  # as testers had it
        if self._ends.get(played.id) not in {level.id for level in played.levels}:
            self._ends[played.id] = ""  # a level that has been deleted since ends no test
        try:
            if tab == "Playtests":
                content = self._playtests.view(self._logs.attempts, played, shown, selected)
            elif tab == "Calibrate":
                content = self._calibration()
            else:
                content = self._forecast(played, shown, selected)
        except InputError as error:
            content = notice("problem", str(error))
        hint = "the folder given to lightsout play --record"
        source = (
            Field("Logs", self._read_typed).text(self._typed, hint),
            command("Read", action(self._read_again)),
            Field("Upload logs", self._add_uploads).upload(multiple=True, accept=SUFFIX),
        )
        has_terms = self._logs.attempts and tab != "Calibrate"
        terms = tag("div.wb-row", self._terms(played)) if has_terms else None
        return tag("div.wb-form.wb-logs", tag("div.wb-row", source), self._report(), terms), content

    def _report(self) -> Iterator[Content]:
        attempts, skipped = self._logs
        if attempts:
            players = players_text(attempts)
            text = f"{counted(len(attempts), 'attempt')} by {players}, from {self._source}"
            yield notice("caution" if is_simulated(attempts) else "plain", text)
        yield (notice("caution", text) for text in skipped[:_SKIPPED_LISTED])
        if more := len(skipped[_SKIPPED_LISTED:]):
            yield notice("caution", f"And {counted(more, 'more file')} with bad lines")

    def _terms(self, played: Pack) -> Iterator[Html]:
        said, say = self._said, self._said.__setitem__
        yield Field("The test is", partial(say, "over")).select(said["over"], _STATES)
        tip = "Whoever ran out of time did not quit"
        yield Field("Testers had", partial(say, "session"), tip).select(said["session"], _SESSIONS)
        ends = {"": "(not said)", played.levels[-1].id: "at the end of the set"}
        ends |= {level.id: f"after level {level.number}" for level in played.levels[:-1]}
        does, tip = partial(self._ends.__setitem__, played.id), "Whoever got that far did not quit"
        yield Field("and were to stop", does, tip).select(self._ends[played.id], ends)

    def _forecast(self, played: Pack, shown: Pack, selected: int) -> Content:
        """Where players would quit the draft, and its write-up as a proposal."""
        draft, findings = self._tuning.draft, self._findings(played)
        forecast = forecast_quits(played, shown, findings, weights=draft.weights)
        changed = proposal.changed_numbers(played, shown)
        verdict = "This set is as shipped. Change a level to see the draft beside it."
        verdict = proposal.forecast_verdict(forecast) if changed else verdict
        if len(shown.levels) > MAX_LEVELS:
            verdict += f" The forecast covers the first {MAX_LEVELS} levels."
        write = command("Write a proposal", action(self._propose), primary=bool(changed), once=True)
        link = self._proposed[1] if self._proposed and self._proposed[0] == draft else None
        charts = proposal.forecast_charts(forecast, changed, chosen=selected, choose=self._select)
        return (
            questions(findings),
            lead(verdict, link, write),
            figure_tiles(proposal.forecast_figures(forecast)) if changed else None,
            tag("div.wb-playtest-charts", charts),
            tag("small", tag("b", proposal.SIMULATED), f" {forecast.attrs['basis']}"),
        )

    def _propose(self) -> str:
        attempts, ends = self._logs.attempts, list(filter(None, self._ends.values()))
        page = proposal.proposal_html(self._tuning, attempts, last_level=ends, **self._said)
        # An earlier proposal may have been sent out, so none is overwritten.
        folder = self._tool.workspace / "proposals"
        paths = (folder / f"proposal-{date.today()}-{n}.html" for n in count(1))
        path = next(path for path in paths if not path.exists())
        write_atomically({path: page})
        address = f"data:text/html;base64,{b64encode(page.encode()).decode()}"
        link = tag("a.wb-button", "Download", href=address, download=path.name)
        self._proposed = self._tuning.draft, link
        return f"Wrote proposals/{path.name}"

    def _calibration(self) -> Content:
        """Fits the player model to the logs. New weights change no board, but offer a rebuild."""
        about = (
            "This fits the simulated players to these logs, and tests the fit on levels that "
            "it has not seen. The draft takes the weights only if they beat the defaults."
        )
        has_logs = bool(self._logs.attempts)
        start = command("Fit the players", action(self._calibrate), has_logs, primary=True)
        fitted = tag("div.wb-calibration", self._fitted(*self._fit)) if self._fit else None
        return lead(about, start), fitted, self._rebuilding()

    def _calibrate(self) -> str:
        if not self._fit:
            announce("Fitting the players to the logs")
            found = calibrate(self._logs.attempts)
            png = b64encode(plot_calibration(found, "").png()).decode()
            about = "The fitted weights, and their tests on held-out data"
            self._fit = found, tag("img", src=f"data:image/png;base64,{png}", alt=about)
        found = self._fit[0]
        return self._use(found) if found.verdict == "better" else "The weights stay as they were"

    def _use(self, found: Calibration) -> str:
        self._tuning.set_weights(found.weights, found.note)
        return "The figures now follow the fitted weights, and no board has changed. Not saved yet"

    def _fitted(self, found: Calibration, plot: Html) -> Iterator[Content]:
        verdict = notice("good" if found.verdict == "better" else "caution", found.summary)
        use = command("Use them anyway", Action("use-weights", partial(self._use, found)))
        is_left = found.presses and found.weights != self._tuning.draft.weights
        yield tag("div.wb-row", verdict, use if is_left else None), plot
        terms = (tag("p", tag("b", term), meaning) for term, meaning in _SCORES.items())
        more = tag("p", "For the levels to change, see Advice in the Playtests tab.")
        reading = heading("How to read them", ""), terms, more
        yield tag("div.wb-calibration-columns", tag("div", _scores(found)), tag("div", reading))
        yield tag("small", " ".join([found.note, *found.skipped]))

    def _list(self) -> None:
        self._offered = self._tuning.draft, self._tuning.rebuild_offer()

    def _rebuild(self, *set_ids: str) -> str:
        self._tuning.rebuild(*set_ids)
        self._offered = None
        return "Rebuilt those boards in the draft. Not saved yet"

    def _rebuilding(self) -> Html:
        if not self._offered or self._offered[0] != self._tuning.draft:
            text = "Boards stay as they are until you ask to choose them afresh by these weights."
            offer = command("See what a rebuild would change", action(self._list), once=True)
            return lead(text, offer)
        changes, ids = set_changes(self._offered[1]), [each.id for each in self._offered[1]]
        accept = command("Rebuild them", action(self._rebuild, *ids), bool(changes), once=True)
        top = lead(f"A rebuild would change {summary(changes)}.", accept)
        return tag("div.wb-form", top, changed_boards(changes))


def _scores(found: Calibration) -> Iterator[Html]:
    def row(name: str, bits: float, miss: float) -> Html:
        figures = "–" if isnan(bits) else f"{bits:.2f}", "–" if isnan(miss) else f"{miss:.0%}"
        return tag("tr", tag("th", name.capitalize()), (tag("td", text) for text in figures))

    head = tag("tr", (tag("th", title) for title in ("", *_SCORES)))
    yield heading("Held-out scores", "lower is better")
    yield tag("table", head, (row(*each) for each in found.scores.itertuples()))
    if found.scores.miss.notna().all():
        noise = f"With these testers, even a perfect prediction would miss by {found.noise:.0%}."
        yield tag("small", noise)
