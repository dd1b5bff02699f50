"""Any game's log, from a DataFrame or a CSV file with named columns.

A row is an attempt, an event such as a level's start or end, or one player's counts for a level.
"""

import io
import re
import unicodedata
from collections.abc import Callable, Mapping
from contextlib import suppress
from itertools import zip_longest
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lightsout.errors import InputError, located, warn
from lightsout.formats.csv_table import find_header, is_filler, may_fill, table_cells, unguarded
from lightsout.formats.files import MIB, SAVE_AS_UTF8, read_text

MAX_BYTES = 64 * MIB
MAX_ATTEMPTS = 5_000_000  # that rows of counts may stand for
TWO_WAYS = (
    "its dates could have the day or the month first, and that changes {}; "
    "save them as 2025-03-31 14:05"
)

_AS_SAVED: dict[str, Any] = {
    "header": None,
    "dtype": object,
    "na_filter": False,
    "skip_blank_lines": False,
    "skipinitialspace": True,
    "low_memory": False,
}
_ABSENT: dict[str, Any] = dict.fromkeys(["clicks", "seconds", "par", "time", "hints"], np.nan)
_ABSENT["version"] = ""
_ANSWERS = dict.fromkeys(("true", "t", "yes", "y", "won", "win"), 1.0)
_ANSWERS |= dict.fromkeys(("false", "f", "no", "n", "lost", "loss"), 0.0)
_BLANKS = ("", "na", "n/a", "nan", "null", "none", "-")
_WIDE_DIGITS = {ord("\N{FULLWIDTH DIGIT ZERO}") + digit: str(digit) for digit in range(10)}
# As exports and formulas leave it. Nan may be a person.
_NO_NAME = r"(?:|n/a|null|(?-i:NaN|nan)|#n/a|#div/0!|#ref!|#value!|#name\?)"
_SCIENTIFIC = re.compile(r"\d([.,]\d+)?[Ee]\+0[0-3]")  # small enough not to have been rounded
_POINT_ZERO = re.compile(r"^(\d+)[.,](?!000$)0+$")  # but 1,000 may be a thousand
_EVENT = re.compile(
    r"(?:(?:level|stage|mission|progression)[ _:.-]?)?(?:(?P<start>start|started|begin)"
    r"|(?P<won>completed?|success|win|won|pass|passed|clear|cleared)"
    r"|(?P<lost>fail|failed|failure|lose|lost|quit|abandon|abandoned)"
    r"|(?P<end>end|ended|finish|finished))(?::.+)?"
)
_STATUS = r"^(?:Start|Complete|Fail):"  # GameAnalytics writes it before a level's name
_SPREADSHEET_DAYS = 36_526, 73_051  # the years 2000 to 2100
_LATEST_SECOND = 1e11  # since 1970, in the year 5138; as milliseconds, it was in 1973
_DAY_AND_MONTH = r"^(\d\d?)([./-]) ?(\d\d?)[./-] ?(\d{4}|\d\d)\b\.?,?(.*)"
_BARE_DATE = r"20\d\d(0[1-9]|1[0-2])[0-3]\d(\d{6})?"  # 20250331, or 20250331140500
_ROUNDED = r"\d([.,]\d{1,5})?E\+\d\d"  # as a spreadsheet saves a long number
_NAMED_MONTH = r"(?=.*\b\d{4}\b).*[A-Za-z]{3}|^\d{4}\b|^\d\d?-[A-Za-z]{3}-\d\d\b"
_EITHER_WAY = re.compile(r"[/-](?<!\d{4}-) ?\d\d?[./-]")  # in 3/4/2025, but not in 2025-04-03


def read_table(source: pd.DataFrame | Path | str, columns: Mapping[str, str]) -> pd.DataFrame:
    """A row for each attempt, under our names and in our types. `columns` gives the log's names.

    Where dates can be read two ways, `other_time` holds the second.
    """
    if isinstance(source, pd.DataFrame):
        return _attempts(source, columns, "row")
    text = read_text(path := Path(source).expanduser(), MAX_BYTES, advice=SAVE_AS_UTF8)
    with located(path):
        return _attempts(_cells(text, _plain(columns.get("player", "player"))), columns, "line")


