"""Every move of `champion`, as runs in MLflow's store. Its aliases keep no history themselves.

A move's run is made before the alias moves and finished after, so one that was cut short shows.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal, cast

from mlflow.entities import Run, ViewType
from mlflow.entities.model_registry import RegisteredModel

from gistmill_registry.models import CHAMPION, Models, timestamp
from gistmill_registry.store import Store, all_pages
from gistmill_registry.tracking import current_user

MODEL_CREATED = "gistmill.model_created"
_WAS_CHAMPION = "was_champion"

# `retrain` is an automatic promotion, `promote` a person's, and `manual` a move outside gistmill.
Action = Literal["retrain", "promote", "rollback", "manual"]


@dataclass(frozen=True)
class Move:
    action: Action
    before: int | None
    after: int | None
    reason: str
    who: str
    when: str
    done: bool  # False if it was cut short before the alias moved

    def to_json(self) -> dict[str, object]:
        versions = {"from": self.before, "to": self.after}
        rest = {"reason": self.reason, "who": self.who, "when": self.when, "done": self.done}
        return {"action": self.action, **versions, **rest}


class History:
    """One model's moves, in step with its alias. Get one from `locked_history`."""

    def __init__(self, store: Store, name: str) -> None:
        self._client, self._models, self._name = store.client, Models(store), name
        model = self._models.get(name)
        # A model that is deleted and made again counts its versions from 1, and has no past.
        self._tags = {MODEL_CREATED: str(model.creation_timestamp)}
        self._experiment = store.experiment(f"{name}.promotions")
        self.champion = self._models.aliases(name).get(CHAMPION)
        runs = recorded_moves(store, model)
        self._last_number = _number(runs[-1]) if runs else 0
        self.moves = [_move(self._settled(run)) for run in runs]
        recorded = self.completed[-1].after if self.completed else None
        if recorded != self.champion:
            reason = "The alias was changed outside gistmill; this is when that was noticed."
            self._finish(self._intend("manual", recorded, self.champion, reason, "unknown"))
        # The versions carry a mark too, in case someone deletes the runs for good.
        versions = self._models.versions(name)
        self._marked = {n for n, version in versions.items() if _WAS_CHAMPION in version.tags}
        for number in (self.champions - self._marked) & versions.keys():
            self._mark(number)

    def move(self, action: Action, to: int, reason: str) -> Move:
        intent = self._intend(action, self.champion, to, reason, current_user())
        self._models.set_alias(self._name, CHAMPION, to)
        self.champion = to
        self._mark(to)
        return self._finish(intent)

    @property
    def completed(self) -> list[Move]:
        """The moves that reached the alias."""
        return [move for move in self.moves if move.done]

    @property
    def champions(self) -> set[int]:
        """Every version that is or was champion."""
        return {move.after for move in self.completed if move.after is not None} | self._marked

    @property
    def paused(self) -> bool:
        """Whether a rollback has stopped automatic promotion, and no person has promoted since."""
        actions = [m.action for m in self.completed if m.action in ("promote", "rollback")]
        return actions[-1:] == ["rollback"]

    def replaced_by_a_person(self, version: int) -> bool:
        """Whether the last move away from this version was a person's."""
        away = [m for m in self.completed if m.before == version and m.after != version]
        return bool(away) and away[-1].action != "retrain"

    @property
    def earlier(self) -> list[int]:
        """The champions that rollbacks would return to, the next one last."""
        line: list[int] = []
        for move in self.completed:
            if move.after is None:
                continue
            if move.action == "rollback" and move.after in line:
                while line[-1] != move.after:
                    line.pop()
            if line[-1:] != [move.after]:
                line.append(move.after)
        return line[:-1] if self.champion is not None else line

    def _mark(self, version: int) -> None:
        self._client.set_model_version_tag(self._name, str(version), _WAS_CHAMPION, "true")

    def _intend(
        self, action: Action, before: int | None, after: int | None, reason: str, who: str
    ) -> str:
        self._last_number += 1
        tags = self._tags | {
            "number": str(self._last_number),
            "action": action,
            "from": str(before or ""),
            "to": str(after or ""),
            "reason": reason[:5000],
            "mlflow.user": who,
        }
        name = f"{action}: {before or 'none'} → {after or 'none'}"
        return self._client.create_run(self._experiment, tags=tags, run_name=name).info.run_id

    def _finish(self, run_id: str) -> Move:
        self._client.set_terminated(run_id)
        self.moves.append(_move(self._client.get_run(run_id)))
        return self.moves[-1]

    def _settled(self, run: Run) -> Run:
        """Closes a move that was cut short, as done if the alias got there."""
        if run.info.status != "RUNNING":
            return run
        arrived = _move(run).after == self.champion
        if run.info.lifecycle_stage == "deleted":
            self._client.restore_run(run.info.run_id)
        self._client.set_terminated(run.info.run_id, "FINISHED" if arrived else "KILLED")
        return self._client.get_run(run.info.run_id)


def recorded_moves(store: Store, model: RegisteredModel) -> list[Run]:
    """The runs of a model's moves, in order, under whatever names it has had."""
    query = "name LIKE '%.promotions%'"
    experiments = all_pages(store.client.search_experiments, ViewType.ALL, 1000, query)
    ids = [experiment.experiment_id for experiment in experiments]
    tags = {MODEL_CREATED: str(model.creation_timestamp)}
    return sorted(store.runs(ids, tags, deleted=True), key=_number)


def _number(run: Run) -> int:
    return int(run.data.tags["number"])


@contextmanager
def locked_history(store: Store, name: str) -> Iterator[History]:
    Models(store).get(name)
    with store.lock(name):
        yield History(store, name)


def read_history(store: Store, name: str) -> History:
    """The history as it stands. Only `locked_history` gives one that may be moved."""
    with locked_history(store, name) as history:
        return history


def _move(run: Run) -> Move:
    tags = run.data.tags
    before, after = (int(tags[end]) if tags.get(end) else None for end in ("from", "to"))
    action = cast(Action, tags["action"])
    when, done = timestamp(run.info.start_time), run.info.status == "FINISHED"
    return Move(action, before, after, tags["reason"], tags["mlflow.user"], when, done)
