"""A campaign closes at once, then goes in short batches so that other tables can play on."""

from graphlib import TopologicalSorter

from django.apps import apps
from django.utils import timezone

from campaign.models import Campaign, CampaignRow, Deletion, Picture
from campaign.services import live
from campaign.services.writing import writing

ROWS_PER_BATCH = 250
PICTURES_PER_BATCH = 1  # each can be several megabytes


def delete_campaign(campaign: Campaign) -> None:
    with writing(campaign) as transaction:
        Deletion.objects.get_or_create(campaign=campaign)
        campaign.invites.all().delete()
        for member in campaign.members.exclude(user=None):
            live.disconnect(member)
        campaign.members.update(user=None)
        transaction.afterwards.append(lambda: _purge(campaign))


def finish_deletions() -> None:
    for deletion in Deletion.objects.filter(due_at__lte=timezone.now()).select_related("campaign"):
        _purge(deletion.campaign)


def _purge(campaign: Campaign) -> None:
    for model in _dependants_first():
        rows = model._base_manager.order_by()
        ids = rows.filter(campaign=campaign).values_list("id", flat=True)
        size = PICTURES_PER_BATCH if model is Picture else ROWS_PER_BATCH
        while batch := list(ids[:size]):
            with writing(campaign):
                rows.filter(id__in=batch).delete()
    with writing(campaign):
        Campaign.objects.filter(id=campaign.id).delete()


def _dependants_first() -> list[type[CampaignRow]]:
    models = [model for model in apps.get_models() if issubclass(model, CampaignRow)]
    dependants = {
        model: [other for other in models if other is not model and _points_at(other, model)]
        for model in models
    }
    return list(TopologicalSorter(dependants).static_order())


def _points_at(model: type[CampaignRow], target: type[CampaignRow]) -> bool:
    return any(field.related_model is target for field in model._meta.fields)
