"""CSV as spreadsheets save it, and CSV that is safe to open in one."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from lightsout.errors import InputError

_SEPARATORS = ",;\t|"
_HEADER_WITHIN = 50  # lines of titles and notes allowed above the header
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def find_header(text: str, column: str) -> tuple[int, str] | None:
    """The index of the first line that names `column`, and the separator that it uses."""
    for index, line in enumerate(islice(io.StringIO(text), _HEADER_WITHIN)):
        for separator in sorted(_SEPARATORS, key=line.count, reverse=True):
            if column in map(_column_name, line.split(separator)):
                # A lone column shows no separator; commas may then be decimal or thousands marks.
                return index, separator if separator in line else "\t"
    return None


def table_rows(text: str, column: str) -> Iterator[tuple[int, dict[str, str]]]:
    """Each data row's line number, and its cells by lower-case column name."""
    if not (header := find_header(text, column)):
        raise InputError(f"no header row names a {column!r} column")
    skipped, separator = header
    lines = islice(io.StringIO(text), skipped, None)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=False)
    try:
        names = [_column_name(name) for name in next(reader)]
        if repeated := [name for name in names if name and names.count(name) > 1]:
            raise InputError(f"line {skipped + 1}: two columns are named {repeated[0]!r}")
        for row in reader:
            cells, line = [_unguard(cell) for cell in row], skipped + reader.line_num
            if not any(cells) or [_column_name(cell) for cell in cells] == names:
                continue
            if re.match(r"# *[^\W\d]", cells[0]) and not any(cells[1:]):
                continue
            if any(cells[len(names) :]):
                raise InputError(f"line {line}: {len(cells)} cells under {len(names)} headings")
            yield line, dict(zip(names, cells, strict=False))
    except csv.Error as error:
        raise InputError(f"line {skipped + reader.line_num}: {error}") from None


def whole_number(text: str, column: str) -> int:
    """Spreadsheets write 5 as 5.0 or 5,00 too."""
    if not (match := re.fullmatch(r"([+-]?\d{1,9})(?:[.,]0{1,2})?", text)):
        raise InputError(f"{column} must be a whole number, not {text[:40]!r}")
    return int(match[1])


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


def _column_name(cell: str) -> str:
    return cell.strip().strip("\"'").strip().lower()


def _unguard(cell: str) -> str:
    """Undo the ways of keeping digits as text: '0101 and ="0101"."""
    cell = cell.strip()
    if cell.startswith('="') and cell.endswith('"'):
        return cell[2:-1]
    if cell.startswith("'"):
        return cell[1:].removesuffix("'")
    return cell
