"""The review page in Chromium, on a real `gistmill review`."""

import json
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from commands import started
from gistmill import Summarizer
from gistmill.corpus import read_records
from gistmill.record import Record
from gistmill_flows.labelling.review import queue
from gistmill_flows.labelling.review.service import ReviewService
from gistmill_flows.workspace.bundled import SAMPLE
from labelled import bare, named, summaries
from services import free_port, program
from stories import stories, write_jsonl

expect.set_options(timeout=60_000)  # only to keep a broken test from hanging

MARKUP = '<img src=x onerror="document.title=1">'
ARTICLES = {
    "en": ["Dr. Vane closed the harbour.", "He wrote List<String> & more.", "Ferries resume soon."],
    "vi": ["Cảng đóng cửa vì bão.", "Không có ai bị thương.", "Phà sẽ chạy lại vào thứ Hai."],
    "zh": ["港口因风暴关闭。", "没有人受伤。", "渡轮将于周一复航。"],
}


@pytest.fixture(scope="module")
def browser():
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"), args=quiet)


@contextmanager
def reviewing(folder, port=0):
    arguments = "review", "news", "news.jsonl", "--port", port, "--json"
    with started(*arguments, cwd=folder, stdout=subprocess.PIPE) as process:
        yield json.loads(process.stdout.readline())["url"], process


def sign_in(browser, url, name, locale="en-GB"):
    page = browser.new_context(locale=locale).new_page()
    page.requested, page.errors = [], []
    page.on("request", lambda request: page.requested.append(request.url))
    page.on("pageerror", lambda error: page.errors.append(error))
    page.goto(url)
    page.locator("#who").fill(name)
    page.keyboard.press("Enter")
    expect(page.locator("#work")).to_be_visible()
    return page


def leave(page, key):
    """Presses a key that moves to another article, and returns the id of the one that was left."""
    before = page.locator("#id").text_content()
    page.keyboard.press(key)
    expect(page.locator("#id:visible", has_text=before)).to_have_count(0)
    return before


def test_an_editor_works_in_each_language(browser, tmp_path):
    gaps = {code: "" if code == "zh" else " " for code in ARTICLES}
    records = [Record((gaps[c].join(text),), c, query=MARKUP) for c, text in ARTICLES.items()]
    write_jsonl(tmp_path / "news.jsonl", records)
    lengths = {"en": "Words: 8 · Characters: 49", "vi": "Words: 12 ·", "zh": "Characters: 17"}
    with reviewing(tmp_path) as (url, _):
        page = sign_in(browser, url, MARKUP)
        box, expected = page.locator("#summary"), {}
        page.keyboard.press("Control+Enter")
        expect(page.locator("#error")).to_contain_text("empty")
        for _ in ARTICLES:
            code = page.locator("#id").text_content()
            first, second, third = ARTICLES[code]
            expect(page.locator(".sentence")).to_have_text(ARTICLES[code])
            page.locator(".sentence").nth(2).click()
            page.keyboard.press("1")
            expect(box).to_have_value(first + gaps[code] + third)
            expect(page.locator("#length")).to_contain_text(f"Sentences: 2 · {lengths[code]}")
            # What is typed stays when sentences come and go, and its letters are no keys.
            box.press("Control+End")
            page.keyboard.type(" sbc")
            for key in ("Escape", "1", "ArrowDown", "ArrowDown", "Space"):
                page.keyboard.press(key)
            expected[code] = f"{second}{gaps[code]}{third} sbc"
            expect(box).to_have_value(expected[code])
            expect(page.locator("[aria-pressed=true]")).to_have_text([second, third])
            expect(page.locator("#query")).to_have_text(MARKUP)
            leave(page, "Control+Enter")
        expect(page.locator("#finished")).to_contain_text("gistmill retrain --name news")
        expect(page.locator("#progress")).to_contain_text("3 of 3")
        assert summaries(tmp_path) == expected
        assert (page.locator("img").count(), page.errors) == (0, [])
        assert all(each.startswith(url) for each in page.requested)

        for locale, start in (("vi-VN", "Bắt đầu"), ("zh-CN", "开始")):
            (other := browser.new_context(locale=locale).new_page()).goto(url)
            expect(other.locator("#welcome button")).to_have_text(start)
        for headers in ({"Host": "example.com"}, {"Origin": "http://example.com"}):
            reply = httpx.post(f"{url}/api/open", json={"editor": "a"}, headers=headers)
            assert reply.status_code == 403
        for body in ("{", '{"editor": " "}', '{"editor": "a", "key": "../x"}', " " * 2_000_000):
            assert httpx.post(f"{url}/api/draft", content=body).status_code == 422


