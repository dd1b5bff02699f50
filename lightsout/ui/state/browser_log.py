"""The log of a playtest build, which stays in the tester's browser until they save it."""

import msgspec

from lightsout.formats.playlog import Record
from lightsout.i18n import N_, _
from lightsout.ui.state.session import Session

LIMIT = 1_000_000  # characters: a fifth of what browsers allow a site, so that saves have room
FULL = N_("The log is full. Save it and then delete it, to record more.")

_PREFIX = "lightsout.playtest."


class BrowserLog:
    """Each attempt is one line under a key of its own, so two tabs never erase each other's."""

    def __init__(self, session: Session) -> None:
        self._session = session

    @property
    def is_kept(self) -> bool:
        return self._session.settings.playtest and not self._session.sandbox

    @property
    def lines(self) -> dict[str, str]:
        items = self._session.device.items
        return {key: line for key, line in items.items() if key.startswith(_PREFIX)}

    @property
    def share_used(self) -> float:
        return min(1, sum(map(len, self.lines.values())) / LIMIT)

    @property
    def text(self) -> str:
        """The log as a file that `read_logs` takes."""
        return "".join(f"{line}\n" for _key, line in sorted(self.lines.items()))

    def keep(self, record: Record) -> None:
        """A full log takes no more: its start, where most players quit, is the part to keep."""
        if self.share_used < 1:
            line = msgspec.json.encode(record).decode()
            self._session.device.put(f"{_PREFIX}{record.started:06}", line)
        elif record.outcome == "won":  # between boards, and not over every move
            self._session.notify(lambda: _(FULL), lasting=True)

    def delete(self) -> None:
        for key in self.lines:
            self._session.device.put(key, None)
