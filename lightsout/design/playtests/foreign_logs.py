"""Any game's log, from a DataFrame or a CSV file with named columns."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lightsout.errors import InputError, located
from lightsout.formats.files import MIB, SAVE_AS_UTF8, read_text
from lightsout.formats.table import find_header, table_rows

MAX_BYTES = 64 * MIB
REQUIRED = ("player", "level", "won")
_YES = ("1", "1.0", "1,0", "1.00", "1,00", "true", "t", "yes", "y", "won", "win")
_NO = ("0", "0.0", "0,0", "0.00", "0,00", "false", "f", "no", "n", "lost", "loss")
_ANSWERS = dict.fromkeys(_YES, True) | dict.fromkeys(_NO, False)
_SPREADSHEET_DAYS = 36_526, 73_051  # the years 2000 to 2100
_BLANKS = ("", "na", "n/a", "nan", "null", "none", "-")


def read_table(path: Path, columns: Mapping[str, str]) -> pd.DataFrame:
    """Read a CSV file's attempts. `columns` gives the file's name for any of ours."""
    text = read_text(path, MAX_BYTES, advice=SAVE_AS_UTF8)
    with located(path):
        if not find_header(text, player := _plain(columns.get("player", "player"))):
            raise InputError(f"no header row names a {player!r} column; {_how_to_name('player')}")
        rows = dict(table_rows(text, player))
        return checked_table(pd.DataFrame(list(rows.values()), list(rows)), columns, "line")


def checked_table(
    frame: pd.DataFrame, columns: Mapping[str, str], place: str = "row"
) -> pd.DataFrame:
    """The columns that we know, under our names and in our types. Errors cite the frame's index."""
    if unknown := [name for name in columns if name not in _READERS]:
        raise InputError(
            f"columns maps our names to the log's; {unknown[0]!r} is not one of "
            f"{', '.join(_READERS)}"
        )
    if frame.empty:
        raise InputError("there are no attempts")
    names, table = [_plain(name) for name in frame.columns], {}
    for ours, (read, expected) in _READERS.items():
        theirs = _plain(columns.get(ours, ours))
        if names.count(theirs) > 1:
            raise InputError(f"two columns are named {theirs!r}")
        if theirs not in names:
            if ours in REQUIRED or ours in columns:
                raise InputError(
                    f"no column is named {theirs!r} among {', '.join(names)[:200]}; "
                    f"{_how_to_name(ours)}"
                )
            continue
        given = frame.iloc[:, names.index(theirs)].reset_index(drop=True)
        table[ours] = read(given)
        wrong = given[table[ours].isna()]
        if read in (_amounts, _counts):
            wrong = wrong[~_text(wrong).str.lower().isin(_BLANKS)]
        if len(wrong):
            row, value = frame.index[wrong.index[0]], _text(wrong).iloc[0][:40]
            raise InputError(f"{place} {row}: {theirs} must be {expected}, not {value!r}")
    return pd.DataFrame(table)


def _how_to_name(ours: str) -> str:
    return f'name yours with columns={{"{ours}": "..."}}'


def _plain(name: object) -> str:
    return str(name).strip().lower()


def _text(values: pd.Series) -> pd.Series:
    return values.astype("string").fillna("").str.strip()


def _names(values: pd.Series) -> pd.Series:
    """Whole numbers stay numbers, so that they sort and match as their owner expects."""
    if pd.api.types.is_numeric_dtype(values):
        return values
    text = _text(values)
    if text.str.fullmatch(r"(0|[1-9][0-9]{0,17})(\.0)?").all():
        return text.str.removesuffix(".0").astype("int64")
    return text.where(text != "").astype("str")


def _versions(values: pd.Series) -> pd.Series:
    return _text(values).astype("str")


def _answers(values: pd.Series) -> pd.Series:
    places, spellings = pd.factorize(values, use_na_sentinel=False)
    answers = _text(pd.Series(spellings)).str.lower().map(_ANSWERS).astype("boolean")
    return answers.take(places).reset_index(drop=True)


def _amounts(values: pd.Series) -> pd.Series:
    if pd.api.types.is_timedelta64_dtype(values):
        values = values.dt.total_seconds()
    elif not pd.api.types.is_numeric_dtype(values):
        # A comma before exactly three digits may mark thousands, so it is left to be refused.
        values = _text(values).str.replace(r",(?!\d{3}$)", ".", regex=True)
    numbers = pd.to_numeric(values, errors="coerce").astype(float)
    return numbers.where(np.isfinite(numbers) & (numbers >= 0))


def _counts(values: pd.Series) -> pd.Series:
    """In a count, 1.250 can only have a thousands mark."""
    if not pd.api.types.is_numeric_dtype(values):
        values = values.mask(_text(values).str.fullmatch(r"\d+\.\d{3}"))
    return _amounts(values)


def _moments(values: pd.Series) -> pd.Series:
    """As seconds, from any origin."""
    if not pd.api.types.is_datetime64_any_dtype(values):
        seconds = _amounts(values)
        if seconds.between(*_SPREADSHEET_DAYS).all() and (seconds % 1 > 0).any():
            raise InputError(
                f"time has {seconds[0]}, which may be a spreadsheet's count of days; save it as a "
                "date such as 2025-03-31 14:05, or as whole seconds"
            )
        if seconds.notna().mean() > 0.5:
            return seconds
        values = _text(values)
    moments = pd.to_datetime(values, format="ISO8601", utc=True, errors="coerce")
    return (moments - pd.Timestamp(0, tz="UTC")).dt.total_seconds()


_AMOUNT = _amounts, "a number from 0 up, with no thousands mark"
_COUNT = _counts, _AMOUNT[1]
_ANSWER = _answers, "1 or 0, true or false, or yes or no"
_READERS: dict[str, tuple[Callable[[Any], pd.Series], str]] = {
    "player": (_names, "a name or a number"),
    "level": (_names, "a name or a number"),
    "won": _ANSWER,
    "clicks": _COUNT,
    "seconds": _AMOUNT,
    "hints": _COUNT,
    "par": _COUNT,
    "version": (_versions, "a name or a number"),
    "time": (_moments, "a number of seconds, or a date such as 2025-03-31 14:05"),
    "finished": _ANSWER,
}
