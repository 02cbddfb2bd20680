from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.http import Http404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import (
    PolymorphicProxySerializer,
    extend_schema,
    extend_schema_field,
    extend_schema_view,
)
from rest_framework import generics, serializers, views
from rest_framework.fields import SkipField
from rest_framework.request import Request
from rest_framework.response import Response

from analysis.api.waiting import WAIT, asked_wait
from analysis.kinds import KINDS
from analysis.kinds.classifier.threshold import chosen_cutoff
from analysis.models import Run
from analysis.services import briefings, rankings, runs, sharing
from analysis.services.runs import own_run
from elicitation.services.access import get_part, get_study
from fuzzyweb.jobs.queues import LONGEST_WAIT, hold_up, wait_for
from fuzzyweb.web.rest import Number, Strict, validated


@extend_schema_field(PolymorphicProxySerializer("Params", [kind.params for kind in KINDS.values()], None))
class ParamsField(serializers.DictField):
    """Checked by the serializer of the run's kind."""


class NewRunSerializer(Strict):
    kind = serializers.ChoiceField(
        list(KINDS), error_messages={"invalid_choice": f"Unknown kind. The kinds are: {', '.join(KINDS)}."}
    )
    params = ParamsField(default=dict)
    title = serializers.CharField(default="", max_length=200)


class RunSummarySerializer(Strict, serializers.ModelSerializer):
    outdated = serializers.BooleanField(
        read_only=True, help_text="The judgements or the data have changed since."
    )
    share_link = serializers.CharField(read_only=True, allow_null=True)

    class Meta:
        model = Run
        read_only_fields = [
            *("id", "study", "kind", "params", "status", "progress", "step", "error", "notices"),
            *("automatic", "version", "created_at", "finished_at"),
        ]
        fields = ["title", *read_only_fields, "outdated", "share_link"]


class ThresholdField(Number):
    def get_attribute(self, run: Run) -> float:
        if cutoff := chosen_cutoff(run):
            return cutoff.risk
        raise SkipField


class RunSerializer(RunSummarySerializer):
    names = serializers.ListField(
        child=serializers.CharField(allow_blank=True, max_length=runs.NAME_LENGTH),
        required=False,
        help_text="Your own names for the clusters, one for each.",
    )

    threshold = ThresholdField(
        min_value=0.001,
        max_value=0.99,
        required=False,
        help_text="The risk from which a classifier of two classes flags a row.",
    )
    hold_up = serializers.SerializerMethodField(help_text="Why it cannot start, if something is down.")

    class Meta(RunSummarySerializer.Meta):
        read_only_fields = [*RunSummarySerializer.Meta.read_only_fields, "result"]
        fields = [*RunSummarySerializer.Meta.fields, "names", "threshold", "hold_up", "result"]

    def get_hold_up(self, run: Run) -> str:
        return hold_up(run)

    def update(self, run: Run, fields: dict[str, Any]) -> Run:
        if "names" in fields:
            runs.rename_clusters(run, fields["names"])
        if "threshold" in fields:
            runs.move_threshold(run, fields["threshold"])
        runs.retitle(run, fields.get("title", ""))
        return run


class RunList(generics.ListAPIView):
    serializer_class = RunSummarySerializer

    def get_queryset(self) -> QuerySet[Run]:
        return runs.listed_runs(get_study(self.request, self.kwargs["id"]))

    @extend_schema(request=NewRunSerializer, responses={202: RunSerializer}, parameters=[WAIT])
    def post(self, request: Request, id: UUID) -> Response:
        """Queue a run. Its inputs are frozen now."""
        study, seconds = get_study(request, id), asked_wait(request)
        run = runs.start_run(study, **validated(NewRunSerializer, request.data))
        wait_for(run, seconds)
        return Response(RunSerializer(own_run(request, run.pk)).data, status=202)


@extend_schema_view(get=extend_schema(parameters=[WAIT]))
class RunDetail(generics.RetrieveUpdateDestroyAPIView):
    """Only a run's title, its clusters' names and its threshold can change."""

    serializer_class = RunSerializer

    def get_object(self) -> Run:
        return own_run(self.request, self.kwargs["id"])

    def perform_destroy(self, run: Run) -> None:
        runs.delete_run(run)

    def retrieve(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        run = get_part(request, Run.objects.only("status", "study"), kwargs["id"])
        wait_for(run, asked_wait(request))
        return super().retrieve(request, *args, **kwargs)


class Ranking(views.APIView):
    @extend_schema(responses=RunSerializer, parameters=[WAIT])
    def get(self, request: Request, id: UUID) -> Response:
        """The latest finished ranking made with the study's own settings."""
        wait_for(rankings.newest_attempt(get_study(request, id)), asked_wait(request))
        study = get_study(request, id)
        attempt = rankings.newest_attempt(study)
        if ranking := rankings.latest(study):
            if attempt and attempt.error:
                ranking.notices.append(f"No newer ranking could be made. {attempt.error}")
            return Response(RunSerializer(ranking).data)
        raise Http404(f"No ranking has finished yet. {attempt.error if attempt else ''}".strip())


class Cancel(views.APIView):
    @extend_schema(request=None, responses=RunSerializer)
    def post(self, request: Request, id: UUID) -> Response:
        """Stop a queued or running run. One that has ended stays as it is."""
        run = own_run(request, id)
        runs.cancel_run(run)
        return Response(RunSerializer(run).data)


class Repeat(views.APIView):
    @extend_schema(request=None, responses={202: RunSerializer})
    def post(self, request: Request, id: UUID) -> Response:
        """Queue the same run on today's judgements and data, once its ranking is up to date."""
        run = own_run(request, id)
        if run.params.get("ranking"):
            wait_for(rankings.newest_attempt(run.study), LONGEST_WAIT)
        return Response(RunSerializer(runs.repeat_run(run)).data, status=202)


class Share(views.APIView):
    @extend_schema(request=None, responses=RunSerializer)
    def post(self, request: Request, id: UUID) -> Response:
        """Make a read-only link, which shows no expert, no data row and no small group."""
        run = own_run(request, id)
        sharing.set_shared(run, shared=True)
        return Response(RunSerializer(run).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: UUID) -> Response:
        sharing.set_shared(own_run(request, id), shared=False)
        return Response(status=204)


class Briefing(views.APIView):
    @extend_schema(request=None, responses=OpenApiTypes.OBJECT)
    def post(self, request: Request, id: UUID) -> Response:
        """Show an `agreement` run's criteria to the experts, from the next round on."""
        run = own_run(request, id)
        briefings.set_briefing(run, shown=True)
        return Response(run.study.briefing)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: UUID) -> Response:
        briefings.set_briefing(own_run(request, id), shown=False)
        return Response(status=204)
