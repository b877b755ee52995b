from campaign.services.writing import publish

__all__ = ["publish"]
