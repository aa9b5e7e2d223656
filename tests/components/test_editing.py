"""Summaries that stand alone, trims, ceilings in characters and flags. All texts are made up."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import gistmill
from gistmill.editing.budget import Budget
from gistmill.editing.clauses import trimmed
from gistmill.editing.slices import Slice, piece
from gistmill.record import Record
from gistmill.source import Source

EN = "Mayor Ida Vale closed the river port on Friday.\nRain fell on the hills all week."
VI = "Ông Lê Văn An đã cho đóng cửa cảng sông hôm qua.\nMưa lớn đã kéo dài suốt cả tuần."
ZH = "市长林安周五下令关闭了河港。\n山区的大雨已经下了一个星期。"


def last_sentence(text):
    source = Source(Record((text,)))
    return source.readability, len(source) - 1


@pytest.mark.parametrize(
    ("story", "sentence"),
    [
        (EN, "She said that barges would wait upstream."),
        (EN, "But they could not reach the flooded quay."),
        (EN, "This was the third closure in a year."),
        (EN, '"Barges will wait upstream," he said.'),
        (VI, "Sau đó, các sà lan đã phải neo lại."),
        (VI, "Việc này sẽ làm hàng hoá đến chậm."),
        (ZH, "他说驳船将在上游等候。"),
        (ZH, "对此，船主们已经提出了抗议。"),
    ],
)
def test_a_pronoun_needs_the_sentence_before_it(story, sentence):
    readability, index = last_sentence(f"{story}\n{sentence}")
    assert [readability.reads_well(index, {other}) for other in (0, 1)] == [False, True]


@pytest.mark.parametrize(
    ("story", "sentence"),
    [(EN, "Vale expects repairs to last until May."), (VI, "Ông An cho biết sẽ sửa cảng sớm.")],
)
def test_a_bare_name_needs_the_sentence_that_introduced_it(story, sentence):
    readability, index = last_sentence(f"{story}\n{sentence}")
    results = [readability.reads_well(index, picked) for picked in ((), {1}, {0})]
    assert results == [False, False, True]


@pytest.mark.parametrize(
    ("story", "sentence", "flaw"),
    [
        (EN, "What the closure means for farmers", "fragment"),
        (EN, "Ida Vale (left) inspects the flooded quay.", "caption"),
        (EN, "Dock workers gather at the flooded quay on Friday.", "caption"),
        (EN, f'"{"The river is higher than ever before. " * 3}We cannot open," he said.', "quote"),
        (EN, "Tom Reed, who is 6'2\", waded across the quay.", None),
        (VI, "Sà lan neo đậu bên bờ sông.", "caption"),
        (ZH, "市长林安（左二）在码头查看灾情。", "caption"),
    ],
)
def test_flaws(story, sentence, flaw):
    readability, index = last_sentence(f"{story}\n{sentence}")
    assert readability.flaw(index) == flaw


def test_a_summary_heading_makes_no_patent():
    assert last_sentence(f"Summary\n{EN}")[0].genre == "article"


@pytest.mark.parametrize(
    ("background", "statement", "shown"),
    [
        (
            "The present invention relates to pumps. Old pumps leak oil at their seals.",
            "To achieve these objects, the present invention provides a pump with no seal.",
            "The present invention provides a pump with no seal.",
        ),
        (
            "本发明涉及一种液压泵。现有的泵在密封处容易漏油。",
            "为了解决上述问题，本发明提供一种泵，上述泵没有密封件。",
            "本发明提供一种泵，上述泵没有密封件。",
        ),
    ],
)
def test_a_patent_may_open_with_its_invention(background, statement, shown):
    readability, index = last_sentence(f"{background}\n{statement}")
    assert (readability.genre, readability.reads_well(index, ())) == ("patent", True)
    assert gistmill.summarize(f"{background}\n{statement}", query=shown, sentences=1) == shown


def test_a_short_lead_is_no_scrap():
    summary = gistmill.summarize(f"The port has closed. {EN}", chars=30)
    assert (summary, summary.flags) == ("The port has closed.", [])


def test_a_connective_goes_only_where_its_sentence_is_missing():
    text = f"{EN}\nHowever, the road bridge will reopen on Monday."
    gap = gistmill.summarize(text.replace(EN.split("\n")[1], "What happens next"), sentences=2)
    assert gap.endswith("Friday. The road bridge will reopen on Monday.")
    assert gap.sentences[1].text == "the road bridge will reopen on Monday."
    assert gistmill.summarize(text, sentences=3) == text.replace("\n", " ")


def test_other_methods_are_flagged_for_what_they_pick():
    text = f"{EN}\nShe said that barges would wait upstream."
    summary = gistmill.summarize(text, method="lead", query="barges", sentences=1)
    assert (summary[:8], summary.flags) == ("She said", ["dangling"])


def test_a_summary_that_skips_the_lead_is_flagged():
    text = f"Officials in the valley said that the long spring flood had not closed the port.\n{EN}"
    assert "no_lead" in gistmill.summarize(text, chars=50).flags
    assert gistmill.summarize(text).flags == []


@pytest.mark.parametrize(("skipped", "flags"), [(3, []), (4, ["gap"])])
def test_a_summary_that_skips_much_is_flagged(skipped, flags):
    lines = [EN.split("\n")[0], *["It rained."] * skipped, "Barges will wait upstream until May."]
    assert gistmill.summarize("\n".join(lines), sentences=2).flags == flags


def test_several_documents_open_with_the_event():
    event = "Floods closed the Ansel river port on Friday."
    detail = "Forty barges loaded with grain will wait upstream until May."
    reports = [f"{event} {detail}", f"The weather was bad all week long. {detail}"]
    assert gistmill.summarize(reports, sentences=2) == f"{event} {detail}"


def trim(text):
    """The sentence when it is one character too long, or None if it can't be trimmed."""
    [sentence] = Source(Record((text,))).sentences
    part = trimmed(sentence, Slice(0), Budget(len(text) - 1, in_characters=True))
    return part and piece(sentence, part)


