"""The catalogue, character sheets, the points ledger and approvals."""