def _cells(text: str, player: str) -> pd.DataFrame:
    """The data rows as text, by line number."""
    if not (header := find_header(text, player)):
        raise InputError(f"no header row names a {player!r} column; {_how_to_name('player')}")
    rows = table_cells(text, player)
    start, names = next(rows)
    body = text.split("\n", start - 1)[-1].rstrip("\n")
    lines, keys = body.count("\n") + 1, list(map(_plain, names))
    # pandas is four times as quick, but it cannot say on which line a row or a fault is.
    with suppress(pd.errors.ParserError):
        if lines * len(names) <= len(body):  # or else padding the short rows could fill the memory
            data = io.BytesIO(body.encode())
            frame: pd.DataFrame = pd.read_csv(data, sep=header[1], **_AS_SAVED)
            if frame.shape == (lines, len(names)):
                frame = frame.set_axis(frame.index + start)[1:]
                odd = frame[frame[0].isin([c for c in frame[0].unique() if may_fill(c, keys)])]
                fillers = [line for line, *cells in odd.itertuples() if is_filler(cells, keys)]
                return frame.drop(index=fillers).set_axis(names, axis=1)
    # Tuples of strings, unlike lists, are soon left alone by the garbage collector.
    found = {line: tuple(cells) for line, cells in rows}
    cells = zip_longest(*found.values(), fillvalue="")
    frame = pd.DataFrame(dict(enumerate(cells)), pd.Index(np.fromiter(found, int)), dtype=object)
    return frame.reindex(columns=range(len(names))).set_axis(names, axis=1)


def _attempts(frame: pd.DataFrame, columns: Mapping[str, str], place: str) -> pd.DataFrame:
    """Errors cite the frame's index, as a `place`."""
    given = _our_columns(frame, columns)
    if len(given) and _plain(given.player.iloc[-1]) in ("total", "grand total"):
        given = given[:-1]  # a spreadsheet's sums
    if "event" in given:
        given = _played_events(given, is_named="event" in columns)
    may_count = "attempts" in given and "attempts" not in columns
    if may_count and given.duplicated(["player", "level"]).any():
        warn("the column 'attempts' was ignored, as a player has several rows for one level; "
             f"if they are counts, {_how_to_name('attempts')}")  # fmt: skip
        given = given.drop(columns="attempts")
    if given.empty:
        raise InputError("there are no attempts")

    def refuse(name: str, is_wrong: pd.Series, expected: str) -> None:
        if is_wrong.any():
            row = int(is_wrong.to_numpy().argmax())
            value, theirs = _text(given[name][row : row + 1]).iloc[0], columns.get(name, name)
            cause = f"{_plain(theirs)} must be {expected}, not {value[:40]!r}"
            raise InputError(f"{place} {frame.index[given.index[row]]}: {cause}")

    table = pd.DataFrame(index=given.index)
    for name in map(str, given):
        read, expected = _WINS if name == "won" and "attempts" in given else _READERS[name]
        table[name] = _each(read, given[name])
        is_wrong = table[name].isna()
        if name in ("clicks", "seconds", "hints", "par", "finished") and is_wrong.any():
            is_wrong &= ~_is_blank(given[name])
        refuse(name, is_wrong, expected)
    if "time" in table:
        _check_clock(table, given.time)
        if table.time.is_monotonic_decreasing and not table.time.is_monotonic_increasing:
            table = table[::-1]  # the newest came first, also among rows with one time
    if "attempts" in table:
        refuse("won", table.won > table.attempts, "at most the number of attempts")
        table = _one_by_one(table if "time" in table else _by_level(table))
    if "time" in table:
        table = table.sort_values("time", kind="stable")
    table["is_open"] = table.pop("event") == "start" if "event" in table else False
    # A start is an attempt of its own only if no ending follows it.
    if table.is_open.any():
        following = table.groupby(["player", "level"]).is_open.shift(-1, fill_value=True)
        table = table[~table.is_open | following]
    table = table.assign(**{name: value for name, value in _ABSENT.items() if name not in table})
    table = table.assign(won=table.won.astype(bool), hints=table.hints.fillna(0))
    table["player"] = pd.factorize(table.player)[0]  # numbers are far quicker to group by
    return table.rename(columns={"version": "board"}).reset_index(drop=True)


