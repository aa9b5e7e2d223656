"""The workspace's folder, settings and locks, the servers that it uses, and the code's version."""

from gistmill_flows.workspace.folder import Workspace

__all__ = ["Workspace"]
