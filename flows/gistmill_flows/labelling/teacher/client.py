"""Talks to an OpenAI-compatible server. The `openai` client does the retries and their waits."""

import logging
import os
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from threading import Lock
from typing import Any

import openai
from pydantic import BaseModel, Field, ValidationError

from gistmill.errors import GistmillError
from gistmill_flows.labelling.teacher.request import KEY_VARIABLE, LabelRequest
from gistmill_flows.workspace.proxies import bypass_proxies

log = logging.getLogger("gistmill")

# Servers have no common code for a prompt that doesn't fit, but their messages share these words.
_TOO_LONG = re.compile(
    r"context.(?:length|size|window|limit)|too (?:long|large|many tokens)"
    r"|max\w* .{0,20}(?:length|tokens)|tokens? limit",
    re.I,
)
_LONGEST_MESSAGE = 300  # characters of a server's error
_NOTABLE_WAIT = 5  # seconds
_ADVICE = {
    401: f"Check {KEY_VARIABLE}.",
    402: "Check the account's credit.",
    403: f"Check {KEY_VARIABLE}.",
    404: "Check --teacher-model, and --teacher, which usually ends in /v1.",
    429: "Wait or check the account's quota, and try a lower --concurrency.",
}


class TooLong(Exception):
    """The prompt doesn't fit the teacher."""


class NoAnswer(Exception):
    """This request failed, and one for another record may work."""


@dataclass(frozen=True)
class Reply:
    text: str
    is_whole: bool


# The client checks nothing in a response, so these say what is needed of one.
class _Message(BaseModel):
    content: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Usage(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None


class Teacher:
    """Several threads may use it at once."""

    def __init__(self, request: LabelRequest) -> None:
        arguments = request.arguments
        self.tokens: Counter[str] = Counter(prompt=0, completion=0)
        self._model, self._key, self._counting = arguments.teacher_model, request.key, Lock()
        bypass_proxies()
        with _without_openai_variables():
            self._client = openai.OpenAI(
                base_url=arguments.teacher,
                api_key=request.key or "none",
                timeout=openai.Timeout(arguments.timeout, connect=10),
                max_retries=arguments.retries,
                on_retry=_note_retry,
                # A redirect would take the document to another URL.
                http_client=openai.DefaultHttpxClient(follow_redirects=False),
            )

    def close(self) -> None:
        self._client.close()

    def ask(self, instructions: str, text: str) -> Reply:
        """Raises `TooLong`, `NoAnswer`, or a `GistmillError` if no request could work."""
        try:
            # It sets no temperature and no most tokens: some models refuse either.
            response = self._client.chat.completions.with_raw_response.create(
                model=self._model,
                messages=[
                    {"role": "system", "content": instructions},
                    {"role": "user", "content": text},
                ],
            )
            completion = _Completion.model_validate_json(response.http_response.content)
        except ValidationError:
            raise NoAnswer("its reply was no chat completion") from None
        except openai.APITimeoutError:
            raise NoAnswer("it gave no answer within --timeout") from None
        except openai.APIConnectionError as error:
            cause = self._printable(str(error.__cause__ or error))
            raise GistmillError(
                f"The teacher can't be reached ({cause}). Check --teacher."
            ) from None
        except openai.APIStatusError as error:
            raise self._meaning_of(error) from None  # the original may quote the key
        usage, choice = completion.usage or _Usage(), completion.choices[0]
        with self._counting:
            self.tokens["prompt"] += usage.prompt_tokens or 0
            self.tokens["completion"] += usage.completion_tokens or 0
        is_cut = choice.finish_reason in ("length", "content_filter")
        return Reply(choice.message.content or "", not is_cut)

    def _meaning_of(self, error: openai.APIStatusError) -> Exception:
        status, body = error.status_code, error.body
        message = str(body.get("message", body) if isinstance(body, dict) else body or "")
        answer = f"status {status} ({self._printable(message) or 'no message'})"
        if 300 <= status < 400:
            return GistmillError("The teacher redirects to another URL. Give that as --teacher.")
        if status in _ADVICE:
            return GistmillError(f"The teacher answered with {answer}. {_ADVICE[status]}")
        if status == 413 or (status in (400, 422, 500) and _TOO_LONG.search(str(body))):
            return TooLong(f"it answered with {answer}")
        return NoAnswer(f"it answered with {answer}")

    def _printable(self, message: str) -> str:
        message = message.replace(self._key, "***") if self._key else message
        return " ".join(message.split())[:_LONGEST_MESSAGE].rstrip(".")


def _note_retry(event: Any) -> None:
    if event.planned_delay >= _NOTABLE_WAIT or event.reason == "timeout":
        cause = f"status {event.status_code}" if event.status_code else event.reason
        log.info("Asking the teacher again in %.0f s, after: %s", event.planned_delay, cause)


@contextmanager
def _without_openai_variables() -> Iterator[None]:
    """A new client would send the user's OpenAI organization and headers to any server."""
    hidden = {name: os.environ.pop(name) for name in [*os.environ] if name.startswith("OPENAI_")}
    try:
        yield
    finally:
        os.environ.update(hidden)
