"""Datelines, bylines, credits and links stay out of any method's summary. All texts are made up."""

import unicodedata

import pytest

import gistmill
from gistmill import Summarizer
from gistmill.saving import save

EN = "Floods closed the river port on Friday. Barges will wait upstream until May."
VI = "Mưa lũ đã làm cảng sông đóng cửa hôm qua. Các sà lan sẽ phải chờ đến tháng năm."
ZH = "洪水周五迫使河港暂时关闭。驳船将在上游一直等到五月。"


def everything(text, method="lead", **options):
    return gistmill.summarize(text, method=method, ratio=1.0, **options)


@pytest.mark.parametrize(
    ("dateline", "story"),
    [
        ("(CNN) -- ", EN),
        ("Lyon, France (CNN)", EN),
        ("ST. LOUIS, Mo. (AP) — ", EN),
        ("LYON, March 3 (Reuters) - ", EN),
        ("(Reuters) - ", EN),
        ("Lyon (AFP) – ", EN),
        ("LYON, Jan. 3 (Xinhua) -- ", EN),
        ("LYON, Jan. 3, 2026 /PRNewswire/ -- ", EN),
        ("SÃO PAULO — ", EN),
        ("NEW DELHI: ", EN),
        ("Lyon, France – ", EN),
        ("(Harbour Weekly) -- ", EN),
        ("WASHINGTON (TNS) — ", EN),
        ("LYON, France, Jan 3 (Bernama) -- ", EN),
        ("(Dân trí) - ", VI),
        ("TTO - ", VI),
        ("VOV.VN - ", VI),
        ("Hà Nội (TTXVN) - ", VI),
        ("(NLĐO) – ", VI),
        ("(Chinhphu.vn) - ", VI),
        ("新华社北京3月5日电（记者 林安）", ZH),
        ("中新网3月5日电 ", ZH),
        ("本报讯（记者林安）", ZH),
        ("【河港日报 记者林安】", ZH),
        ("（原标题：河港关闭）中新社武汉3月5日电 (记者 林安)", ZH),
        ("央视网消息：", ZH),
    ],
)
@pytest.mark.parametrize("method", ["gist", "lead"])
def test_a_dateline_is_trimmed(dateline, story, method):
    text = dateline + story
    summary = everything(text, method)
    assert (summary, summary.flags) == (story, [])
    assert summary.sentences[0].start == len(dateline)


@pytest.mark.parametrize(
    "text",
    [
        "Acme Barges (ACB) rose four percent on Friday.",
        "Ida Vale -- the port's master -- resigned on Friday.",
        "WARNING: Do not moor at the north quay.",
        "By Friday, the river had risen two metres.",
        "Photos of the flood were shown in court.",
        "Cao tốc Hà Nội - Lào Cai đã mở lại hôm qua.",
        "TP HCM - Long Thành là tuyến đường đã bị ngập.",
        "据新华社报道，河港周五已经关闭。",
        "3月5日电力供应已经全面恢复。",
    ],
)
def test_what_only_looks_like_furniture_stays(text):
    summary = everything(text)
    assert summary == text
    assert "furniture" not in summary.flags


@pytest.mark.parametrize(
    ("furniture", "story"),
    [
        ("By Ida Vale and Tom Reed", EN),
        ("Updated March 3, 2026 9:15 AM", EN),
        ("READ MORE: The river port's long decline.", EN),
        ("Barges wait at the flooded river port. Photo: Harbour Weekly", EN),
        ("Barges wait at the flooded port.\nTom Reed/Getty Images", EN),
        ("Sign up for our daily river briefing.", EN),
        ("Tom Reed in Lyon contributed to this report.", EN),
        ("(Reporting by Ida Vale; Editing by Tom Reed)", EN),
        ("Advertisement", EN),
        ("FIG. 2 is a side view of the barge.", EN),
        ("Sà lan neo đậu ở cảng sông. Ảnh: Lê An", VI),
        ("Xem thêm: Những chuyến sà lan mùa lũ.", VI),
        ("Lê An (tổng hợp)", VI),
        ("责任编辑：林安", ZH),
        ("原标题：河港因洪水关闭", ZH),
        ("图为等候中的驳船。", ZH),
    ],
)
def test_a_furniture_line_is_not_offered_while_there_is_anything_else(furniture, story):
    assert everything(f"{furniture}\n{story}") == story
    assert everything(f"{story}\n{furniture}") == story
    filled = gistmill.summarize(f"{story}\n{furniture}", sentences=3)
    assert (len(filled.sentences), filled.flags) == (3, ["furniture"])
    assert "furniture" in everything(furniture).flags


def test_decomposed_text_loses_its_furniture_too():
    text = unicodedata.normalize("NFD", f"(Dân trí) - {VI}\nẢnh: Lê An")
    assert unicodedata.normalize("NFC", everything(text)) == VI


@pytest.mark.parametrize("method", ["gist", "lexrank"])
@pytest.mark.parametrize("length", [{}, {"chars": 70}, {"sentences": 2}])
def test_an_article_gives_the_same_summary_as_html_and_as_plain_text(method, length):
    paragraphs = [
        "LYON (AFP) - Floods closed the river port on Friday, leaving forty barges stranded.",
        "Vale & Reed, the port's operator,  said that repairs would take until May.",
        "However, the road bridge will reopen on Monday.",
    ]
    page = (
        '<nav><a href="/">Floods and the river port, all week long.</a></nav>'
        '<div class="story has-caption"><p class="story__byline">Ida Vale is on the river.</p>'
        "<figure><img src='a.png'><figcaption>Floods closed the port.</figcaption></figure>"
        + "\n".join(f"<p>{text.replace('&', '&amp;')}</p>" for text in paragraphs)
        + "</div>"
    ).replace("river port on", "<b>river port</b> on")
    summary = gistmill.summarize(page, method=method, **length)
    assert summary == gistmill.summarize("\n".join(paragraphs), method=method, **length)
    assert all(s.text == page[s.start : s.end] for s in summary.sentences)


def test_an_element_that_holds_the_story_is_no_furniture():
    assert everything(f'<p>Port news today.</p><div class="social story">{EN}</div>').endswith(EN)


def test_a_model_keeps_a_publishers_own_patterns(tmp_path):
    summarizer = Summarizer.untrained("lead")
    summarizer.drop = (r"^Quayside desk", r"(?i)members' club", r"\[QD\]$")
    save(summarizer, tmp_path)
    text = f"Quayside desk | {EN} [QD]\nJoin our Members' Club for more."
    assert gistmill.load(tmp_path).summarize(text, ratio=1.0) == EN
    assert "Quayside" in everything(text)


def test_a_transcript_keeps_its_speakers_and_loses_its_noises():
    turns = [
        "CHAIR: Good morning {vocalsound} to you all. The port must close on Friday.",
        "CLERK: The barges {disfmarker} can wait upstream. [inaudible] Repairs last until May.",
    ]
    text = "\n".join(turns * 3)
    assert everything(text) == (
        "CHAIR: Good morning to you all. The port must close on Friday. "
        "CLERK: The barges can wait upstream. Repairs last until May."
    )
    assert (
        gistmill.summarize(text, method="lead", query="repairs", sentences=1)
        == "CLERK: Repairs last until May."
    )
