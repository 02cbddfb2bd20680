from django.db import models
from django.urls import reverse

from elicitation.models import Study
from fuzzyweb.jobs.models import Job

TYPES = {
    "number": "Number",
    "nominal": "Category",
    "ordinal": "Ordered category",
    "fuzzy": "Fuzzy",
    "ignored": "Ignored",
}
ROLES = {"feature": "Feature", "outcome": "Outcome", "descriptive": "Descriptive"}


class Dataset(Job):
    """An uploaded table. Its job is to be read."""

    performer = "analysis.services.datasets.perform"

    study = models.ForeignKey(Study, on_delete=models.CASCADE, related_name="datasets")
    name = models.CharField(max_length=200)
    size = models.PositiveBigIntegerField(help_text="Of the file, in bytes.")
    original = models.CharField(max_length=300)  # the file as it was uploaded
    options = models.JSONField(default=dict)  # how the analyst asked for it to be read
    revision = models.PositiveIntegerField(default=0)  # rises with each change that a run would see

    # What reading it gave
    cells = models.CharField(max_length=300, blank=True)  # as `analysis.cell_files` describes it
    reading = models.JSONField(default=dict)  # the options in full, as asked for or detected
    sheets = models.JSONField(default=list)
    rows = models.PositiveIntegerField(default=0)
    preview = models.JSONField(default=list)
    columns = models.JSONField(default=list)  # as `analysis.cells` describes them
    # By column name, the analyst's settings that do not fit this reading, and may fit another.
    set_aside = models.JSONField(default=dict)

    class Meta:
        ordering = ["-created_at"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("dataset", args=[self.pk])

    @property
    def folder(self) -> str:
        return f"datasets/{self.pk}"
