"""The one place in the tuner where playtest logs are chosen. Every tab that needs logs shows it."""

import tempfile
from collections.abc import Callable, Sequence
from math import inf
from pathlib import Path
from typing import Any

import ipywidgets

from lightsout.design.playtests.findings import Findings, playtest_findings
from lightsout.design.widgets.old_tool import Panel, Watch, box, show_options
from lightsout.design.widgets.parts import notice
from lightsout.design.words import counted, is_simulated, players_text
from lightsout.errors import InputError
from lightsout.formats.files import write_atomically
from lightsout.formats.playlog import SUFFIX, Logs, Record, read_logs
from lightsout.packs import Pack
from lightsout.play.sight import Weights

_SKIPPED_LISTED = 3
_SESSIONS = {"as long as they liked": inf} | {
    f"{minutes} minutes": 60 * minutes for minutes in (10, 15, 20, 30, 45, 60, 90)
}


class LogChooser:
    """Reads a folder of logs, or uploaded files. A relative path starts at `workspace`.

    `attempts` is another list whenever other logs are read, so a tab can tell by `is` that what it
    worked out is stale.
    """

    def __init__(self, workspace: Path, attempt: Callable[..., None], watch: Watch) -> None:
        self.attempts: list[Record] = []
        self._workspace, self._source, self._problem = workspace, "", ""
        self._skipped: list[str] = []
        self._uploads: list[tuple[str, bytes]] = []
        self.path = ipywidgets.Text(
            description="Logs",
            placeholder="the folder given to lightsout play --record",
            continuous_update=False,
        )
        self.upload = ipywidgets.FileUpload(
            description="Upload logs", icon="", accept=SUFFIX, multiple=True
        )
        watch(self.path, lambda _: self._try(self._read_typed))
        watch(self.upload, lambda files: self._try(self._add_uploads, files))
        self.session = ipywidgets.Dropdown(
            description="Testers had",
            options=_SESSIONS,
            tooltip="Whoever ran out of time did not quit",
        )
        watch(self.session, lambda _: None)
        self.last_level = ipywidgets.Dropdown(
            description="and were to stop", tooltip="Whoever got that far did not quit"
        )
        watch(self.last_level, self._end_at)
        self._ends: dict[str, str] = {}  # by set, the id of the level at which its test ended
        self._set_id = ""
        self._findings: dict[object, Findings | None] = {}
        read = ipywidgets.Button(description="Read")
        read.on_click(lambda _: attempt(self._try, self._read_typed))
        self._report = Panel(attempt)
        self._source_row = box("wb-row", self.path, read, self.upload)
        self._terms = box("wb-row wb-log-terms", self.session, self.last_level)
        self._widget = box("wb-logs")

    @property
    def last_levels(self) -> list[str]:
        """The ids of the levels after which testers were told to stop."""
        return [level_id for level_id in self._ends.values() if level_id]

    def _end_at(self, level_id: str) -> None:
        self._ends[self._set_id] = level_id

    def read(self, source: Path | str) -> None:
        """Take the logs in a file or a folder, in place of those read before."""
        self._use(read_logs(self._workspace / Path(source).expanduser()), str(source))
        self._uploads = []

    def findings(self, played: Pack, weights: Weights) -> Findings | None:
        """What the logs say of one set or pack."""
        session, last = self.session.value, self._last_of(played) or None
        if (key := (played, session, last, weights)) not in self._findings:
            self._findings[key] = playtest_findings(
                self.attempts, played, session=session, last_level=last, weights=weights
            )
        return self._findings[key]

    def _last_of(self, played: Pack) -> str:
        """A level that has been deleted since ends no test."""
        if self._ends.get(played.id) not in {level.id for level in played.levels}:
            self._ends[played.id] = ""
        return self._ends[played.id]

    def widget(self, played: Pack | None = None) -> Any:
        """The controls and what was read; for a set that was `played`, also how its test ended."""
        has_terms = bool(played and self.attempts)
        self._widget.children = [self._source_row, self._report, *[self._terms] * has_terms]
        if played:
            self._set_id = played.id
            ends = {f"after level {v.number}": v.id for v in played.levels[:-1]}
            show_options(
                self.last_level, {"at the end of the set": ""} | ends, self._last_of(played)
            )
        lines = [notice("problem", self._problem)] if self._problem else []
        if self.attempts:
            players = players_text(self.attempts)
            text = f"{counted(len(self.attempts), 'attempt')} by {players}, from {self._source}"
            lines.append(notice("caution" if is_simulated(self.attempts) else "plain", text))
        lines += [notice("caution", text) for text in self._skipped[:_SKIPPED_LISTED]]
        if (more := len(self._skipped) - _SKIPPED_LISTED) > 0:
            lines.append(notice("caution", f"And {counted(more, 'more file')} with bad lines"))
        self._report.show(lines)
        return self._widget

    def _try(self, work: Callable[..., None], *arguments: object) -> None:
        """A problem shows beside the controls, since the tuner's status line is far above them."""
        try:
            work(*arguments)
            self._problem = ""
        except InputError as error:
            self._problem = str(error)

    def _read_typed(self) -> None:
        if not (typed := self.path.value.strip().strip("\"'")):
            raise InputError("type the folder that holds the logs, or upload them")
        self.read(typed)

    def _add_uploads(self, files: Sequence[Any]) -> None:
        """Testers send their files one by one, so uploads add up."""
        if not files:
            return
        new = [(Path(file["name"]).name, bytes(file["content"])) for file in files]
        uploads = list(dict.fromkeys([*self._uploads, *new]))
        with tempfile.TemporaryDirectory() as folder:
            paths = {
                Path(folder, str(n), name.removesuffix(SUFFIX) + SUFFIX): content
                for n, (name, content) in enumerate(uploads)
            }
            write_atomically(paths)
            attempts, skipped = read_logs(Path(folder))
        named = [text.lstrip("0123456789")[1:] for text in skipped]
        self._use(Logs(attempts, named), counted(len(uploads), "uploaded file"))
        self._uploads = uploads

    def _use(self, logs: Logs, source: str) -> None:
        if not logs.attempts:
            raise InputError(next(iter(logs.skipped), f"there are no {SUFFIX} logs in {source}"))
        self.attempts, self._skipped, self._source = logs.attempts, logs.skipped, source
        self._findings = {}
