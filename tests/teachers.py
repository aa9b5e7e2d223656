"""OpenAI-compatible servers for tests: a mock that can misbehave, and a real one."""

import json
import os
import sys
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from commands import eventually, started
from services import answers, free_port

CHAT_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def completion(text, finish_reason="stop"):
    """A reply of the mock: its status, headers and body."""
    choice = {"message": {"role": "assistant", "content": text}, "finish_reason": finish_reason}
    return 200, {}, {"choices": [choice], "usage": {"prompt_tokens": 50, "completion_tokens": 10}}


def error(status, message="", headers=None):
    return status, headers or {}, {"error": {"message": message}}


def key_sentence(text):
    """A good teacher of the made-up stories. Of any other text it gives the first sentence."""
    sentences = text.split(". ")
    best = next((each for each in sentences if each.startswith("Officials")), sentences[0])
    return completion(f"{best.rstrip('.')}.")


@contextmanager
def mock_teacher(reply=key_sentence):
    """Yields a URL, and the list of requests. `reply` gets the text of each."""
    heard = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            instructions, text = (message["content"] for message in request["messages"])
            heard.append({"instructions": instructions, "text": text, "headers": self.headers})
            status, headers, body = reply(text)
            with suppress(ConnectionError):  # the client may have timed out
                self.send_response(status)
                for name, value in ({"Content-Type": "application/json"} | headers).items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1", heard
        finally:
            server.shutdown()


@contextmanager
def real_teacher():
    """Yields the URL of `transformers serve`, with a chat model of 135 million weights."""
    from huggingface_hub import snapshot_download

    try:
        snapshot_download(CHAT_MODEL, allow_patterns=["*.json", "*.safetensors", "*.txt"])
    except OSError as cause:
        missing = pytest.fail if os.environ.get("GISTMILL_TEST_SERVICES") else pytest.skip
        missing(f"{CHAT_MODEL} can't be downloaded: {cause}")
    port, command = free_port(), [sys.executable, "-m", "transformers.cli.transformers"]
    arguments = "serve", CHAT_MODEL, "--host", "127.0.0.1", "--port", port, "--default-seed", 0
    with started(*arguments, command=command, env={"HF_HUB_OFFLINE": "1"}) as server:
        eventually(lambda: server.poll() is not None or answers(f"http://127.0.0.1:{port}/health"))
        yield f"http://127.0.0.1:{port}/v1"
