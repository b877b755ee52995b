"""Gempunks: d6 + bonus."""
