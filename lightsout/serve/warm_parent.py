"""A process that imports the game once, and forks a kernel from itself for each player.

The kernels then start without importing anything, and share the memory that imports fill. It prints
an empty line when it is ready. Each line on standard input then asks for a kernel; the answer is
its process id, or why there is none. When the server goes, that input ends, and so does this.
"""

import gc
import json
import os
import resource
import signal
import sys
from contextlib import suppress

import psutil

from lightsout.errors import InputError
from lightsout.formats.pack_file import read_classic
from lightsout.formats.settings import Settings
from lightsout.play.method import mending_table
from lightsout.serve import player_kernel
from lightsout.ui.game import GameStage
from lightsout.ui.screens.learn.lessons import LESSONS

# Far more than play needs. A visitor who floods their kernel ends it, and nobody else's.
_ROOM_TO_GROW = 256 * 2**20


def main() -> None:
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # ended kernels leave no zombies
    player_kernel.prepare()
    # The game imports its modes on first use, which every kernel would do for itself.
    from lightsout.ui.screens import make, packs, practice, race  # noqa: F401
    from lightsout.ui.screens.campaign import details  # noqa: F401
    from lightsout.ui.screens.learn import study  # noqa: F401

    with suppress(InputError):  # the server tells of a faulty file
        _rehearse()
    # A collection writes to every object that it visits, which would unshare their pages.
    gc.collect()
    gc.freeze()
    print(flush=True)
    for line in sys.stdin:
        try:
            pid = os.fork()
        except OSError as error:  # memory or processes may be short only for now
            print(error.strerror, flush=True)
            continue
        if pid:
            print(pid, flush=True)
        else:
            _become_kernel(*json.loads(line))


def _rehearse() -> None:
    """Play a little, so that kernels share the parsed levels, the caches and the tuned bytecode."""
    sets = read_classic()
    # What the offer of a lesson needs would cost a stuck player's kernel several clicks' time.
    for lesson in LESSONS.values():
        lesson.steps  # noqa: B018
    for level_set in sets.values():
        mending_table(level_set.rules)
        stage = GameStage(sets, Settings(), sandbox=True)
        hello = {"type": "hello", "durable": False, "link": {"level": level_set.levels[-1].id}}
        presses = [{"type": "act", "key": "cell:1:1"}] * 3
        for number, body in enumerate([hello, *presses, {"type": "idle"}], 1):
            stage.receive({"client": "", "number": number, "body": body})


def _become_kernel(arguments: list[str], env: dict[str, str]) -> None:
    try:
        os.setsid()
        for parents_pipe in (0, 1):
            os.dup2(os.open(os.devnull, os.O_RDWR), parents_pipe)
        os.environ.update(env)
        limit = psutil.Process().memory_info().data + _ROOM_TO_GROW
        resource.setrlimit(resource.RLIMIT_DATA, (limit, limit))
        player_kernel.run(*arguments)
    except Exception:
        sys.excepthook(*sys.exc_info())
    finally:
        os._exit(0)


if __name__ == "__main__":
    main()
