"""The gravity canvas under Voilà. test_workbench.py plays it in JupyterLab."""

import subprocess
import sys
import time
from contextlib import contextmanager

import nbformat

from lightsout.gravity import GravityLevel
from tests.kernels import jupyter_environment
from tests.served import free_port, is_listening

# Left or right clears the red gems. Up and then left clears all four.
LEVEL = GravityLevel.parse("#######/#r...r#/#b#####/#.....#/#####b#/#######")
CELL = f"""
from lightsout.gravity import GravityLevel
from lightsout.puzzlegen.workbench import GravityPlayer
GravityPlayer({LEVEL!r})
"""
COLOURS = {"red": [240, 80, 60], "green": [31, 191, 134], "blue": [63, 155, 245]}
# Where a colour is on the canvas, as the mean of its pixels' x; null if it is nowhere.
MEAN_X = """(rgb) => {
  const canvas = document.querySelector(".lo-wb-gravity-stage canvas");
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  let count = 0, total = 0;
  for (let at = 0; at < data.length; at += 4) {
    if (data[at] === rgb[0] && data[at + 1] === rgb[1] && data[at + 2] === rgb[2]) {
      count += 1;
      total += (at / 4) % canvas.width;
    }
  }
  return count ? total / count / canvas.width : null;
}"""


@contextmanager
def serving(folder, *arguments):
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(CELL)])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, folder / "play.ipynb")
    port = free_port()
    command = [sys.executable, "-m", *arguments, "--no-browser", f"--port={port}"]
    with (
        jupyter_environment() as environment,
        subprocess.Popen(command, cwd=folder, env=environment) as server,
    ):
        try:
            while not is_listening(port):
                assert server.poll() is None, "the server stopped"
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()


def wait_for_gems(page, colour, condition):
    script = f"(rgb) => {{ const x = ({MEAN_X})(rgb); return {condition}; }}"
    page.wait_for_function(script, arg=COLOURS[colour], polling=100)


def test_the_canvas_draws_under_voila_too(browser, tmp_path):
    with serving(tmp_path, "voila", "play.ipynb", "--Voila.ip=127.0.0.1") as url:
        page = browser.new_page()
        page.route(lambda address: not address.startswith(url), lambda route: route.abort())
        page.goto(url)
        page.get_by_role("application").click(timeout=60_000)
        wait_for_gems(page, "red", "x !== null")
        page.keyboard.press("ArrowRight")
        wait_for_gems(page, "red", "x === null")
        page.close()
