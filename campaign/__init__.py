"""Accounts, campaigns, members, invites, game sessions, access and live signals."""
