"""How often eight simulated testers, who do not obey the model, give a planted wall away."""

from statistics import median

from lightsout.design import calibrate, simulated_playtest
from lightsout.formats.level_file import read_classic
from lightsout.levels import Variant
from tests.benchmarks.timing import report

PLAYTESTS = 20
CASES = [(Variant(5, 2), 15, 0.5), (Variant(4, 2), 30, 0.5), (Variant(5, 2), 15, 0.3)]


def main():
    sets = read_classic()
    for variant, length, skill_lost in CASES:
        levels, named, false_alarms, ratios = sets[variant].levels[:length], 0, 0, []
        for seed in range(PLAYTESTS):
            wall = levels[2 + 7 * seed % (length - 2)]
            found = calibrate(
                simulated_playtest(levels, 8, 1000 + seed, walls={wall.number: skill_lost})
            )
            named += wall.id in found.walls
            false_alarms += len(set(found.walls) - {wall.id})
            ratios += list(found.levels.ratio[found.levels.level == wall.id])
        is_met = named >= 0.8 * PLAYTESTS and false_alarms < PLAYTESTS
        report(
            f"A wall of {skill_lost} among {length} levels of {variant.name}",
            f"named {named} times in {PLAYTESTS}",
            baseline=f"cost ×{median(ratios):.1f}; {false_alarms / PLAYTESTS:.2f} false a set",
            **({"target": "4 in 5, under 1 false", "met": is_met} if skill_lost >= 0.5 else {}),
        )


if __name__ == "__main__":
    main()
