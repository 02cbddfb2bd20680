from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers, views
from rest_framework.request import Request
from rest_framework.response import Response

from analysis.api.runs import RunSummarySerializer
from analysis.services.sharing import live_links
from elicitation.api.team import MemberSerializer
from elicitation.models import Role
from elicitation.services.access import get_study


class LiveLinksSerializer(serializers.Serializer):
    reports = RunSummarySerializer(many=True, help_text="The runs that have a shared link.")
    open_link = serializers.CharField(allow_null=True)
    experts = serializers.IntegerField(help_text="How many have a private link. `experts/` lists them.")
    invitations = MemberSerializer(many=True, help_text="Those that can still be accepted.")


class Links(views.APIView):
    @extend_schema(responses=LiveLinksSerializer)
    def get(self, request: Request, id: UUID) -> Response:
        """Every link that leads into the study."""
        return Response(LiveLinksSerializer(live_links(get_study(request, id, Role.EDITOR))).data)