def _our_columns(frame: pd.DataFrame, columns: Mapping[str, str]) -> pd.DataFrame:
    if unknown := [name for name in columns if name not in _READERS]:
        raise InputError(
            f"columns maps our names to the log's; {unknown[0]!r} is not one of "
            f"{', '.join(_READERS)}"
        )
    names, taken, found = list(map(_plain, frame)), set(map(_plain, columns.values())), {}
    for ours in _READERS:
        theirs = _plain(columns.get(ours, ours))
        if names.count(theirs) > 1:
            raise InputError(f"two columns are named {theirs!r}")
        if theirs in names and (ours in columns or theirs not in taken):
            found[ours] = frame.iloc[:, names.index(theirs)].reset_index(drop=True)
        elif ours in ("player", "level", *columns) or (ours == "won" and "event" not in found):
            raise InputError(
                f"no column is named {theirs!r} among {', '.join(names)[:200]}; "
                f"{_how_to_name(ours)}"
            )
    return pd.DataFrame(found)


def _how_to_name(ours: str) -> str:
    return f'name yours with columns={{"{ours}": "..."}}'


def _played_events(given: pd.DataFrame, is_named: bool) -> pd.DataFrame:
    """The rows that start or end an attempt. An export has many other events between them."""
    kinds = _each(_events, given.event)
    if kinds.isna().all() and "won" in given and not is_named:
        return given.drop(columns="event")
    if len(strange := given.event[kinds.isna() & ~_is_blank(given.level)].unique()):
        named = ", ".join(repr(str(name)[:30]) for name in strange[:5])
        problem = f"these events are not known as a start, end, win or failure: {named}"
        if kinds.isna().all():
            raise InputError(problem)
        warn(f"{problem}; they were left out")
    if "won" not in given and (kinds == "end").any():
        raise InputError(f"an end event needs a column that says who won; {_how_to_name('won')}")
    told = kinds.map({"start": "no", "lost": "no", "won": "yes"}).astype(object)
    if "won" in given:  # some games send every ending as a completion, and say apart how it went
        told = told.where((kinds == "start") | _is_blank(given.won), given.won)
    if given.level.equals(given.event):
        given = given.assign(level=_text(given.level).str.replace(_STATUS, "", regex=True))
    return given.assign(event=kinds, won=told)[kinds.notna()]


def _by_level(counts: pd.DataFrame) -> pd.DataFrame:
    """Rows of counts come in no order of play. Numbered levels have one; else most played first."""
    names, played = _each(_text, counts.level), counts.attempts > 0
    if names.drop_duplicates().str.contains(r"\d").all():
        keys = {"name": _each(lambda distinct: distinct.map(natural), names)}
    else:
        keys = {"played": played, "won": counts.won > 0}
        keys = {key: -flags.groupby(names).transform("sum") for key, flags in keys.items()}
    return counts.loc[pd.DataFrame(keys).sort_values(list(keys), kind="stable").index]


