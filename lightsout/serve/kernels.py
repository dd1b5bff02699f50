"""The kernel that a player gets: forked from a warm parent where the system can, else afresh."""

import asyncio
import json
import logging
import os
import signal
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil
from jupyter_client.asynchronous.client import AsyncKernelClient
from jupyter_client.connect import KernelConnectionInfo
from jupyter_client.kernelspec import KernelSpec, KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from jupyter_client.provisioning.local_provisioner import LocalProvisioner

from lightsout.serve.player_kernel import is_alive

# macOS has fork, but its system libraries are not safe to use after one.
CAN_FORK = sys.platform == "linux"

_LAUNCHER = [sys.executable, "-P", "-m", "lightsout.serve.player_kernel"]
# The matrices are tiny, so a pool of threads would only cost memory, and would not survive a fork.
_ENV = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "1"}
_FORK_SECONDS = 10
_LONGEST_FOLDER = 85  # bytes; macOS allows a Unix socket's whole path 103


class PlayerKernels(KernelSpecManager):
    """Always this interpreter, whatever other kernels the machine has registered."""

    def get_kernel_spec(self, kernel_name: str, *_: Any) -> KernelSpec:
        provisioner = "lightsout-fork" if CAN_FORK else "local-provisioner"
        return KernelSpec(
            display_name="Lights Out",
            language="python",
            argv=[*_LAUNCHER, "{connection_file}", str(os.getpid())],
            env=_ENV,
            metadata={"kernel_provisioner": {"provisioner_name": provisioner}},
        )


class PlayerClient(AsyncKernelClient):
    """What Voilà runs the notebook with. See player_kernel.py for the other end."""

    def __init__(self, **options: Any) -> None:
        """A context of its own would cost two threads."""
        super().__init__(context=options["parent"].context, **options)

    def start_channels(self, *_wanted: bool, **_named: bool) -> None:
        super().start_channels(stdin=False, hb=False, control=False)

    def stop_channels(self) -> None:
        """Jupyter's would first open the other three."""
        self.shell_channel.stop()
        self.iopub_channel.stop()

    async def wait_for_ready(self, timeout: float | None = None) -> None:
        """The kernel waits for us instead, which saves a third of a second."""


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


class ForkProvisioner(LocalProvisioner):
    """Registered as `lightsout-fork` in pyproject.toml."""

    async def launch_kernel(self, cmd: list[str], **kwargs: Any) -> KernelConnectionInfo:
        self.pid = self.pgid = await WARM_PARENT.fork(cmd[len(_LAUNCHER) :], kwargs["env"])
        self.process = _Grandchild(self.pid)  # type: ignore[assignment]
        return self.connection_info


class _Grandchild(psutil.Process):
    """The part of Popen that LocalProvisioner uses, for a process that is not our own child."""

    stdin = stdout = stderr = None

    def poll(self) -> int | None:
        return None if is_alive(self) else 0

    def wait(self, timeout: float | None = None) -> int:
        """Called once `poll` has seen the end. Reaping is for the process's own parent."""
        return 0

    def send_signal(self, sig: int) -> None:
        with suppress(psutil.NoSuchProcess):
            super().send_signal(sig)

    def kill(self) -> None:
        self.send_signal(signal.SIGKILL)


async def stop_kernel(kernel: AsyncKernelManager) -> None:
    try:
        if kernel.has_kernel:
            await kernel.shutdown_kernel(now=True)
        else:
            await kernel.cleanup_resources()
    except Exception:
        logging.getLogger(__name__).exception("A kernel could not be stopped cleanly")


def socket_options(folder: Path, name: str) -> dict[str, str]:
    """Options for a kernel manager, which put its sockets in `folder` where the system can.

    Jupyter picks a kernel's TCP ports some time before the kernel binds them. If another program
    takes one meanwhile, the kernel dies or never answers.
    """
    stem = folder / name
    has_ipc = os.name == "posix" and len(bytes(folder)) <= _LONGEST_FOLDER
    sockets = {"transport": "ipc", "ip": str(stem)} if has_ipc else {}
    return {"connection_file": f"{stem}.json", **sockets}
