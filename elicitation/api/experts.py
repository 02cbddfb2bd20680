from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers, views
from rest_framework.request import Request
from rest_framework.response import Response

from elicitation.api.fields import ValueField
from elicitation.asking.questionnaire import questionnaires
from elicitation.models import Consent, Expert, Mailing
from elicitation.services import experts, mail, responses, standing
from elicitation.services.access import get_part, get_study
from fuzzyweb.errors import Refusal
from fuzzyweb.web.rest import Number, Strict, validated


class ConsentSerializer(serializers.ModelSerializer):
    class Meta:
        model = Consent
        fields = ["text", "given_at"]


class ExpertSerializer(Strict, serializers.ModelSerializer):
    weight = Number(required=False)
    link = serializers.CharField(read_only=True, allow_null=True)
    consents = ConsentSerializer(many=True, read_only=True)
    status = serializers.CharField(
        source="standing.status", read_only=True, help_text="invited, started or finished"
    )
    lacks = serializers.ListField(
        source="standing.lacks",
        child=serializers.CharField(),
        read_only=True,
        help_text="The parts that are still open, although they have submitted.",
    )
    answered = serializers.IntegerField(source="standing.answered", read_only=True)
    cr = serializers.FloatField(source="standing.cr", read_only=True, allow_null=True)
    comment = serializers.CharField(source="standing.comment", read_only=True)

    class Meta:
        model = Expert
        fields = [
            *("id", "study", "name", "email", "weight", "group", "excluded", "link"),
            *("status", "lacks", "answered", "cr", "comment", "consents", "invited_at", "reminded_at"),
        ]
        read_only_fields = ["study", "invited_at", "reminded_at"]
        validators: list[Any] = []  # the service checks names, ignoring case

    def to_representation(self, expert: Any) -> dict[str, Any]:
        known = self.context.get("standings") or standing.standings(expert.study, [expert])
        expert.standing = known[expert.pk]
        return super().to_representation(expert)

    def update(self, expert: Expert, fields: dict[str, Any]) -> Expert:
        experts.update_expert(expert, **fields)
        return expert


class ExpertList(generics.ListCreateAPIView):
    serializer_class = ExpertSerializer

    def get_queryset(self) -> QuerySet[Expert]:
        return get_study(self.request, self.kwargs["id"]).experts.prefetch_related("consents")

    def list(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        page = self.paginate_queryset(self.get_queryset()) or []
        context = {"standings": standing.standings(page[0].study, page) if page else {}}
        return self.get_paginated_response(ExpertSerializer(page, many=True, context=context).data)

    def create(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        study = get_study(request, kwargs["id"])
        [expert] = experts.add_experts(study, [validated(ExpertSerializer, request.data)])
        return Response(ExpertSerializer(expert).data, status=201)


class ExpertDetail(generics.RetrieveUpdateDestroyAPIView):
    """Deleting erases the expert, and computes all that rested on their answers again."""

    serializer_class = ExpertSerializer

    def get_object(self) -> Expert:
        return get_part(self.request, Expert.objects.all(), self.kwargs["id"])

    def perform_destroy(self, expert: Expert) -> None:
        experts.erase_expert(expert)


class ExpertLink(views.APIView):
    @extend_schema(request=None, responses=ExpertSerializer)
    def post(self, request: Request, id: UUID) -> Response:
        """Renew the private link. The old one stops working."""
        expert = get_part(request, Expert.objects.all(), id)
        experts.set_link(expert, enabled=True)
        return Response(ExpertSerializer(expert).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: UUID) -> Response:
        """Revoke the private link. The answers stay."""
        experts.set_link(get_part(request, Expert.objects.all(), id), enabled=False)
        return Response(status=204)


class JudgementSerializer(Strict):
    a = serializers.CharField()
    b = serializers.CharField()
    value = ValueField(help_text="How far a outweighs b: a label, a number or [l, m, u].")
    under = serializers.CharField(
        required=False,
        allow_blank=True,
        allow_null=True,
        help_text="The leaf criterion, when a and b are alternatives.",
    )
    label = serializers.CharField(read_only=True)  # type: ignore[assignment]
    first_value = ValueField(read_only=True, allow_null=True, help_text="Before it was revised.")
    comment = serializers.CharField(read_only=True)


class Judgements(views.APIView):
    @extend_schema(responses=JudgementSerializer(many=True))
    def get(self, request: Request, id: UUID) -> Response:
        """This round's answers, with the weightier item as `a`."""
        expert = get_part(request, Expert.objects.all(), id)
        paper = questionnaires(expert.study, [expert.pk]).get(expert.pk)
        return Response(
            [
                {
                    "a": given.pair.a.name,
                    "b": given.pair.b.name,
                    "value": given.answer.value,
                    "under": given.under,
                    "label": given.answer.label,
                    "first_value": given.first and given.first.value,
                    "comment": given.comment,
                }
                for given in (standing.given_answers(paper) if paper else [])
            ]
        )

    @extend_schema(request=JudgementSerializer(many=True), responses=JudgementSerializer(many=True))
    def put(self, request: Request, id: UUID) -> Response:
        """Store a whole submitted response. A group with no judgement in it counts as skipped."""
        expert = get_part(request, Expert.objects.all(), id)
        if not isinstance(request.data, list):
            raise Refusal("Send a list of {a, b, value}.", "judgements")
        responses.replace_response(expert, validated(JudgementSerializer, request.data, many=True))
        return self.get(request, id)


class MailingSerializer(Strict, serializers.ModelSerializer):
    class Meta:
        model = Mailing
        read_only_fields = ["id", "status", "progress", "sent", "error", "notices", "created_at"]
        fields = ["kind", *read_only_fields]


class MailingList(generics.ListAPIView):
    serializer_class = MailingSerializer

    def get_queryset(self) -> QuerySet[Mailing]:
        return get_study(self.request, self.kwargs["id"]).mailings.all()

    @extend_schema(responses={202: MailingSerializer})
    def post(self, request: Request, id: UUID) -> Response:
        """E-mail invitations to those who have had none, or reminders to those not finished."""
        study = get_study(request, id)
        mailing = mail.start_mailing(study, **validated(MailingSerializer, request.data))
        return Response(MailingSerializer(mailing).data, status=202)
