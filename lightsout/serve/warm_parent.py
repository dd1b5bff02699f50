"""A process that imports the game once, and forks a kernel from itself for each player.

The kernels then start without importing anything, and share the memory that imports fill. Each line
on standard input asks for one; the answer is its process id, or why there is none. When the server
goes, that input ends, this process ends, and every kernel notices that its parent has gone.
"""

import gc
import json
import os
import resource
import signal
import sys
from importlib import import_module
from typing import Any

import psutil

# IPython and ipykernel do without these when they are missing, and no player debugs or completes.
_UNWANTED = ("debugpy", "jedi")
_WARM = (
    "ipykernel.kernelapp",
    "ipykernel.debugger",
    "IPython.core.completerlib",
    "IPython.extensions.storemagic",
    "lightsout.ui.hosts.notebook",
)
# Far more than play needs. A visitor who floods their kernel ends it, and nobody else's.
_ROOM_TO_GROW = 256 * 2**20


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, which then stops us
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # ended kernels leave no zombies
    sys.modules.update(dict.fromkeys(_UNWANTED))  # type: ignore[arg-type]
    for name in _WARM:
        import_module(name)
    # A collection writes to every object that it visits, which would unshare their pages.
    gc.collect()
    gc.freeze()
    for line in sys.stdin:
        try:
            pid = os.fork()
        except OSError as error:  # to end here would end every player's kernel too
            print(error.strerror, flush=True)
            continue
        if pid:
            print(pid, flush=True)
        else:
            request = json.loads(line)
            _become_kernel(request["arguments"], request["env"])


def _become_kernel(arguments: list[str], env: dict[str, str]) -> None:
    import ipywidgets
    from ipycanvas.canvas import _CANVAS_MANAGER
    from ipykernel.kernelapp import IPKernelApp

    try:
        os.setsid()
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        for parents_pipe in (0, 1):
            os.dup2(os.open(os.devnull, os.O_RDWR), parents_pipe)
        os.environ.update(env)
        # `random` reseeds itself after a fork; numpy's generator does not.
        if numpy_random := sys.modules.get("numpy.random"):
            numpy_random.seed()
        kernel: Any = IPKernelApp.instance(parent_handle=os.getppid())
        kernel.initialize(arguments)
        # Both of these happen on import, when there was no kernel yet to hear of them.
        ipywidgets.register_comm_target()
        _CANVAS_MANAGER.close()
        _CANVAS_MANAGER.open()
        limit = psutil.Process().memory_info().data + _ROOM_TO_GROW
        resource.setrlimit(resource.RLIMIT_DATA, (limit, limit))
        kernel.start()
    except BaseException:
        sys.excepthook(*sys.exc_info())
    finally:
        os._exit(0)


if __name__ == "__main__":
    main()
