"""Answers a batch of requests with one model. Their records are summarized together."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from gistmill.length import Length
from gistmill.record import Record
from gistmill.summarizer import Summarizer
from gistmill_flows.serving.invocations import InvocationsRequest
from gistmill_flows.serving.items import Columns, Item
from gistmill_flows.serving.messages import Call, HttpError, Reply
from gistmill_flows.serving.native import SummarizeRequest
from gistmill_registry.protocol import origin
from gistmill_registry.store.credentials import describe_error

_CHUNK = 128  # records that are split into sentences at once, which bounds memory


@dataclass(frozen=True)
class RequestHandler:
    summarizer: Summarizer
    columns: Columns
    max_bytes: int  # of a body, once it is unpacked

    def answer(self, calls: Sequence[Call]) -> list[Reply]:
        """One reply for each call. A request that breaks the model fails alone."""
        try:
            return self._answer_together(calls)
        except Exception as error:
            if len(calls) > 1:
                return [self.answer([call])[0] for call in calls]
            return [HttpError(500, describe_error(error)).reply(calls[0].route)]

    def _answer_together(self, calls: Sequence[Call]) -> list[Reply]:
        requests = [*map(self._parse, calls)]
        items = [item for r in requests if not isinstance(r, HttpError) for item in r.items]
        rows, replies = iter(self._rows(items)), []
        for call, request in zip(calls, requests, strict=True):
            if isinstance(request, HttpError):
                replies.append(request.reply(call.route))
                continue
            own = [next(rows) for _ in request.items]
            errors = sum("error" in row for row in own)
            replies.append(Reply.of(*request.response(own), len(own) - errors, errors))
        return replies

    def _parse(self, call: Call) -> SummarizeRequest | InvocationsRequest | HttpError:
        try:
            if call.route == "summarize":
                return SummarizeRequest.parse(call, self.columns)
            return InvocationsRequest.parse(call, self.columns, self.max_bytes)
        except HttpError as error:
            return error

    def _rows(self, items: Sequence[Item]) -> list[dict[str, Any]]:
        rows = {}
        by_length: dict[Length | None, list[tuple[int, Record]]] = defaultdict(list)
        for index, item in enumerate(items):
            if isinstance(item.record, Record):
                by_length[item.length].append((index, item.record))
            else:
                rows[index] = self.summarizer.row(item.id, item.record)
        for length, group in by_length.items():
            for start in range(0, len(group), _CHUNK):
                indices, records = zip(*group[start : start + _CHUNK], strict=True)
                results = self.summarizer.summarize_records(records, length)
                for index, result in zip(indices, results, strict=True):
                    rows[index] = self.summarizer.row(items[index].id, result)
        return [rows[index] | origin(self.summarizer) for index in range(len(items))]