def natural(name: object) -> str:
    """Sorts `level 9` before `level 10`."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), str(name))


def _one_by_one(counts: pd.DataFrame) -> pd.DataFrame:
    """Rows of counts as attempts, the failures first. The first has all that they took."""
    if counts.attempts.sum() > MAX_ATTEMPTS:
        raise InputError(f"the counts add up to more than the limit of {MAX_ATTEMPTS:,} attempts")
    table = counts.loc[counts.index.repeat(counts.attempts.astype(int).tolist())]
    if table.empty:
        raise InputError("there are no attempts")
    earlier = table.groupby(level=0).cumcount().to_numpy()
    table = table.reset_index(drop=True)
    for name in table.columns.intersection(["clicks", "seconds", "hints"]):
        table[name] *= earlier == 0
    return table.assign(won=earlier >= table.attempts - table.won).drop(columns="attempts")


def _check_clock(table: pd.DataFrame, given: pd.Series) -> None:
    """Add `other_time` where the day may come first or second. The order must not hang on it."""
    other = table.time
    if given.dtype.kind == "O" and _EITHER_WAY.search(" ".join(map(str, given.tolist()))):
        other = _each(lambda values: _moments(values, day_first=False), given)
    if not other.equals(table.time):
        table["other_time"] = other
        owners = table.level if "version" in table else table.player
        orders = (times.groupby(owners).rank() for times in (table.time, other))
        if not next(orders).equals(next(orders)):
            raise InputError(TWO_WAYS.format("the order of play"))
    elif table.time.min() < 1e9 and table.groupby("player").time.diff().abs().median() > 5000:
        warn("time was read as seconds, which puts hours between attempts; if it counts "
             "milliseconds from a start of its own, divide it by 1000")  # fmt: skip


def _each(read: Callable[[pd.Series], pd.Series], values: pd.Series) -> pd.Series:
    """Read each distinct value once. They come in the order in which they first appear."""
    places, distinct = pd.factorize(values, use_na_sentinel=False)
    return read(pd.Series(distinct)).take(places).set_axis(values.index)


def _plain(name: object) -> str:
    return str(name).strip().lower()


def _text(values: pd.Series) -> pd.Series:
    return values.astype("string").fillna("").map(unguarded).astype("str")


def _is_blank(values: pd.Series) -> pd.Series:
    return _each(lambda distinct: _text(distinct).str.lower().isin(_BLANKS), values)


def _numbers(values: pd.Series) -> pd.Series:
    """NaN for any text that is no plain number."""
    numbers = pd.to_numeric(values, errors="coerce").astype(float)
    return numbers.where(np.isfinite(numbers) & (numbers >= 0))


def _spelt_alike(values: pd.Series, is_one_case: Callable[[str], bool] = bool) -> pd.Series:
    """Names are one if they differ only in spacing, case, or how an accent or number is saved."""
    names = list(map(_tidied, _text(values).str.translate(_WIDE_DIGITS)))
    keys = [_POINT_ZERO.sub(r"\1", n.casefold() if is_one_case(n) else n) for n in names]
    chosen: dict[str, str] = {}
    # Of `INTRO`, `intro` and `Intro`, the last was typed with most care.
    for key, name in sorted(zip(keys, names, strict=True), key=lambda pair: _carelessness(pair[1])):
        chosen.setdefault(key, name)
    return pd.Series([chosen[key] for key in keys], dtype="str")


def _tidied(name: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", name).split())
    return f"{float(name.replace(',', '.')):g}" if _SCIENTIFIC.fullmatch(name) else name


def _carelessness(name: str) -> tuple[bool, bool, int]:
    return name.isupper(), name.islower(), len(name)


def _names(values: pd.Series, is_one_case: Callable[[str], bool] = bool) -> pd.Series:
    """Whole numbers stay numbers, so that they sort and match as their owner expects."""
    if pd.api.types.is_numeric_dtype(values):
        return values
    text = _spelt_alike(values, is_one_case)
    _refuse_rounded(text, "a name is")
    digits = text.str.replace(_POINT_ZERO, r"\1", regex=True)
    if digits.str.fullmatch("0|[1-9][0-9]{0,17}").all():
        return digits.astype("int64")
    return text.where(~text.str.fullmatch(_NO_NAME, case=False))


def _refuse_rounded(texts: pd.Series, subject: str) -> None:
    if len(rounded := texts[texts.str.fullmatch(_ROUNDED)]):
        raise InputError(
            f"{subject} {rounded.iloc[0]}, which a spreadsheet has rounded; use the "
            "original export, or format that column as a number before you save it"
        )


def _players(values: pd.Series) -> pd.Series:
    """`Anna` is `ANNA`, but in a machine's id such as `xK3fQ` the case tells people apart."""
    return _names(values, lambda name: name in (name.lower(), name.upper(), name.title()))


def _events(values: pd.Series) -> pd.Series:
    matches = map(_EVENT.fullmatch, _text(values).str.lower())
    return pd.Series([match and match.lastgroup for match in matches], dtype=object)


def _answers(values: pd.Series) -> pd.Series:
    return _wholes(values).where(lambda numbers: numbers <= 1)


