"""The practice boards that a player has been dealt, and what becomes of their rating."""

import time
from contextlib import suppress
from random import Random
from typing import Annotated, Literal, TypeAlias

import msgspec

from lightsout import Board, InputError, Rules
from lightsout.formats.bundle_file import BundleTier
from lightsout.formats.links import check_rules, shared_par
from lightsout.formats.short_code import board_code, read_code
from lightsout.layout import sized_layout
from lightsout.mesa.storage import Note, Shelf
from lightsout.packs import Level
from lightsout.play import practice
from lightsout.play.attempt import Attempt, BoardMove
from lightsout.play.progress import STARTER
from lightsout.play.rating import GOOD_STARS, History, RatedOutcome, RatedTry
from lightsout.ui.modes.level import ATTEMPTS, WINS, BoardTable, attempt_shelf
from lightsout.ui.state.session import Session

DealKind: TypeAlias = Literal["rated", "custom"]

_RECENT_BOARDS = 12  # that are not dealt again, where the rules have enough others


class Choice(msgspec.Struct, frozen=True):
    """What the player has asked of custom boards."""

    format: Literal[1] = 1
    size: Annotated[int, msgspec.Meta(ge=2, le=practice.SIZES[-1])] = 5
    states: Annotated[int, msgspec.Meta(ge=practice.STATES[0], le=practice.STATES[-1])] = 2
    shape: Literal["plus", "diagonal", "square", "neighbours", "knight", "lines"] = "plus"
    wrap: bool = False
    tier: BundleTier = "easy"
    layout: Literal["square", "hex", "triangles", "cube"] = "square"
    lit_only: bool = False

    def __post_init__(self) -> None:
        self.rules  # noqa: B018  (a stored choice that makes no rules is not read)

    @property
    def rules(self) -> Rules:
        layout = sized_layout(self.layout, self.size, self.size)
        return Rules.on(
            layout, self.states, shape=self.shape, wrap=self.wrap, lit_only=self.lit_only
        )


class Deal(Note):
    """A board that has been dealt. A rated one gets `began` with its first move."""

    kind: DealKind
    serial: int
    codes: Annotated[list[str], msgspec.Meta(min_length=1)]  # this board's, then earlier ones'
    difficulty: Annotated[int, msgspec.Meta(ge=0, le=9999)]
    began: int = 0
    change: int = 0  # that it made to the rating

    @property
    def subject(self) -> str:
        """A rated board has a place of its own, so that a guest's survives joining an account."""
        return f"rated-{self.serial}" if self.kind == "rated" else self.kind

    @property
    def level(self) -> Level:
        board = read_code(self.codes[0])
        if not isinstance(board, Board):
            raise InputError("this is not the code of a board")
        return Level(1, board, shared_par(board), own_id=f"practice-{self.serial:08x}")


_CHOICES = Shelf("practice-choice", Choice, lambda _choice: "rules")
_DEALS: Shelf[Deal] = Shelf("practice", Deal, lambda deal: deal.subject)


def choice(session: Session) -> Choice:
    """Other grids and more states unlock with the classic ones."""
    chosen = _CHOICES.get(session.storage, "rules") or Choice()
    if session.is_unlocked:
        return chosen
    return msgspec.structs.replace(chosen, layout="square", **STARTER._asdict())


def choose(session: Session, **changes: object) -> None:
    _CHOICES.put(session.storage, msgspec.structs.replace(choice(session), **changes))


def _deals(session: Session, kind: DealKind) -> list[Deal]:
    """Those that were begun first, and then the latest. Only a sign-in makes several."""
    deals = []
    for deal in _DEALS.notes(session.storage):
        with suppress(InputError):
            if deal.kind == kind and deal.level:
                deals.append(deal)
    return sorted(deals, key=lambda deal: not deal.began)


def latest_deal(session: Session, kind: DealKind) -> Deal | None:
    return next(iter(_deals(session, kind)), None)


