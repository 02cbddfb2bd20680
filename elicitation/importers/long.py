"""A row per judgement: `expert, a, b, value`, under those headers or any others."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations

import pandas as pd
from django.utils.translation import gettext as _

from elicitation.design.scales import Answer
from elicitation.importers.reading import (
    File,
    Reading,
    Source,
    Statement,
    distinct_answers,
    name_given_in,
    plain_name,
    refuse,
)
from elicitation.importers.survey.codes import FIRST, SECOND, TIE, are_judgements, neutral, worded
from fuzzyweb.errors import Refusal
from fuzzyweb.tables import Sheet, Table
from fuzzyweb.text import loose_key, name_key

LAYOUT = "a row per judgement"
HEADERS = {
    "expert": ("expert", "expertname", "expertid", "respondent", "participant", "judge", "name"),
    "a": ("a", "criteriona", "criterion1", "itema", "item1", "first", "left", "row"),
    "b": ("b", "criterionb", "criterion2", "itemb", "item2", "second", "right", "column", "col"),
    "value": ("value", "judgement", "judgment", "score", "answer", "label"),
    "l": ("l", "low", "lower"),
    "m": ("m", "mid", "middle"),
    "u": ("u", "high", "upper"),
    "under": ("under",),
    "round": ("round",),
}
SAMPLE = 2_000  # rows, by which the columns' parts are told
MOST_COLUMNS = 200


def blank_workbooks_headers() -> dict[str, str]:
    """In the study's language."""
    return {"under": _("With regard to"), "a": _("First"), "b": _("Second"), "value": _("Your answer")}


def lacks_header(sheet: Sheet, source: Source) -> bool:
    """Whether its first row is a judgement already: a value, and two names that recur below."""
    rows = sheet.cells.head(SAMPLE)[sheet.filled.head(SAMPLE).any(axis=1)]
    first, pair = rows.iloc[0], _pair_columns(rows, source) if rows.shape[1] < 10 else {}
    if not pair or not all(
        rows[list(pair.values())].iloc[1:].eq(first[at]).any(axis=None) for at in pair.values()
    ):
        return False
    return any(are_judgements([text], source) for text in first.drop(list(pair.values())) if text)


def read(reading: Reading, file: File, tables: Sequence[tuple[Sheet, Table]], source: Source) -> set[str]:
    """Returns the sheets of this layout."""
    fitting = [(sheet, table, rows) for sheet, table in tables if (rows := _rows(table, source)) is not None]
    for sheet, table, rows in fitting:
        if "round" in rows and rows["round"].nunique() > 1:
            last = max(rows["round"], key=lambda text: text.zfill(9))
            rows = rows[rows["round"] == last]
            reading.notices.append(f"The file has several rounds, and only round {last} is read.")
        if "expert" not in rows and rows.duplicated(list({"a", "b", "under"} & set(rows))).any():
            raise Refusal("Pairs repeat, and no column called “expert” says whose each is.", "file")
        above = sheet.cells.loc[: (table.options.header_row or 0) - 1].to_numpy().tolist()
        stated = filter(None, (name_given_in(": ".join(t.rstrip(":") for t in row if t)) for row in above))
        are_experts = len({frozenset(rows["a"]) for _, _, rows in fitting}) < len(fitting)
        expert = next(stated, "") or (sheet.name if are_experts else "")
        if not expert and ("expert" not in rows or not rows["expert"].iloc[0]):
            expert = reading.default_expert(source, file)
        place = (f" of sheet “{sheet.name}”" if sheet.name else "") + (
            f" of {file.name}" if file.prefix else ""
        )
        reading.statements += _without_diagonal(list(_statements(rows, expert, place, source)))
        reading.layout = LAYOUT
    return {sheet.name for sheet, _, _ in fitting}


