"""New rows, through a finished run's model."""

from uuid import UUID

from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers, views
from rest_framework.request import Request
from rest_framework.response import Response

from analysis.services import predictions
from analysis.services.runs import own_run
from elicitation.models import Role
from fuzzyweb.web.rest import Strict, validated


class NewRowsSerializer(Strict):
    rows = serializers.ListField(child=serializers.DictField(), help_text="Each is {column: value}.")


class GroundSerializer(serializers.Serializer):
    number = serializers.IntegerField()
    text = serializers.CharField()
    degree = serializers.FloatField(help_text="How far the rule applies, from 0 to 1.")


class MoveSerializer(serializers.Serializer):
    number = serializers.IntegerField(allow_null=True, help_text="The rule’s, or null for unknown cells.")
    when = serializers.CharField()
    degree = serializers.FloatField(allow_null=True)
    change = serializers.FloatField()
    risk = serializers.FloatField(help_text="After this move.")


class PathSerializer(serializers.Serializer):
    of = serializers.CharField(help_text="The class whose chance this follows.")
    start = serializers.FloatField(help_text="Where no rule applies.")
    moves = MoveSerializer(many=True)


class PredictionSerializer(serializers.Serializer):
    value = serializers.JSONField(help_text="The class, or the cluster’s number.")
    memberships = serializers.DictField(child=serializers.FloatField())
    because = serializers.CharField()
    step = serializers.CharField(required=False, help_text="What settled a classifier’s decision.")
    matched = GroundSerializer(many=True, required=False)
    conflicting = GroundSerializer(many=True, required=False)
    risk = serializers.FloatField(required=False, help_text="Of the event, if there are two classes.")
    flagged = serializers.BooleanField(required=False, help_text="The risk reaches the run’s threshold.")
    not_recognised = serializers.DictField(
        child=serializers.CharField(), required=False, help_text="By column, the cells taken as unknown."
    )
    path = PathSerializer(required=False, help_text="How fuzzy rules moved the risk.")


class Predict(views.APIView):
    @extend_schema(
        request=NewRowsSerializer,
        responses=inline_serializer("Predictions", {"predictions": PredictionSerializer(many=True)}),
    )
    def post(self, request: Request, id: UUID) -> Response:
        """Assign or decide new rows. A cell that is left out counts as missing."""
        run = own_run(request, id, Role.VIEWER)
        rows = validated(NewRowsSerializer, request.data)["rows"]
        found = predictions.predict_typed(run, rows)
        return Response({"predictions": predictions.described(found)})
