"""Keeps an unrelated corpus from taking over a model just because its file has the same name."""

from gistmill.corpus import SPLITS, read_corpus
from gistmill.errors import GistmillError
from gistmill_flows.data.versions import latest_version
from gistmill_flows.training.job import Job
from gistmill_registry.models import Models


def check_name(job: Job) -> None:
    """Refuses another project's name, or a default name whose data shares no text with ours."""
    store = job.workspace.store()
    Models(store).check_ours(job.name)
    if not job.may_be_a_stranger or not (earlier := latest_version(job.workspace, store, job.name)):
        return
    earlier.check_out()
    known = {record.text_key for split in SPLITS for record in earlier.records(split)}
    entries = read_corpus(job.workspace.root / job.dataset.corpus, job.dataset.read_options)
    if not any(entry.record and entry.record.text_key in known for entry in entries):
        raise GistmillError(
            f"The model {job.name} was trained on {earlier.describe()['corpus']}, which shares no "
            f"text with {job.dataset.corpus}. Give the new corpus a name of its own with --name, "
            f"or take the model over with --name {job.name}."
        )