def _rows(table: Table, source: Source) -> pd.DataFrame | None:
    """The table under our own headers, if it is of this layout."""
    cells, theirs = table.cells, {loose_key(header): header for header in table.cells.columns}
    own_words = {ours: (loose_key(text),) for ours, text in blank_workbooks_headers().items()}
    found = {
        ours: theirs[name]
        for ours, names in HEADERS.items()
        for name in reversed(names + own_words.get(ours, ()))
        if name in theirs
    }
    sample = cells.head(SAMPLE)
    if not {"a", "b"} <= found.keys():
        found |= _pair_columns(sample, source)
    if not {"a", "b"} <= found.keys():
        if "value" in found and {"a", "b"} & found.keys():
            raise _lacks("b" if "a" in found else "a")
        return None
    rest = [header for header in cells if header not in found.values()]
    if winner := next((header for header in rest if _names_the_winner(sample, found, header)), None):
        found["winner"] = winner
    valued = [h for h in rest if h != winner and are_judgements(distinct_answers(sample[h]), source)]
    if "value" not in found and not {"l", "m", "u"} <= found.keys():
        if len(sample) < 2 or not valued:
            raise _lacks("value")
        return _with_unnamed_values(cells, found, valued, source)
    return _under_our_headers(cells, found, [header for header in rest if header != winner])


def _lacks(column: str) -> Refusal:
    return Refusal(f"The header has no column “{column}”. It needs expert, a, b and value.", "file")


def _pair_columns(sample: pd.DataFrame, source: Source) -> dict[str, str]:
    """Two columns of names that share all but the first and the last, and seldom agree in a row."""
    names = {
        h: set(distinct_answers(sample[h]))
        for h in sample.columns[:MOST_COLUMNS]
        if (sample[h] != "").mean() > 0.9
    }
    names = {
        h: own
        for h, own in names.items()
        if len(own) > 1
        and not any((are_judgements([t], source) and len(t) > 1) or t[0] in "-0123456789" for t in own)
    }
    for a, b in combinations(names, 2):
        shared, everyone = names[a] & names[b], names[a] | names[b]
        pairs = {frozenset(pair) for pair in zip(sample[a], sample[b], strict=True) if pair[0] != pair[1]}
        is_table_of_pairs = len(pairs) >= len(everyone) > 2 and len(shared) >= len(everyone) / 3
        selves = (sample[a] == sample[b]).mean()
        if (
            is_table_of_pairs
            and selves <= 2 / (len(everyone) + 1) + 0.01
            and _asks_each_once(sample, a, b, len(names))
        ):
            return {"a": a, "b": b}
    return {}


def _asks_each_once(sample: pd.DataFrame, a: str, b: str, worded_columns: int) -> bool:
    """Two questions of a survey share their answers too, but not with every pair as often as any other."""
    counts = sample.groupby([a, b]).size()
    return worded_columns <= 6 and (counts == counts.mode().iloc[0]).mean() >= 0.5


def _names_the_winner(sample: pd.DataFrame, found: dict[str, str], header: str) -> bool:
    codes = [
        _winner(*row) for row in zip(sample[header], sample[found["a"]], sample[found["b"]], strict=True)
    ]
    return sum(code in (FIRST, SECOND) for code in codes) >= max(0.5 * len(codes), 1) and (
        len(set(codes) - {""}) <= 3
    )


def _winner(text: str, a: str, b: str) -> str:
    sides = {"a": FIRST, "b": SECOND} | {name_key(a): FIRST, name_key(b): SECOND}
    return sides.get(name_key(text), text)


def _with_unnamed_values(
    cells: pd.DataFrame, found: dict[str, str], valued: list[str], source: Source
) -> pd.DataFrame:
    """One column of values, three of lower, middle and upper ones, or one for each expert."""
    repeats = cells.duplicated([found["a"], found["b"]]).any()
    # A column that counts the rows, or numbers the experts, holds what could be judgements too.
    valued = [h for h in valued if not _counts_upwards(cells[h], repeats)] or valued
    others = [header for header in cells if header not in (*found.values(), *valued)]
    if len(valued) == 1:
        return _under_our_headers(cells, found | {"value": valued[0]}, others)
    middles = cells[valued].map(lambda text: answer.value[1] if (answer := worded(text, source)) else 1)
    if len(valued) == 3 and (middles.diff(axis=1).iloc[:, 1:] >= 0).all(axis=None):
        return _under_our_headers(cells, found | dict(zip("lmu", valued, strict=True)), others)
    each = (
        _under_our_headers(cells, found | {"value": header}, []).assign(expert=header) for header in valued
    )
    return pd.concat(each)


