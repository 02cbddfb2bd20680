import uuid
from collections.abc import Sequence
from typing import Any

from django.db import models
from django.db.models import F, Q
from django.utils import timezone

from elicitation.design.scales import Answer
from elicitation.models.expert import Expert
from elicitation.models.study import Item, Study

# What a judgement holds besides its response, for those who handle them in bulk, as rows.
PAIR = ("under_id", "a_id", "b_id")
CONTENT = ("low", "middle", "high", "label", "first", "carried", "kept", "comment")


def stored_answer(stored: Sequence[Any]) -> Answer:
    low, middle, high, label = stored
    return Answer((low, middle, high), label)


class Response(models.Model):
    """One expert's answers in one round. It counts once it is submitted."""

    expert = models.ForeignKey(Expert, on_delete=models.CASCADE, related_name="responses")
    round = models.PositiveSmallIntegerField()
    started_at = models.DateTimeField(default=timezone.now)
    submitted_at = models.DateTimeField(null=True)
    comment = models.TextField(blank=True)
    # Both hold `Group.key`s.
    skipped_groups = models.JSONField(default=list)
    stopped_groups = models.JSONField(default=list)
    # The groups that it neither weighs nor skips. Null until `services.gaps` has worked that out.
    lacking_groups = models.JSONField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["expert", "round"], name="one_response_a_round")]

    def __str__(self) -> str:
        return f"{self.expert}, round {self.round}"


class Judgement(models.Model):
    """How far `a` outweighs `b`. A pair has one row, so a matrix is reciprocal by construction."""

    response = models.ForeignKey(Response, on_delete=models.CASCADE, related_name="judgements")
    a = models.ForeignKey(Item, on_delete=models.CASCADE, related_name="+")
    b = models.ForeignKey(Item, on_delete=models.CASCADE, related_name="+")
    # The leaf criterion, when a and b are alternatives.
    under = models.ForeignKey(Item, null=True, on_delete=models.CASCADE, related_name="+")
    # All three are null when the expert skipped the pair.
    low = models.FloatField(null=True)
    middle = models.FloatField(null=True)
    high = models.FloatField(null=True)
    label = models.CharField(max_length=40, blank=True)
    first = models.JSONField(null=True)  # [l, m, u, label], once the answer has been revised
    # The pair is still to be asked: the row holds last round's answer, or only a comment.
    carried = models.BooleanField(default=False)
    kept = models.BooleanField(default=False)  # the expert saw its conflict, and stands by it
    comment = models.TextField(blank=True)

    class Meta:
        constraints = [
            models.CheckConstraint(condition=Q(a__lt=F("b")), name="pair_is_in_order"),
            models.CheckConstraint(
                condition=Q(low__gt=0, low__lte=F("middle"), middle__lte=F("high")),
                name="judgement_is_a_triangle",
            ),
            models.UniqueConstraint(
                fields=["response", "a", "b"], condition=Q(under=None), name="criteria_pair_once"
            ),
            models.UniqueConstraint(
                fields=["response", "under", "a", "b"],
                condition=Q(under__isnull=False),
                name="alternatives_pair_once",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.a} against {self.b}"

    @property
    def answer(self) -> Answer | None:
        if self.low is None or self.middle is None or self.high is None:
            return None
        return Answer((self.low, self.middle, self.high), self.label)

    @property
    def first_answer(self) -> Answer | None:
        return stored_answer(self.first) if self.first else None

    def revise(self, answer: Answer | None) -> None:
        """Take a new answer, and remember the first."""
        before = self.answer
        if before and not (answer and answer.same_as(before)):
            self.first = self.first or [*before.value, before.label]
            self.kept = False
        self.low, self.middle, self.high = answer.value if answer else (None, None, None)
        self.label = answer.label if answer else ""
        self.carried = False


class Upload(models.Model):
    """A file of judgements, held between its preview and its import."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    study = models.ForeignKey(Study, on_delete=models.CASCADE, related_name="uploads")
    name = models.CharField(max_length=255)
    content = models.BinaryField()
    # Of several files that are imported together, the others point to the first.
    first = models.ForeignKey("self", null=True, on_delete=models.CASCADE, related_name="others")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name
