"""The server's end of a player's kernel, which is forked where the system can, else run afresh."""

import asyncio
import os
import signal
import socket
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from lightsout.serve.player_kernel import SIZE, parcel

_PYTHON = [sys.executable, "-P", "-m"]
# The matrices are tiny, so a pool of threads would only cost memory, and would not survive a fork.
_ENV = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "1"}
_FORK_SECONDS = 10


class KernelEnded(Exception):
    """Its line has closed."""


@dataclass
class Kernel:
    """See player_kernel.py for the other end of the line."""

    reader: asyncio.StreamReader
    writer: asyncio.StreamWriter
    kill: Callable[[], None] = lambda: None
    _turn: asyncio.Lock = field(default_factory=asyncio.Lock)

    @property
    def has_ended(self) -> bool:
        return self.reader.at_eof() or self.writer.is_closing()

    async def ask(self, request: bytes | None) -> bytes:
        """Send a parcel, if there is one, and give the next that comes."""
        async with self._turn:
            if request is not None and not self.has_ended:
                self.writer.write(parcel(request))
            try:
                size = await self.reader.readexactly(SIZE.size)
                return await self.reader.readexactly(*SIZE.unpack(size))
            except (asyncio.IncompleteReadError, ConnectionError):
                raise KernelEnded from None

    def stop(self) -> None:
        if not self.has_ended:  # or its process id may be another's by now
            with suppress(ProcessLookupError):
                self.kill()
        self.writer.close()


class Launcher:
    """Runs each kernel in a new interpreter."""

    def __init__(self) -> None:
        self._running: list[asyncio.subprocess.Process] = []

    async def get_ready(self) -> None:
        """Wait until a launch would be as quick as it can be."""

    async def launch(self) -> Kernel:
        process = await asyncio.create_subprocess_exec(
            *_PYTHON,
            "lightsout.serve.player_kernel",
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | _ENV,
        )
        self._running = [process, *(one for one in self._running if one.returncode is None)]
        assert process.stdout and process.stdin
        return Kernel(process.stdout, process.stdin, process.kill)

    async def close(self) -> None:
        """Once every kernel has been stopped."""
        await asyncio.gather(*(process.wait() for process in self._running))


class ForkingLauncher(Launcher):
    """Our end of warm_parent.py, which is started again if it has ended."""

    def __init__(self) -> None:
        self._start()

    def _start(self) -> None:
        self._requests, theirs = socket.socketpair()
        with theirs:
            command, env = [*_PYTHON, "lightsout.serve.warm_parent"], os.environ | _ENV
            self._parent = subprocess.Popen(
                command, stdin=theirs.fileno(), stdout=subprocess.DEVNULL, env=env
            )
        self._requests.setblocking(False)
        self._ready = asyncio.create_task(asyncio.get_running_loop().sock_recv(self._requests, 1))

    async def get_ready(self) -> None:
        if self._parent.poll() is not None:
            self._start()
        await self._ready

    async def launch(self) -> Kernel:
        await self.get_ready()
        ours, theirs = socket.socketpair()
        with theirs:
            socket.send_fds(self._requests, [b"?"], [theirs.fileno()])
        kernel = Kernel(*await asyncio.open_connection(sock=ours))
        try:
            answer = (await asyncio.wait_for(kernel.ask(None), _FORK_SECONDS)).decode()
        except (TimeoutError, KernelEnded):
            self._parent.kill()  # the next visitor gets a new one
            answer = "the warm parent did not answer"
        if not answer.isdigit():
            kernel.stop()
            raise OSError(f"no kernel could be started: {answer}")
        kernel.kill = lambda: os.kill(int(answer), signal.SIGKILL)
        return kernel

    async def close(self) -> None:
        self._parent.kill()
        self._parent.wait()
        await self._ready
        self._requests.close()


def new_launcher() -> Launcher:
    """macOS has fork, but its system libraries are not safe to use after one."""
    return ForkingLauncher() if sys.platform == "linux" else Launcher()
