"""What only large files meet, shown on small ones with small blocks."""

import pytest

from fuzzyweb.errors import Refusal
from fuzzyweb.tables import delimited, describe_columns, limits, read_table
from tests.fuzzyweb.tables.files import workbook

ROWS = [["n", "word"], *([n, f"w{n % 3}"] for n in range(200))]
TEXT = "".join(f'{n},"{word}"\n' for n, word in ROWS).encode()
FILES = pytest.mark.parametrize(
    "data", [TEXT, workbook(cover=[["Title"]], data=ROWS)], ids=["text", "workbook"]
)


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(delimited, "BLOCK", 256)
    monkeypatch.setattr(delimited, "PIECES", 1)


@FILES
def test_progress_rises_to_one(data):
    reading, describing = [], []
    describe_columns(read_table(data, progress=reading.append), progress=describing.append)
    assert reading == sorted(reading)
    assert 0 <= reading[0] < 0.2
    assert reading[-1] == 1
    assert describing == [0.5, 1]


@FILES
@pytest.mark.parametrize("share", [0, 0.22, 0.35, 0.45, 0.9])
def test_an_error_raised_by_progress_cancels_and_is_not_taken_for_damage(data, share):
    def cancel(done):
        if done >= share:
            raise RuntimeError("cancelled")

    with pytest.raises(RuntimeError, match="cancelled"):
        read_table(data, progress=cancel)


def test_a_wide_table_does_not_report_every_column():
    table = read_table(b",".join([b"a"] * 120) + b"\n" + b",".join([b"1"] * 120))
    shares = []
    describe_columns(table, progress=shares.append)
    assert 10 < len(shares) <= 51


def test_short_rows_keep_their_places_across_blocks():
    rows = [[str(n), "" if n % 7 == 3 or 90 < n < 190 else "two\nlines"] for n in range(300)]
    text = "a,b\n" + "".join(f'{a},"{b}"\n' if b else f"{a}\n" for a, b in rows)
    assert read_table(text.encode()).cells.to_numpy().tolist() == rows


def test_a_check_of_quotes_that_is_resumed_tells_inches_from_an_unclosed_quote():
    assert read_table(b'a,b\n5" disk,"x"\n').cells["a"].tolist() == ['5" disk']
    with pytest.raises(Refusal, match="opens a cell on line 202"):
        read_table(TEXT + b'1,"open\n')


def test_quoted_rows_past_the_limit_are_refused_before_all_are_parsed(monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", 10)
    shares = []
    with pytest.raises(Refusal, match="limit of 10 rows"):
        read_table(TEXT, progress=shares.append)
    assert shares[-1] < 0.35


def test_quoted_rows_are_counted_before_their_quotes_are_checked(monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", 60)
    monkeypatch.setattr(delimited, "MAX_ROWS", 60)
    tall = b'1,"a' + b'\n""b""' * 9 + b'"\n'
    assert len(read_table(b"n,word\n" + tall * 60).cells) == 60
    assert len(read_table(b'n,word\n1,5" disk\n' + tall * 59).cells) == 60
    monkeypatch.setattr(delimited, "_with_sound_quotes", None)
    with pytest.raises(Refusal, match="limit of 60 rows"):
        read_table(tall * 170)
