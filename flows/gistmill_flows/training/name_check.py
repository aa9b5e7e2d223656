"""Keeps an unrelated corpus from taking over a model just because its file has the same name."""

from gistmill.corpus import SPLITS
from gistmill_flows.models.latest_data import check_out_latest_dataset
from gistmill_flows.training.request import RetrainRequest
from gistmill_registry.store.connection import Store
from gistmill_registry.versions.models import Models


def check_name(request: RetrainRequest, store: Store) -> None:
    """Refuses another project's name, or a guessed name whose data shares no text with ours."""
    corpus = request.corpus
    Models(store).check_ours(corpus.name)
    if not corpus.name_is_guessed:
        return
    text_keys = {label.text_key for label in corpus.labels.read()}
    if earlier := check_out_latest_dataset(request.workspace, store, corpus.name):
        text_keys |= {record.text_key for split in SPLITS for record in earlier.stream(split)}
    if text_keys:  # or else there is nothing to take over
        corpus.check_takeover(text_keys)
