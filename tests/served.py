"""The real `lightsout play`, as a child process on a free port."""

import json
import os
import re
import resource
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from random import SystemRandom

import psutil

from lightsout.paths import project_folder

LIGHTSOUT = (sys.executable, "-m", "lightsout")


def free_port():
    """Below the ports that the system hands out, so that it stays free until its server starts."""
    while is_listening(port := SystemRandom().randrange(20_000, 32_000)):
        pass
    return port


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def wait_until(condition, seconds=30, pause=time.sleep):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        pause(0.05)
    return value


@contextmanager
def listening(command, port, seconds=30, **options):
    """A server's process, from when it listens on `port`. `options` are Popen's."""
    with subprocess.Popen(command, **options) as process:
        try:
            wait_until(lambda: process.poll() is not None or is_listening(port), seconds)
            assert process.poll() is None, "the server stopped"
            yield process
        finally:
            process.terminate()


def small_levels(workspace):
    """The shipped levels with three races a tier, which are quick to check."""
    folder = shutil.copytree(project_folder("levels"), workspace / "levels")
    for path in folder.glob("races/*.jsonl"):
        path.write_text("".join(path.read_text().splitlines(keepends=True)[:3]))
    return folder


class Served:
    """`open_files` is a soft and a hard limit; `env` adds to the environment."""

    def __init__(self, *flags, port=0, command=LIGHTSOUT, cwd=None, open_files=None, env=None):
        self._folder = tempfile.TemporaryDirectory()
        self._command = [*command, "play", "--no-browser", *map(str, flags)]
        self._cwd, self.port = cwd or self._folder.name, port
        self._open_files, self._env = open_files, os.environ | (env or {})
        self._log = Path(self._folder.name, "server.log")
        self._logged_at_start = 0
        self.start()

    @property
    def log(self):
        """What the server has written to standard error since it was ready, or `clear_log`."""
        return self._log.read_text()[self._logged_at_start :]

    def clear_log(self):
        self._logged_at_start = len(self._log.read_text())

    def _limit(self):
        resource.setrlimit(resource.RLIMIT_NOFILE, self._open_files)

    def start(self):
        command = [*self._command, "--port", str(self.port)]
        with self._log.open("a") as log:
            self.process = subprocess.Popen(
                command,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
                cwd=self._cwd,
                env=self._env,
                preexec_fn=self._open_files and self._limit,
            )
        said = ""
        while "Ctrl-C" not in said:
            line = self.process.stdout.readline()
            assert line, f"the server did not start: {said}{self.log}"
            said += line
        self.said = said
        self.clear_log()
        self.url, *others = re.findall(r"http://\S+", said)
        self.portal_url = others[0] if others else None
        self.port = int(re.search(r":(\d+)/", self.url)[1])

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        try:
            self.process.wait(30)
        finally:
            self.process.kill()
            self.process.stdout.close()

    def health(self):
        with urllib.request.urlopen(f"{self.url}health", timeout=30) as reply:
            return json.load(reply)

    def kernels(self):
        """The players' processes; the warm parent, which forks them on Linux, is not one."""
        server = psutil.Process(self.process.pid)
        parents = server.children() if sys.platform == "linux" else [server]
        return [child for parent in parents for child in parent.children() if is_alive(child)]

    def ask_portal(self, user, kind, **fields):
        body = json.dumps({"type": f"mesa:{kind}", "user": f"user-{user.lower()}", **fields})
        request = urllib.request.Request(
            f"{self.portal_url}api", body.encode(), {"Content-Type": "application/json"}
        )
        with urllib.request.urlopen(request, timeout=30) as reply:
            return json.load(reply)

    def empty_portal(self):
        with closing(sqlite3.connect(Path(self._cwd, "portal.sqlite"))) as database:
            database.executescript("DELETE FROM items; DELETE FROM scores;")

    def stars_of(self, user):
        text = self.ask_portal(user, "data:get", key="lightsout.progress")["value"]
        return json.loads(text)["stars"] if text else {}

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()
        print(self.log, end="", file=sys.stderr)
        self._folder.cleanup()
