import gzip

import pytest

from gistmill import GistmillError
from gistmill.corpus import ReadOptions, read_corpus, read_records
from gistmill.record import Record

EXPECTED = [Record(("Rain, then sun.",), "007", ("Rain.",)), Record(("NA",), "1e5", ("null",))]
CSV = 'id,text,summary\n007,"Rain, then sun.",Rain.\n1e5,NA,null\n'
ROWS = [
    '{"id": "007", "documents": ["Rain, then sun."], "references": ["Rain."]}',
    '{"ID": 1e5, "article": "NA", "highlights": "null"}',
]


def write(folder, name, content):
    data = content.encode() if isinstance(content, str) else content
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
    return folder / name


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", "\n\n".join(ROWS)),
        ("a.JSONL.gz", "\ufeff" + "\r\n".join(ROWS)),
        ("a.json", f"[{','.join(ROWS)}]"),
        ("a.json", "\n".join(ROWS)),
        ("a.csv", CSV),
        ("a.csv.gz", "\ufeff" + CSV.replace("\n", "\r\n,,\r\n")),
        ("a.csv", "Articles\n\nId; Text ;Abstract\n007;Rain, then sun.;Rain.\n1e5;NA;null\n"),
        ("a.tsv", "id\tdocument\tsummary\n007\tRain, then sun.\tRain.\n1e5\tNA\tnull\n"),
    ],
)
def test_every_form_gives_the_same_records(tmp_path, name, content):
    assert read_records(write(tmp_path, name, content)) == EXPECTED


def test_columns_and_encoding_can_be_named(tmp_path):
    path = write(tmp_path, "a.csv", CSV.replace("id,text,summary", "mã,bài,ý").encode("utf-16"))
    with pytest.raises(GistmillError, match=r"a\.csv.*--encoding"):
        read_records(path)
    with pytest.raises(GistmillError, match=r"'mã', 'bài', 'ý'.*--text-column"):
        read_records(path, ReadOptions(encoding="utf-16"))
    assert read_records(path, ReadOptions("bài", "ý", "mã", "utf-16")) == EXPECTED


def test_ambiguous_columns_are_listed(tmp_path):
    with pytest.raises(GistmillError, match="'article', 'body' could each be the text"):
        read_records(write(tmp_path, "a.csv", "article,body\nOne.,Two.\n"))


def test_a_bad_row_names_its_line_and_spares_the_rest(tmp_path):
    lines = [ROWS[0], "{oops", '{"id": "x", "text": {"a": 1}}', "[" * 100_000, ROWS[1]]
    entries = list(read_corpus(write(tmp_path, "a.jsonl", "\n".join(lines))))
    assert [entry.record for entry in entries] == [EXPECTED[0], None, None, None, EXPECTED[1]]
    assert entries[1].error.startswith("a.jsonl, line 2: broken JSON")
    assert entries[2].id == "x"


def test_unquoted_delimiters_and_stray_quotes_are_never_misread(tmp_path):
    with pytest.raises(GistmillError, match="line 2: more cells"):
        read_records(write(tmp_path, "a.csv", "text,summary\nRain, then sun.,Rain.\n"))
    with pytest.raises(GistmillError, match="line 2"):
        read_records(write(tmp_path, "b.csv", 'text,summary\n"Rain.,Rain.\nSun.,Sun.\n'))


def test_a_folder_of_text_files_with_splits(tmp_path):
    write(tmp_path, "README.txt", "About this corpus.")
    write(tmp_path, "Test/b.txt", "Sun.\r\nMore sun.")
    write(tmp_path, "train/a.txt", "Rain fell.")
    write(tmp_path, "train/a.summary.txt", "Rain.")
    assert [(entry.split, entry.record) for entry in read_corpus(tmp_path)] == [
        ("train", Record(("Rain fell.",), "train/a", ("Rain.",))),
        ("test", Record(("Sun.\r\nMore sun.",), "Test/b")),
    ]


def test_a_missing_id_is_made_from_the_content(tmp_path):
    rows = "text,query\nRain fell.,\nRAIN  fell.,\nRain fell.,when\n"
    first, copy, asked = read_records(write(tmp_path, "a.csv", rows))
    assert first.id == copy.id != asked.id


def test_a_value_is_never_taken_for_the_header(tmp_path):
    path = write(tmp_path, "a.csv", "id,type,story\n1,news,Rain.\n2,article,Sun.\n3,view,Fog.\n")
    with pytest.raises(GistmillError, match="'id', 'type', 'story'"):
        read_records(path)


