import fcntl
import gc
import os
from pathlib import Path

import nbval.kernel
import pytest
from hypothesis import settings

from tests.exported import export
from tests.kernels import WarmKernels

nbval.kernel.KernelManager = WarmKernels  # nbval has no option for it

settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")


def pytest_collection_modifyitems(items):
    """The longest files go first, so that no worker is still in one when the rest are done.

    Nothing comes between the browser tests, which share their servers and their browser.
    """

    def weight(item):
        if item.path.parent.name == "browser":
            return item.path.stat().st_size
        return int(item.path.name == "test_wheel.py")

    items.sort(key=weight, reverse=True)


def pytest_collection_finish():
    gc.freeze()  # the libraries are here to stay, and each full collection would search them


@pytest.fixture(scope="session")
def game_zip(tmp_path_factory, worker_id):
    """The exported game. Exporting is slow, so the test workers share one, or GAME_ZIP's."""
    folder = tmp_path_factory.getbasetemp()
    shared = folder if worker_id == "master" else folder.parent
    path = Path(os.environ.get("GAME_ZIP", shared / "game.zip"))
    with path.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not path.exists():
            export(path, "--no-check")
    return path
