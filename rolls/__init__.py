"""Checks, calls, facts, deceptions, the table, history and statistics."""
