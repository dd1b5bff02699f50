"""Voilà, set up for one game and many strangers. It runs the notebook in a kernel for each."""

import asyncio
import logging
import os
from copy import copy
from itertools import count
from pathlib import Path
from typing import Any

import zmq
import zmq.asyncio
from traitlets.config import Config
from voila.app import Voila
from voila.notebook_renderer import NotebookRenderer
from voila.utils import get_page_config

from lightsout.formats.settings import Settings
from lightsout.paths import project_folder
from lightsout.serve.kernels import Kernel, socket_options

START_SECONDS = 10

_WIDGET = "application/vnd.jupyter.widget-view+json"
# Voilà swaps the first for a manager of its own, but without it no widget works.
_EXTENSIONS = [
    "@jupyter-widgets/jupyterlab-manager",
    "@voila-dashboards/widgets-manager8",
    "anywidget",
    "ipycanvas",
]
# Voilà loads a megabyte of MathJax on every page, whatever is disabled. With no address for it, it
# only says in the browser's console that the plugin is not active.
_NO_MATHJAX = {"fullMathjaxUrl": ""}
_CONFIG = Config(
    VoilaConfiguration={
        "template": "lightsout",
        "allow_template_override": "NO",
        "allow_theme_override": "NO",
        "attempt_fix_notebook": False,
        "extension_allowlist": _EXTENSIONS,
    },
    # Checking the notebook's signature would write a key and a database in the user's home.
    NotebookNotary={"db_file": ":memory:", "secret": b"unused"},
)


class GameServer(Voila):  # type: ignore[misc]
    def __init__(self, base_url: str, folder: Path) -> None:
        """`folder` is for the kernels' sockets."""
        home = project_folder("voila")
        paths = [str(home), *filter(None, [os.environ.get("JUPYTER_PATH")])]
        os.environ["JUPYTER_PATH"] = os.pathsep.join(paths)
        super().__init__(config=_CONFIG.copy(), log_level=logging.ERROR, base_url=base_url)
        self._folder, self._numbers = folder, count()
        self.initialize([str(home / "game.ipynb")])
        page = get_page_config(base_url, self.init_settings(), self.log, self.voila_configuration)
        self.renderer = NotebookRenderer(
            voila_configuration=self.voila_configuration,
            traitlet_config=self.config,
            notebook_path="game.ipynb",
            template_paths=self.template_paths,
            contents_manager=self.contents_manager,
            base_url=base_url,
            page_config=page | _NO_MATHJAX,
        )
        self._context = zmq.asyncio.Context()
        self._context.set(zmq.MAX_SOCKETS, self._context.get(zmq.SOCKET_LIMIT))
        self._context.setsockopt(zmq.RECONNECT_IVL, 20)  # ms; we knock before a kernel listens
        self._context.setsockopt(zmq.RECONNECT_IVL_MAX, 500)

    def load_config_file(self, *_arguments: Any, **_keywords: Any) -> None:
        """A voila.json meant for someone's notebooks must not loosen a public server."""

    async def start_game(self, kernel_id: str, settings: Settings) -> tuple[Kernel, str]:
        """A kernel, and the rest of its player's page. A failure leaves no kernel."""
        sockets = socket_options(self._folder, str(next(self._numbers)))
        kernel = Kernel(context=self._context, **sockets)
        try:
            await kernel.start(settings.to_environment())
            return kernel, await self._render(kernel_id, kernel)
        except Exception:
            kernel.stop()
            raise

    async def _render(self, kernel_id: str, kernel: Kernel) -> str:
        renderer = copy(self.renderer)  # which keeps the notebook read, and the template compiled
        rendering = asyncio.create_task(renderer.generate_content_str(kernel_id, kernel))
        rendering.add_done_callback(lambda _: kernel.stop_channels())
        _, late = await asyncio.wait([rendering], timeout=START_SECONDS)
        if late:
            kernel.stop()  # Voilà notices, and gives up
            await rendering
            raise TimeoutError(f"its kernel did not answer in {START_SECONDS} s")
        page: str = rendering.result()
        if _WIDGET not in page:
            raise RuntimeError("its kernel ended before the game was shown")
        return page
