"""Limits on what people type, set well above real use. docs/hosting.md lists them."""

NAME = 100
LINE = 300
TEXT = 10_000
POINTS = 1_000_000_000
