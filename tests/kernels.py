"""The tests' kernels, which start together and so must not race for TCP ports."""

import json
import os
import tempfile
from contextlib import contextmanager
from pathlib import Path

from jupyter_client import KernelManager

from lightsout.serve.kernels import socket_options


class SocketKernels(KernelManager):
    def __init__(self, **options):
        self._folder = tempfile.TemporaryDirectory()
        super().__init__(**options, **socket_options(Path(self._folder.name), "kernel"))


@contextmanager
def jupyter_environment():
    """For a Jupyter server of a test's own. pytest's folders are too long for a socket's path."""
    with tempfile.TemporaryDirectory() as home:
        config = {"KernelManager": {"transport": "ipc"}}
        Path(home, "jupyter_config.json").write_text(json.dumps(config))
        folders = ("JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR", "JUPYTERLAB_WORKSPACES_DIR")
        yield os.environ | dict.fromkeys(folders, home)
