"""Runs things: Prefect's server, flows and work pools, child processes, and the webhook."""