def test_two_editors_lose_nothing_in_a_reload_or_a_crash(browser, tmp_path):
    write_jsonl(tmp_path / "news.jsonl", bare(stories(9)))
    with reviewing(tmp_path, port := free_port()) as (url, server):
        one, two = (sign_in(browser, url, name) for name in ("day desk", "night desk"))
        box = one.locator("#summary")
        skipped = leave(two, "s")
        one.keyboard.press("1")
        saved = leave(one, "Control+Enter")
        box.fill("Typed just before a reload.")
        one.reload()
        expect(box).to_have_value("Typed just before a reload.")
        current = leave(one, "b")
        expect(box).to_have_value(summaries(tmp_path)[saved])
        box.fill("Changed on the way back.")
        leave(one, "Control+Enter")
        two.locator("#summary").fill("Sent before the crash.")
        expect(two.locator("#stored")).to_have_text("Draft kept")
        assert len({skipped, saved, current, two.locator("#id").text_content()}) == 4
        server.kill()
        server.wait()
        box.fill("Typed after the crash.")
        one.keyboard.press("Control+Enter")
        expect(one.locator("#error")).to_contain_text("doesn't answer")
    with reviewing(tmp_path, port):
        one.reload()
        expect(box).to_have_value("Typed after the crash.")
        leave(one, "Control+Enter")
        new_browser = sign_in(browser, url, "night desk")
        expect(new_browser.locator("#summary")).to_have_value("Sent before the crash.")
    assert summaries(tmp_path) == {
        saved: "Changed on the way back.",
        current: "Typed after the crash.",
    }


def test_editors_on_separate_servers_never_meet(tmp_path):
    news = named(tmp_path, bare(stories(24)))
    articles = queue.build_queue(news)

    def work(editor):
        service = ReviewService(news, articles)
        while article := service.open(editor)["article"]:
            service.save(editor, article["key"], article["sentences"][0]["text"])

    with ThreadPoolExecutor() as threads:
        [*threads.map(work, "abc")]
    assert sorted(label.id for label in news.labels.read()) == sorted(r.id for r in stories(24))


def test_an_untouched_article_is_given_away_after_an_hour(tmp_path, monkeypatch):
    news = named(tmp_path, bare(stories(3)))
    service = ReviewService(news, queue.build_queue(news))
    begun, untouched = (service.open(editor)["article"]["key"] for editor in "ab")
    service.draft("a", begun, "Half a sum")
    later = time.time() + 4000
    monkeypatch.setattr(time, "time", lambda: later)
    assert service.open("c")["article"]["key"] == untouched
    assert service.open("b")["article"]["key"] not in (begun, untouched)
    assert service.open("a")["article"]["text"] == "Half a sum"


def test_flagged_suggestions_come_first(tmp_path, monkeypatch):
    monkeypatch.setattr(queue, "_champion", lambda _: Summarizer.untrained("lexrank"))
    items = queue.build_queue(named(tmp_path, bare(read_records(SAMPLE)), sentences=1)).values()
    flagged = [bool(item.suggestion.flags) for item in items if item.suggestion]
    assert flagged == sorted(flagged, reverse=True)
    assert {*flagged} == {True, False}
