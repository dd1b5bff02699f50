"""Voilà, set up for one game and many strangers."""

import logging
import os
import re
from typing import Any

from tornado.web import Application, RedirectHandler
from traitlets.config import Config
from voila.app import Voila

from lightsout.paths import project_folder
from lightsout.serve import handlers, languages
from lightsout.serve.kernels import PlayerKernels
from lightsout.serve.options import Options
from lightsout.serve.seats import Seats

_KERNEL = r"(?P<kernel_id>[0-9a-f-]{36})"
_MAX_MESSAGE = 2**22
# Voilà swaps the first for a manager of its own, but without it no widget works.
_EXTENSIONS = [
    "@jupyter-widgets/jupyterlab-manager",
    "@voila-dashboards/widgets-manager8",
    "anywidget",
    "ipycanvas",
]


class GameServer(Voila):  # type: ignore[misc]
    def __init__(self, options: Options, connection_dir: str) -> None:
        folder = project_folder("voila")
        paths = [str(folder), *filter(None, [os.environ.get("JUPYTER_PATH")])]
        os.environ["JUPYTER_PATH"] = os.pathsep.join(paths)
        os.environ.update(options.settings.to_environment())
        # Tornado misreads Jupyter's ping settings as seconds, and warns about them to no effect.
        logging.getLogger("tornado.general").setLevel(logging.ERROR)
        super().__init__(config=_config(), log_level=logging.ERROR, base_url=options.base_url)
        self.options, self.connection_dir = options, connection_dir
        self.initialize([str(folder / "game.ipynb")])

    def load_config_file(self, *_arguments: Any, **_keywords: Any) -> None:
        """A voila.json meant for someone's notebooks must not loosen a public server."""

    def application(self, **extra_settings: Any) -> Application:
        settings = self.init_settings()
        self.seats = Seats(self.kernel_manager, self.options.max_players, self.options.idle_seconds)
        ancestors = " ".join(self.options.frame_ancestors) or "'none'"
        return Application(
            self.init_handlers(),
            **settings,
            **extra_settings,
            seats=self.seats,
            compress_response=True,
            default_handler_class=handlers.NotFoundHandler,
            headers={"Content-Security-Policy": f"frame-ancestors {ancestors}"},
            log_function=lambda handler: None,
            websocket_max_message_size=_MAX_MESSAGE,
        )

    def init_handlers(self) -> list[Any]:
        """Voilà's own list also serves the files beside the notebook."""
        page = {
            "notebook_path": "game.ipynb",
            "template_paths": self.template_paths,
            "config": self.config,
            "voila_configuration": self.voila_configuration,
        }
        routes = [
            ("", handlers.PageHandler, page),
            ("health", handlers.HealthHandler, {}),
            (languages.ROUTE, languages.WordsHandler, {}),
            (r"sdk\.js", handlers.SdkHandler, {}),
            (f"api/kernels/{_KERNEL}", handlers.KernelHandler, {}),
            (f"api/kernels/{_KERNEL}/channels", handlers.SocketHandler, {}),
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
            (base.removesuffix("/"), RedirectHandler, {"url": self.base_url}),
        ]


def _page_config(config: dict[str, Any], **_context: Any) -> dict[str, Any]:
    disabled = ["@jupyterlab/mathjax-extension", "@jupyterlab/mermaid-extension"]
    return config | {"disabledExtensions": disabled}


def _config() -> Config:
    return Config(
        VoilaConfiguration={
            "template": "lightsout",
            "allow_template_override": "NO",
            "allow_theme_override": "NO",
            "attempt_fix_notebook": False,
            "extension_allowlist": _EXTENSIONS,
            "kernel_spec_manager_class": PlayerKernels,
            "page_config_hook": _page_config,
        },
        # A restarted kernel would be empty; the page reloads into a new one instead.
        KernelManager={"autorestart": False},
        # These limits drop messages silently, and quick play could reach them.
        ZMQChannelsWebsocketConnection={"limit_rate": False},
        # Checking the notebook's signature would write a key and a database in the user's home.
        NotebookNotary={"db_file": ":memory:", "secret": b"unused"},
    )