def _counts_upwards(texts: pd.Series, in_runs: bool) -> bool:
    numbers = texts.drop_duplicates() if in_runs else texts
    rises = pd.to_numeric(texts, errors="coerce").is_monotonic_increasing
    return rises and numbers.tolist() == [str(number) for number in range(1, len(numbers) + 1)]


def _under_our_headers(cells: pd.DataFrame, found: dict[str, str], others: list[str]) -> pd.DataFrame:
    """Among the `others`, a column of criteria is `under`, and one that tells repeats apart is `expert`."""
    rows = pd.DataFrame({ours: cells[header] for ours, header in found.items()})
    if {"l", "m", "u"} <= found.keys():
        triples = rows["l"] + "; " + rows["m"] + "; " + rows["u"]
        rows["value"] = triples.where(triples != "; ; ", rows.get("value", ""))
    items = {*rows["a"], *rows["b"]}
    for header in others[:MOST_COLUMNS]:
        own = cells[header]
        names_a_parent = own.isin(items) & (own != rows["a"]) & (own != rows["b"])
        if "under" not in rows and names_a_parent.any():
            rows["under"] = own.where(own.isin(items), "")
    keys = list({"a", "b", "under", "round"} & set(rows))
    if "expert" not in rows and rows.duplicated(keys).any():
        telling = (
            h
            for h in others
            if cells[h].nunique() < len(rows) and not rows[keys].assign(by=cells[h]).duplicated().any()
        )
        if header := next(telling, ""):
            rows["expert"] = cells[header].mask(cells[header].str.isdigit(), "Respondent " + cells[header])
    return rows


def _statements(rows: pd.DataFrame, expert: str, of_sheet: str, source: Source) -> Iterator[Statement]:
    has_winner = "winner" in rows
    rows = rows.reindex(columns=["expert", "a", "b", "under", "value", "winner"], fill_value="")
    plain = cache(plain_name)
    for number, name, a, b, under, value, winner in zip(
        rows.index, *(rows[c].tolist() for c in rows), strict=True
    ):
        place = f"row {number}{of_sheet}"
        expert = name or expert  # a merged cell names its expert once
        answer = (
            _with_winner(value, _winner(winner, a, b), place, source)
            if has_winner
            else _answer(value, a, b, place, source)
        )
        if answer:
            if not (a and b):
                raise refuse(place, "a value is given without both of the things compared")
            yield Statement(plain(expert), plain(a), plain(b), plain(under), answer, place)


def _answer(value: str, a: str, b: str, place: str, source: Source) -> Answer | None:
    """A value may name the side that wins, as the blank workbook's do: `Cost: Strong`."""
    try:
        return source.answer(value, place)
    except Refusal:
        if a and b and (answer := worded(neutral(value, [plain_name(a), plain_name(b)]), source)):
            return source.adjusted(answer)
        raise


def _with_winner(value: str, winner: str, place: str, source: Source) -> Answer | None:
    if winner and winner not in (FIRST, SECOND) and (TIE.search(winner) or value in ("", "1")):
        return source.answer("1", place)
    answer = source.answer(value, place)
    if answer and answer.side and winner not in (FIRST, SECOND):
        raise refuse(place, "the winner is neither of the two things compared")
    return answer.flipped() if answer and winner == SECOND else answer


def _without_diagonal(statements: list[Statement]) -> list[Statement]:
    """A matrix melted into rows pairs every item with itself. A lone such row is a slip."""
    selves = {name_key(s.a) for s in statements if s.a == s.b and s.answer.side == 0}
    if len(selves) > 1 and all({name_key(s.a), name_key(s.b)} <= selves for s in statements):
        return [s for s in statements if s.a != s.b or s.answer.side]
    return statements
