"""The local portal's saves and leaderboards, in SQLite."""

import sqlite3
from pathlib import Path

from lightsout.errors import InputError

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