CLOSED = "Floods have closed the largest river port of the region"


@pytest.mark.parametrize(
    ("text", "shorter"),
    [
        (f"{CLOSED}, leaving forty barges stranded.", f"{CLOSED}."),
        (f"{CLOSED}, which handles most of the grain.", f"{CLOSED}."),
        (f"On March 3, f{CLOSED[1:]}.", f"{CLOSED}."),
        (
            "Trước mùa mưa lũ, UBND tỉnh đã đóng cửa cảng sông lớn.",
            "UBND tỉnh đã đóng cửa cảng sông lớn.",
        ),
        (f"After a week of rain, f{CLOSED[1:]}.", f"{CLOSED}."),
        (
            "Sáng 3/5, chính quyền tỉnh đã đóng cửa cảng sông lớn.",
            "Chính quyền tỉnh đã đóng cửa cảng sông lớn.",
        ),
        (
            "市政府周五已经下令关闭全市最大的河港，四十艘驳船滞留上游。",
            "市政府周五已经下令关闭全市最大的河港。",
        ),
    ],
)
def test_an_optional_clause_is_trimmed(text, shorter):
    assert trim(text) == shorter
    summary = gistmill.summarize(text, chars=len(text) - 1)
    assert (summary, summary.truncated, summary.flags) == (shorter, False, [])


@pytest.mark.parametrize(
    "text",
    [
        f"{CLOSED}, police allege.",
        f"{CLOSED}, according to an unconfirmed post.",
        f"{CLOSED}, a claim that its owner denies.",
        f"{CLOSED}, and the town did not notice.",
        f"{CLOSED}, but only for barges.",
        "The town will close its largest river port for good, as long as voters agree.",
        "If the rain goes on, the town will close its largest river port.",
        "The town has never once closed its largest river port during a flood.",
        "The largest river port of the whole region, which handles grain, has closed.",
        'The mayor called the river port "a ruin of our own making, a disgrace".',
        f'"{CLOSED}" -- Ida Vale.',
        "Sau trận lũ thì các cơ quan có thẩm quyền, trong đó có cảng vụ tỉnh cần làm rõ.",
        "Chính quyền tỉnh sẽ đóng cửa cảng sông lớn, nếu mưa còn kéo dài.",
        "Chính quyền tỉnh chưa đóng cửa cảng sông lớn tại huyện An Hải.",
        "市政府周五已经下令关闭全市最大的河港，但客运不受影响。",
        "据港务局消息，市政府周五已经下令关闭全市最大的河港。",
    ],
)
def test_a_negation_a_condition_a_contrast_or_a_source_is_never_trimmed(text):
    assert trim(text) is None
    summary = gistmill.summarize(text, chars=len(text) - 1)
    assert (summary[-1], summary.truncated, summary.flags) == ("…", True, ["cut"])


@pytest.mark.parametrize(
    "text",
    [
        "The flood ruined the winter stores of wheat, barley, and the seed for spring.",
        "The town has built a new barrier for its river port comprising: -- a steel gate.",
        "The owner of the largest port on the river urged the council on Monday to pay.",
        "The town has asked the council to close -- at least for now -- its river port.",
        "Đoàn doanh nghiệp lớn sẽ tham dự Diễn đàn Doanh nghiệp Việt Nam - Ấn Độ.",
        "Cơ quan công an của tỉnh ven sông vừa khởi tố, bắt tạm giam giám đốc cảng.",
    ],
)
def test_a_list_a_name_or_a_verb_is_not_left_unfinished(text):
    assert trim(text) is None


@given(
    st.sampled_from([EN, VI, ZH, f"<p>(CNN) -- {CLOSED}, leaving A&amp;B's barges stranded.</p>"]),
    st.sampled_from(["gist", "lead", "lexrank", "kl"]),
    st.integers(1, 110),
)
def test_chars_is_a_ceiling_on_the_text_with_all_that_is_added(text, method, chars):
    summary = gistmill.summarize(text, method=method, chars=chars)
    assert 0 < len(summary) <= chars
    assert all(s.text == text[s.start : s.end] for s in summary.sentences)


@pytest.mark.parametrize("text", [EN, VI, ZH])
def test_a_text_that_fits_exactly_is_whole(text):
    whole = gistmill.summarize(text, method="lead", sentences=2)
    assert gistmill.summarize(text, method="lead", chars=len(whole)) == whole
    assert len(gistmill.summarize(text, method="lead", chars=len(whole) - 1).sentences) == 1
