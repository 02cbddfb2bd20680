"""A finished run's rules, and the rows behind them."""

from typing import Any
from uuid import UUID

from django.http.response import HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers, views
from rest_framework.request import Request
from rest_framework.response import Response

from analysis.services import rules
from analysis.services.runs import own_run
from fuzzyweb.web.rest import file_reply, validated


class RuleSerializer(serializers.Serializer):
    """With the measures of the run's kind."""

    number = serializers.IntegerField()
    text = serializers.CharField()
    then = serializers.CharField()
    support = serializers.FloatField()


class RuleList(generics.GenericAPIView):
    @extend_schema(
        parameters=[rules.RuleQuery], responses=RuleSerializer(many=True), operation_id="runs_rules"
    )
    def get(self, request: Request, id: UUID) -> Response:
        """The rules, filtered and sorted."""
        found: Any = rules.find_rules(own_run(request, id), request.query_params)
        return self.get_paginated_response(self.paginate_queryset(found))


class RulesFile(views.APIView):
    @extend_schema(
        parameters=[rules.RuleQuery], responses=file_reply("csv", "xlsx"), operation_id="runs_rules_file"
    )
    def get(self, request: Request, id: UUID, extension: str) -> HttpResponseBase:
        """The same, as `csv` or `xlsx`."""
        return rules.rules_file(own_run(request, id), request.query_params, extension)


class Direction(serializers.Serializer):
    inverse = serializers.BooleanField(default=False, help_text="The rows of the rule’s class instead.")


class RuleRows(views.APIView):
    @extend_schema(parameters=[Direction], responses=file_reply("csv"), operation_id="runs_rule_rows")
    def get(self, request: Request, id: UUID, number: int) -> HttpResponseBase:
        """The rows that a rule matches, and whether it holds for each."""
        return rules.rows_file(own_run(request, id), number, **validated(Direction, request.query_params))
