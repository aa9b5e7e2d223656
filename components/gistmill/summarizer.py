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
from gistmill.summary import Row, Summary
from gistmill.text.languages import language_code


@dataclass
class Summarizer:
    """A model that is ready to summarize. `gistmill.load` and `Summarizer.untrained` make one.

    Attributes:
        method_name: Such as "gist".
        method: The method, with its parameters and whatever it has learned.
        length: Used when the caller sets none. None lets the method decide.
        name: The name of its registered model, if it has one.
        version: Its number under that name.
        checksum: Identifies the files that it was loaded from.
        drop: Regular expressions for a publisher's own furniture, such as its bylines.

    Example:
        >>> Summarizer.untrained("lexrank", {"mmr_lambda": 0.5}).summarize(text, words=50)
    """

    method_name: str
    method: Method[Any]
    length: Length | None
    name: str | None = None
    version: int | None = None
    checksum: str | None = None
    drop: tuple[str, ...] = ()

    @classmethod
    def untrained(cls, method: str = DEFAULT_METHOD, params: Params | None = None) -> "Summarizer":
        """A method that has learned from no corpus, at its default length.

        Args:
            method: Its name, such as "gist", "lexrank" or "lead".
            params: Values for some of its parameters. The rest keep their defaults.
        """
        method_class = get_method(method)
        return cls(method, method_class(params), method_class.length)

    @property
    def label(self) -> str:
        """How messages name it."""
        return f"{self.name}/{self.version}" if self.version else self.name or self.method_name

    def summarize(
        self,
        text: str | Sequence[str],
        *,
        sentences: int | None = None,
        words: int | None = None,
        chars: int | None = None,
        ratio: float | None = None,
        language: str | None = None,
        query: str | None = None,
        title: str | None = None,
        topic: str | None = None,
    ) -> Summary:
        """Summarizes one text, or several on one story.

        Give at most one of `sentences`, `words`, `chars` and `ratio`. Without one, the model uses
        its own length.

        Args:
            text: The text, or a list of texts that get one summary together.
            sentences: Exactly this many sentences, as far as the text has that many.
            words: At most this many words, or characters for Chinese. If no sentence fits, the
                best one is trimmed or cut.
            chars: At most this many characters, spaces included: a ceiling on `len(summary)`.
            ratio: At most this share of the words, such as 0.2, but at least one whole sentence.
            language: An ISO 639-1 code. By default it is detected.
            query: A question or subject that the summary should focus on.
            title: The text's headline, which some methods use as a hint.
            topic: The text's category, such as "sport", which some methods use as a hint.

        Returns:
            The summary: a string that also has `sentences`, `language`, `truncated` and `flags`.

        Raises:
            GistmillError: If there is no text, or an argument is wrong.
        """
        documents = tuple(text) if isinstance(text, list | tuple) else (text,)
        if not all(isinstance(document, str) for document in documents):
            raise GistmillError("The text must be a string or a list of strings.")
        code = language_code(language) if language else None
        record = Record(documents, language=code, title=title, topic=topic, query=query)
        length = Length.of(sentences, words, ratio, chars)
        return self.summarize_sources([Source(record, self.drop)], length)[0]

    def summarize_records(
        self, records: Sequence[Record], length: Length | None = None
    ) -> list[Summary | Exception]:
        """A summary of each record, or the error that it raised. One failure stops no other."""
        results: dict[int, Summary | Exception] = {}
        sources = {}
        for index, record in enumerate(records):
            try:
                sources[index] = Source(record, self.drop)
            except Exception as error:
                results[index] = error
        summaries = self._summaries_or_errors([*sources.values()], length)
        results.update(zip(sources, summaries, strict=True))
        return [results[index] for index in range(len(records))]

    def _summaries_or_errors(
        self, sources: list[Source], length: Length | None
    ) -> list[Summary | Exception]:
        """Tries the sources as one batch. If that fails, it tries each alone."""
        try:
            return [*self.summarize_sources(sources, length)] if sources else []
        except GistmillError:
            raise  # a fault of the model, not of a record, such as a missing encoder
        except Exception as error:
            if len(sources) == 1:
                return [error]
            return [self._summaries_or_errors([source], length)[0] for source in sources]

    def summarize_sources(
        self, sources: Sequence[Source], length: Length | None = None
    ) -> list[Summary]:
        """A summary of each text that is already split, at `length` or else at the model's own."""
        length = length or self.length
        # A text that was split with other patterns has other sentences.
        sources = [s if s.drop == self.drop else Source(s.record, self.drop) for s in sources]
        summaries = []
        for source, analysis in zip(sources, self.method.analyse(sources), strict=True):
            offer = self.method.offer(source, analysis, self.method.params, length)
            summaries.append(Summary.of(source, select(source, offer, length), offer.scores))
        return summaries

    def row(self, record_id: str, result: Summary | Exception) -> dict[str, Any]:
        """The output row for one record, as JSON."""
        if isinstance(result, Exception):
            expected = isinstance(result, GistmillError)
            return {"id": record_id, "error": str(result) if expected else repr(result)}
        return Row(
            id=record_id,
            summary=str(result),
            model=self.name or self.method_name,
            version=self.version,
            language=result.language,
            truncated=result.truncated,
            flags=result.flags,
            sentences=result.sentences,
        ).to_json()


def summarize(
    text: str | Sequence[str], *, method: str = DEFAULT_METHOD, **options: Any
) -> Summary:
    """Summarizes with an untrained method. For a trained model, use `gistmill.load`.

    Args:
        text: The text, or a list of texts that get one summary together.
        method: The method's name, such as "gist", "lexrank" or "lead".
        **options: One length: `sentences` (an exact count), `words` or `chars` (ceilings), or
            `ratio` (a ceiling as a share of the words). Also `language` (an ISO 639-1 code),
            `query` (a subject to focus on), and the text's `title` and `topic`. See
            `Summarizer.summarize`.

    Returns:
        The summary: a string that also has `sentences`, `language`, `truncated` and `flags`.

    Example:
        >>> summarize("The port closed. Ferries resume on Monday.", method="lead", sentences=1)
        'The port closed.'
    """
    return Summarizer.untrained(method).summarize(text, **options)
