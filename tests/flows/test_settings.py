import pytest

from gistmill import GistmillError
from gistmill_flows.workspace.bundled import TEMPLATE
from gistmill_flows.workspace.params_file import remember
from gistmill_flows.workspace.settings import Dataset, Settings

TEXT = (TEMPLATE / "params.yaml").read_text()


def test_the_shipped_file_spells_out_the_defaults():
    assert Settings.load(TEMPLATE / "params.yaml") == Settings()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("margin:", "margn:", "gate: There is no setting 'margn'. Did you mean 'margin'"),
        ("seed:", "Seed:", "Did you mean 'seed'"),
        ("trials: 60", "trials: many", "tuning.trials: Input should be a valid integer"),
        ("  stem:", "\tstem:", r"line \d+: this isn't valid YAML"),
        ("gistmill_format: 2", "gistmill_format: 7\nnew: 1", "has format 7"),
    ],
)
def test_mistakes_are_named(tmp_path, old, new, message):
    (tmp_path / "params.yaml").write_text(TEXT.replace(old, new))
    with pytest.raises(GistmillError, match=message):
        Settings.load(tmp_path / "params.yaml")


def test_remembering_keeps_comments_of_a_file_saved_on_windows(tmp_path):
    (path := tmp_path / "params.yaml").write_text(TEXT, "utf-8-sig", newline="\r\n")
    dataset = Dataset(corpus="tin tức: 2027.csv", text_column="007", words=50)
    remember(path, "2027", dataset)
    assert Settings.load(path).datasets == {"2027": dataset}
    assert path.read_text().startswith(TEXT.removesuffix(" {}\n"))
