"""Runs searches on every core, within one budget of memory."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numba

from lightsout.gravity.search import Workspace

Job = TypeVar("Job")
Result = TypeVar("Result")

MEMORY_BUDGET = 600 * 2**20  # for all workspaces together
_QUICK_STATES = 100_000  # enough for nearly every search


def run_searches(
    work: Callable[[Job, Workspace], Result | None],
    jobs: Sequence[Job],
    cells: int,
    max_states: int,
) -> list[Result]:
    """The result of each job, on interiors of up to `cells`.

    Every job first gets a small workspace. `work` returns None if it outgrew one that holds fewer
    than `max_states`, and then starts again in a full one, on as many cores as memory allows.
    """
    results: dict[int, Result] = {}
    for states in (min(_QUICK_STATES, max_states), max_states):
        if waiting := {n: job for n, job in enumerate(jobs) if n not in results}:
            results |= _run_pass(work, waiting, cells, states)
    return [results[number] for number in range(len(jobs))]


def _run_pass(
    work: Callable[[Job, Workspace], Result | None], jobs: dict[int, Job], cells: int, states: int
) -> dict[int, Result]:
    results: dict[int, Result] = {}
    queue, interrupted = iter(list(jobs.items())), threading.Event()

    def drain(space: Workspace) -> None:
        for number, job in queue:
            if interrupted.is_set():
                return
            if (result := work(job, space)) is not None:
                results[number] = result

    own = Workspace.holding(states, cells)
    others = min(numba.config.NUMBA_NUM_THREADS, len(jobs), MEMORY_BUDGET // own.nbytes) - 1
    with ThreadPoolExecutor(max(others, 1)) as pool:
        try:
            running = [pool.submit(drain, Workspace.holding(states, cells)) for _ in range(others)]
            drain(own)
            for thread in running:
                thread.result()
        finally:
            interrupted.set()
    return results
