from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import generics, parsers, serializers, views
from rest_framework.request import Request
from rest_framework.response import Response

from analysis.api.waiting import WAIT, asked_wait
from analysis.methods.terms import SHAPES
from analysis.methods.terms.propose import NAMES
from analysis.models import Dataset
from analysis.models.dataset import ROLES, TYPES
from analysis.services import columns, datasets
from elicitation.services.access import get_part, get_study
from fuzzyweb.jobs.queues import wait_for
from fuzzyweb.tables.limits import check_bytes
from fuzzyweb.web.rest import Number, Strict, validated
from fuzzyweb.web.uploads import least_file_size

UNSET: dict[str, Any] = {"required": False, "allow_null": True}


class ReadingSerializer(Strict):
    """How to read the file. What is left out is detected."""

    encoding = serializers.CharField(**UNSET)
    delimiter = serializers.CharField(**UNSET, trim_whitespace=False)
    sheet = serializers.CharField(**UNSET)
    header_row = serializers.IntegerField(**UNSET, min_value=0, help_text="0 if there is none.")
    decimal = serializers.CharField(**UNSET, help_text="A point or a comma.")
    na_is_missing = serializers.BooleanField(**UNSET)


class UploadSerializer(ReadingSerializer):
    file = serializers.FileField(allow_empty_file=True)
    name = serializers.CharField(required=False, max_length=200)


class TermSerializer(Strict):
    name = serializers.CharField(max_length=60)
    shape = serializers.ChoiceField(list(SHAPES))
    params = serializers.ListField(
        child=Number(), help_text="; ".join(f"{s}: {', '.join(p)}" for s, p in SHAPES.items())
    )

    def validate(self, term: dict[str, Any]) -> dict[str, Any]:
        if len(term) < len(self.fields):  # which a PATCH would otherwise let through
            raise serializers.ValidationError("A term has a name, a shape and params.")
        return term


class ProposalSerializer(serializers.Serializer):
    column = serializers.CharField()
    shape = serializers.ChoiceField(list(SHAPES), default="gaussian")
    names = serializers.CharField(default=",".join(NAMES), help_text="Lowest first, with commas.")


class ColumnSerializer(Strict):
    name = serializers.CharField()
    type = serializers.ChoiceField(list(TYPES), required=False)
    role = serializers.ChoiceField(list(ROLES), required=False)
    criterion = serializers.CharField(**UNSET, allow_blank=True)
    levels = serializers.ListField(
        child=serializers.CharField(), required=False, help_text="An ordinal’s order, lowest first."
    )
    terms = TermSerializer(many=True, required=False, help_text="A fuzzy column’s; proposed if absent.")
    missing_codes = serializers.ListField(child=serializers.CharField(), required=False, max_length=20)
    log = serializers.BooleanField(required=False, help_text="Models take a number’s logarithm.")
    suggested_criterion = serializers.CharField(
        read_only=True, allow_null=True, help_text="One of a like name."
    )
    description = serializers.CharField(read_only=True, required=False, help_text="As the file gives it.")
    profile = serializers.DictField(read_only=True)
    missing = serializers.IntegerField(read_only=True)
    distinct = serializers.IntegerField(read_only=True)
    examples = serializers.ListField(child=serializers.CharField(), read_only=True)


class DatasetSerializer(Strict, serializers.ModelSerializer):
    columns = ColumnSerializer(many=True, required=False, help_text="Changes those named.")
    reading = ReadingSerializer(required=False, help_text="Setting it reads the file again.")

    class Meta:
        model = Dataset
        read_only_fields = [
            *("id", "study", "status", "progress", "error", "notices"),
            *("rows", "size", "sheets", "created_at"),
        ]
        fields = ["name", *read_only_fields, "reading", "columns"]

    def to_representation(self, dataset: Dataset) -> dict[str, Any]:
        described = ColumnSerializer(columns.described_columns(dataset), many=True)
        return super().to_representation(dataset) | {"columns": described.data}

    def validate_columns(self, changes: list[dict[str, Any]]) -> list[dict[str, Any]]:
        if not all("name" in change for change in changes):
            raise serializers.ValidationError("Each change needs the column’s name.")
        return changes

    def update(self, dataset: Dataset, fields: dict[str, Any]) -> Dataset:
        if "reading" in fields:
            datasets.read_again(dataset, fields["reading"])
        if "columns" in fields:
            datasets.check_ready(dataset)
            columns.change_columns(dataset, fields["columns"])
        if "name" in fields:
            datasets.rename(dataset, fields["name"])
        return dataset


class DatasetList(generics.ListAPIView):
    serializer_class = DatasetSerializer
    parser_classes = [parsers.MultiPartParser]

    def get_queryset(self) -> QuerySet[Dataset]:
        return get_study(self.request, self.kwargs["id"]).datasets.all()

    @extend_schema(
        request=UploadSerializer,
        responses={201: DatasetSerializer, 202: DatasetSerializer},
        parameters=[WAIT],
    )
    def post(self, request: Request, id: UUID) -> Response:
        """Upload a CSV file or workbook. Up to 20 MB it is read at once; beyond, by the worker."""
        study, seconds = get_study(request, id), asked_wait(request)
        check_bytes(least_file_size(request), "The file is")
        options = validated(UploadSerializer, request.data)
        dataset = datasets.add_dataset(study, options.pop("file"), options.pop("name", ""), options)
        status = 202 if dataset.pending else 201
        wait_for(dataset, seconds)
        dataset.refresh_from_db()
        return Response(DatasetSerializer(dataset).data, status=status)


@extend_schema_view(get=extend_schema(parameters=[WAIT]))
class DatasetDetail(generics.RetrieveUpdateDestroyAPIView):
    """Deleting a dataset deletes the runs made from it."""

    serializer_class = DatasetSerializer

    def get_object(self) -> Dataset:
        return get_part(self.request, Dataset.objects.all(), self.kwargs["id"])

    def perform_destroy(self, dataset: Dataset) -> None:
        datasets.delete_dataset(dataset)

    def retrieve(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        wait_for(self.get_object(), asked_wait(request))
        return super().retrieve(request, *args, **kwargs)


class Terms(views.APIView):
    @extend_schema(parameters=[ProposalSerializer], responses=TermSerializer(many=True))
    def get(self, request: Request, id: UUID) -> Response:
        """Terms that suit a column’s cells, to be edited and saved as its `terms`."""
        dataset = get_part(request, Dataset.objects.all(), id)
        asked = validated(ProposalSerializer, request.query_params)
        column = columns.find_column(dataset, asked["column"], "column")
        names = [name.strip() for name in asked["names"].split(",")]
        terms = columns.proposed_terms(dataset, column, asked["shape"], names)
        return Response(list(map(vars, terms)))
