"""The process that opens a workbook, under a cap on its memory.

Calamine allots a sheet's whole rectangle at once, and aborts its process if it cannot. A few bytes can
ask for gigabytes, in any of the formats. So it runs here, where an abort costs nothing.

It is started as a script, and imports nothing of fuzzyweb, so that it starts in a moment. It reads one
pickled request, and writes pickled replies: the sheets' names, then for each sheet its size and columns.
"""

import datetime
import pickle
import sys
import unicodedata
from io import BytesIO

import python_calamine as calamine

LOCKED, DAMAGED = 3, 4  # its exit codes. Any other failure is for lack of memory.


def main() -> None:
    data, wanted, decimal, most_bytes = pickle.load(sys.stdin.buffer)
    _cap_memory(most_bytes)
    book = calamine.CalamineWorkbook.from_filelike(BytesIO(data))
    sheets = [s for s in book.sheets_metadata if s.typ == calamine.SheetTypeEnum.WorkSheet]
    visible = [s.name for s in sheets if s.visible == calamine.SheetVisibleEnum.Visible]
    _reply(([sheet.name for sheet in sheets], visible))
    for name in [wanted] if wanted else visible:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        _reply(tuple(last + 1 for last in sheet.end) if sheet.end else (0, 0))
        rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
        _reply(any(isinstance(cell, float) and cell % 1 for row in rows for cell in row))
        for column in zip(*rows, strict=True):
            _reply([_text(cell, decimal) for cell in column])


def _cap_memory(most_bytes: int) -> None:
    if sys.platform == "linux":  # other systems do not enforce this limit
        import resource

        ceiling = resource.getrlimit(resource.RLIMIT_AS)[1]
        most_bytes = most_bytes if ceiling == resource.RLIM_INFINITY else min(most_bytes, ceiling)
        resource.setrlimit(resource.RLIMIT_AS, (most_bytes, ceiling))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def _reply(value: object) -> None:
    pickle.dump(value, sys.stdout.buffer)
    sys.stdout.buffer.flush()


def _text(cell: object, decimal: str) -> str:
    match cell:
        case str():
            return unicodedata.normalize("NFC", cell.replace("\0", ""))
        case float():
            return repr(cell).removesuffix(".0").replace(".", decimal)
        case bool():
            return "TRUE" if cell else "FALSE"
        case datetime.date() | datetime.time():
            return cell.isoformat().removesuffix("T00:00:00")
        case calamine.CellError():
            return cell.value
    return str(cell)


if __name__ == "__main__":
    try:
        main()
    except MemoryError:
        raise
    except calamine.PasswordError:
        sys.exit(LOCKED)
    except BaseException:  # a panic in calamine is no Exception
        sys.exit(DAMAGED)
