"""Copies in dataset versions, DVC's cache and remote, and the stages' outputs."""

import json
import shutil
from collections.abc import Iterator
from functools import cache, partial
from io import BytesIO
from tempfile import TemporaryFile

from gistmill_flows.data.dvc import data_lock
from gistmill_flows.data.forgotten.moves import replace_rewritten, successors
from gistmill_flows.data.forgotten.notes import Rewrite
from gistmill_flows.data.prepare import Counts
from gistmill_flows.data.stage_files import COUNTS_FILE, StageFiles
from gistmill_flows.data.versions import Pointer, list_datasets, listing_bytes
from gistmill_flows.forgetting.copies import Copy, Erasure
from gistmill_flows.forgetting.stored_data import SPLIT_FILES, StoredData
from gistmill_flows.models.latest_data import replace_pointers


def dataset_copies(erasure: Erasure, data: StoredData) -> Iterator[Copy]:
    @cache
    def holds_one(md5: str) -> bool:
        return any(record in erasure.forgotten for record in data.records_in(md5))

    if any(record in erasure.forgotten for record in data.staged_records):
        yield Copy("the outputs of DVC's stages", partial(_delete_stage_outputs, erasure))
    for md5 in filter(holds_one, data.orphaned_files):
        yield Copy(f"the file {md5} in DVC's cache", partial(data.objects.delete, md5))
    for version, pointer in data.versions.items():
        listing, folder = data.listing(pointer), pointer["outs"][0]["md5"]
        if files := [
            md5 for name, md5 in listing.items() if name in SPLIT_FILES and holds_one(md5)
        ]:
            places = " and ".join(data.objects.places_of(folder))
            rewrite = partial(_rewrite, erasure, data, version, [*files, folder])
            yield Copy(f"dataset {erasure.name}/{version}, in {places}", rewrite)
    # These are left by a `forget` that was cut short, or that ran on another machine.
    here = {each.version for each in list_datasets(erasure.workspace) if each.name == erasure.name}
    for note in erasure.notes.read(Rewrite):
        if note.old in here or any(map(data.objects.places_of, _unneeded(note, data))):
            yield Copy(f"the old files of dataset {erasure.name}/{note.old}", lambda: None)


def delete_old_versions(erasure: Erasure, data: StoredData) -> None:
    """Points everything at the rewritten versions, and only then deletes the old files."""
    if not (moved := successors(erasure.notes)):
        return
    for store in erasure.stores:
        replace_pointers(store, erasure.name, moved)
    replace_rewritten(erasure.notes)
    for note in erasure.notes.read(Rewrite):
        for md5 in _unneeded(note, data):
            data.objects.delete(md5)


def _unneeded(note: Rewrite, data: StoredData) -> list[str]:
    return [
        md5 for md5 in note.objects if not any(md5 in own for own in data.of_other_names.values())
    ]


def _delete_stage_outputs(erasure: Erasure) -> None:
    """The next retrain makes them again."""
    with data_lock(erasure.workspace):
        shutil.rmtree(StageFiles(erasure.workspace, erasure.name).entries.parent)


def _rewrite(erasure: Erasure, data: StoredData, version: str, objects: list[str]) -> None:
    """Stores the version without the records, wherever the old one is, and notes that."""
    pointer = data.versions[version]
    [out], listing, counts = pointer["outs"], data.listing(pointer), Counts()
    places, size = data.objects.places_of(out["md5"]), 0
    for name, split in SPLIT_FILES.items():
        if not data.objects.places_of(listing[name]):
            continue  # it was lost before, and an empty one in its place would hide that
        with TemporaryFile(dir=erasure.workspace.state) as file:
            for line in data.objects.lines(listing[name]):
                if (record := data.cache.parse(line)) not in erasure.forgotten:
                    counts.add(split, record)
                    size += file.write(line)
            listing[name] = data.objects.add(file, places)
    listing[COUNTS_FILE] = data.objects.add(BytesIO(text := counts.to_text().encode()), places)
    md5 = data.objects.add(BytesIO(listing_bytes(listing)), places, ".dir")
    meta = {key: value for key, value in pointer["meta"].items() if key != "labels"}
    new: Pointer = {
        "outs": [out | {"md5": md5, "size": size + len(text), "path": md5[:12]}],
        "meta": meta | json.loads(text),
    }
    erasure.notes.add(Rewrite(version, new, objects))
