import uuid

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from elicitation.design.scales import Scale
from elicitation.limits import NAME_LENGTH, TEXT_LENGTH


def default_scale() -> str:
    return "four-label"


class Role(models.TextChoices):
    """Each may do all that the one before it may."""

    VIEWER = "viewer"
    EDITOR = "editor"
    OWNER = "owner"


class Study(models.Model):
    """Holds everything, and decides who may see it."""

    class Questions(models.TextChoices):
        AUTO = "auto", "Every pair up to ten items, and the short set beyond"
        ALL = "all", "Every pair"
        SHORT = "short", "The short set"
        UNTIL_STABLE = "until-stable", "The short set, then more until the ranking is stable"

    class Aggregation(models.TextChoices):
        WEIGHTS = "weights", "Average the experts’ weights"
        JUDGEMENTS = "judgements", "Combine their judgements, then weigh"

    class Mode(models.TextChoices):
        DISTRIBUTIVE = "distributive", "Distributive: share out a whole"
        IDEAL = "ideal", "Ideal: measure against the best"

    class RandomIndex(models.TextChoices):
        SAATY_2008 = "saaty-2008", "Saaty 2008"
        SAATY_1980 = "saaty-1980", "Saaty 1980"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, on_delete=models.PROTECT)
    name = models.CharField(max_length=NAME_LENGTH)
    goal = models.CharField(max_length=NAME_LENGTH, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    # What the experts see
    scale = models.JSONField(default=default_scale)
    questions = models.CharField(max_length=20, choices=Questions, default=Questions.AUTO)
    asked_by = models.CharField(max_length=NAME_LENGTH, blank=True)
    welcome = models.TextField(max_length=TEXT_LENGTH, blank=True)
    consent = models.TextField(max_length=TEXT_LENGTH, blank=True)
    language = models.CharField(max_length=15, default="en")
    briefing = models.JSONField(default=dict)  # what the data said of an earlier round

    # How the panel's ranking is made
    aggregation = models.CharField(max_length=20, choices=Aggregation, default=Aggregation.WEIGHTS)
    mode = models.CharField(max_length=20, choices=Mode, default=Mode.DISTRIBUTIVE)
    random_index = models.CharField(max_length=20, choices=RandomIndex, default=RandomIndex.SAATY_2008)

    # Where the panel stands
    round = models.PositiveSmallIntegerField(default=1)
    closed = models.BooleanField(default=False)
    deadline = models.DateTimeField(null=True, blank=True)
    open_token = models.CharField(max_length=40, null=True, unique=True)
    revision = models.PositiveIntegerField(default=0)  # rises with all that a ranking depends on
    # The highest number of an erased expert. The log goes by numbers, so none is given again.
    last_erased = models.PositiveIntegerField(default=0)
    erasures = models.PositiveIntegerField(default=0)  # by which work in hand can tell that it missed one

    role: str = Role.OWNER  # of whoever fetched it

    class Meta:
        ordering = ["-created_at"]
        verbose_name_plural = "studies"

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("overview", args=[self.pk])

    @property
    def labels(self) -> Scale:
        return Scale.of(self.scale)

    @property
    def is_open(self) -> bool:
        """Whether experts may answer."""
        return not self.closed and (self.deadline is None or timezone.now() < self.deadline)

    @property
    def read_only(self) -> bool:
        return self.role == Role.VIEWER

    @property
    def open_link(self) -> str | None:
        return self.private_link("join", self.open_token)

    def private_link(self, page: str, token: str | None) -> str | None:
        """A viewer is given none, since each would let them do more than look, or outlast them."""
        if token and not self.read_only:
            return settings.PUBLIC_URL + reverse(page, args=[token])
        return None


class Item(models.Model):
    """A criterion or an alternative: something that experts compare."""

    study = models.ForeignKey(Study, on_delete=models.CASCADE, related_name="items")
    is_alternative = models.BooleanField(default=False)
    parent = models.ForeignKey("self", null=True, on_delete=models.SET_NULL, related_name="+")
    name = models.CharField(max_length=NAME_LENGTH)
    description = models.TextField(blank=True)
    position = models.PositiveIntegerField()
    # An item taken off the list keeps its answers, so that putting it back restores them.
    retired = models.BooleanField(default=False)

    class Meta:
        ordering = ["position"]

    def __str__(self) -> str:
        return self.name
