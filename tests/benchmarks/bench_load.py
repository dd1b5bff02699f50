"""Many simulated players at once, each clicking once a second over the real websocket."""

import asyncio
import random
import time

import numpy as np
import psutil

from tests.benchmarks.timing import report
from tests.served import Served
from tests.wire import WirePlayer

CLICKS = 30


async def play(player, start):
    """Each click is timed from when it was due, so a stall cannot hide the clicks behind it."""
    waits = []
    for click in range(CLICKS):
        await asyncio.sleep(start + click - time.perf_counter())
        await player.act("cell:1:1")
        waits.append(1000 * (time.perf_counter() - start - click))
    return waits


async def measure(served, count):
    players = [await WirePlayer.join(served.url) for _ in range(count)]
    for player in players:
        await player.hello(level="4x4_2state_30")
    now, dice = time.perf_counter(), random.Random(1)
    waits = await asyncio.gather(*(play(player, now + 1 + dice.random()) for player in players))
    lost = sum(f"Moves: {CLICKS}<" not in player.html for player in players)
    p50, p95 = np.percentile(waits, [50, 95])
    report(
        f"{count} players, click to answer",
        f"p50 {p50:.0f} ms, p95 {p95:.0f} ms",
        baseline=f"{lost} players lost a click",
        target="p95 < 100 ms, none lost",
        met=bool(p95 < 100 and not lost),
    )
    # The warm parent is counted too: it holds a share of the kernels' pages.
    processes = psutil.Process(served.process.pid).children(recursive=True)
    each = sum(process.memory_full_info().pss for process in processes) / count / 2**20
    report(f"{count} players, PSS a player", f"{each:.1f} MiB", target="≤ 25 MiB", met=each <= 25)
    for player in players:
        await player.leave()


if __name__ == "__main__":
    with Served() as served:
        for count in (10, 100):
            asyncio.run(measure(served, count))
