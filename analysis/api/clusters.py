"""What can be done with a finished run: predict for new rows, and compare."""

from uuid import UUID

from drf_spectacular.utils import OpenApiParameter, extend_schema, inline_serializer
from rest_framework import serializers, views
from rest_framework.request import Request
from rest_framework.response import Response

from analysis.kinds.clustering.compare import compare
from analysis.services import predictions
from analysis.services.runs import own_run
from fuzzyweb.errors import Refusal
from fuzzyweb.rest import Strict, validated


class NewRowsSerializer(Strict):
    rows = serializers.ListField(
        child=serializers.DictField(), help_text="Each is {column: value}."
    )


class PredictionSerializer(serializers.Serializer):
    value = serializers.JSONField(help_text="For a clustering, the cluster’s number.")
    memberships = serializers.DictField(child=serializers.FloatField())
    because = serializers.CharField()


class AgreementSerializer(serializers.Serializer):
    rows = serializers.IntegerField()
    same = serializers.FloatField(help_text="The share of rows that stay together.")
    ari = serializers.FloatField()
    nmi = serializers.FloatField()
    table = serializers.ListField(child=serializers.ListField(child=serializers.IntegerField()))


class Predict(views.APIView):
    @extend_schema(
        request=NewRowsSerializer,
        responses=inline_serializer(
            "Predictions", {"predictions": PredictionSerializer(many=True)}
        ),
    )
    def post(self, request: Request, id: UUID) -> Response:
        """Assign new rows. A cell that is left out counts as missing."""
        run = own_run(request, id)
        rows = validated(NewRowsSerializer, request.data)["rows"]
        return Response({"predictions": predictions.predict_rows(run, rows)})


class Compare(views.APIView):
    @extend_schema(
        parameters=[OpenApiParameter("with", UUID, required=True)], responses=AgreementSerializer
    )
    def get(self, request: Request, id: UUID) -> Response:
        """How far this clustering agrees with another of the same dataset."""
        run = own_run(request, id)
        try:
            other = UUID(request.query_params.get("with", ""))
        except ValueError:
            raise Refusal("Give the id of the run to compare with.", "with") from None
        return Response(compare(run, own_run(request, other)))
