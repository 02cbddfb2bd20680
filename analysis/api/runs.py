from dataclasses import fields
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.http import Http404
from django.http.response import HttpResponseBase
from drf_spectacular.utils import (
    PolymorphicProxySerializer,
    extend_schema,
    extend_schema_field,
    extend_schema_view,
)
from rest_framework import generics, serializers, views
from rest_framework.request import Request
from rest_framework.response import Response

from analysis.api.waiting import WAIT, wait_if_asked
from analysis.kinds import KINDS, report_of
from analysis.models import Run
from analysis.reports.blocks import Block, Table
from analysis.services import downloads, rankings, runs
from elicitation.services.access import get_part, get_study
from fuzzyweb.jobs.queues import cancel
from fuzzyweb.rest import Strict, file_reply, validated


@extend_schema_field(
    PolymorphicProxySerializer("Params", [kind.params for kind in KINDS.values()], None)
)
class ParamsField(serializers.DictField):
    """Checked by the serializer of the run's kind."""


class NewRunSerializer(Strict):
    kind = serializers.ChoiceField(list(KINDS))
    params = ParamsField(default=dict)
    title = serializers.CharField(default="", max_length=200)


class RunSummarySerializer(Strict, serializers.ModelSerializer):
    outdated = serializers.BooleanField(
        read_only=True, help_text="The judgements or the data have changed since."
    )

    class Meta:
        model = Run
        read_only_fields = [
            *("id", "study", "kind", "params", "status", "progress", "step", "error", "notices"),
            *("automatic", "version", "created_at", "finished_at"),
        ]
        fields = ["title", *read_only_fields, "outdated"]


class RunSerializer(RunSummarySerializer):
    class Meta(RunSummarySerializer.Meta):
        read_only_fields = [*RunSummarySerializer.Meta.read_only_fields, "result"]
        fields = [*RunSummarySerializer.Meta.fields, "result"]

    def update(self, run: Run, fields: dict[str, Any]) -> Run:
        runs.retitle(run, fields.get("title", ""))
        return run


def _run(request: Request, id: UUID) -> Run:
    return get_part(request, Run.objects.defer("inputs"), id)


class RunList(generics.ListAPIView):
    serializer_class = RunSummarySerializer

    def get_queryset(self) -> QuerySet[Run]:
        return runs.listed_runs(get_study(self.request, self.kwargs["id"]))

    @extend_schema(request=NewRunSerializer, responses={202: RunSerializer}, parameters=[WAIT])
    def post(self, request: Request, id: UUID) -> Response:
        """Queue a run. Its inputs are frozen now."""
        study = get_study(request, id)
        run = runs.start_run(study, **validated(NewRunSerializer, request.data))
        wait_if_asked(request, run)
        return Response(RunSerializer(_run(request, run.pk)).data, status=202)


@extend_schema_view(get=extend_schema(parameters=[WAIT]))
class RunDetail(generics.RetrieveUpdateDestroyAPIView):
    """Only a run's title can change."""

    serializer_class = RunSerializer

    def get_object(self) -> Run:
        return _run(self.request, self.kwargs["id"])

    def retrieve(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        wait_if_asked(request, get_part(request, Run.objects.only("status", "study"), kwargs["id"]))
        return super().retrieve(request, *args, **kwargs)


class Ranking(views.APIView):
    @extend_schema(responses=RunSerializer, parameters=[WAIT])
    def get(self, request: Request, id: UUID) -> Response:
        """The latest finished ranking made with the study's own settings."""
        wait_if_asked(request, rankings.newest_attempt(get_study(request, id)))
        study = get_study(request, id)
        if ranking := rankings.latest(study):
            return Response(RunSerializer(ranking).data)
        attempt = rankings.newest_attempt(study)
        raise Http404(f"No ranking has finished yet. {attempt.error if attempt else ''}".strip())


class Cancel(views.APIView):
    @extend_schema(request=None, responses=RunSerializer)
    def post(self, request: Request, id: UUID) -> Response:
        """Stop a queued or running run. One that has ended stays as it is."""
        run = _run(request, id)
        cancel(run)
        return Response(RunSerializer(run).data)


class Repeat(views.APIView):
    @extend_schema(request=None, responses={202: RunSerializer})
    def post(self, request: Request, id: UUID) -> Response:
        """Queue the same run on today's judgements and data."""
        return Response(RunSerializer(runs.repeat_run(_run(request, id))).data, status=202)


class Rows(views.APIView):
    @extend_schema(responses=file_reply("csv"))
    def get(self, request: Request, id: UUID) -> HttpResponseBase:
        """The data, with the run's results beside each row."""
        return downloads.rows_file(_run(request, id))


class Report(views.APIView):
    @extend_schema(responses={200: {"type": "array", "items": {"type": "object"}}})
    def get(self, request: Request, id: UUID) -> Response:
        """The report's blocks in order: its finding in words, tables, charts and method."""
        return Response([_plain(block) for block in report_of(_run(request, id))])


class BlockFile(views.APIView):
    @extend_schema(responses=file_reply("csv", "xlsx", "svg", "png"), operation_id="runs_block")
    def get(self, request: Request, id: UUID, slug: str, extension: str) -> HttpResponseBase:
        """A table as `csv` or `xlsx`, or a chart as `svg` or `png`. The report gives the slugs."""
        return downloads.block_file(_run(request, id), slug, extension)


def _plain(block: Block) -> dict[str, Any]:
    parts = {f.name: getattr(block, f.name) for f in fields(block) if f.name != "design"}
    if isinstance(block, Table):
        parts["columns"] = block.header
    return {"block": type(block).__name__.lower(), **parts}
