from typing import Any
from uuid import UUID

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import parsers, serializers, views
from rest_framework.request import Request
from rest_framework.response import Response

from elicitation.design.values import write_value
from elicitation.importers import ImportOptions
from elicitation.importers.matrices import Block
from elicitation.importers.reading import SurveyMap
from elicitation.services import imports
from elicitation.services.access import get_study
from elicitation.services.blank_workbook import blank_workbook
from fuzzyweb.errors import Refusal
from fuzzyweb.web.rest import Strict, file_reply, validated
from fuzzyweb.web.uploads import least_file_size


class CorrectionSerializer(Strict):
    use = serializers.ChoiceField(["answers", "ignore"], required=False)
    expert = serializers.CharField(required=False, max_length=200)
    under = serializers.CharField(required=False, allow_blank=True, max_length=200)
    names = serializers.ListField(child=serializers.CharField(max_length=200), required=False)


class ImportSerializer(Strict):
    file = serializers.FileField(allow_empty_file=True, help_text="Send it several times for several files.")
    preview = serializers.BooleanField(default=False, help_text="Read it, and store nothing.")
    numbers = serializers.ChoiceField(
        ["crisp", "scale"], default="crisp", help_text="`scale` takes each to the nearest label."
    )
    transpose = serializers.BooleanField(
        default=False, help_text="The file says how far the second item outweighs the first."
    )
    sheet = serializers.CharField(required=False, help_text="Read this sheet alone.")
    expert = serializers.CharField(required=False, help_text="For a file that names nobody.")
    replies = serializers.JSONField(
        required=False, help_text='To its questions, as JSON: {"numbers": "ratios"}.'
    )
    blocks = serializers.JSONField(
        required=False,
        help_text='Corrections and further ranges, as JSON: {"B2:D4": {"use", "expert", "under", "names"}}.',
    )
    expert_column = serializers.CharField(required=False, help_text="A survey's column of names.")
    columns = serializers.JSONField(
        required=False, help_text='A survey\'s pairs, as JSON: {"header": ["a", "b"]}.'
    )
    values = serializers.JSONField(
        required=False, help_text='A survey\'s codes, as JSON: {"1": "Strong", "7": "1/Strong"}.'
    )

    def to_internal_value(self, data: Any) -> Any:
        try:
            return super().to_internal_value(data)
        except RecursionError:  # from the fields that hold JSON
            raise Refusal("The JSON is nested too deeply.") from None

    def validate_columns(self, columns: object) -> object:
        pair = serializers.ListField(child=serializers.CharField(), max_length=3)
        checked = serializers.DictField(child=pair).run_validation(columns)
        if any(len(names) == 1 for names in checked.values()):
            raise serializers.ValidationError("Give each column [a, b], [a, b, under] or [].")
        return checked

    def validate_replies(self, replies: object) -> object:
        return serializers.DictField(child=serializers.CharField()).run_validation(replies)

    def validate_blocks(self, blocks: object) -> object:
        return serializers.DictField(child=CorrectionSerializer()).run_validation(blocks)

    def validate_values(self, values: object) -> object:
        return serializers.DictField().run_validation(values)


class QuestionSerializer(serializers.Serializer):
    key = serializers.CharField()
    text = serializers.CharField()
    choices = serializers.DictField(child=serializers.CharField(), help_text="Each reply, and its words.")


class BlockSerializer(serializers.Serializer):
    range = serializers.CharField(source="key")
    use = serializers.SerializerMethodField()
    ignored_as = serializers.CharField()
    expert = serializers.CharField()
    under = serializers.CharField(allow_blank=True)
    names = serializers.ListField(child=serializers.CharField())
    weights = serializers.DictField(child=serializers.FloatField())

    def get_use(self, block: Block) -> str:
        return "answers" if block.is_used else "ignore"


class GroupWeightsSerializer(serializers.Serializer):
    under = serializers.CharField(allow_blank=True)
    weights = serializers.DictField(child=serializers.FloatField())


class ImportedSerializer(serializers.Serializer):
    experts = serializers.IntegerField(help_text="How many responses now count from this file.")
    judgements = serializers.IntegerField()
    layout = serializers.CharField(allow_blank=True)
    example = serializers.CharField(allow_blank=True, help_text="One judgement as it was understood.")
    weights = GroupWeightsSerializer(many=True, help_text="Within each group, from these answers alone.")
    notices = serializers.ListField(child=serializers.CharField())
    questions = QuestionSerializer(many=True, help_text="What must be answered in `replies` first.")
    problem = serializers.CharField(allow_blank=True, help_text="In a preview, what else stops the import.")
    blocks = BlockSerializer(many=True, help_text="The matrices that were found.")
    columns = serializers.DictField(help_text="The pair that each column of a survey was taken for.")
    values = serializers.DictField(help_text="What each of a survey's codes was taken for, or null.")


class Imports(views.APIView):
    parser_classes = [parsers.MultiPartParser]

    @extend_schema(request=ImportSerializer, responses={200: ImportedSerializer, 201: ImportedSerializer})
    def post(self, request: Request, id: UUID) -> Response:
        """Import judgements from a CSV file or workbook. Makes the criteria if there are none."""
        study = get_study(request, id)
        imports.check_size(least_file_size(request))
        options = validated(ImportSerializer, request.data)
        del options["file"]
        uploads, is_preview = imports.uploads_of(study, request.FILES.getlist("file")), options.pop("preview")
        reading = imports.read(uploads, ImportOptions(**options))
        outcome = (imports.preview if is_preview else imports.import_reading)(study, reading)
        survey = reading.survey or SurveyMap({}, {})
        guesses = {
            "experts": len(outcome.experts),
            "questions": reading.open_questions,
            "blocks": reading.blocks,
            "columns": survey.columns,
            "values": {code: answer and write_value(answer) for code, answer in survey.values.items()},
        }
        return Response(ImportedSerializer(vars(outcome) | guesses).data, status=200 if is_preview else 201)


class BlankWorkbook(views.APIView):
    @extend_schema(responses=file_reply("xlsx"))
    def get(self, request: Request, id: UUID) -> HttpResponse:
        """The study's pairs with drop-down labels, for an expert to fill in. It imports as it is."""
        return blank_workbook(get_study(request, id))