def test_a_quote_at_the_start_of_a_cell_costs_at_most_its_row(tmp_path):
    rows = 'id\ttext\n1\t"We will win," he said.\n2\tRain.\n'
    assert read_records(write(tmp_path, "a.tsv", rows))[0].documents == ('"We will win," he said.',)
    bad, good = read_corpus(write(tmp_path, "a.csv", rows.replace("\t", ";")))
    assert (bad.error.startswith("a.csv, line 2: a stray quote"), good.id) == (True, "2")


def test_other_tools_columns_are_used_only_where_they_fit(tmp_path):
    row = '{"id": "a", "text": "Rain.", "category": ["x", "y"], "lang": "eng"}'
    assert read_records(write(tmp_path, "a.jsonl", row)) == [Record(("Rain.",), "a")]


@pytest.mark.parametrize("delimiter", ["\t", "|"])
@pytest.mark.parametrize(
    "rows",
    [
        [('"We will win, he said.', "A."), ("Rain.", "B."), ('The pipe is 12"', "C.")],
        [('"Never closed.', "A."), ("Rain.", "B.")],
        [('"Opened here', 'and closed here."')],
    ],
)
def test_quotes_in_an_unquoted_table_merge_nothing(tmp_path, rows, delimiter):
    table = "".join(delimiter.join(row) + "\n" for row in [("text", "summary"), *rows])
    records = read_records(write(tmp_path, "a.tsv", table))
    assert [(*record.documents, *record.references) for record in records] == rows


@pytest.mark.parametrize(
    "text",
    ["Rain.\n\nSun.", "One.\n\tTwo.\n\tThree.", "Tides:\nDay\tHeight\nMonday\t3\nThat is all."],
)
@pytest.mark.parametrize("columns", [("id", "text"), ("text", "id"), ("id", "text", "summary")])
def test_a_quoted_cell_of_a_tsv_may_span_lines(tmp_path, text, columns):
    row = "\t".join(f'"{text}"' if name == "text" else "1" for name in columns)
    [record] = read_records(write(tmp_path, "a.tsv", "\t".join(columns) + f"\n{row}\n"))
    assert record.documents == (text,)


@pytest.mark.parametrize("header", ["id\ttext", "id\ttext\ttitle"])
@pytest.mark.parametrize("between", ["", "2\n"])
def test_lines_that_could_be_a_cell_or_rows_get_a_message(tmp_path, header, between):
    with pytest.raises(GistmillError, match=r"lines 2 to \d: these could be one quoted cell"):
        read_records(write(tmp_path, "a.tsv", f'{header}\n1\t"Rain.\n{between}3\tSun."\n'))


@pytest.mark.parametrize(
    ("name", "content", "references"),
    [
        ("a.jsonl", '{"text": "T.", "highlights": ["A", "B"]}', ("A\nB",)),
        ("a.csv", "text,Highlights\nT.,\"['A', 'B']\"", ("A\nB",)),
        ("a.csv", "text,abstract\nT.,\"['A.', 'B.']\"", ("A.\nB.",)),
        ("a.jsonl", '{"text": "T.", "references": ["A.", "B."]}', ("A.", "B.")),
    ],
)
def test_bullets_are_one_summary_and_references_are_several(tmp_path, name, content, references):
    assert read_records(write(tmp_path, name, content))[0].references == references


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (f"[{','.join(ROWS)}]", "is one JSON array"),
        (f"\n[\n{ROWS[0]},\n{ROWS[1]}\n]", "is one JSON array"),
        ('{\n "text": "Rain."\n}\n', "over several lines"),
    ],
)
def test_other_json_under_the_name_of_json_lines_is_named(tmp_path, content, cause):
    with pytest.raises(GistmillError, match=cause):
        list(read_corpus(write(tmp_path, "a.jsonl", content)))


def test_a_line_cut_inside_a_character_is_one_bad_row(tmp_path):
    lines = [ROWS[0].encode(), '{"text": "下雨'.encode()[:-1], ROWS[1].encode()]
    first, cut, last = read_corpus(write(tmp_path, "a.jsonl", b"\n".join(lines)))
    assert [first.record, last.record] == EXPECTED
    assert cut.error.startswith("a.jsonl, line 2: it is cut inside a character")
