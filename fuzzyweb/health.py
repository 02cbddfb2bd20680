from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, JsonResponse

from fuzzyweb.jobs.queues import broker_is_up, unserved_queues


@login_not_required
def report(request: HttpRequest) -> JsonResponse:
    """200 whenever the database answers, since experts can go on answering without the rest."""
    unserved = unserved_queues()
    return JsonResponse(
        {
            "database": "ok",
            "broker": "ok" if broker_is_up() else "down",
            "worker": "down" if unserved else "ok",
            "queues_without_worker": unserved,
        }
    )
