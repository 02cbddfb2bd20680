"""The exceptions that users are told of. This imports no Django, so the pure methods raise them too."""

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


class TryLater(Exception):  # noqa: N818
    """Nothing is wrong with the input. The message is shown as it is, with this HTTP status."""

    status: int

    def __init__(self, message: str, seconds: int = 5) -> None:
        super().__init__(message)
        self.seconds = seconds


class TooOften(TryLater):
    status = 429


class DeletedMeanwhile(TryLater):
    status = 409

    def __init__(self) -> None:
        super().__init__("Something that this needs has just been deleted, so nothing was done.")


class Unavailable(TryLater):
    status = 503
