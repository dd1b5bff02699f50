"""Starts and ends the players' games. A game is the notebook, run by Voilà in its own kernel."""

import asyncio
import logging
import os
import uuid
from collections.abc import Callable, Coroutine
from copy import copy
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from time import monotonic
from typing import Any, TypeVar

import zmq
import zmq.asyncio
from jupyter_client.manager import AsyncKernelManager
from voila.notebook_renderer import NotebookRenderer

from lightsout.mesa.sdk import sdk_source
from lightsout.serve.kernels import CAN_FORK, WARM_PARENT, PlayerKernels, socket_options
from lightsout.serve.levels import Edition, ServedLevels

# Together they stay under the 30 s after which the page says that the start is slow.
QUEUE_SECONDS = 15
START_SECONDS = 10

_STARTS_AT_ONCE = 4  # more would be no quicker, and would slow the clicks of those who are playing
_WIDGET = "application/vnd.jupyter.widget-view+json"

T = TypeVar("T")

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class RunningGame:
    kernel: AsyncKernelManager
    levels: Edition  # held, so that its files stay for as long as the kernel may read them
    on_end: set[Callable[[], None]] = field(default_factory=set)


class Games:
    def __init__(self, renderer: NotebookRenderer, levels: ServedLevels, folder: Path) -> None:
        self.running: dict[str, RunningGame] = {}  # by kernel id
        self._renderer, self._levels, self._folder = renderer, levels, folder
        self._turns, self._numbers = asyncio.Semaphore(_STARTS_AT_ONCE), count()
        self._work: set[asyncio.Task[Any]] = set()
        self._is_closed = self._start_failed = False
        self.context = zmq.asyncio.Context()
        self.context.set(zmq.MAX_SOCKETS, self.context.get(zmq.SOCKET_LIMIT))
        self.context.setsockopt(zmq.RECONNECT_IVL, 20)  # ms; we knock before a kernel listens
        self.context.setsockopt(zmq.RECONNECT_IVL_MAX, 500)

    @property
    def problems(self) -> list[str]:
        """What is wrong now, in words that anyone may read."""
        failure = "the latest game could not be started; see the server's log"
        return [*filter(None, [self._levels.problem, failure if self._start_failed else ""])]

    async def open(self) -> None:
        """Get ready for the first visitor. Raises InputError if a file of the game is faulty."""
        warming = asyncio.create_task(WARM_PARENT.start() if CAN_FORK else asyncio.sleep(0))
        try:
            sdk_source()
            await self._levels.open()
            await self._renderer.initialize()
        except Exception:
            warming.cancel()
            await asyncio.wait([warming])
            await WARM_PARENT.stop()
            raise
        await warming

    async def close(self) -> None:
        """Turn away those who wait, and end every game."""
        self._is_closed = True
        while self._work or self.running:
            await asyncio.gather(*self._work, *map(self.end, self.running), asyncio.sleep(0))
        await WARM_PARENT.stop()

    async def start(self, has_left: Callable[[], bool]) -> str | None:
        """The rest of a visitor's page, or None if they cannot have a game soon."""
        return await self._track(self._start_in_turn(has_left))

    async def check(self, kernel_id: str) -> bool:
        """Whether a game still runs. One whose kernel has died is ended."""
        if (game := self.running.get(kernel_id)) and not await game.kernel.is_alive():
            _log.error("A player's kernel has died; their page will start another")
            await self.end(kernel_id)
        return kernel_id in self.running

    async def end(self, kernel_id: str) -> None:
        if game := self.running.pop(kernel_id, None):
            for listener in list(game.on_end):
                listener()
            await self._track(_stop(game.kernel))

    def _track(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        """Work that `close` waits for."""
        task = asyncio.create_task(work)
        self._work.add(task)
        task.add_done_callback(self._work.discard)
        return task

    async def _start_in_turn(self, has_left: Callable[[], bool]) -> str | None:
        deadline = monotonic() + QUEUE_SECONDS
        await self._levels.refresh()
        async with self._turns:
            if self._is_closed or has_left():
                return None
            if monotonic() > deadline:
                _log.warning("A visitor got the full page after %d s in the queue", QUEUE_SECONDS)
                return None
            kernel_id, game = str(uuid.uuid4()), RunningGame(self._kernel(), self._levels.edition)
            try:
                page = await self._run_notebook(kernel_id, game)
            except Exception as error:
                _log.error("A visitor got the full page, as their game did not start: %s", error)
                page = None
            self._start_failed = page is None
        if page is None or has_left():
            await _stop(game.kernel)
            return None
        self.running[kernel_id] = game
        return page

    def _kernel(self) -> AsyncKernelManager:
        return AsyncKernelManager(
            kernel_spec_manager=PlayerKernels(),
            client_class="lightsout.serve.kernels.PlayerClient",
            context=self.context,
            **socket_options(self._folder, str(next(self._numbers))),
        )

    async def _run_notebook(self, kernel_id: str, game: RunningGame) -> str:
        kernel, environment = game.kernel, os.environ | game.levels.settings.to_environment()
        await kernel.start_kernel(kernel_id=kernel_id, env=environment)
        renderer = copy(self._renderer)  # which keeps the notebook read, and the template compiled
        rendering = asyncio.create_task(renderer.generate_content_str(kernel_id, kernel))
        _, late = await asyncio.wait([rendering], timeout=START_SECONDS)
        try:
            if late:
                await _stop(kernel)  # Voilà notices, and gives up
            page: str = await rendering
        finally:
            if client := getattr(getattr(renderer, "executor", None), "kc", None):
                client.stop_channels()
        if late:
            raise TimeoutError(f"its kernel did not answer in {START_SECONDS} s")
        if _WIDGET not in page:
            raise RuntimeError("its kernel ended before the game was shown")
        return page


async def _stop(kernel: AsyncKernelManager) -> None:
    try:
        if kernel.has_kernel:
            await kernel.shutdown_kernel(now=True)
        else:
            await kernel.cleanup_resources()
    except Exception:
        _log.exception("A kernel could not be stopped cleanly")
