"""The sheets of a workbook, as the text that a spreadsheet would export."""

import csv
import io
import re
from pathlib import Path

from domain.inputs.errors import InputError

SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
MAX_CELLS = 20_000_000


def is_workbook(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES


def sheets_of(path: Path, content: bytes) -> dict[str, str]:
    """Each sheet that is not empty, by name, with tabs between cells and a line for each row."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = [
            book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names
        ]
    except CalamineError as error:
        raise InputError(f"Cannot read {path} as a workbook: {error}.") from None
    texts = {}
    for sheet in (each for each in sheets if each.end):
        if (sheet.total_height + 1) * (sheet.total_width + 1) > MAX_CELLS:
            raise InputError(f"{path}, sheet {sheet.name} spans over {MAX_CELLS:,} cells.")
        rows, text = sheet.to_python(skip_empty_area=False), io.StringIO()
        csv.writer(text, delimiter="\t", lineterminator="\n").writerows(map(_cell, r) for r in rows)
        texts[sheet.name] = text.getvalue()
    return texts


def _cell(value: object) -> str:
    if not isinstance(value, float):
        return " ".join(str(value).split())
    # With a fourth decimal, 1.125 cannot be taken for a thousand and more.
    return str(int(value)) if value.is_integer() else re.sub(r"\.\d{3}$", r"\g<0>0", repr(value))
