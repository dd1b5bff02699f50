"""The campaign behind a session: its levels and the player's career."""

from weakref import WeakKeyDictionary

from lightsout.campaign import Campaign, Career
from lightsout.formats.campaign_file import read_campaign
from lightsout.ui.state.session import Session

# A career caches what it derives, so the same one serves until the progress changes.
_careers: WeakKeyDictionary[Session, Career] = WeakKeyDictionary()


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
