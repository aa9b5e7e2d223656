"""Turns a teacher's reply into a summary, or says why it can't be one."""

import re

from gistmill.source import Source
from gistmill.text.words import encodable, has_words
from gistmill_flows.labelling.fit import misfit_of
from gistmill_flows.labelling.teacher.client import Reply

# What chat models put before a summary: their reasoning, a heading, and a line that announces it.
_SUMMARY = "(?:summary|tóm tắt|摘要|总结)"
_ANNOUNCEMENT = r"(?:sure\b|here(?:'s|’s| is| are)\b|dưới đây|以下|这是)[^:：\n]{0,60}"
_PREAMBLE = re.compile(
    r"\s*(?:(?s:.*</think>)\s*)?(?:#+ .*\n\s*)?"
    rf"(?:(?:{_ANNOUNCEMENT}{_SUMMARY}[^:：.\n]{{0,60}}|{_SUMMARY} ?)(?:[:：]|[.。]?\n))?",
    re.IGNORECASE,
)
_BULLET = re.compile(r"(?m)^\s*[-*•] +")


def summary_in(reply: Reply) -> str:
    text = encodable(reply.text).replace("**", "")
    preamble = _PREAMBLE.match(text)
    return _BULLET.sub("", text[preamble.end() if preamble else 0 :]).strip()


def fault_of(reply: Reply, source: Source, min_overlap: float) -> str | None:
    """Why the reply is no label, or None if it is one."""
    summary = summary_in(reply)
    if not reply.is_whole or summary.startswith("<think>"):
        return "cut off"
    if not has_words(summary):
        return "empty"
    return misfit_of(summary, source, min_overlap)
