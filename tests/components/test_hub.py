"""Downloading an encoder, from a small hub that the tests serve."""

import hashlib
import json
import shutil
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest
from huggingface_hub import constants, hf_hub_download

from gistmill import GistmillError
from gistmill.neural.hub import locate

NAME, COMMIT = "tests/tiny", "c" * 40
FILES = ["config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json"]


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.requests.append(self.path)
        files = {path.name: path.read_bytes() for path in self.server.folder.iterdir()}
        if "/resolve/" in self.path:
            body = files[self.path.rpartition("/")[2]]
        elif "/tree/" in self.path:
            listing = [
                {
                    "type": "file",
                    "path": name,
                    "size": len(data),
                    "oid": hashlib.sha1(data).hexdigest(),
                }
                for name, data in files.items()
            ]
            body = json.dumps(listing).encode()
        else:
            body = json.dumps({"id": NAME, "sha": COMMIT}).encode()
        self.send_response(200)
        self.send_header("Content-Length", len(body))
        self.send_header("ETag", hashlib.sha1(body).hexdigest())
        self.send_header("X-Repo-Commit", COMMIT)
        self.end_headers()
        return body

    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub(encoder, tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.folder, server.requests = Path(shutil.copytree(encoder, tmp_path / "hub")), []
        server.url = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr(constants, "ENDPOINT", server.url)
        template = server.url + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def cache_all_but(lacking):
    """As another program would, a file at a time."""
    for name in set(FILES) - {lacking}:
        hf_hub_download(NAME, name)


@pytest.mark.parametrize("revision", [None, COMMIT])
@pytest.mark.parametrize("lacking", FILES)
def test_what_a_cache_lacks_is_fetched_once(lacking, revision, hub):
    cache_all_but(lacking)
    files = locate(NAME, revision)
    assert sorted(path.name for path in files.folder.iterdir()) == FILES
    hub.requests.clear()
    assert (locate(NAME, revision), files.revision, hub.requests) == (files, COMMIT, [])


def test_older_kinds_of_weights_are_fetched_where_there_are_no_others(hub):
    (hub.folder / "model.safetensors").rename(hub.folder / "pytorch_model.bin")
    assert (locate(NAME).folder / "pytorch_model.bin").exists()
    hub.requests.clear()
    assert (locate(NAME).has_safetensors, hub.requests) == (False, [])


def test_offline_a_whole_cache_serves(hub, monkeypatch):
    cache_all_but(None)
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    hub.requests.clear()
    assert (locate(NAME).revision, hub.requests) == (COMMIT, [])


def test_offline_a_cache_without_the_tokenizers_settings_is_refused(hub, monkeypatch):
    cache_all_but("tokenizer_config.json")
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(GistmillError, match=r"cache has no tokenizer_config\.json"):
        locate(NAME)
