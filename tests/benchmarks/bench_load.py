"""How many simulated players the server holds, started under the usual limit of 1,024 open files.

The parts are a burst of visitors, memory a player, and the ceiling: more and more players, each
clicking once a second over the real websocket, until p95 passes 100 ms.
"""

import argparse
import asyncio
import gc
import random
import resource
import sys
import time
from contextlib import suppress

import numpy as np
import psutil

from tests.benchmarks.light_player import LightPlayer
from tests.benchmarks.timing import report
from tests.served import Served

LEVEL = "4x4_2state_30"
CELLS = [f"cell:{row}:{column}" for row in range(3) for column in range(3)]  # these cannot win it
OPEN_FILES = 1024
PATIENCE_SECONDS = 30  # the page's own
CLICKS_A_LEVEL = 20  # after each level, a page asks for the screens of its next visit
AIM = 400


def server(seats):
    hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    return Served("--max-players", seats, open_files=(OPEN_FILES, hard))


async def burst(served, count):
    async def visit():
        async with asyncio.timeout(PATIENCE_SECONDS):
            return await LightPlayer.join(served.url, LEVEL)

    start = time.perf_counter()
    results = await asyncio.gather(*(visit() for _ in range(count)), return_exceptions=True)
    seconds = time.perf_counter() - start
    failed, full = sum(isinstance(one, Exception) for one in results), results.count(None)
    report(
        f"{count} visitors at once, {served.health()['max_players']} seats",
        f"{failed} got neither",
        baseline=f"{count - failed - full} game, {full} full, in {seconds:.1f} s",
        target="the game or the full page",
        met=not failed,
    )
    served.stop()
    status, lines = served.process.returncode, len(served.log.splitlines())
    figure = f"status {status}, {lines} lines of log"
    report("SIGTERM after that", figure, target="no traceback", met="Traceback" not in served.log)


async def fill(served, players, count):
    while (missing := count - len(players)) > 0:
        async with asyncio.timeout(PATIENCE_SECONDS):
            joining = (LightPlayer.join(served.url, LEVEL) for _ in range(min(missing, 10)))
            players += await asyncio.gather(*joining)
        assert None not in players, f"a visitor was turned away: {served.log}"


def cpu_seconds(served):
    """Of the server, of its kernels, and of the simulated players."""
    process = psutil.Process(served.process.pid)
    kernels = sum(sum(child.cpu_times()[:2]) for child in process.children(recursive=True))
    return np.array([sum(process.cpu_times()[:2]), kernels, time.process_time()])


async def play(served, players, seconds):
    """Whether p95 holds. A click is timed from when it was due, so a stall hides none behind it."""
    loop, dice, before = asyncio.get_running_loop(), random.Random(1), cpu_seconds(served)
    start, due = time.perf_counter() + 0.5, {}

    def click(player):
        player.click(dice.choice(CELLS))
        if dice.random() < 1 / CLICKS_A_LEVEL:
            loop.call_later(0.4, lambda: player.say(type="idle"))

    for player in players:
        due[player] = start + dice.random() + np.arange(seconds)
        for moment in due[player]:
            loop.call_later(moment - time.perf_counter(), click, player)
    await asyncio.sleep(start + seconds + 0.5 - time.perf_counter())
    with suppress(TimeoutError):
        async with asyncio.timeout(PATIENCE_SECONDS):
            await asyncio.gather(*(player.answered() for player in players))
    whole = [one for one in players if f"Moves: {len(one.clicks)}<".encode() in one.screen]
    waits = [1000 * (np.take(one.answered_at, one.clicks[-seconds:]) - due[one]) for one in whole]
    p50, p95 = np.percentile(waits or [np.inf], [50, 95])
    lost = len(players) - len(whole)
    holds = bool(p95 < 100 and not lost)
    report(
        f"{len(players)} players, click to answer",
        f"p50 {p50:.0f} ms, p95 {p95:.0f} ms",
        baseline=f"{lost} players lost a click",
        target="p95 < 100 ms, none lost",
        met=holds,
    )
    cpu = 1000 * (cpu_seconds(served) - before) / len(players) / seconds
    shares = "server {:.1f}, kernel {:.1f}, generator {:.1f}".format(*cpu)
    report("    CPU time a click", f"{cpu.sum():.1f} ms", baseline=shares)
    return holds


def report_memory(served, count):
    """The warm parent is counted too: it holds a share of the kernels' pages."""
    process = psutil.Process(served.process.pid)
    each = sum(child.memory_full_info().pss for child in process.children(recursive=True)) / count
    own = f"the server itself {process.memory_full_info().pss / 2**20:.0f} MiB"
    figure, met = f"{each / 2**20:.1f} MiB", each <= 25 * 2**20
    report(f"{count} players, PSS a player", figure, baseline=own, target="≤ 25 MiB", met=met)


async def climb(served, counts, seconds, parts):
    players, ceiling = [], 0
    for count in counts:
        await fill(served, players, count)
        holds = await play(served, players, seconds)
        if "memory" in parts and count == counts[0]:
            report_memory(served, count)
        ceiling = count if holds else ceiling
        if not holds or "ceiling" not in parts:
            break
    if "ceiling" in parts:
        figure = f"{ceiling} players{' or more' if ceiling == counts[-1] else ''}"
        figure += f", {ceiling / AIM:.2f}×"
        cores = f"on {len(psutil.Process().cpu_affinity())} cores, with the generator"
        report("The ceiling", figure, baseline=cores, target=f"≥ {AIM}", met=ceiling >= AIM)


def main():
    parts = ["burst", "memory", "ceiling"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts, help="parts to run")
    parser.add_argument("--visitors", type=int, default=150, help="in the burst")
    parser.add_argument("--seats", type=int, default=150, help="in the burst")
    parser.add_argument("--start", type=int, default=300, help="players at first")
    parser.add_argument("--step", type=int, default=100, help="players added each time")
    parser.add_argument("--most", type=int, default=500, help="players at most")
    parser.add_argument("--seconds", type=int, default=10, help="of clicks at each step")
    flags = parser.parse_args()
    sys.stdout.reconfigure(line_buffering=True)
    hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(hard, 10_240), hard))  # for the generator
    gc.freeze()
    if "burst" in flags.only:
        with server(flags.seats) as served:
            asyncio.run(burst(served, flags.visitors))
    if {"memory", "ceiling"} & {*flags.only}:
        counts = range(flags.start, flags.most + 1, flags.step)
        with server(flags.most) as served:
            asyncio.run(climb(served, counts, flags.seconds, flags.only))


if __name__ == "__main__":
    main()