def _amounts(values: pd.Series) -> pd.Series:
    if pd.api.types.is_timedelta64_dtype(values):
        values = values.dt.total_seconds()
    numbers = _numbers(values)
    if pd.api.types.is_numeric_dtype(values) or numbers.notna().all():
        return numbers
    # A comma before exactly three digits may mark thousands, so it is left to be refused.
    return _numbers(_text(values).str.replace(r",(?!\d{3}$)", ".", regex=True))


def _counts(values: pd.Series) -> pd.Series:
    """In a count, 1.250 can only have a thousands mark."""
    if not pd.api.types.is_numeric_dtype(values):
        values = values.mask(_text(values).str.fullmatch(r"\d+\.\d{3}"))
    return _amounts(values)


def _wholes(values: pd.Series) -> pd.Series:
    counts = _counts(values).fillna(_text(values).str.lower().map(_ANSWERS).astype(float))
    return counts.where(counts % 1 == 0)


def _moments(values: pd.Series, day_first: bool = True) -> pd.Series:
    """As seconds, from any origin."""
    if not pd.api.types.is_datetime64_any_dtype(values):
        _refuse_rounded(sample := _text(values[:100]), "time has")
        if sample.str.fullmatch(_BARE_DATE).all():
            stamps = _text(values).str.ljust(14, "0")
            values = pd.to_datetime(stamps, format="%Y%m%d%H%M%S", errors="coerce")
        elif _amounts(values[:100]).notna().mean() > 0.5:
            return _unix_seconds(_amounts(values))
        else:
            values = _dates(_text(values), day_first)
    moments = pd.to_datetime(values, utc=True)
    return (moments - pd.Timestamp(0, tz="UTC")).dt.total_seconds()


def _unix_seconds(times: pd.Series) -> pd.Series:
    """Milliseconds, microseconds and nanoseconds since 1970 each give themselves away by size."""
    if times.between(*_SPREADSHEET_DAYS).all() and (times % 1 > 0).any():
        raise InputError(
            f"time has {times[0]}, which may be a spreadsheet's count of days; save it as a "
            "date such as 2025-03-31 14:05, or as whole seconds"
        )
    for _ in range(3):
        times = times.mask(times > _LATEST_SECOND, times / 1000)
    return times


def _dates(text: pd.Series, day_first: bool) -> pd.Series:
    """`day_first` decides only where no date does, and the dates have no dots: those always do."""
    dates = pd.to_datetime(text, format="ISO8601", utc=True, errors="coerce")
    if (text := text[dates.isna()]).empty:
        return dates
    parts = text.str.extract(_DAY_AND_MONTH).dropna()
    first, mark, second, year, rest = (parts[n] for n in range(5))
    if (first.astype(int) > 12).any() or (mark == ".").any():
        day_first = True
    elif (second.astype(int) > 12).any():
        day_first = False
    day, month = (first, second) if day_first else (second, first)
    year = year.str.rjust(3, "0").str.rjust(4, "2")
    rewritten = year + "-" + month.str.zfill(2) + "-" + day.str.zfill(2) + rest
    # What names its month, as 10 Mar 2025 does, is clear as it stands.
    named = text[text.str.contains(_NAMED_MONTH)].drop(parts.index, errors="ignore")
    clear = pd.concat([rewritten[month.astype(int) <= 12], named])
    return dates.dt.as_unit("us").fillna(
        pd.to_datetime(clear, format="mixed", utc=True, errors="coerce")
    )


_NAME, _AMOUNT = "a name or a number", "a number from 0 up, with no thousands mark"
_ANSWER = _answers, "1 or 0, true or false, or yes or no"
_WINS = _wholes, "a whole number from 0 up"
_READERS: dict[str, tuple[Callable[[pd.Series], pd.Series], str]] = {
    "player": (_players, _NAME),
    "level": (_names, _NAME),
    "event": (_text, "a start or an end"),
    "attempts": _WINS,
    "won": _ANSWER,
    "clicks": (_counts, _AMOUNT),
    "seconds": (_amounts, _AMOUNT),
    "hints": (_counts, _AMOUNT),
    "par": (_counts, _AMOUNT),
    "version": (_spelt_alike, _NAME),
    "time": (_moments, "a number of seconds, or a date such as 2025-03-31 14:05"),
    "finished": _ANSWER,
}
