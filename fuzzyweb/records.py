"""Rows in bulk: as JSON and back, and into the database."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from django.db import connection, models, transaction


@contextmanager
def one_moment() -> Iterator[None]:
    """A transaction that sees one moment, and holds up no writer."""
    if connection.in_atomic_block:  # only a transaction's first statement can ask for that
        yield
        return
    connection.ensure_connection()
    usual = getattr(connection, "transaction_mode", None)
    vars(connection)["transaction_mode"] = "DEFERRED"  # SQLite's; ours would take the write lock
    try:
        with transaction.atomic(), connection.cursor() as cursor:
            if connection.vendor == "postgresql":
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield
    finally:
        vars(connection)["transaction_mode"] = usual


def to_record(row: models.Model, fields: Iterable[str]) -> dict[str, Any]:
    return {name: getattr(row, name) for name in fields}


def to_json(records: Any) -> str:
    """Times and ids as their full text. Django's own encoder would drop the microseconds."""
    return json.dumps(records, default=str, ensure_ascii=False, separators=(",", ":"))


def from_record[Row: models.Model](
    model: type[Row], record: Mapping[str, Any], fields: Iterable[str], **given: Any
) -> Row:
    """An unsaved row of these fields alone. One that an earlier release lacked takes its default."""
    values = {}
    for name in set(fields) & record.keys():
        field: Any = model._meta.get_field(name)
        values[name] = value = field.to_python(record[name])
        if value not in field.empty_values:
            field.validate(value, None)
            field.run_validators(value)
    return model(**values, **given)


def insert_many[Row: models.Model](
    model: type[Row], names: Sequence[str], rows: Iterable[Sequence[Any]]
) -> None:
    """Insert rows of plain numbers, text and JSON lists, in order, without reading their ids back.

    Many times faster than `bulk_create`, which takes an object and compiles SQL for every row.
    """
    quote = connection.ops.quote_name
    columns, marks = ", ".join(map(quote, names)), ", ".join(["%s"] * len(names))
    with connection.cursor() as cursor:
        cursor.executemany(
            f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES ({marks})",
            [[json.dumps(v) if type(v) is list else v for v in row] for row in rows],
        )
