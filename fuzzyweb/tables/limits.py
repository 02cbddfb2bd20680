"""How large a table may be."""

from fuzzyweb.errors import Refusal

MAX_BYTES = 500_000_000
MAX_ROWS = 5_000_000
MAX_COLUMNS = 2_000
# Empty cells cost memory but no bytes. No file within MAX_BYTES can fill more cells than this.
MAX_CELLS = MAX_BYTES // 2

# A grid holds the header, titles and notes as well as the rows that count.
SPARE_ROWS = 100


def check_bytes(size: int, subject: str) -> None:
    if size > MAX_BYTES:
        raise Refusal(
            f"{subject} more than the limit of {MAX_BYTES / 1e6:,.0f} MB. "
            "Remove the rows or columns that you do not need.",
            "file",
        )


def check_rows(rows: int, spare: int = 0) -> None:
    if rows > MAX_ROWS + spare:
        raise Refusal(f"The table has more than the limit of {MAX_ROWS:,} rows.", "file")


def check_grid(rows: int, columns: int, max_cells: int = MAX_CELLS) -> None:
    check_rows(rows, SPARE_ROWS)
    if columns > MAX_COLUMNS:
        raise Refusal(f"The table has {columns:,} columns; the limit is {MAX_COLUMNS:,}.", "file")
    if rows * columns > max_cells:
        raise Refusal(
            f"The table spans {rows:,} rows by {columns:,} columns, past the limit of "
            f"{max_cells:,} cells. Look for a stray cell far from the data.",
            "file",
        )
