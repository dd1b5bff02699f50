"""CSV as spreadsheets save it, and CSV that is safe to open in one."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from lightsout.errors import InputError

SWITCHES = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}

_SEPARATORS = ",;\t|"
_HEADER_WITHIN = 50  # lines of titles and notes allowed above the header
_HEADER_CHARACTERS = 2**20
_END = "\0"  # no text file has one; a cell that takes it in was never closed
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def find_header(text: str, column: str) -> tuple[int, str] | None:
    """The index of the first line that names `column`, and the separator that it uses."""
    for index, line in enumerate(text[:_HEADER_CHARACTERS].split("\n")[:_HEADER_WITHIN]):
        for separator in sorted(_SEPARATORS, key=line.count, reverse=True):
            if column in map(_column_name, line.split(separator)):
                # A lone column shows no separator; commas may then be decimal or thousands marks.
                return index, separator if separator in line else "\t"
    return None


def table_cells(text: str, column: str) -> Iterator[tuple[int, list[str]]]:
    """The line number and cells of the header, and then of each data row, as they were saved."""
    if not (header := find_header(text, column)):
        raise InputError(f"no header row names a {column!r} column")
    skipped, separator = header
    lines = chain(islice(io.StringIO(text), skipped, None), [_END])
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=False)
    names: list[str] = []
    end = skipped
    try:
        for row in reader:
            # A quoted cell can span lines; a row is known by its first.
            line, end = end + 1, skipped + reader.line_num
            if row == [_END]:
                return
            if row and row[-1].endswith(_END):
                raise InputError(f'line {line}: a quotation mark (") is never closed')
            if not names:
                names = list(map(_column_name, row))
                if twice := [name for name, n in Counter(names).items() if name and n > 1]:
                    raise InputError(f"line {line}: two columns are named {twice[0][:40]!r}")
                yield line, list(map(_heading, row))
            elif row and not (may_fill(row[0], names) and is_filler(row, names)):
                if len(row) > len(names) and any(map(unguarded, row[len(names) :])):
                    raise InputError(f"line {line}: {len(row)} cells under {len(names)} headings")
                yield line, row
    except csv.Error as error:
        raise InputError(f"line {end + 1}: {error}; is a quotation mark left open?") from None


def may_fill(first_cell: str, names: list[str]) -> bool:
    """A quick test that spares nearly every row of a log from `is_filler`."""
    return not first_cell[:1].isalnum() or first_cell.rstrip().lower() == names[0]


def is_filler(row: list[str], names: list[str]) -> bool:
    """Whether a row is blank, the header again, a comment, or the rule of a Markdown table."""
    cells = list(map(unguarded, row))
    return (
        list(map(_column_name, cells)) == names
        or all(re.fullmatch(r"(:?-{3,}:?)?", cell) for cell in cells)
        or bool(re.match(r"# *[^\W\d]", cells[0]) and not any(cells[1:]))
    )


def whole_number(text: str, column: str) -> int:
    """Spreadsheets write 5 as 5.0, 5,00 or 5.00E+00 too."""
    if re.fullmatch(r"[+-]?\d{1,9}([.,]0{1,2})?|\d([.,]\d{1,15})?[eE]\+?0?\d", text):
        number = float(text.replace(",", "."))
        if number.is_integer():
            return int(number)
    raise InputError(f"{column} must be a whole number, not {text[:40]!r}")


def switch(text: str, column: str) -> bool:
    if text.lower() not in SWITCHES:
        raise InputError(f"{column} must be true or false, not {text[:40]!r}")
    return SWITCHES[text.lower()]


def table_text(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """CSV in which no text can run as a formula."""
    output = io.StringIO()
    writer = csv.writer(output, lineterminator="\n")
    for row in (header, *rows):
        writer.writerow(
            f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell
            for cell in row
        )
    return output.getvalue()


def _heading(cell: str) -> str:
    return cell.strip().strip("\"'").strip()


def _column_name(cell: str) -> str:
    return _heading(cell).lower()


def unguarded(cell: str) -> str:
    """Undo the ways of keeping digits as text: '0101 and ="0101"."""
    cell = cell.strip()
    if cell.startswith('="') and cell.endswith('"'):
        return cell[2:-1]
    if cell.startswith("'"):
        return cell[1:].removesuffix("'")
    return cell
