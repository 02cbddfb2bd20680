"""Rows as JSON and back, for moving a study between sites."""

import json
from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

from django.db import models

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
