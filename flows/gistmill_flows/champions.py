"""Promotion, rollback and comparison, for use from Python."""

from gistmill_flows.models.comparison import compare
from gistmill_flows.models.promotion import promote, rollback

__all__ = ["compare", "promote", "rollback"]
