"""Dates as people write them and spreadsheets export them."""

from datetime import date, datetime

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gistmill.corpus import ReadOptions, read_corpus, read_records
from gistmill.corpus.date_column import DateColumn
from gistmill.corpus.dates import AmbiguousDate, read_date
from stories import write_jsonl

DAYS = (
    *("2024-03-05", "2024/3/5", "2024.03.05", "20240305", " '2024-03-05", '="2024-03-05"'),
    *("5 March 2024", "March 5th, 2024", "Tue, Mar. 5, 2024", "5-Mar-24", "05MAR2024"),
    *("the 5th of March 2024", "5\u00a0March\u00a02024", "２０２４－０３－０５"),
    *("ngày 5 tháng 3 năm 2024", "Thứ Ba, 05 tháng 03, 2024", "Ngày 5/3/2024", "5 thg 3, 2024"),
    *("2024年3月5日", "2024 年 03 月 05 日 星期二", "2024年3月5号"),
    *("45356", "1709596800", "1709596800000", "2024-03-05 00:00:00"),
)
TIMES = (
    *("2024-03-05T14:30:00Z", "2024-03-05 14:30:00.250+07:00", "Tue, 05 Mar 2024 14:30:00 GMT"),
    *("March 5, 2024 at 2:30 p.m. ET", "Mar 5, 2024 2:30 PM EST", "20240305143000"),
    *("2024-03-05 14:30:00 +0000 UTC", "Tue Mar 05 2024 14:30:00 GMT+0700 (Indochina Time)"),
    *("2024年3月5日 14时30分", "2024/3/5 下午2:30", "14h30 ngày 5/3/2024", "45356,6041666667"),
)


def test_spellings_of_one_day():
    assert {text: read_date(text) for text in DAYS} == dict.fromkeys(DAYS, "2024-03-05")
    assert {text: read_date(text) for text in TIMES} == dict.fromkeys(TIMES, "2024-03-05T14:30:00")
    months = ("2024-03", "March 2024", "03/2024", "tháng 3 năm 2024", "2024年3月")
    assert {text: read_date(text) for text in months} == dict.fromkeys(months, "2024-03-01")


@pytest.mark.parametrize(
    "text",
    ["", "n/a", "yesterday", "7", "2024", "5 March", "14:30", "31/02/2024", "240305", "9" * 30],
)
def test_what_is_no_date_is_not_guessed(text):
    assert read_date(text) is None


@pytest.mark.parametrize(
    "text",
    ["5/3/2024", "05.03.24", "5-3-2024 2:30 PM", "Thứ ba, 5/3/2024, 14:30 (GMT+7)", "05 03 2024"],
)
def test_day_or_month_first_is_not_guessed(text):
    with pytest.raises(AmbiguousDate, match="--date-order"):
        read_date(text)
    assert [read_date(text, order)[:10] for order in ("dmy", "mdy")] == ["2024-03-05", "2024-05-03"]


@given(st.dates(date(1970, 1, 1), date(2060, 1, 1)), st.sampled_from("/.-"), st.sampled_from("yY"))
def test_a_date_comes_back_in_the_order_given(day, mark, year):
    for order in ("dmy", "mdy", "ymd"):
        written = day.strftime(mark.join(f"%{part}" for part in order.replace("y", year)))
        assert read_date(written, order) == day.isoformat()


@given(st.text("0123456789/.-:, +ampTZ年月", max_size=20))
def test_any_text_is_a_date_or_is_not(text):
    assert (found := read_date(text, "dmy")) is None or datetime.fromisoformat(found)


def dates_of(path):
    column = DateColumn()
    for entry in read_corpus(path):
        column.add(entry)
    return column.read()


def test_each_file_shows_its_own_order(tmp_path):
    files = {"a": ("25/3/2024", "4/3/2024"), "b": ("3/25/2024", "4/3/2024"), "c": ("4/3/24", "?")}
    for name, written in files.items():
        write_jsonl(tmp_path / f"{name}.jsonl", [{"text": "Rain.", "date": d} for d in written])
    found = dates_of(tmp_path)
    assert found.dates == ["2024-03-25", "2024-03-04", "2024-03-25", "2024-04-03", None, None]
    assert found.ambiguous.startswith("c.jsonl, line 1: the date '4/3/24' could have")
    assert found.unreadable.startswith("c.jsonl, line 2: '?' is no date")


def test_short_years_that_may_come_first_are_not_guessed(tmp_path):
    rows = [{"text": "Rain.", "date": f"24/03/{day:02}"} for day in (5, 6, 25)]
    found = dates_of(write_jsonl(tmp_path / "c.jsonl", rows))
    assert (found.dates, "--date-order ymd" in found.ambiguous) == ([None] * 3, True)


@pytest.mark.filterwarnings("ignore:The default formatting of datetime")
@pytest.mark.parametrize("kind", ["csv", "xlsx", "parquet", "json"])
def test_dates_as_tables_store_them(tmp_path, kind):
    table = pd.DataFrame({"text": "Rain.", "Published At": [datetime(2024, 3, 5, 14, 30), None]})
    options = {"orient": "records"} if kind == "json" else {}
    getattr(table, f"to_{kind.replace('xlsx', 'excel')}")(path := tmp_path / f"t.{kind}", **options)
    found = dates_of(path)
    assert (found.dates, found.unreadable) == (["2024-03-05T14:30:00", None], None)


def test_odd_date_columns_cost_no_record(tmp_path):
    rows = [{"date": {"$date": 1}}, {"published": "2024-03-05", "pub_date": "2024-03-06"}]
    path = write_jsonl(tmp_path / "c.jsonl", [{"text": "Rain."} | row for row in rows])
    assert [record.date for record in read_records(path)] == [None, None]
    assert read_records(path, ReadOptions(date_column="Pub date"))[1].date == "2024-03-06"
