"""Excel and OpenDocument spreadsheets."""

import re
import zipfile
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from ftmoea.data.cells import text
from ftmoea.data.grid import HEAD_ROWS, Batch, Grid, find_header, is_observation
from ftmoea.errors import InputError

MAX_SHEET_CELLS = 50_000_000  # a sheet is loaded whole, at some 32 bytes a cell
_BATCH_CELLS = 2**18
_CORNER = re.compile(rb'<dimension ref="\w+:([A-Z]+)(\d+)"')


def workbook_grid(path: Path, top: str | None, sheet: str | None) -> Grid:
    """The table on the sheet of that name, or else on the one sheet that has observations."""
    try:
        _check_extent(path)
        with CalamineWorkbook.from_path(path) as book:
            names = book.sheet_names
            if sheet is not None and sheet not in names:
                raise InputError(f"it has no sheet {sheet!r}: give --sheet one of {names}")
            sheets = [
                book.get_sheet_by_name(name, load_merged_cells=False)
                for name in ([sheet] if sheet else names)
            ]
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(f"it cannot be opened as a spreadsheet ({error}): save it again") from None
    tables = [s for s in sheets if any(is_observation([*map(text, row)]) for row in _head(s))]
    if len(tables) > 1:
        raise InputError(
            f"several sheets hold tables: give --sheet one of {[s.name for s in tables]}"
        )
    chosen = tables[0] if tables else max(sheets, key=lambda s: s.height)
    head = _head(chosen)
    header, notes = find_header(head, top)
    if len(names) > 1:
        notes = (f"Read sheet {chosen.name!r}, and none of the other {len(names) - 1}.", *notes)
    return Grid([text(cell) for cell in head[header]], _batches(chosen, header + 1), notes)


def _head(sheet: CalamineSheet) -> list[list[object]]:
    return [list(row) for row in islice(_rows(sheet), HEAD_ROWS)]


def _rows(sheet: CalamineSheet) -> Iterator[list]:
    """The rows from the first on, each from the first column in use."""
    return sheet.iter_rows(preserve_errors=True) if sheet.height else iter(())


def _batches(sheet: CalamineSheet, skipped: int) -> Iterator[Batch]:
    rows, numbers = islice(_rows(sheet), skipped, None), count(skipped + 1)
    while part := list(islice(rows, _BATCH_CELLS // sheet.width)):
        yield Batch.of_rows(part, islice(numbers, len(part)))


def _check_extent(path: Path) -> None:
    """Refuse a sheet that would fill the memory, as one stray cell in a far corner can."""
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as archive:
        for member in archive.infolist():
            with archive.open(member) as part:
                corner = _CORNER.search(part.read(2048))
            letters, rows = corner.groups() if corner else (b"", b"0")
            columns = sum((letter - 64) * 26**i for i, letter in enumerate(reversed(letters)))
            if max(columns * int(rows), member.file_size // 64) > MAX_SHEET_CELLS:
                raise InputError(
                    f"a sheet spans more than {MAX_SHEET_CELLS:,} cells, which is the limit: "
                    "delete stray cells far from the table, or save it as CSV"
                )
