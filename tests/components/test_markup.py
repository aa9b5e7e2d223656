"""An article that is stored as HTML is summarized as its plain text is."""

import pytest

import gistmill
from gistmill.methods.base import Training
from gistmill.record import Record
from gistmill.source import Source
from gistmill.text.markup import plain_text
from stories import sources

PLAIN = """Storm shuts the pier

The pier at Ansel closed on Friday. Vale & Sons will mend the pier for £900.

"It is the pier's worst winter," the mayor said.

Ferries use the north quay

Tickets stay valid until the pier opens."""
HTML = """<!DOCTYPE html>
<html><head><title>Ansel News</title><style>p { color: red; }</style></head>
<body>
  <h1 class="top">Storm shuts the pier</h1>
  <!-- Check this. <p>It is a draft.</p> -->
  <p>The pier at <a href="/a?b=1&amp;c=2" title="x > y. Z">
    Ansel </a> closed on
    <B>Fri</B>day. Vale &amp; Sons will mend the pier for&nbsp;&#163;900.</p>
  <script>if (a < b) { show("<p>Buy now.</p>"); }</script>
  <p>&quot;It is the pier&#x27;s <em>worst</em> winter,&quot; the mayor said.<o:p></o:p></p>
  <ul><li>Ferries use the north quay<br/>Tickets stay valid until the pier opens.</ul>
</body></html>"""


def facts(text):
    source = Source(Record((text,)))
    return [(s.text, s.tokens, s.words, s.opens_paragraph, s.language) for s in source.sentences]


def test_methods_read_the_same_sentences():
    assert facts(HTML) == facts(PLAIN)
    assert [opens for *_, opens, _ in facts(HTML)] == [True, True, False, True, True, True]


@pytest.mark.parametrize("method", ["lead", "gist", "lexrank"])
@pytest.mark.parametrize("length", [{"sentences": 2}, {"sentences": 9}, {"words": 20}])
def test_the_summary_is_the_same_and_its_sentences_are_slices(method, length):
    summary = gistmill.summarize(HTML, method=method, **length)
    assert summary == gistmill.summarize(PLAIN, method=method, **length)
    assert all(s.text == HTML[s.start : s.end] for s in summary.sentences)


def test_a_trained_gist_rates_the_same_sentences_alike():
    model = gistmill.Summarizer.untrained("gist")
    model.method.fit(Training(sources(20)))
    html, plain = (model.summarize(text, sentences=9).sentences for text in (HTML, PLAIN))
    assert [s.score for s in html] == [s.score for s in plain]


def test_a_slice_runs_from_the_first_character_to_the_last():
    text = "<p><i>&Eacute;va</i> left&hellip;</p> <p><b>Go.</b></p>"
    summary = gistmill.summarize(text, sentences=9)
    assert [s.text for s in summary.sentences] == ["&Eacute;va</i> left&hellip;", "Go."]


def test_a_cut_counts_no_markup():
    text = '<p>&lt;3 <a href="x" rel="y">Tom &amp; Ann</a> sailed home.</p>'
    summary = gistmill.summarize(text, method="lead", words=3, language="en")
    [extract] = summary.sentences
    assert summary.startswith("<3 Tom &") and summary.truncated
    assert extract.text == text[extract.start : extract.end] == text[3 : text.index(" Ann")]


def test_markup_does_not_sway_detection():
    script = "<script>// This is the code that shows the menu of the page.</script>" * 40
    assert gistmill.summarize(f"{script}<p>Bến phà đóng cửa từ sáng nay.</p>").language == "vi"


@pytest.mark.parametrize(
    "text",
    [
        "It returns List<String>, Map<K, V>, Box<B>, Set<P> or vector<object>.",
        "If a < b and x<b or c>d, stop.",
        "The <unk> token and <ann@ferry.example> stay.",
        "Use the <table> element, or a <script> tag. It helps.",
        "AT&T sells R&D; see a.example/?x=1&copy=2 &nosuch;",
    ],
)
def test_what_only_looks_like_markup_stays(text):
    assert plain_text(text) == text


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("<p>A List<Object> holds <unk>.</p>", ["A List<Object> holds <unk>."]),
        ("Write &lt;p&gt; or &amp;amp;", ["Write <p> or &amp;"]),
        ("News\nIt is <b>late</b>\nGo<BR>now", ["News", "It is late", "Go", "now"]),
        ("<div><pre>one\ntwo</pre>three\nfour</div>", ["one", "two", "three four"]),
        ("<table><tr><td>Fare</td><td>£2</td></tr></table>", ["Fare", "£2"]),
        ("<p>渡轮\n  停航。</p>", ["渡轮停航。"]),
        ("<p>It ends here.</p><script>var cut = 'sho", ["It ends here."]),
    ],
)
def test_plain_text(text, lines):
    assert [*filter(None, plain_text(text).splitlines())] == lines
