"""The runs that the browser keeps: for each level, the one under way and the last one's ending."""

from typing import Literal

import msgspec

from lightsout.campaign import CampaignLevel, Career, Reward, Run
from lightsout.mesa.account_storage import Shelf
from lightsout.ui.state.session import Session


class News(msgspec.Struct, frozen=True):
    """What a win brought. The career cannot tell afterwards, so it is kept with the ending."""

    earned: Reward = Reward()
    player_level: int = 0  # if it rose
    packs: tuple[str, ...] = ()  # the titles of those that opened

    @classmethod
    def between(cls, before: Career, after: Career) -> "News":
        opened = (p for p in after.campaign.packs if after.is_open(p) and not before.is_open(p))
        return cls(
            after.earned.without(before.earned),
            after.player_level if after.player_level > before.player_level else 0,
            tuple(pack.title for pack in opened),
        )


class _Note(msgspec.Struct):
    format: Literal[1]
    run: str
    news: News | None = None


def _level_of(note: _Note) -> str:
    return note.run.partition("/")[0]


# Endings have a shelf of their own, so that winning other levels never pushes out a run.
_UNDER_WAY = Shelf("campaign", _Note, _level_of)
_ENDED = Shelf("campaign-ending", _Note, _level_of)


def saved_run(session: Session, level: CampaignLevel, known: Run | None = None) -> Run | None:
    """The level's half-played run, unless it has been retuned. `known` may spare a replay."""
    if not (note := _UNDER_WAY.get(session.storage, str(level.id))):
        return None
    is_known = known and known.saved == note.run
    return known if is_known else session.career.campaign.resume(note.run)


def latest_run(session: Session) -> Run | None:
    """The run to offer going on with: the last that was played, of a level open and not skipped."""
    career = session.career
    runs = (career.campaign.resume(note.run) for note in _UNDER_WAY.notes(session.storage))
    apt = (r for r in runs if r and career.is_open(r.level) and not career.is_skipped(r.level))
    return next(apt, None)


def saved_ending(session: Session, level: CampaignLevel) -> tuple[Run, News] | None:
    note = _ENDED.get(session.storage, str(level.id))
    run = session.career.campaign.replay(note.run) if note else None
    return (run, note.news or News()) if note and run and run.is_over else None


def save_run(session: Session, run: Run, news: News | None = None) -> None:
    """Keep the run in place of whatever its level had. One with no move needs no keeping."""
    home, other = (_ENDED, _UNDER_WAY) if run.is_over else (_UNDER_WAY, _ENDED)
    if run.moves:
        home.put(session.storage, _Note(1, run.saved, news))
    else:
        home.remove(session.storage, str(run.level.id))
    other.remove(session.storage, str(run.level.id))


def forget_ending(session: Session, level: CampaignLevel) -> None:
    _ENDED.remove(session.storage, str(level.id))
