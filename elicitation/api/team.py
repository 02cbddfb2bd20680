from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from elicitation.models import Change, Member, Role
from elicitation.services import team
from elicitation.services.access import get_part, get_study
from fuzzyweb.web.rest import Strict, validated


class LinkChoice(serializers.Serializer):
    keep_links = serializers.BooleanField(
        default=False,
        help_text="By default, an editor’s removal or demotion renews every link that they saw.",
    )


def _link_choice(request: Request) -> dict[str, bool]:
    return validated(LinkChoice, request.query_params)


class MemberSerializer(Strict, serializers.ModelSerializer):
    username = serializers.CharField(
        source="user", read_only=True, allow_null=True, help_text="Null until they accept."
    )
    link = serializers.CharField(read_only=True, required=False, help_text="Given only once.")
    sent = serializers.BooleanField(read_only=True, required=False, help_text="By e-mail.")

    class Meta:
        model = Member
        fields = ["id", "role", "email", "username", "invited_at", "link", "sent"]
        read_only_fields = ["invited_at"]

    def update(self, member: Member, fields: dict[str, Any]) -> Member:
        if "role" in fields:
            team.change_role(member, fields["role"], **_link_choice(self.context["request"]))
        return member


class MemberList(generics.ListAPIView):
    serializer_class = MemberSerializer

    def get_queryset(self) -> QuerySet[Member]:
        return get_study(self.request, self.kwargs["id"]).members.select_related("user")

    @extend_schema(responses={201: MemberSerializer})
    def post(self, request: Request, id: UUID) -> Response:
        """Invite a colleague. Only the owner can."""
        study = get_study(request, id, Role.OWNER)
        member, link, sent = team.invite(study, **validated(MemberSerializer, request.data))
        return Response(dict(MemberSerializer(member).data, link=link, sent=sent), status=201)


@extend_schema_view(**dict.fromkeys(["put", "patch", "delete"], extend_schema(parameters=[LinkChoice])))
class MemberDetail(generics.RetrieveUpdateDestroyAPIView):
    """The owner changes a colleague's role, removes them, or withdraws an invitation."""

    serializer_class = MemberSerializer

    def get_object(self) -> Member:
        return get_part(self.request, Member.objects.all(), self.kwargs["id"], Role.OWNER)

    def perform_destroy(self, member: Member) -> None:
        team.remove(member, **_link_choice(self.request))


class ChangeSerializer(serializers.ModelSerializer):
    class Meta:
        model = Change
        fields = ["at", "who", "what"]


class ChangeList(generics.ListAPIView):
    """Who changed what, the latest first."""

    serializer_class = ChangeSerializer

    def get_queryset(self) -> QuerySet[Change]:
        return get_study(self.request, self.kwargs["id"]).changes.all()
