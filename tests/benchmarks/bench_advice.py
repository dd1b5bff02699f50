"""How often eight simulated testers, who do not obey the model, give a planted wall away."""

from statistics import median

from lightsout.design import rate_levels, simulated_playtest
from lightsout.formats.pack_file import read_classic
from lightsout.packs import Variant
from tests.benchmarks.timing import report

PLAYTESTS = 50
FIVE, FOUR = Variant(5, 2), Variant(4, 2)
CASES = [(FIVE, 15, 0.5), (FOUR, 30, 0.5), (FIVE, 15, 0.3), (FIVE, 15, 0)]


def main():
    sets = read_classic()
    for variant, length, skill_lost in CASES:
        levels, named, false_alarms, ratios = sets[variant].levels[:length], 0, 0, []
        for seed in range(PLAYTESTS):
            wall = levels[2 + 3 * seed % (length - 2)]
            attempts = simulated_playtest(levels, 8, 1000 + seed, walls={wall.number: skill_lost})
            rated = rate_levels(attempts, sets)
            is_wall = (rated.level == wall.id) & (skill_lost > 0)
            named += (rated.advice[is_wall] == "soften").sum()
            false_alarms += (rated.advice[~is_wall] != "").sum()
            ratios += list((rated.cost / rated.predicted_cost)[rated.level == wall.id].dropna())
        report(
            f"A wall of {skill_lost} among {length} levels of {variant.name}",
            f"named {named} times in {PLAYTESTS}",
            baseline=f"cost ×{median(ratios):.1f}; {false_alarms / PLAYTESTS:.2f} false a set",
            target="4 in 5, under 1 false" if skill_lost else "under 1 false",
            met=(named >= 0.8 * PLAYTESTS or not skill_lost) and false_alarms < PLAYTESTS,
        )


if __name__ == "__main__":
    main()
