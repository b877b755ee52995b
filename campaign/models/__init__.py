from campaign.models.accounts import PasswordReset, SignInTry, User
from campaign.models.acts import Act, Notice, act_field
from campaign.models.bulk_signal import SignallingQuerySet
from campaign.models.campaigns import Campaign, CampaignRow, Deletion, GameSession, ImportedSize
from campaign.models.events import Event, Unread
from campaign.models.members import (
    EVERYONE,
    GMS,
    Audience,
    Departure,
    Invite,
    Member,
    Receipt,
    new_invite_token,
)
from campaign.models.pictures import Cover, Picture
from campaign.models.searchable import (
    PlayersSearchTextField,
    Searchable,
    SearchableQuerySet,
    SearchTextField,
)

__all__ = [
    "EVERYONE",
    "GMS",
    "Act",
    "Audience",
    "Campaign",
    "CampaignRow",
    "Cover",
    "Deletion",
    "Departure",
    "Event",
    "GameSession",
    "ImportedSize",
    "Invite",
    "Member",
    "Notice",
    "PasswordReset",
    "Picture",
    "PlayersSearchTextField",
    "Receipt",
    "SearchTextField",
    "Searchable",
    "SearchableQuerySet",
    "SignInTry",
    "SignallingQuerySet",
    "Unread",
    "User",
    "act_field",
    "new_invite_token",
]
