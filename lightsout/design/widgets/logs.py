"""The one place in the tuner where playtest logs are chosen. Every tab that needs logs shows it."""

import tempfile
from collections.abc import Iterator
from functools import partial
from math import inf
from pathlib import Path

from lightsout.design.playtests.findings import Findings, playtest_findings
from lightsout.design.widgets.controls import Controls, Upload
from lightsout.design.widgets.parts import command, notice
from lightsout.design.words import counted, is_simulated, players_text
from lightsout.errors import InputError, hearing_warnings
from lightsout.formats.files import write_atomically
from lightsout.formats.playlog import SUFFIX, Logs, Record, read_logs
from lightsout.packs import Pack
from lightsout.play.sight import Weights
from lightsout.ui.runtime.markup import Content, Html, action, tag

_SKIPPED_LISTED = 3
_STATES = {None: "(not said)", True: "over", False: "still running"}
_SESSIONS = {None: "(not said)", inf: "as long as they liked"} | {
    60 * minutes: f"{minutes} minutes" for minutes in (10, 15, 20, 30, 45, 60, 90)
}


class LogChooser:
    """Reads a folder of logs, or uploaded files. A relative path starts at `workspace`.

    `attempts` is another list whenever other logs are read, so a tab can tell by `is` that what it
    worked out is stale.
    """

    def __init__(self, workspace: Path, controls: Controls) -> None:
        self.attempts: list[Record] = []
        self.over: bool | None = None  # None, here and below, until the designer has said
        self.session: float | None = None  # the seconds that each tester had
        self._workspace, self._controls = workspace, controls
        self._typed = self._source = ""
        self._skipped: list[str] = []
        self._uploads: list[Upload] = []
        self._ends: dict[str, str] = {}  # by set, the id of the level at which its test ended
        self._findings: dict[object, Findings | None] = {}

    @property
    def last_levels(self) -> list[str]:
        """The ids of the levels after which testers were told to stop."""
        return [level_id for level_id in self._ends.values() if level_id]

    def _end_at(self, set_id: str, level_id: str) -> None:
        self._ends[set_id] = level_id

    def _set_over(self, over: bool | None) -> None:
        self.over = over

    def _set_session(self, seconds: float | None) -> None:
        self.session = seconds

    def read(self, source: Path | str) -> None:
        """Take the logs in a file or a folder, in place of those read before."""
        self._use(read_logs(self._workspace / Path(source).expanduser()), str(source))
        self._typed, self._uploads = str(source), []

    def findings(self, played: Pack, weights: Weights) -> Findings | None:
        """What the logs say of one set or pack."""
        over, session, last = self.over, self.session, self._last_of(played) or None
        if (key := (played, over, session, last, weights)) not in self._findings:
            with hearing_warnings(lambda doubt: None):  # `who` counts those who shared a browser
                self._findings[key] = playtest_findings(
                    self.attempts,
                    played,
                    over=over,
                    session=session,
                    last_level=last,
                    weights=weights,
                )
        return self._findings[key]

    def _last_of(self, played: Pack) -> str:
        """A level that has been deleted since ends no test."""
        if self._ends.get(played.id) not in {level.id for level in played.levels}:
            self._ends[played.id] = ""
        return self._ends[played.id]

    def view(self, played: Pack | None = None) -> Html:
        """The controls and what was read; for a set that was `played`, also how its test ended."""
        controls, hint = self._controls, "the folder given to lightsout play --record"
        source = (
            controls.text("Logs", self._read_typed, self._typed, hint),
            command("Read", action(self._read_again)),
            controls.upload("Upload logs", self._add_uploads, multiple=True, accept=SUFFIX),
        )
        terms = tag("div.wb-row", self._terms(played)) if played and self.attempts else None
        return tag("div.wb-form.wb-logs", tag("div.wb-row", source), self._report(), terms)

    def _terms(self, played: Pack) -> Iterator[Html]:
        select, tip = self._controls.select, "Whoever ran out of time did not quit"
        yield select("The test is", self._set_over, self.over, _STATES)
        yield select("Testers had", self._set_session, self.session, _SESSIONS, tip=tip)
        ends = {"": "(not said)", played.levels[-1].id: "at the end of the set"}
        ends |= {level.id: f"after level {level.number}" for level in played.levels[:-1]}
        does, tip = partial(self._end_at, played.id), "Whoever got that far did not quit"
        yield select("and were to stop", does, self._last_of(played), ends, tip=tip)

    def _report(self) -> Iterator[Content]:
        if self.attempts:
            players = players_text(self.attempts)
            text = f"{counted(len(self.attempts), 'attempt')} by {players}, from {self._source}"
            yield notice("caution" if is_simulated(self.attempts) else "plain", text)
        yield (notice("caution", text) for text in self._skipped[:_SKIPPED_LISTED])
        if more := len(self._skipped[_SKIPPED_LISTED:]):
            yield notice("caution", f"And {counted(more, 'more file')} with bad lines")

    def _read_typed(self, text: str) -> None:
        self._typed = text.strip().strip("\"'")
        if self._typed:
            self.read(self._typed)

    def _read_again(self) -> None:
        if not self._typed:
            raise InputError("type the folder that holds the logs, or upload them")
        self.read(self._typed)
        self._controls.keep_only(())

    def _add_uploads(self, files: list[Upload]) -> None:
        """Testers send their files one by one, so uploads add up."""
        uploads = list(dict.fromkeys([*self._uploads, *files]))
        with tempfile.TemporaryDirectory() as folder:
            paths = {
                Path(
                    folder, str(n), Path(file.name).name.removesuffix(SUFFIX) + SUFFIX
                ): file.content
                for n, file in enumerate(uploads)
            }
            write_atomically(paths)
            attempts, skipped = read_logs(Path(folder))
        named = [text.lstrip("0123456789")[1:] for text in skipped]
        self._use(Logs(attempts, named), counted(len(uploads), "uploaded file"))
        self._typed, self._uploads = "", uploads
        self._controls.keep_only(())

    def _use(self, logs: Logs, source: str) -> None:
        if not logs.attempts:
            raise InputError(next(iter(logs.skipped), f"there are no {SUFFIX} logs in {source}"))
        self.attempts, self._skipped, self._source = logs.attempts, logs.skipped, source
        self._findings = {}
