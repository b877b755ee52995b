"""The catalogue as rows."""
