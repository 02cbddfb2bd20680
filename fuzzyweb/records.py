"""Rows in bulk: as JSON and back, and into the database."""

import json
from collections.abc import Iterable, Mapping
from operator import attrgetter
from typing import Any, TypeVar

from django.db import connection, models

Row = TypeVar("Row", bound=models.Model)


def to_record(row: models.Model, fields: Iterable[str]) -> dict[str, Any]:
    return {name: getattr(row, name) for name in fields}


def to_json(records: Any) -> str:
    """Times and ids as their full text. Django's own encoder would drop the microseconds."""
    return json.dumps(records, default=str, ensure_ascii=False, separators=(",", ":"))


def from_record(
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


def insert_many(model: type[Row], rows: Iterable[Row]) -> None:
    """Insert rows of plain numbers, text and JSON, in order, without reading their ids back.

    Several times faster than `bulk_create`, which compiles SQL for every value.
    """
    fields = [field for field in model._meta.concrete_fields if not field.primary_key]
    values = attrgetter(*(field.attname for field in fields))
    quote = connection.ops.quote_name
    columns = ", ".join(quote(str(field.column)) for field in fields)
    marks = ", ".join(["%s"] * len(fields))
    with connection.cursor() as cursor:
        cursor.executemany(
            f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES ({marks})",
            [[json.dumps(v) if type(v) is list else v for v in values(row)] for row in rows],
        )
