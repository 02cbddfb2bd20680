from dataclasses import fields
from typing import Any
from uuid import UUID

from django.http.response import HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, views
from rest_framework.request import Request
from rest_framework.response import Response

from analysis.kinds import report_of
from analysis.kinds.kind import View
from analysis.reports.blocks import Block, Table
from analysis.services import downloads
from analysis.services.runs import own_run
from fuzzyweb.web.rest import file_reply, validated

BLOCKS = {200: {"type": "array", "items": {"type": "object"}}}


class ViewSerializer(serializers.Serializer):
    pseudonyms = serializers.BooleanField(default=False, help_text="Hide the experts’ names.")
    steps = serializers.CharField(
        default="", help_text="An expert’s name: their worked steps, instead of the ranking."
    )


def _view(request: Request) -> View:
    return View(**validated(ViewSerializer, request.query_params))


class Rows(views.APIView):
    @extend_schema(responses=file_reply("csv"))
    def get(self, request: Request, id: UUID) -> HttpResponseBase:
        """The data with the results beside each row; for a ranking, its drawn weights."""
        return downloads.rows_file(own_run(request, id))


class Blocks(views.APIView):
    @extend_schema(responses=BLOCKS, parameters=[ViewSerializer], operation_id="runs_blocks")
    def get(self, request: Request, id: UUID) -> Response:
        """The report's blocks in order: its finding in words, tables, charts and method."""
        return Response(list(map(_plain, report_of(own_run(request, id), _view(request)))))


class ReportFile(views.APIView):
    @extend_schema(responses=file_reply("pdf", "xlsx"), parameters=[ViewSerializer])
    def get(self, request: Request, id: UUID, extension: str) -> HttpResponseBase:
        """The whole report, as `pdf` or `xlsx`."""
        return downloads.report_file(own_run(request, id), _view(request), extension)


class BlockFile(views.APIView):
    @extend_schema(
        responses=file_reply("csv", "tex", "xlsx", "svg", "png"),
        parameters=[ViewSerializer],
        operation_id="runs_block",
    )
    def get(self, request: Request, id: UUID, slug: str, extension: str) -> HttpResponseBase:
        """A table as `csv`, `tex` or `xlsx`, or a chart as `svg` or `png`, by its block's slug."""
        return downloads.block_file(own_run(request, id), _view(request), slug, extension)


def _plain(block: Block) -> dict[str, Any]:
    block = block.for_spreadsheets() if isinstance(block, Table) else block
    hidden = ("design", "figures", "folded", "listed", "private", "most", "page")
    parts = {f.name: getattr(block, f.name) for f in fields(block) if f.name not in hidden}
    if isinstance(block, Table):
        parts["columns"] = block.header
    return {"block": block.kind, **parts}
