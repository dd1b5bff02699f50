"""A simulated player's attempts at campaign levels, each played once and then remembered.

How an attempt goes depends on the economy only through how many hints it begins with. So careers
under any prices can draw on the same attempts, and differ only where the prices made them differ.
"""

from collections.abc import Iterator
from itertools import islice
from random import Random
from typing import NamedTuple

from lightsout.campaign import Campaign, CampaignLevel, Career, Refused, Run, Tick
from lightsout.design.campaign.players import MoveChooser, Player
from lightsout.play.sight import Weights


class Opening(NamedTuple):
    """A level's start, played by hints alone."""

    run: Run
    paid: int  # hints that cost coins; one for a position that comes again is free


class Attempts:
    def __init__(self, campaign: Campaign, player: Player, seed: int, weights: Weights) -> None:
        self.player, self._campaign, self._seed, self._weights = player, campaign, seed, weights
        self._openings: dict[int, tuple[list[Opening], Iterator[Opening]]] = {}
        self._stars: dict[tuple[int, int, int, int], int] = {}

    def opening(self, level: CampaignLevel, hints: int) -> Opening | None:
        """Where that many hints lead; None if the level ends, or runs out of hints, before."""
        if level.id not in self._openings:
            self._openings[level.id] = [], self._follow_hints(level)
        known, further = self._openings[level.id]
        if hints >= len(known):
            known += islice(further, hints + 1 - len(known))
        return known[hints] if hints < len(known) else None

    def stars(self, career: int, level: CampaignLevel, failures: int, hints: int) -> int:
        """What `run` earns; 0 if it is lost."""
        if (key := (career, level.id, failures, hints)) not in self._stars:
            self._stars[key] = self.run(career, level, failures, hints).stars
        return self._stars[key]

    def run(self, career: int, level: CampaignLevel, failures: int, hints: int) -> Run:
        """A career's attempt after so many failures: the hints, then the player's own moves."""
        opening, player = self.opening(level, hints), self.player
        assert opening
        random = Random(f"{self._seed} {player.name} {career} {level.id} {failures}")
        run, chooser = opening.run, MoveChooser(player, random, failures, self._weights)
        while not (run.is_over or chooser.has_given_up(run)):
            if level.seconds_allowed and (run := run.play(Tick(player.seconds))).is_over:
                break
            run = run.play_all(chooser.next_moves(run))
        return run

    def _follow_hints(self, level: CampaignLevel) -> Iterator[Opening]:
        buyer, run, paid = Career(self._campaign, sandbox=True), Run.start(level), 0
        yield Opening(run, paid)
        while not run.is_over:
            if level.seconds_allowed and (run := run.play(Tick(self.player.seconds))).is_over:
                return
            is_free = buyer.has_paid_for_hint(run)
            try:
                buyer, run, advice = buyer.buy_advice(run)
            except Refused:
                if level.sparks:  # a survivor waits for the next lights
                    continue
                return
            run, paid = run.play_all(advice.moves), paid + (not is_free)
            yield Opening(run, paid)
