import subprocess
import sys
from pathlib import Path

from stories import stories, write_jsonl

SCRIPT = Path(__file__).parents[1] / "benchmarks" / "quality.py"


def test_it_rebuilds_the_table_under_the_prose_and_resumes(tmp_path):
    for number, split in enumerate(("train", "validation", "test")):
        write_jsonl(tmp_path / "made-up" / f"{split}.jsonl", stories(20, 5, start=100 * number))
    page, rows = tmp_path / "page.md", tmp_path / "rows"
    page.write_text("# Prose\n")
    options = ["--corpora", "made-up", "--methods", "gist,lead", "--out", rows, "--page", page]

    def run():
        subprocess.run([sys.executable, SCRIPT, tmp_path, *options], check=True)
        return page.read_text("utf-8"), {row: row.stat().st_ino for row in rows.glob("*.json")}

    text, kept = run()
    assert text.startswith("# Prose\n")
    assert "| `gist` | 100.0 |" in text and "| Gain of `gist` | +" in text
    assert page.with_suffix(".png").stat().st_size > 0
    assert len(kept) == 4 and run() == (text, kept)


def test_the_curve_has_a_row_for_each_size_up_to_the_corpus(tmp_path):
    for number, split in enumerate(("train", "validation", "test")):
        records = stories(16 if split == "train" else 4, 5, start=100 * number)
        write_jsonl(tmp_path / "made-up" / f"{split}.jsonl", records)
    script, plot = SCRIPT.with_name("quality_curve.py"), tmp_path / "curve.png"
    options = ["--sizes", "2,500", "--out", tmp_path / "rows", "--plot", plot]
    command = [sys.executable, script, tmp_path / "made-up", *options]
    *_, small, whole = subprocess.check_output(command, text=True).splitlines()
    assert small.startswith("| 2 |")
    assert whole.startswith("| 16 |") and "| 100.00 | 100.00 |" in whole
    assert plot.stat().st_size > 0
