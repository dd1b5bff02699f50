"""The local portal's server: it answers the SDK's protocol, relayed by sdk/portal/portal.js."""

from pathlib import Path
from typing import Annotated, Literal

import msgspec
from tornado.web import Application, RequestHandler, StaticFileHandler

from lightsout.mesa.sdk import TEXT_LIMIT
from lightsout.paths import project_folder
from lightsout.serve.portal_store import ROWS_AROUND, PortalStore

Key = Annotated[str, msgspec.Meta(min_length=1, max_length=200)]
Label = Annotated[str, msgspec.Meta(min_length=1, max_length=TEXT_LIMIT)]


class Request(msgspec.Struct, rename="camel"):
    type: Literal[
        "mesa:data:get",
        "mesa:data:set",
        "mesa:data:remove",
        "mesa:data:clear",
        "mesa:leaderboard:submit",
        "mesa:leaderboard:get",
        "mesa:leaderboard:getTop",
    ]
    user: Key | None = None
    key: Key = "default"
    value: str | None = None
    limit: int = 10
    player_name: Label | None = None
    display_value: Label | None = None
    sort_value: float | None = None


def _error(code: str) -> dict[str, object]:
    return {"error": {"code": code, "message": code.replace("_", " ")}}


def answer(store: PortalStore, request: Request) -> dict[str, object]:
    user, key = request.user, request.key
    match request:
        case Request("mesa:leaderboard:getTop"):
            return {"entries": store.ranking(key, user)[1][: min(max(request.limit, 1), 100)]}
        case Request("mesa:leaderboard:get"):
            rank, entries = store.ranking(key, user)
            first = max(0, min((rank or 0) - ROWS_AROUND // 2, len(entries) - ROWS_AROUND))
            return {"playerRank": rank, "entries": entries[first : first + ROWS_AROUND]}
    if user is None:
        return _error("not_logged_in")
    match request:
        case Request("mesa:data:get"):
            return {"value": store.get(user, key)}
        case Request("mesa:data:set", value=str(value)):
            return {"success": True} if store.put(user, key, value) else _error("quota_exceeded")
        case Request("mesa:data:remove" | "mesa:data:clear" as kind):
            store.remove(user, key if kind == "mesa:data:remove" else None)
            return {"success": True}
        case Request(
            "mesa:leaderboard:submit",
            player_name=str(name),
            display_value=str(display),
            sort_value=float(score),
        ):
            is_best = store.submit(key, user, name, display, score)
            rank = store.ranking(key, user)[0]
            return {
                "success": True,
                "rank": rank,
                "isNewBest": is_best,
                "onLeaderboard": bool(rank),
            }
    return _error("invalid_input")


class _ApiHandler(RequestHandler):
    def get(self) -> None:
        self.set_header("Cache-Control", "no-store")
        self.write({"game": self.settings["game_url"], "sandbox": self.settings["sandbox"]})

    def post(self) -> None:
        # Another site can post a form here, but cannot send JSON without our consent.
        if self.request.headers.get("Content-Type") != "application/json":
            self.set_status(415)
            return
        try:
            request = msgspec.json.decode(self.request.body, type=Request)
        except (msgspec.DecodeError, RecursionError, UnicodeError):
            self.write(_error("invalid_input"))
        else:
            self.write(answer(self.settings["store"], request))


def portal_application(game_url: str, database: Path, sandbox: bool = False) -> Application:
    """With `sandbox`, the frame may only run scripts and keep its origin, as on a strict portal."""
    files = {"path": str(project_folder("sdk") / "portal"), "default_filename": "index.html"}
    return Application(
        [("/api", _ApiHandler), ("/(.*)", StaticFileHandler, files)],
        game_url=game_url,
        sandbox=sandbox,
        store=PortalStore(database),
        log_function=lambda handler: None,
    )
