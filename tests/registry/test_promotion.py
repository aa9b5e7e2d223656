from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

import pytest
from mlflow.utils.file_utils import local_file_uri_to_path

from gistmill import GistmillError
from gistmill.length import Length
from gistmill_registry.champion import promotion
from gistmill_registry.champion.challenge import run_gate
from gistmill_registry.champion.history import read_history
from gistmill_registry.champion.moves import reconcile_history
from gistmill_registry.champion.promotion import promote_winner, rollback
from gistmill_registry.judging.rules import Rules
from gistmill_registry.versions.loading import load_version
from gistmill_registry.versions.models import Models
from gistmill_registry.versions.registering import register_changed
from stories import stories

TEST = stories(25)


def promote(store, *versions, **options):
    for version in versions:
        promotion.promote(store, "news", version, lambda _: TEST, Rules(), **options)


def champion(store):
    return Models(store).aliases("news").get("champion")


def moves(store):
    return [(m.action, m.before, m.after) for m in reconcile_history(store, "news").moves if m.done]


def damage(store, version):
    folder = Path(local_file_uri_to_path(Models(store).version("news", version).source))
    next(folder.rglob("gistmill.json")).write_text("{")


def test_only_a_better_version_is_promoted(store):
    promote(store, 1, 3)
    for version, finding in ((2, "clearly worse"), (4, "no gain")):
        with pytest.raises(GistmillError, match=f"Not promoted.*{finding}"):
            promote(store, version)
    assert moves(store) == [("promote", None, 1), ("promote", 1, 3)]


def test_force_needs_a_reason_and_records_it(store):
    promote(store, 3)
    with pytest.raises(GistmillError, match="needs a reason"):
        promote(store, 1, force=True, reason=" ")
    promote(store, 1, force=True, reason="editors like it")
    assert reconcile_history(store, "news").moves[-1].reason == "Forced: editors like it"


def test_two_rollbacks_go_two_champions_back(store):
    promote(store, 1, 2, 3)
    assert [rollback(store, "news").after for _ in range(2)] == [2, 1]
    with pytest.raises(GistmillError, match="no earlier champion"):
        rollback(store, "news")
    assert champion(store) == 1


def test_a_rollback_never_returns_to_a_version_that_was_rolled_back(store):
    promote(store, 1, 2)
    rollback(store, "news")
    promote(store, 3)
    assert reconcile_history(store, "news").rollback_targets == [1]


def test_rollback_to_takes_only_former_champions(store):
    promote(store, 1, 2, 3)
    with pytest.raises(GistmillError, match="never champion"):
        rollback(store, "news", 4)
    rollback(store, "news", 1)
    assert reconcile_history(store, "news").rollback_targets == []
    rollback(store, "news", 3)
    assert reconcile_history(store, "news").rollback_targets == [1]


def test_a_rollback_pauses_automatic_promotion_until_a_person_promotes(store):
    promote(store, 1, 2)
    rollback(store, "news")
    with pytest.raises(promotion.ChampionChanged):
        promote_winner(store, run_gate(store, "news", 3, lambda _: TEST, Rules()), "retrain")
    promote(store, 1)
    promote_winner(store, run_gate(store, "news", 3, lambda _: TEST, Rules()), "retrain")
    assert champion(store) == 3


def test_a_verdict_holds_only_against_the_champion_that_was_judged(store):
    promote(store, 1)
    judged = run_gate(store, "news", 2, lambda _: TEST, Rules())
    promote(store, 3)
    with pytest.raises(promotion.ChampionChanged):
        promote_winner(store, judged, "promote")
    assert champion(store) == 3


def test_a_damaged_model_is_replaced_only_by_force_and_never_returned_to(store):
    promote(store, 1)
    damage(store, 1)
    with pytest.raises(GistmillError, match=r"news/1 doesn't load.*--force"):
        promote(store, 2)
    promote(store, 2, force=True, reason="the old one is damaged")
    with pytest.raises(GistmillError, match="news/1 doesn't load"):
        rollback(store, "news")
    with pytest.raises(GistmillError, match="news/1 doesn't load"):
        promote(store, 1, force=True, reason="try")
    assert champion(store) == 2


def test_a_move_by_hand_is_noticed_and_can_be_rolled_back(store):
    promote(store, 1)
    Models(store).set_alias("news", "champion", 4)
    assert len(read_history(store, "news").moves) == 1, "reading records nothing"
    assert moves(store)[-1] == ("manual", 1, 4)
    assert rollback(store, "news").after == 1
    store.client.delete_registered_model_alias("news", "champion")
    assert rollback(store, "news").after == 1


@pytest.mark.parametrize(("step", "arrived"), [("Models.set_alias", False), ("_finish_move", True)])
def test_a_move_cut_short_is_recorded(store, monkeypatch, step, arrived):
    def die(*_):
        raise KeyboardInterrupt

    promote(store, 1)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(f"gistmill_registry.champion.moves.{step}", die)
        promote(store, 2)
    last = reconcile_history(store, "news").moves[-1]
    assert (last.action, last.after, last.done) == ("promote", 2, arrived)
    assert champion(store) == (2 if arrived else 1)


def test_moves_at_once_leave_one_unbroken_history(store):
    def act(number):
        with suppress(GistmillError):
            if number % 3:
                promote(store, 1 + number % 4, force=True, reason="race")
            else:
                rollback(store, "news")

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(act, range(8)))
    chain = moves(store)
    assert len(chain) >= 5
    assert all(a[2] == b[1] and b[0] != "manual" for a, b in pairwise(chain))
    assert chain[-1][2] == champion(store)


def test_a_version_serves_at_the_length_that_it_won_at(store):
    rules = Rules(margin=-1, length=Length("sentences", 1))
    promote(store, 1)
    assert promotion.promote(store, "news", 2, lambda _: TEST, rules).after == 5
    assert load_version(store, "news", 5).summarizer.length == rules.length
    assert register_changed(store, "news", 2, rules.applied_to) == 5
    assert rollback(store, "news").after == 1


def test_the_champions_own_model_at_a_new_length_needs_no_gain(store):
    rules = Rules(length=Length("words", 9))
    promote(store, 3)
    with pytest.raises(GistmillError, match="Not promoted"):
        promotion.promote(store, "news", 4, lambda _: TEST, rules)
    shorter = register_changed(store, "news", 3, rules.applied_to)
    assert promotion.promote(store, "news", shorter, lambda _: TEST, rules).after == shorter


def test_ratios_that_round_to_one_percentage_are_different_versions(store):
    for ratio in (0.204, 0.2):
        rules = Rules(length=Length("ratio", ratio))
        version = register_changed(store, "news", 1, rules.applied_to)
        assert load_version(store, "news", version).summarizer.length == rules.length
