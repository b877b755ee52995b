"""Facts as rows."""
