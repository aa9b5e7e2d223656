import json

import pytest

import gistmill
from gistmill import GistmillError, Summarizer
from gistmill.saving import MANIFEST, save


@pytest.fixture
def folder(tmp_path):
    save(Summarizer.untrained("fuzzy"), tmp_path)
    return tmp_path


@pytest.mark.parametrize(
    ("name", "content"), [("topics.json", '{"a": {}}'), (MANIFEST, "{"), (MANIFEST, "[]")]
)
def test_damage_is_noticed(folder, name, content):
    (folder / name).write_text(content)
    with pytest.raises(GistmillError, match="damaged"):
        gistmill.load(folder)


def test_a_newer_format_is_refused(folder):
    manifest = json.loads((folder / MANIFEST).read_text())
    (folder / MANIFEST).write_text(json.dumps(manifest | {"format": 99}))
    with pytest.raises(GistmillError, match="format 99"):
        gistmill.load(folder)


def test_a_changed_parameter_is_damage_too(folder):
    (folder / MANIFEST).write_text((folder / MANIFEST).read_text().replace("0.25", "0.35"))
    with pytest.raises(GistmillError, match="damaged"):
        gistmill.load(folder)
