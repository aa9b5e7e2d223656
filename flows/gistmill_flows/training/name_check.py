"""Keeps an unrelated corpus from taking over a model just because its file has the same name."""

from gistmill.corpus import SPLITS, read_corpus
from gistmill.errors import GistmillError
from gistmill_flows.models.latest_data import check_out_latest_dataset
from gistmill_flows.training.request import RetrainRequest
from gistmill_registry.store.connection import Store
from gistmill_registry.versions.models import Models


def check_name(request: RetrainRequest, store: Store) -> None:
    """Refuses another project's name, or a guessed name whose data shares no text with ours."""
    workspace, name, dataset = request.workspace, request.name, request.dataset
    Models(store).check_ours(name)
    if not request.name_is_guessed:
        return
    if not (earlier := check_out_latest_dataset(workspace, store, name)):
        return
    known = {record.text_key for split in SPLITS for record in earlier.stream(split)}
    entries = read_corpus(workspace.root / dataset.corpus, dataset.read_options)
    if not any(entry.record and entry.record.text_key in known for entry in entries):
        raise GistmillError(
            f"The model {name} was trained on {earlier.info().corpus}, which shares no text with "
            f"{dataset.corpus}. Give the new corpus a name of its own with --name, or take the "
            f"model over with --name {name}."
        )
