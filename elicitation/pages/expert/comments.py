from typing import Any

from django import forms
from django.utils.translation import gettext as _

from fuzzyweb.web.edits import EditForm


class CommentField(forms.CharField):
    """Its box has no `maxlength`, which would cut a pasted text unseen."""

    def __init__(self, longest: int) -> None:
        super().__init__(required=False)
        self.longest = longest

    def to_python(self, value: Any) -> str:
        """A browser sends a line break as two characters, which count as one."""
        return (value or "").replace("\0", "").replace("\r\n", "\n").strip()

    def prepare_value(self, value: Any) -> str:
        return self.to_python(value)

    def validate(self, value: str) -> None:
        if len(value) > self.longest:
            problem = _(
                "Your comment is not saved yet: it has %(length)d characters, and there is room for "
                "%(most)d. Please shorten it."
            )
            raise forms.ValidationError(problem % {"length": len(value), "most": self.longest})


class CommentForm(EditForm):
    """An expert's comment, on a pair or on their whole response."""

    def __init__(self, data: Any, stored: str, longest: int) -> None:
        super().__init__(data if data and "comment" in data else None, initial={"comment": stored})
        self.fields["comment"] = CommentField(longest)

    @property
    def new_comment(self) -> str | None:
        """None if the stored one is to stay."""
        return self.edits.get("comment") if self.is_valid() else None

    @property
    def problem(self) -> str:
        return " ".join(map(str, self.errors.get("comment", ())))
