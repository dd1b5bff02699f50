"""The local portal: saves and leaderboards in SQLite, for what sdk/portal/portal.js relays."""

import sqlite3
from pathlib import Path
from typing import Annotated

import msgspec
from tornado.web import Application, RequestHandler

from lightsout.errors import InputError
from lightsout.mesa.sdk import TEXT_LIMIT
from lightsout.paths import project_folder
from lightsout.serve.web import FileHandler, application

FORMAT = 1
QUOTA = 2**20  # characters a user
BOARD_ROWS = 1000
ROWS_AROUND = 50

_SCHEMA = f"""
BEGIN;
CREATE TABLE items (
    user TEXT NOT NULL, key TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (user, key)
);
CREATE TABLE scores (
    arrival INTEGER PRIMARY KEY AUTOINCREMENT,
    board TEXT NOT NULL, user TEXT NOT NULL, name TEXT NOT NULL, display TEXT NOT NULL,
    value REAL NOT NULL, UNIQUE (board, user)
);
PRAGMA user_version = {FORMAT};
COMMIT;
"""
_RANKED = "FROM scores WHERE board = ? ORDER BY value DESC, arrival"


class PortalStore:
    def __init__(self, path: Path) -> None:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._db = sqlite3.connect(path)
            (version,) = self._db.execute("PRAGMA user_version").fetchone()
            if not version and not self._db.execute("SELECT 1 FROM sqlite_master").fetchone():
                self._db.executescript(_SCHEMA)
            elif version != FORMAT:
                raise InputError(f"{path}: this is not a portal database of format {FORMAT}")
        except (OSError, sqlite3.Error) as error:
            raise InputError(
                f"{path}: cannot be opened as the portal's database: {error}"
            ) from None

    def get(self, user: str, key: str) -> str | None:
        query = "SELECT value FROM items WHERE user = ? AND key = ?"
        row = self._db.execute(query, (user, key)).fetchone()
        return row[0] if row else None

    def put(self, user: str, key: str, value: str) -> bool:
        """False if the user's quota has no room for it."""
        query = "SELECT total(length(key) + length(value)) FROM items WHERE user = ? AND key != ?"
        (used,) = self._db.execute(query, (user, key)).fetchone()
        if used + len(key) + len(value) > QUOTA:
            return False
        with self._db:
            self._db.execute("REPLACE INTO items VALUES (?, ?, ?)", (user, key, value))
        return True

    def remove(self, user: str, key: str | None) -> None:
        """One key, or with None all of the user's."""
        with self._db:
            query = "DELETE FROM items WHERE user = ? AND key = coalesce(?, key)"
            self._db.execute(query, (user, key))

    def submit(self, board: str, user: str, name: str, display: str, value: float) -> bool:
        """Whether this is the user's new best. Of equal scores, the earlier ranks higher."""
        query = "SELECT 1 FROM scores WHERE board = ? AND user = ? AND value >= ?"
        if self._db.execute(query, (board, user, value)).fetchone():
            return False
        with self._db:
            row = (board, user, name, display, value)
            self._db.execute("REPLACE INTO scores VALUES (NULL, ?, ?, ?, ?, ?)", row)
            beyond = f"SELECT arrival {_RANKED} LIMIT -1 OFFSET {BOARD_ROWS}"
            self._db.execute(f"DELETE FROM scores WHERE arrival IN ({beyond})", (board,))
        return True

    def ranking(self, board: str, user: str | None) -> tuple[int | None, list[dict[str, object]]]:
        """The user's rank, if any, and every row in the SDK's form."""
        rows = self._db.execute(f"SELECT user, name, display {_RANKED}", (board,)).fetchall()
        entries: list[dict[str, object]] = [
            {"rank": n, "playerName": name, "displayValue": display, "isCurrentUser": who == user}
            for n, (who, name, display) in enumerate(rows, 1)
        ]
        return next((n for n, row in enumerate(rows, 1) if row[0] == user), None), entries


_TYPES = "^mesa:(data:(get|set|remove|clear)|leaderboard:(submit|get|getTop))$"
_Identifier = Annotated[str, msgspec.Meta(min_length=1, max_length=200)]
_Label = Annotated[str, msgspec.Meta(min_length=1, max_length=TEXT_LIMIT)]


class Request(msgspec.Struct, rename="camel"):
    type: Annotated[str, msgspec.Meta(pattern=_TYPES)]
    user: _Identifier | None = None
    key: _Identifier = "default"
    value: str | None = None
    limit: int = 10
    player_name: _Label | None = None
    display_value: _Label | None = None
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
            outcome = {"success": True, "isNewBest": store.submit(key, user, name, display, score)}
            rank = store.ranking(key, user)[0]
            return {**outcome, "rank": rank, "onLeaderboard": bool(rank)}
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


def portal_application(game_url: str, database: Path, sandbox: bool) -> Application:
    """With `sandbox`, the frame may only run scripts and keep its origin, as on a strict portal."""
    files = {path.name: path.read_bytes() for path in (project_folder("sdk") / "portal").iterdir()}
    routes = [("/api", _ApiHandler), ("/(.*)", FileHandler, {"read": files.get})]
    return application(routes, game_url=game_url, sandbox=sandbox, store=PortalStore(database))
