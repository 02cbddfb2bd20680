"""What this app does when something happens elsewhere.

Services are imported when needed, so that commands such as `token` do not load NumPy and friends.
"""

from typing import Any

from django.db.models.signals import post_delete
from django.dispatch import receiver

from analysis import storage
from analysis.models import Dataset, Run
from elicitation.models import Expert, Study
from elicitation.signals import expert_erased, links_renewed, panel_changed
from fuzzyweb.jobs.models import deleted_meanwhile, discarded
from fuzzyweb.serving.signals import swept, web_started, worker_starting


@receiver(panel_changed)
def rank_again(study: Study, **details: Any) -> None:
    from analysis.services import rankings

    rankings.schedule(study)


@receiver(expert_erased)
def erase_from_runs(expert: Expert, **details: Any) -> None:
    from analysis.services import erasure

    erasure.erase_from_runs(expert)


@receiver(links_renewed)
def renew_shared_links(study: Study, **details: Any) -> None:
    from analysis.services import sharing

    sharing.renew_shared_links(study)


@receiver(discarded, sender=Run)
def remove_discarded_rows(fields: dict[str, Any], **details: Any) -> None:
    storage.remove_file_after_commit(fields.get("rows", ""))


@receiver(swept)
def prune_rankings(**details: Any) -> None:
    from analysis.services import rankings

    rankings.prune()


@receiver([post_delete, deleted_meanwhile], sender=Dataset)
@receiver([post_delete, deleted_meanwhile], sender=Run)
def remove_files(instance: Dataset | Run, **details: Any) -> None:
    storage.remove_after_commit(instance.folder)


@receiver(post_delete, sender=Dataset)
def remove_comparisons(instance: Dataset, **details: Any) -> None:
    """Those that had it as a further dataset, which no foreign key tells."""
    comparisons = Run.objects.filter(study=instance.study_id, kind="comparison")
    comparisons.filter(params__datasets__icontains=str(instance.pk)).delete()


@receiver(post_delete, sender=Run)
def withdraw_briefing(instance: Run, **details: Any) -> None:
    from elicitation.services import rounds

    if instance.kind == "agreement":
        rounds.withdraw_briefing(instance.study_id, str(instance.pk))


@receiver(web_started)
def warm_up_charts(**details: Any) -> None:
    from analysis.reports import drawing

    drawing.warm_up()


@receiver(worker_starting)
def warm_up_kernels(queue: str, **details: Any) -> None:
    """So that no run waits for a compiler."""
    if queue == "analyses":
        from analysis import methods

        methods.warm_up()
