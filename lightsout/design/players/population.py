"""Who plays: the model's weights, followed with more or less skill and patience."""

from dataclasses import dataclass, replace
from statistics import NormalDist

from lightsout.design.random_streams import draws
from lightsout.errors import InputError, check_whole
from lightsout.play.sight import FEATURES, MAX_WEIGHT, Weights, knowledge
from lightsout.rules import Rules

MAX_SKILL = 10
MAX_PATIENCE = 20
MAX_POPULATION = 10_000
_SPARE_MOVES = 20


@dataclass(frozen=True)
class Player:
    """A simulated player. `skill` multiplies the weights, and `patience` the usual move limit.

    >>> Player("hasty", patience=0.5).move_limit(Rules(4, 4))
    18
    """

    name: str
    skill: float = 1.0
    patience: float = 1.0
    habits: tuple[tuple[str, float], ...] = ()  # features, each with what this player adds to it

    def __post_init__(self) -> None:
        for name, most in (("skill", MAX_SKILL), ("patience", MAX_PATIENCE)):
            if not 0 <= getattr(self, name) <= most:
                raise InputError(f"{name} must be 0 to {most}, not {getattr(self, name)}")
        object.__setattr__(self, "habits", tuple(dict(self.habits).items()))
        if unknown := dict(self.habits).keys() - FEATURES:
            raise InputError(f"a habit is one of {', '.join(FEATURES)}, not {min(unknown)!r}")

    def weights(self, shared: Weights) -> Weights:
        """This player's own version of the model's weights."""
        own = shared.scaled(self.skill)
        sums = {name: getattr(own, name) + extra for name, extra in self.habits}
        return replace(own, **{n: min(max(w, -MAX_WEIGHT), MAX_WEIGHT) for n, w in sums.items()})

    def move_limit(self, rules: Rules) -> int:
        """The moves after which this player gives up, whatever the board and its par.

        The usual limit is 20 more than the longest plan that the rules allow.
        """
        longest = len(knowledge(rules).buttons) * (rules.states - 1)
        return max(1, round(self.patience * (longest + _SPARE_MOVES)))


BY_SIGHT = (
    Player("greedy", skill=0.8),
    Player("look-ahead", skill=1.25, habits=(("opens", 1.0),)),
    Player("pattern-spotter", habits=(("whole", 1.0), ("mirror", 2.0))),
)
CHASER = Player("light-chaser", habits=(("chase", 9.0), ("whole", 2.0), ("undo", -4.0)))
PANEL = (*BY_SIGHT, CHASER)
PLAYERS = tuple(player.name for player in PANEL)


def population(
    count: int,
    skill: tuple[float, float] = (0.6, 1.6),
    patience: tuple[float, float] = (0.5, 2.0),
    seed: int = 0,
) -> tuple[Player, ...]:
    """Make `count` players, of whom 9 in 10 lie within each range. The two are independent.

    Both traits are log-normal, taken at even steps so that a small population is typical too.

    >>> [round(player.skill, 1) for player in population(3)]
    [0.7, 1.0, 1.3]
    """
    check_whole(count, "the number of players", 1, MAX_POPULATION)
    skills, limits = _spread(skill, count, MAX_SKILL), _spread(patience, count, MAX_PATIENCE)
    order = draws(count, "population", seed).argsort().tolist()
    return tuple(Player(f"simulated-{n + 1}", skills[n], limits[order[n]]) for n in range(count))


def _spread(span: tuple[float, float], count: int, most: float) -> list[float]:
    (low, high), normal = span, NormalDist()
    if not 0 < low <= high <= most:
        raise InputError(f"a range must be (low, high), above 0 and up to {most}, not {span}")
    places = (normal.inv_cdf((n + 0.5) / count) / normal.inv_cdf(0.95) for n in range(count))
    return [min(round(low * (high / low) ** ((1 + place) / 2), 3), most) for place in places]
