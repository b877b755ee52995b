from campaign.models.accounts import PasswordReset, SignInTry, User
from campaign.models.campaigns import Campaign, CampaignRow, Deletion
from campaign.models.members import Invite, Member, Receipt
from campaign.models.sessions import GameSession

__all__ = [
    "Campaign",
    "CampaignRow",
    "Deletion",
    "GameSession",
    "Invite",
    "Member",
    "PasswordReset",
    "Receipt",
    "SignInTry",
    "User",
]
