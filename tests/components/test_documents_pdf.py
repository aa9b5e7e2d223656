"""Reading PDF: whole words, whole sentences, and nothing but the body."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from document_files import Rule, Text, column, wrapped, write_pdf
from gistmill import GistmillError
from gistmill.corpus.documents import read_document
from gistmill.corpus.documents.pdf import words

ORCHARD = (
    "The orchard on the north slope gave its first full crop this year, and the growers sold "
    "most of it to a cider press in the next valley. They mean to plant four more rows of pears "
    "in the spring, if the nursery can supply trees that stand up to a late frost."
)
BEES = (
    "Twelve hives now stand beside the lower fence, where the hedge keeps off the wind. The "
    "keeper visits them every week in summer, and she has promised the village school a jar of "
    "honey for each class that comes to watch her work."
)
TEA = (
    "山坡上的茶园今年第一次大量采摘，村民把大部分鲜叶卖给了邻县的加工厂。"
    "如果苗圃能够提供耐寒的品种，他们打算明年春天再种四百亩，并修一条通往山顶的小路。"
)


@pytest.fixture
def read(tmp_path):
    """The paragraphs of a PDF with these pages."""
    return lambda *pages: read_document(write_pdf(tmp_path / "a.pdf", *pages)).split("\n\n")


def in_rows(text, width):
    return [text[start : start + width] for start in range(0, len(text), width)]


@pytest.mark.parametrize("width", [24, 45, 100])
@pytest.mark.parametrize("leading", [12, 24])
def test_wrapped_lines_are_joined_and_paragraphs_parted(read, width, leading):
    lines = [*wrapped(ORCHARD, width), "", *wrapped(BEES, width)]
    assert read(column(lines, leading=leading)) == [ORCHARD, BEES]


def test_an_indent_starts_a_paragraph(read):
    lines = [*wrapped("    " + ORCHARD), *wrapped("    " + BEES)]
    assert read(column(lines)) == [ORCHARD, BEES]


@pytest.mark.parametrize(
    "lines",
    [
        ["The growers sent their thanks, with a crate of fruit, to the", "Mayor of Tolby."],
        ["The yield of every row in the orchard is set out in Table", "2. It rose again."],
        ["Những người trồng táo đã gửi lời cảm ơn đến Ủy ban nhân dân", "Lâm Đồng hôm qua."],
    ],
)
def test_a_full_line_runs_on_before_a_capital_or_a_number(read, lines):
    assert read(column([*wrapped(BEES), "", *lines])) == [BEES, " ".join(lines)]


@pytest.mark.parametrize("width", [7, 14, 36])
def test_chinese_lines_are_joined_with_no_space(read, width):
    assert read(column(in_rows(TEA, width), leading=16)) == [TEA]


def test_the_items_of_a_list_stay_apart(read):
    items = ["Pickers should bring:", "1. Gloves", "2. A hat", "• Boots for the wet grass"]
    assert read(column([*wrapped(ORCHARD), "", *items])) == [ORCHARD, *items]


@pytest.mark.parametrize(
    ("head", "tail", "elsewhere", "word"),
    [
        ("pro-", "tection", "", "protection"),
        ("co-", "operation", "Such co-operation pays.", "co-operation"),
        ("wind-", "fall", "A windfall in the wind may fall.", "windfall"),
        ("frost-", "proof", "A frost is the proof.", "frost-proof"),
        ("harvest-", "related", "The harvest was late.", "harvest-related"),
        ("anti-", "Tolby", "", "anti-Tolby"),
        ("2031-", "2032", "", "2031-2032"),
    ],
)
def test_a_hyphen_stays_only_if_it_belongs_to_the_word(read, head, tail, elsewhere, word):
    opening = "The growers spoke for an hour about the"
    lines = [f"{opening} {head}", f"{tail} scheme. {elsewhere}"]
    assert read(column(lines)) == [f"{opening} {word} scheme. {elsewhere}".strip()]


@pytest.mark.parametrize(
    ("drawn", "plain"),
    [
        ("The \ufb01rst \ufb02owers are o\ufb00.", "The first flowers are off."),
        ("\u2f2d上有１２．５亩ＡＢ级茶园。", "山上有12.5亩AB级茶园。"),
        ("Vƣờn ta\u0301o đã ra hoa.", "Vườn táo đã ra hoa."),
        ("\uf0b7 Prune the pears.", "• Prune the pears."),
        ("Сад дал первый урожай.", "Сад дал первый урожай."),
    ],
)
def test_characters_are_plain(read, drawn, plain):
    assert read(column([drawn])) == [plain]


def test_a_footnotes_mark_goes_and_a_power_stays(read):
    page = [
        Text("It rained.", 60, 150),
        Text("3", 110, 146, size=6),
        Text("We dug 40 m", 118, 150),
        Text("2", 173, 146, size=6),
        Text("of beds.", 181, 150),
    ]
    assert read(page) == ["It rained. We dug 40 m2 of beds."]


def test_punctuation_that_ocr_drew_last_returns_to_its_place(read):
    page = [
        Text("茶园今年丰收", 60, 150),
        Text("村民很高兴", 128, 150),
        Text("明年再种。", 60, 190),
    ]
    page += [Text("，", 121, 145, size=3), Text("。", 179, 145, size=3)]
    assert read(page) == ["茶园今年丰收，村民很高兴。", "明年再种。"]


@pytest.mark.parametrize("number", ["{}", "- {} -", "Page {} of 3", "Trang {}", "第 {} 页"])
def test_a_sentence_runs_on_past_headers_and_page_numbers(read, number):
    lines = wrapped(ORCHARD, 48)
    pages = [
        [
            Text("Tolby growers, annual report. Not for sale.", 60, 40),
            *column(lines[2 * n : 2 * n + 2]),
            Text(number.format(n + 1), 290, 770),
        ]
        for n in range(3)
    ]
    assert read(*pages) == [ORCHARD]


def test_a_header_that_changes_is_known_by_its_page_number(read):
    rows = in_rows(TEA, 20)
    sections = ["茶园的历史", "今年的收成", "明年的计划", "道路的建设"]
    pages = [
        [Text(f"{section}以及与此相关的其他各项工作 {n + 7}", 60, 40), *column([rows[n]])]
        for n, section in enumerate(sections)
    ]
    assert read(*pages) == [TEA]


def test_a_body_that_repeats_is_not_a_header(read):
    assert read(*[column(wrapped(BEES), y=60)] * 3) == [BEES] * 3
    assert read(*[column(["Keep off the grass."], y=60)] * 3) == ["Keep off the grass."] * 3


@pytest.mark.parametrize("row_by_row", [False, True])
def test_a_sentence_runs_on_across_columns(read, row_by_row):
    lines = [*wrapped(ORCHARD, 40), "", *wrapped(BEES, 40)]
    page = column(lines[:10]) + column(lines[10:], x=300)
    assert read(sorted(page, key=lambda text: text.y) if row_by_row else page) == [ORCHARD, BEES]


def test_a_sentence_runs_on_past_a_footnote_and_a_figure(read):
    lines, note = wrapped(ORCHARD), "The press is owned by the county."
    first = [*column(lines[:2]), Text(note, 60, 600, size=8)]
    figure = [Text("Tonnes", 100, 160), Text("Figure 2: The crop by year.", 100, 260)]
    assert read(first, figure + column(lines[2:], y=300)) == [ORCHARD, note]


def test_a_sentence_runs_on_through_a_formula(read):
    lines = ["The crop of one row, in crates, comes to about", "", "      c = 4 n + 2", ""]
    lines.append("where the number of trees in that row is n.")
    assert read(column(lines)) == [" ".join(" ".join(lines).split())]


@pytest.mark.parametrize(
    "labels",
    [
        [Text("How the orchard and the hives have done since the first trees", 60, 300, bold=True)],
        [Text("Will the hives pay for themselves?", 60, 300, size=14)],
        [Text("2.1 Hives", 60, 300)],
        [Text("Điều 4. Trách nhiệm của người nuôi ong", 60, 300)],
        [Text("3. Hives.", 60, 300, size=14)],
        [Text("Bảng 3: Sản lượng mật ong.", 60, 300)],
        [Text("Keywords: pears, honey, frost.", 60, 300)],
        column(["Hives . . . . . . . . . . . . 4", "Pears..................12"], y=300),
        [
            Text(cell, 60 + n % 2 * 90, 300 + n // 2 * 12)
            for n, cell in enumerate(["Row", "Crates", "East", "41"])
        ],
        [Text("This copy is a draft.", 150, 600, size=30, degrees=45)],
        [Text("Downloaded by the library.", 20, 600, degrees=90)],
        [Text("This is off the page.", 700, 300)],
    ],
)
def test_what_is_not_prose_is_left_out(read, labels):
    assert read(column(wrapped(ORCHARD)) + labels + column(wrapped(BEES), y=360)) == [ORCHARD, BEES]


def test_a_heading_is_cut_from_the_start_of_its_paragraph(read):
    assert read(column(wrapped(f"2.1 Care of the Hives. {BEES}"))) == [BEES]


def test_a_bold_opening_is_a_heading_only_before_a_new_sentence(read):
    def opening(bold, rest, y):
        return [Text(bold, 60, y, bold=True), Text(rest, 65 + 5 * len(bold), y)]

    page = opening("Winter care", "The hives are wrapped in felt.", 150)
    page += opening("Queen bees", "are marked with a dot of paint.", 200)
    assert read(page) == [
        "The hives are wrapped in felt.",
        "Queen bees are marked with a dot of paint.",
    ]


def test_a_numbered_clause_that_starts_at_a_pages_foot_is_no_heading(read):
    start, rest = "4.2 Members shall tell the keeper of any swarm that", "leaves a hive."
    assert read(column([*wrapped(ORCHARD), "", start]), column([rest])) == [
        ORCHARD,
        f"{start} {rest}",
    ]


def test_a_line_with_many_subscripts_stays_in_its_paragraph(read):
    first = "The crop of the whole orchard is the sum of"
    middle = [Text("Rows r", 60, 162), Text("north,south,east,west,upper,lower", 90, 164, size=6)]
    page = [*column([first]), *middle, Text("and the bees of", 195, 162), Text("Tolby.", 60, 174)]
    assert read(page) == [f"{first} Rows rnorth,south,east,west,upper,lower and the bees of Tolby."]


def test_the_space_after_an_articles_number_is_no_gutter(read):
    page = [Text("第一条", 80, 150), Text("茶园归全村所有。", 120, 150)]
    page += [
        Text("第二条", 80, 166),
        Text("采茶的时间由村民会议", 120, 166),
        Text("共同决定。", 60, 182),
    ]
    assert read(page) == ["第一条 茶园归全村所有。", "第二条 采茶的时间由村民会议共同决定。"]


def test_a_tables_rule_ends_a_cell_and_an_underline_does_not(read):
    lines = ["The picker empties each full bag into a crate", "and stacks the crates by the gate."]
    assert read([*column(lines), Rule(60, 285, 152)]) == [" ".join(lines)]
    assert read([*column(lines), Rule(55, 300, 152)]) == [lines[1]]


def test_a_subscript_under_a_superscript_stays_in_its_line(read):
    page = [Text("The weight w", 60, 150), Text("k", 120, 146, size=7), Text("i", 120, 153, size=7)]
    assert read([*page, Text("is in tonnes.", 128, 150)]) == ["The weight wki is in tonnes."]


def test_a_body_that_runs_off_the_page_is_still_read(read):
    assert read([Text("Orchard", 60, 100), *column(wrapped(ORCHARD), x=700)]) == [ORCHARD]


def test_references_are_left_out_and_an_appendix_is_not(read):
    entries = ["References", "", "Moss, A. (2029). Pears in cold places. Tolby Press.", ""]
    assert read(column([*wrapped(ORCHARD), "", *entries, *wrapped(BEES)])) == [ORCHARD, BEES]


def test_a_document_of_nothing_but_labels_keeps_them(read):
    slide = ["Pear harvest", "", "Cider sales", "", "New hives"]
    assert read(column(slide)) == slide[::2]


def test_a_page_that_lies_on_its_side_is_read(read):
    page = [Text(line, 150 + 12 * n, 700, degrees=90) for n, line in enumerate(wrapped(BEES))]
    assert read(page) == [BEES]


@pytest.mark.parametrize(
    ("pages", "message"),
    [
        ([None, None], "has no text. If it is a scan, run OCR"),
        ([column([BEES[:60]]), None, None, None], r"3 of its 4 pages \(2-4\).* OCR"),
        ([None, column([BEES[:60]]), None, None], r"\(1, 3-4\)"),
        ([column(["\ue001\ue002\ue003 \ue004"])], r"no readable text on 1 of its 1 pages"),
    ],
)
def test_a_file_of_mostly_scans_is_refused(read, pages, message):
    with pytest.raises(GistmillError, match=message):
        read(*pages)


def test_blank_pages_and_a_few_pictures_are_no_fault(read):
    assert read(column(wrapped(ORCHARD)), None, [], [], [], column(wrapped(BEES))) == [
        ORCHARD,
        BEES,
    ]


def test_an_encrypted_or_cut_file_is_refused_with_the_cause(tmp_path):
    path = write_pdf(tmp_path / "a.pdf", column([BEES]), locked=True)
    with pytest.raises(GistmillError, match=r"a\.pdf can't be read as PDF: it is encrypted"):
        read_document(path)
    path.write_bytes(path.read_bytes()[:100])
    with pytest.raises(GistmillError, match=r"a\.pdf can't be read as PDF: it is damaged"):
        read_document(path)


def test_too_much_text_is_refused_before_any_is_read(read, monkeypatch):
    monkeypatch.setattr(words, "MAX_CHARACTERS", 300)
    monkeypatch.delattr(words, "_page_words")
    with pytest.raises(GistmillError, match="past the limit of 300 characters"):
        read(column(wrapped(ORCHARD)), column(wrapped(BEES)))


def test_threads_take_turns_in_pdfium(tmp_path, monkeypatch):
    path = write_pdf(tmp_path / "a.pdf", column(wrapped(ORCHARD)), column(wrapped(BEES)))
    page_words, inside, company = words._page_words, [], []

    def watched(page):
        inside.append(page)
        found = page_words(page)
        company.append(len(inside))
        inside.pop()
        return found

    monkeypatch.setattr(words, "_page_words", watched)
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(read_document, [path] * 12)) == {f"{ORCHARD}\n\n{BEES}"}
    assert set(company) == {1}
