"""The one exception for bad input. It imports no Django, so the pure methods raise it too."""

from collections.abc import Collection


class Refusal(ValueError):  # noqa: N818
    """Input that cannot be used. The message names the cause and is shown to the user as is.

    `field` names the form or REST field at fault, where there is one.
    """

    def __init__(self, message: str, field: str | None = None) -> None:
        super().__init__(message)
        self.field = field


def check_choice(field: str, value: object, choices: Collection[str]) -> None:
    if value not in choices:
        raise Refusal(f"The {field} must be one of: {', '.join(choices)}.", field)
