"""The campaign behind a session: its levels, the player's career and their half-played run."""

from typing import Literal
from weakref import WeakKeyDictionary

import msgspec

from lightsout.campaign import Campaign, Career, Run
from lightsout.formats.campaign_file import read_campaign
from lightsout.ui.state.session import Session

_NOTE = "campaign"

# A career caches what it derives, so the same one serves until the progress changes.
_careers: WeakKeyDictionary[Session, Career] = WeakKeyDictionary()


class _Saved(msgspec.Struct):
    format: Literal[1]
    run: str


def career_of(session: Session) -> Career:
    """The first call reads the campaign's files, and raises InputError if they are faulty."""
    known = _careers.get(session)
    if known and known.progress is session.progress and known.device == session.device_token():
        return known
    return use_campaign(session, known.campaign if known else read_campaign(session.levels_folder))


def use_campaign(session: Session, campaign: Campaign) -> Career:
    _careers[session] = Career(
        campaign,
        session.progress,
        session.device_token(),
        premium=session.settings.premium,
        sandbox=session.sandbox,
    )
    return _careers[session]


def keep(session: Session, career: Career) -> None:
    if career.progress is not session.progress:
        session.sync.record(career.progress)


def saved_run(session: Session) -> Run | None:
    """The run that is half played, unless its level is shut or has been retuned since."""
    saved, career = session.storage.get(_NOTE, _Saved), career_of(session)
    run = career.campaign.resume(saved.run) if saved else None
    return run if run and career.is_open(run.level) else None


def save_run(session: Session, run: Run) -> None:
    is_under_way = run.moves and not run.is_over
    session.storage.put(_NOTE, _Saved(1, run.saved) if is_under_way else None)
