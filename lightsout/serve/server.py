"""Voilà, set up for one game and many strangers."""

import logging
import os
import re
from pathlib import Path
from typing import Any

from tornado.web import Application
from traitlets.config import Config
from voila.app import Voila
from voila.notebook_renderer import NotebookRenderer
from voila.utils import get_page_config

from lightsout.paths import project_folder
from lightsout.serve import handlers
from lightsout.serve.games import Games
from lightsout.serve.levels import ServedLevels
from lightsout.serve.options import Options
from lightsout.serve.relay import SocketHandler
from lightsout.serve.seats import Seats

_KERNEL = r"(?P<kernel_id>[0-9a-f-]{36})"
_MAX_MESSAGE = 2**22
_PING_SECONDS = 30  # keeps a quiet connection open through proxies, and finds a dead one
# Voilà swaps the first for a manager of its own, but without it no widget works.
_EXTENSIONS = [
    "@jupyter-widgets/jupyterlab-manager",
    "@voila-dashboards/widgets-manager8",
    "anywidget",
    "ipycanvas",
]
_UNUSED_EXTENSIONS = ["@jupyterlab/mathjax-extension", "@jupyterlab/mermaid-extension"]


class GameServer(Voila):  # type: ignore[misc]
    def __init__(self, options: Options, connection_dir: str) -> None:
        folder = project_folder("voila")
        paths = [str(folder), *filter(None, [os.environ.get("JUPYTER_PATH")])]
        os.environ["JUPYTER_PATH"] = os.pathsep.join(paths)
        super().__init__(config=_config(), log_level=logging.ERROR, base_url=options.base_url)
        self.options, self.connection_dir = options, connection_dir
        self.initialize([str(folder / "game.ipynb")])

    def load_config_file(self, *_arguments: Any, **_keywords: Any) -> None:
        """A voila.json meant for someone's notebooks must not loosen a public server."""

    def application(self, **extra_settings: Any) -> Application:
        options, folder = self.options, Path(self.connection_dir)
        self.levels = ServedLevels(options.settings, folder)
        self.games = Games(self._renderer(), self.levels, folder)
        self.seats = Seats(self.games, options.max_players, options.idle_seconds)
        ancestors = " ".join(options.frame_ancestors) or "'none'"
        return Application(
            self.init_handlers(),
            **extra_settings,
            base_url=self.base_url,
            games=self.games,
            levels=self.levels,
            seats=self.seats,
            compress_response=True,
            default_handler_class=handlers.NotFoundHandler,
            content_security_policy=f"frame-ancestors {ancestors}",
            log_function=lambda handler: None,
            websocket_max_message_size=_MAX_MESSAGE,
            websocket_ping_interval=_PING_SECONDS,
        )

    def _renderer(self) -> NotebookRenderer:
        settings = self.init_settings()
        page = get_page_config(self.base_url, settings, self.log, self.voila_configuration)
        return NotebookRenderer(
            voila_configuration=self.voila_configuration,
            traitlet_config=self.config,
            notebook_path="game.ipynb",
            template_paths=self.template_paths,
            contents_manager=self.contents_manager,
            base_url=self.base_url,
            page_config=page | {"disabledExtensions": _UNUSED_EXTENSIONS},
        )

    def init_handlers(self) -> list[Any]:
        """Voilà's own list also serves the files beside the notebook."""
        routes = [
            ("", handlers.PageHandler, {}),
            ("full", handlers.FullHandler, {}),
            ("health", handlers.HealthHandler, {}),
            (r"words/(\w+)\.js", handlers.WordsHandler, {}),
            (r"sdk\.js", handlers.SdkHandler, {}),
            (f"api/kernels/{_KERNEL}", handlers.KernelHandler, {}),
            (f"api/kernels/{_KERNEL}/channels", SocketHandler, {}),
            (f"voila/api/shutdown/{_KERNEL}", handlers.LeaveHandler, {}),
            (r"voila/static/(.*\.js)", handlers.AssetHandler, {"roots": self.static_paths}),
            (
                r"voila/labextensions/(.*\.js)",
                handlers.AssetHandler,
                {"roots": self.labextensions_path},
            ),
        ]
        base = re.escape(self.base_url)
        return [
            *((base + path, handler, arguments) for path, handler, arguments in routes),
            (base.removesuffix("/"), handlers.Redirect, {"url": self.base_url}),
        ]


def _config() -> Config:
    return Config(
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
