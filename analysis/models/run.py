from collections.abc import Sequence

from django.db import models
from django.db.models import Q
from django.urls import reverse

from analysis.models.dataset import Dataset
from elicitation.models import Study
from fuzzyweb.jobs.models import Job, Status

# An automatic ranking that has not looked at the answers yet, and so will see any that come now.
UNSTARTED = Q(automatic=True, status=Status.QUEUED, attempt=0)
BULKY = ("inputs", "result", "model")  # to defer: they still load if they are asked for


class Run(Job):
    """One computation of one kind, on inputs that are frozen into it."""

    performer = "analysis.services.runs.perform"

    study = models.ForeignKey(Study, on_delete=models.CASCADE, related_name="runs")
    kind = models.CharField(max_length=30)
    title = models.CharField(max_length=200)
    params = models.JSONField(default=dict)
    inputs = models.JSONField(default=dict)
    result = models.JSONField(null=True)
    model = models.JSONField(default=dict)  # what new rows are put through
    names = models.JSONField(default=list)  # the analyst's own, for the clusters
    rows = models.CharField(max_length=300, blank=True)  # Parquet, with the results for each row
    version = models.CharField(max_length=30, help_text="Of fuzzyweb.")
    share_token = models.CharField(max_length=40, null=True, unique=True)

    # What it was computed from
    dataset = models.ForeignKey(Dataset, null=True, on_delete=models.CASCADE, related_name="runs")
    ranking = models.ForeignKey("self", null=True, on_delete=models.SET_NULL, related_name="uses")
    panel_revision = models.PositiveIntegerField(null=True)
    data_revision = models.PositiveIntegerField(null=True)

    # For rankings
    automatic = models.BooleanField(default=False, help_text="Queued by a change to the panel.")
    standard = models.BooleanField(default=False)  # made with the study's own settings
    round = models.PositiveSmallIntegerField(default=0)

    starts: Sequence[Run] = ()  # of a draft: other drafts, to be started before it

    class Meta:
        ordering = ["-created_at"]
        constraints = [
            models.UniqueConstraint(fields=["study"], condition=UNSTARTED, name="one_ranking_waits")
        ]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("run", args=[self.pk])

    @property
    def queue(self) -> str:
        return "rankings" if self.kind == "ranking" else "analyses"

    @property
    def folder(self) -> str:
        return f"runs/{self.pk}"

    @property
    def share_link(self) -> str | None:
        return self.study.private_link("shared-report", self.share_token)

    @property
    def outdated(self) -> bool:
        """Whether the judgements or the data have changed since."""
        sources = ((self.panel_revision, self.study), (self.data_revision, self.dataset))
        changed = any(source and seen not in (None, source.revision) for seen, source in sources)
        if self.kind == "report":
            parts = self.study.runs.filter(pk__in=self.inputs["parts"]).defer(*BULKY)
            changed = any(part.outdated for part in parts)
        return self.status == Status.DONE and changed
