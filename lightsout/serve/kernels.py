"""The kernel that a player gets: forked from a warm parent where the system can, else afresh."""

import asyncio
import json
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Self

import psutil
from jupyter_client.asynchronous.client import AsyncKernelClient

from lightsout.serve.player_kernel import is_alive

# macOS has fork, but its system libraries are not safe to use after one.
CAN_FORK = sys.platform == "linux"

_LAUNCHER = [sys.executable, "-P", "-m", "lightsout.serve.player_kernel"]
# The matrices are tiny, so a pool of threads would only cost memory, and would not survive a fork.
_ENV = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "1"}
_FORK_SECONDS = 10
_LONGEST_FOLDER = 85  # bytes; macOS allows a Unix socket's whole path 103


class WarmParent:
    """Our end of warm_parent.py."""

    def __init__(self) -> None:
        self._process: asyncio.subprocess.Process | None = None
        self._turn = asyncio.Lock()

    async def start(self) -> asyncio.subprocess.Process:
        """Start it, unless it is running, and wait until it has imported the game."""
        if self._process is None or self._process.returncode is not None:
            self._process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", "-m", "lightsout.serve.warm_parent"),
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.PIPE,
                env=os.environ | _ENV,
            )
            assert self._process.stdout
            await self._process.stdout.readline()
        return self._process

    async def fork(self, arguments: list[str], env: dict[str, str]) -> int:
        async with self._turn:
            process = await self.start()
            assert process.stdin and process.stdout
            process.stdin.write(json.dumps([arguments, env]).encode() + b"\n")
            try:
                async with asyncio.timeout(_FORK_SECONDS):
                    answer = (await process.stdout.readline()).decode().strip()
            except TimeoutError:
                await self.stop()  # the next visitor gets a new one
                answer = "the warm parent did not answer"
        if not answer.isdigit():
            raise OSError(f"no kernel could be started: {answer or 'the warm parent has ended'}")
        return int(answer)

    async def stop(self) -> None:
        if self._process and self._process.returncode is None:
            self._process.kill()
            await self._process.wait()


WARM_PARENT = WarmParent()


class Kernel(AsyncKernelClient):
    """A process of player_kernel.py, and the client with which Voilà runs the notebook in it."""

    _process: psutil.Process | None = None

    async def start(self, env: dict[str, str]) -> None:
        """`env` adds to the server's own environment."""
        self.write_connection_file()
        arguments = [self.connection_file, str(os.getpid())]
        if CAN_FORK:
            self._process = psutil.Process(await WARM_PARENT.fork(arguments, env))
        else:
            self._process = psutil.Popen(
                [*_LAUNCHER, *arguments],
                env=os.environ | _ENV | env,
                stdin=subprocess.DEVNULL,
                start_new_session=True,
            )

    def stop(self) -> None:
        if self._process:
            with suppress(psutil.NoSuchProcess):
                self._process.kill()
            if not CAN_FORK:  # or else the warm parent reaps it
                self._process.wait()
        self.cleanup_connection_file()
        self.cleanup_ipc_files()

    async def is_alive(self) -> bool:
        return self._process is not None and is_alive(self._process)

    def client(self) -> Self:
        """Voilà takes this for a kernel manager, and asks it for nothing else."""
        return self

    def start_channels(self, *_wanted: bool, **_named: bool) -> None:
        super().start_channels(stdin=False, hb=False, control=False)

    def stop_channels(self) -> None:
        """Jupyter's would first open the other three."""
        self.shell_channel.stop()
        self.iopub_channel.stop()

    async def wait_for_ready(self, timeout: float | None = None) -> None:
        """The kernel waits for us instead, which saves a third of a second."""


def socket_options(folder: Path, name: str) -> dict[str, str]:
    """Options for a `Kernel`, which put its sockets in `folder` where the system can.

    Jupyter picks a kernel's TCP ports some time before the kernel binds them. If another program
    takes one meanwhile, the kernel dies or never answers.
    """
    stem = folder / name
    has_ipc = os.name == "posix" and len(bytes(folder)) <= _LONGEST_FOLDER
    sockets = {"transport": "ipc", "ip": str(stem)} if has_ipc else {}
    return {"connection_file": f"{stem}.json", **sockets}
