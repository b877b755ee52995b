from campaign.models.accounts import User
from campaign.models.campaigns import Campaign, CampaignRow
from campaign.models.members import Invite, Member, Receipt
from campaign.models.sessions import GameSession

__all__ = ["Campaign", "CampaignRow", "GameSession", "Invite", "Member", "Receipt", "User"]
