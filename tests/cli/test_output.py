"""Output that a real process cannot write as it is."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

PROGRAMS = {
    "lightsout": ["-m", "lightsout"],
    "puzzlegen": ["-c", "from lightsout.cli.puzzlegen import app; app()"],
}


def run(command, stdout=subprocess.PIPE, **variables):
    program, *arguments = command.split()
    return subprocess.run(
        [sys.executable, *PROGRAMS[program], *arguments],
        stdout=stdout,
        stderr=subprocess.PIPE,
        env=os.environ | variables,
    )


def test_letters_that_the_output_lacks_are_escaped(tmp_path):
    (tmp_path / "p.csv").write_text("name,board\n初 Шифр,11/10\n", "utf-8")
    result = run(f"lightsout solve {tmp_path}/p.csv", PYTHONIOENCODING="cp1251")
    assert (result.returncode, result.stderr) == (0, b"")
    assert result.stdout.decode("cp1251").startswith(r"\u521d Шифр: 2x2")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="only Linux has an always full file")
@pytest.mark.parametrize("command", ["lightsout solve 11/10 --json", "puzzlegen --help"])
def test_a_full_disk(command):
    with Path("/dev/full").open("wb") as full:
        result = run(command, full)
    message = b"Error: the output cannot be written: No space left on device\n"
    assert (result.returncode, result.stderr) == (1, message)


def test_a_closed_pipe():
    reading, writing = os.pipe()
    os.close(reading)
    result = run("lightsout solve 11/10", writing)
    os.close(writing)
    assert (result.returncode, result.stderr) == (1, b"")
