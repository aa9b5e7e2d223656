"""BART as a teacher. It summarizes in batches, and an OpenAI-compatible server replays that."""

import json
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from typing import Any

from gistmill import summarize
from gistmill.record import Record
from gistmill.text.markup import plain_text

MODEL = "facebook/bart-large-cnn"

_BATCH = 6

Answer = dict[str, Any]  # the text's `key`, the `summary`, its CPU `seconds`, and its tokens


def key(text: str) -> str:
    return Record((text,)).text_key


def answers(records: Sequence[Record], cache: Path) -> list[Answer]:
    """BART's answer for each record. Those in the cache are not made again."""
    lines = cache.read_text("utf-8").splitlines() if cache.exists() else []
    known = {answer["key"]: answer for answer in map(json.loads, lines)}
    texts = [plain_text(record.documents[0]) for record in records]
    if missing := sorted((text for text in texts if key(text) not in known), key=len):
        for answer in _summarize(missing):
            known[answer["key"]] = answer
            with cache.open("a", encoding="utf-8") as file:
                file.write(json.dumps(answer) + "\n")
    return [known[key(text)] for text in texts]


def _summarize(texts: list[str]) -> Iterator[Answer]:
    """With the model's own settings: four beams, on the first 1,024 tokens."""
    import torch
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    torch.set_num_threads(1)
    tokenizer = AutoTokenizer.from_pretrained(MODEL)
    model = AutoModelForSeq2SeqLM.from_pretrained(MODEL, dtype=torch.bfloat16)
    for first in range(0, len(texts), _BATCH):
        batch, start = texts[first : first + _BATCH], time.process_time()
        inputs = tokenizer(batch, truncation=True, max_length=1024, padding=True)
        outputs = model.generate(**inputs.convert_to_tensors("pt"))
        seconds = (time.process_time() - start) / len(batch)
        for text, mask, output in zip(batch, inputs["attention_mask"], outputs, strict=True):
            yield {
                "key": key(text),
                "summary": tokenizer.decode(output, skip_special_tokens=True),
                "seconds": seconds,
                "prompt_tokens": int(mask.sum()),
                "completion_tokens": int((output != tokenizer.pad_token_id).sum()),
            }


def first_sentence(text: str) -> Answer:
    """An answer that costs nothing, for when only gistmill's side is measured."""
    summary = summarize(text, method="lead", sentences=1)
    return {"summary": summary, "prompt_tokens": 0, "completion_tokens": 0}


def replaying(made: list[Answer]) -> AbstractContextManager[str]:
    known = {answer["key"]: answer for answer in made}
    return serving(lambda text: known[key(text)])


@contextmanager
def serving(answer_to: Callable[[str], Answer]) -> Iterator[str]:
    """Yields the server's URL. BART takes no instructions, so only the last message counts."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            answer = answer_to(request["messages"][-1]["content"])
            message = {"role": "assistant", "content": answer["summary"]}
            reply = {
                "choices": [{"index": 0, "message": message, "finish_reason": "stop"}],
                "usage": {name: answer[name] for name in ("prompt_tokens", "completion_tokens")},
            }
            with suppress(ConnectionError):  # the client may have been killed
                self.send_response(200)
                self.send_header("Content-Type", "application/json")
                self.end_headers()
                self.wfile.write(json.dumps(reply).encode())

        def log_message(self, *arguments: Any) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/v1"
        server.shutdown()
