"""Which stops end a sentence. In each text, a bar stands between sentences."""

import pytest

from gistmill.text.languages import get_language
from gistmill.text.sentences import sentence_spans
from gistmill.text.stops import is_ended

ENGLISH = [
    # Ordinary words that are abbreviations elsewhere.
    "The clerk said no.|Visitors went home.",
    "She told me.|Pipes burst and he fell ill.|Nurses admired the art.|Rooms were wed.",
    "They voted no.|40 members then left.",
    "Take bus no. 7 to gate No. 4.|It is on p. 12 of vol. 3.",
    "See Patent No. WO 11/2233 and FIG. 2.|Both show the valve.",
    # Abbreviations and initials.
    "She moved to the U.S.|Her brother stayed.",
    "Prices rose in the U.S.|Farmers were glad.|A clerk in the U.S. Congress said so.",
    "The U.S. Navy and the U.N. Security Council met.|Nothing came of it.",
    "It belongs to Vale Inc.|The price is secret.",
    "Vale Inc. Chairman Lee Ford Jr. lives on Elm St. in St. Paul.",
    "Bring rope, lamps, etc.|Boats are provided.",
    "It shuts at 5 p.m.|Guards then lock the gate.",
    "J. R. Vale met Mary K. Ford.|They chose Plan B.|Costs fell.",
    "Heat it to 80° C. for an hour.|Cool it to 4° C.|Samples keep a week.",
    "Some birds, e.g. The Hague's storks, stay.|Others leave.",
    "Add 5 wt. parts of resin.|Stir well.",
    "the port closed.|mr. vale was told.|was it safe?|nobody knew.",
    # Ellipses and other marks.
    "We waited... and waited…|Nothing came.",
    "We waited . . . and left.|Well ... I stayed.",
    "Wow! is the name of the show.|Who runs it?|Nobody!",
    # Quotations.
    '"Is it safe?" asked Tom.|"Is it dry?" Ann Vale asked.|"Run!" Tom shouted at her.',
    '"Is it safe?"|Tom said that he had no idea.',
    '"We are done."|Tom said the rest could wait.',
    '"It is late. We are done," he said.|"Go home."|They did.',
    "She wrote, 'It is late. We're done.'|Nobody replied.",
    '"We are done." - Ann Vale, mayor',
    # Marks that open no quotation.
    "He sang in the '80s.|Fans loved 'em.|The singers' coats were red.",
    'The pipe is 3" wide.|It leaks.|The new one is 4" wide.',
    'He said "wait.|Nobody did.|Then she said "go".',
    "It rained (or so we heard.|The road shut.|Nobody came.",
    # Brackets and citations.
    "Vale et al. [3] and Lee et al. (2019) disagree.|Both used buoys.",
    "Tides are rising.[4][5]|Dykes are low. [6]|Costs are unknown.7|Work starts soon.",
    "Entry is free.|(Parking is not.)|Most people walk.",
    "He sold it (why? nobody knows) to Vale (a rival!) Ltd.|It closed.",
    # List numbers.
    "Do this.|1. Shut the tap.|2. Drain the tank.",
    "Do this: 1. Shut the tap; 2. Drain the tank.|Step 3. Dry it.",
    "The score was 3.|Nobody cheered.",
    # Addresses, and a lost space.
    "See www.Ansel.Ferries.example or Ansel.Com now.|Write to Ann.Vale@ferry.example today.",
    "Open https://ferry.example/a?Day=1.|It calls System.Console.Write twice.",
]
VIETNAMESE = [
    "Xã có 12 . 500 dân .|Năm 2020 có 90 .|30 hộ đã chuyển đi .",
    "Chị nuôi hai đứa con.|Nhà cách chợ 50 m.|Gần đó có sân ga.|Chị làm nghề may.|Ai cũng quý.",
    "Họ trồng lúa, ngô, khoai... để bán.|Họ nuôi gà, vịt…, rồi nuôi cá…|Năm nay được mùa.",
    '"Mai tôi về!" - bà Lan nói.|"Ai đón?" - Ông Tư cười.|“Con đón.” Anh Ba đáp.|Cả nhà vui.',
    "“Đã có người thấy.”|Công an đang xác minh thông tin.",
    'Bà nói: " Trời mưa. Ta về thôi. "|Mọi người đứng dậy.',
    "Công an đã mời anh T.|Sáng nay anh T. đến cùng ông J. Smith.",
    "Nhà ở Q. Gò Vấp và Q. Tân Phú, TP.HCM.|Hồ sơ đã gửi UBND TP.|Theo đó, nhà sẽ được sửa.",
    "Trời nóng 38 độ C.|Singapore cũng vậy.",
    "Điều 2. Mức phí là 20.000 đồng.|Xem tại www.BenPha.example nhé.",
]
CHINESE = [
    "“船已经靠岸了。”船长说。|乘客陆续下船。",
    "“还有票吗？”一位老人问道。|“没有了。”售票员告诉记者，明天会加开一班。",
    "“船已经靠岸了。”|船长说：“请排队。别着急。”|大家照做了。",
    "孩子喊着“等等我！”跑上了船。|他读过《船去哪儿？》这本书。",
    "他说：“再等等吧……”|天黑了……船还没来。",
    '他说："走吧。快点。"|船开了!|票价是3.5元.|（儿童免费。）|大家都满意。',
]


def assert_splits(marked, code, space):
    text = marked.replace("|", space)
    found = [text[start:end] for start, end in sentence_spans(text, get_language(code))]
    assert found == marked.split("|")


@pytest.mark.parametrize("marked", ENGLISH)
def test_english(marked):
    assert_splits(marked, "en", " ")


@pytest.mark.parametrize("marked", VIETNAMESE)
def test_vietnamese(marked):
    assert_splits(marked, "vi", " ")


@pytest.mark.parametrize("marked", CHINESE)
def test_chinese(marked):
    assert_splits(marked, "zh", "")


def test_a_sentence_ends_where_its_space_was_lost():
    assert_splits("The port closed.|Ferries wait!|Nobody minds.", "en", "")


def test_a_long_quotation_is_split_but_keeps_its_marks_and_speaker():
    middle = "|".join(["The tide came over the wall (it is low. We know) at noon."] * 8)
    assert_splits(f'He rose.|"It was bad.|{middle}|Who pays?" Vale asked.|"We do."', "en", " ")


@pytest.mark.parametrize(
    ("text", "ended"),
    [("It rose.”", True), ('Nó dâng . "', True), ("It rose.[2]", True), ("Results [2]", False)],
)
def test_a_heading_is_not_ended(text, ended):
    assert is_ended(text) == ended


def test_a_strict_ending_allows_only_a_citation_in_square_brackets():
    assert is_ended("It rose.[2]", strict=True) and is_ended("So says Lee. (2019)")
    assert not is_ended("Lee et al. (2019) [7]", strict=True)
