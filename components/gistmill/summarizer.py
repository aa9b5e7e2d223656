"""A method with its parameters and length, ready to summarize."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from gistmill.errors import GistmillError
from gistmill.length import Length
from gistmill.methods import DEFAULT_METHOD, get_method
from gistmill.methods.base import Method
from gistmill.parameters import Params
from gistmill.record import Record
from gistmill.selection import select
from gistmill.source import Source
from gistmill.summary import Summary
from gistmill.text.languages import language_code


@dataclass
class Summarizer:
    method_name: str
    method: Method[Any]
    length: Length | None  # its own, used when the caller sets none
    name: str | None = None  # with `version`, its place in a registry
    version: int | None = None
    checksum: str | None = None  # of the files that it was loaded from

    @classmethod
    def untrained(cls, method: str = DEFAULT_METHOD, params: Params | None = None) -> "Summarizer":
        kind = get_method(method)
        return cls(method, kind(params), kind.length)

    @property
    def label(self) -> str:
        return f"{self.name}/{self.version}" if self.version else self.name or self.method_name

    def summarize(
        self,
        text: str | Sequence[str],
        *,
        sentences: int | None = None,
        words: int | None = None,
        ratio: float | None = None,
        language: str | None = None,
        query: str | None = None,
        title: str | None = None,
        topic: str | None = None,
    ) -> Summary:
        """Summarizes one text, or several on one story."""
        documents = tuple(text) if isinstance(text, list | tuple) else (text,)
        if not all(isinstance(document, str) for document in documents):
            raise GistmillError("The text must be a string or a list of strings.")
        code = language_code(language) if language else None
        record = Record(documents, language=code, title=title, topic=topic, query=query)
        return self.summarize_sources([Source(record)], Length.of(sentences, words, ratio))[0]

    def summarize_records(
        self, records: Sequence[Record], length: Length | None = None
    ) -> list[Summary | Exception]:
        """A summary of each record, or the error that it raised. One failure spares the rest."""
        results: dict[int, Summary | Exception] = {}
        sources = {}
        for index, record in enumerate(records):
            try:
                sources[index] = Source(record)
            except Exception as error:
                results[index] = error
        results.update(zip(sources, self._isolating([*sources.values()], length), strict=True))
        return [results[index] for index in range(len(records))]

    def _isolating(self, sources: list[Source], length: Length | None) -> list[Summary | Exception]:
        try:
            return [*self.summarize_sources(sources, length)] if sources else []
        except GistmillError:
            raise  # the model's own trouble, such as a missing encoder
        except Exception as error:
            if len(sources) == 1:
                return [error]
            return [result for source in sources for result in self._isolating([source], length)]

    def summarize_sources(
        self, sources: Sequence[Source], length: Length | None = None
    ) -> list[Summary]:
        length = length or self.length
        summaries = []
        for source, analysis in zip(sources, self.method.analyse(sources), strict=True):
            offer = self.method.offer(source, analysis, self.method.params, length)
            summaries.append(Summary.of(source, select(source, offer, length), offer.scores))
        return summaries

    def row(self, record_id: str, result: Summary | Exception) -> dict[str, Any]:
        """The output row for one record."""
        if isinstance(result, Exception):
            expected = isinstance(result, GistmillError)
            return {"id": record_id, "error": str(result) if expected else repr(result)}
        model = {"model": self.name or self.method_name, "version": self.version}
        return {"id": record_id, "summary": str(result)} | model | result.to_json()


def summarize(
    text: str | Sequence[str], *, method: str = DEFAULT_METHOD, **options: Any
) -> Summary:
    """Summarizes with an untrained method. The options are those of `Summarizer.summarize`."""
    return Summarizer.untrained(method).summarize(text, **options)
