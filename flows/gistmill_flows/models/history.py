"""A name's history: the moves of its champion, and the receipts of `forget`."""

from typing import Any

from gistmill_flows.data.forgotten.notes import ForgottenNotes, Receipt
from gistmill_flows.data.labels.sharing import share_notes
from gistmill_flows.workspace import Workspace
from gistmill_flows.workspace.settings import NAME
from gistmill_registry.champion.moves import reconcile_history
from gistmill_registry.versions.models import Models


def history_rows(workspace: Workspace, name: str) -> list[dict[str, Any]]:
    """Oldest first. A name that has only labels may have receipts too."""
    store, notes, receipts = workspace.ensure_store(), ForgottenNotes(workspace, name), []
    if NAME.fullmatch(name):
        share_notes(notes)
        receipts = [*map(_as_row, notes.read(Receipt))]
    has_moves = not receipts or Models(store).find(name)
    moves = reconcile_history(store, name).moves if has_moves else []
    rows = [move.to_json() for move in moves]
    # Moves keep their own order, since clocks differ between machines.
    for receipt in sorted(receipts, key=lambda row: row["when"]):
        rows.insert(sum(row["when"] <= receipt["when"] for row in rows), receipt)
    return rows


def _as_row(receipt: Receipt) -> dict[str, Any]:
    seen = ", ".join(map(str, receipt.models)) or "none"
    reason = f"Forgot {', '.join(receipt.ids)}. Versions trained on a forgotten record: {seen}."
    move = {"action": "forget", "from": None, "to": None, "reason": reason, "done": True}
    return move | vars(receipt)
