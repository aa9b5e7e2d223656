"""The batch scoring flow."""