def deal_next(session: Session, kind: DealKind) -> None:
    """Make the latest deal a board on which the rating still hangs, or else a new one.

    Raises Unshareable if the chosen rules have too many solutions.
    """
    deals = _deals(session, kind)
    recent = deals[0].codes[:_RECENT_BOARDS] if deals else []
    deal = next((d for d in deals if is_open(session, d)), None) or _new_deal(session, kind, recent)
    _DEALS.put(session.storage, deal)
    for old in deals:
        if old is not deal and not (old.began and is_open(session, old)):
            PracticeTable(session, old).discard()
            if old.subject != deal.subject:
                _DEALS.remove(session.storage, old.subject)


def _new_deal(session: Session, kind: DealKind, recent: list[str]) -> Deal:
    dice = Random()
    if kind == "rated":
        # A board that was begun on another device cannot be left hanging to spare the rating.
        results = history(session).results
        begun = [key for key in results if results[key] == RatedOutcome.BEGUN]
        _record(session, dict.fromkeys(begun, RatedOutcome.ABANDONED))
        rating, share = history(session).rating.fitting, 1.0
        rules = practice.rules_for(rating, dice) if session.is_unlocked else STARTER.rules
    else:
        rules, (rating, share) = choice(session).rules, practice.TIERS[choice(session).tier]
        check_rules(rules)
    puzzle = practice.deal(rules, rating, dice, share, lambda board: board_code(board) in recent)
    return Deal(1, kind, dice.getrandbits(30), [board_code(puzzle.board), *recent], puzzle.rating)


def history(session: Session) -> History:
    return History.of(session.progress)


class PracticeTable(BoardTable):
    """It judges the first attempt at a rated board."""

    # With a shelf of its own, no other board can push out one on which the rating hangs.
    # The second is where the last release kept it.
    shelves = attempt_shelf("practice-attempt"), ATTEMPTS, WINS
    mode = "practice"

    def __init__(self, session: Session, deal: Deal, *, ending: bool = False) -> None:
        self.deal = deal
        super().__init__(session, deal.level, ending=ending)

    def move(self, move: BoardMove) -> None:
        super().move(move)
        if is_open(self.session, self.deal):
            known = outcome_of(self.session, self.deal)
            if (outcome := self._judged(was_begun=known is not None)) != known:
                self._report(outcome)

    def _judged(self, *, was_begun: bool) -> RatedOutcome:
        """A loss counts as soon as it is certain, so no hint or reload can come in between."""
        attempt = self.play
        if was_begun and len(attempt.moves) == 1:
            return RatedOutcome.LOST  # a second start, after the moves were erased
        if attempt.hints:
            return RatedOutcome.HINTED
        if self.stars < GOOD_STARS:
            return RatedOutcome.LOST
        return RatedOutcome.WON if attempt.is_won else RatedOutcome.BEGUN

    def restart(self, play: Attempt | None = None) -> None:
        if self.play.clicks:
            self.give_up()
        super().restart(play)

    def give_up(self) -> None:
        """The board stays, so that the player can still find out how it is solved."""
        if is_open(self.session, self.deal):
            self._report(RatedOutcome.LOST)

    def _report(self, outcome: RatedOutcome) -> None:
        session, deal, known = self.session, self.deal, history(self.session)
        key = RatedTry(deal.began, deal.difficulty)
        if not deal.began:
            key = known.new_key(int(time.time()), deal.difficulty, _author(session))
        _record(session, {key: outcome})
        deal.began, deal.change = key.time, history(session).rating.points - known.rating.points
        _DEALS.put(session.storage, deal)


def outcome_of(session: Session, deal: Deal) -> RatedOutcome | None:
    """How the first attempt at a rated board stands; None before its first move."""
    key = RatedTry(deal.began, deal.difficulty)
    return history(session).results.get(key, RatedOutcome.ABANDONED) if deal.began else None


def is_open(session: Session, deal: Deal) -> bool:
    """Whether the rating still hangs on this board."""
    return deal.kind == "rated" and outcome_of(session, deal) in (None, RatedOutcome.BEGUN)


def _author(session: Session) -> str:
    """A browser's guest needs lanes apart from its member's, since the two saves will meet."""
    return f"{session.device_token()} {session.account.owner}"


def _record(session: Session, outcomes: dict[RatedTry, RatedOutcome]) -> None:
    if outcomes:
        session.sync.record(history(session).with_outcomes(outcomes).written(_author(session)))
