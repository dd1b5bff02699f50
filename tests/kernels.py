"""The tests' kernels, which start together and so must not race for TCP ports."""

import gc
import json
import multiprocessing
import os
import tempfile
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

from jupyter_client import KernelManager

from lightsout.serve.kernels import socket_options


class SocketKernels(KernelManager):
    def __init__(self, **options):
        self._folder = tempfile.TemporaryDirectory()
        super().__init__(**options, **socket_options(Path(self._folder.name), "kernel"))


_FORKS = multiprocessing.get_context("forkserver")
_KERNEL = "ipykernel.kernelapp", "ipykernel.debugger", "anywidget", "tests.kernels"
_LIBRARIES = "matplotlib.figure", "numba", "pandas", "scipy.special"
# The command comes first, for the reason that pyproject.toml gives beside pytest's options.
_FORKS.set_forkserver_preload(["lightsout.cli", *_KERNEL, *_LIBRARIES])


class WarmKernels(SocketKernels):
    """Kernels forked from a process that has imported the libraries, but none of the workbench.

    Those imports would take longer than most notebooks' own work.
    """

    async def _async_launch_kernel(self, command, **options):
        with patch("jupyter_client.provisioning.local_provisioner.launch_kernel", _Fork):
            await super()._async_launch_kernel(command, **options)
        self.provisioner.pgid = None  # the kernel shares the tests' group, which takes no signal


class _Fork:
    """As much of a Popen as jupyter_client uses."""

    stdin = stdout = stderr = None

    def __init__(self, command, cwd, env, **_):
        arguments = command[command.index("-f") :]
        self._process = _FORKS.Process(target=_kernel, args=(arguments, cwd, env))
        self._process.start()
        self.pid, self.kill = self._process.pid, self._process.kill
        self.terminate, self.wait = self._process.terminate, self._process.join

    def poll(self):
        return self._process.exitcode

    def send_signal(self, number):
        if self.poll() is None:
            os.kill(self.pid, number)


def _kernel(arguments, folder, environment):
    import pandas as pd
    from ipykernel.kernelapp import IPKernelApp

    gc.freeze()  # or each full collection would search the libraries, and copy their pages
    pd.set_option("display.max_columns", 20)  # as pandas chooses when it is imported in a kernel
    os.chdir(folder)
    os.environ.update(environment)
    IPKernelApp.launch_instance(arguments)


@contextmanager
def jupyter_environment():
    """For a Jupyter server of a test's own. pytest's folders are too long for a socket's path."""
    with tempfile.TemporaryDirectory() as home:
        config = {"KernelManager": {"transport": "ipc"}}
        Path(home, "jupyter_config.json").write_text(json.dumps(config))
        folders = ("JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR", "JUPYTERLAB_WORKSPACES_DIR")
        yield os.environ | dict.fromkeys(folders, home)
