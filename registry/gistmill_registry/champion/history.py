"""Reads the moves of `champion`. MLflow keeps no history of an alias, so each move is a run."""

from dataclasses import dataclass
from typing import Literal, Self, cast

from mlflow.entities import Run, ViewType
from mlflow.entities.model_registry import RegisteredModel

from gistmill_registry.store.connection import PROMOTIONS, Store, all_pages
from gistmill_registry.store.runs import iso_time
from gistmill_registry.versions.models import Models
from gistmill_registry.versions.reference import CHAMPION

# A move's run names its model by this tag. Unlike the name, the time survives a rename, and differs
# for a model that was deleted and made again.
MODEL_CREATED = "gistmill.model_created"
# A former champion has this tag too, in case someone deletes the runs for good.
WAS_CHAMPION = "was_champion"

# `retrain` is an automatic promotion, `promote` a person's, and `manual` a move outside gistmill.
Action = Literal["retrain", "promote", "rollback", "manual"]


@dataclass(frozen=True)
class Move:
    """One change of champion, from the version `before` to the version `after`."""

    action: Action
    before: int | None
    after: int | None
    reason: str
    who: str
    when: str
    done: bool  # False if it was cut short before the alias moved

    @classmethod
    def from_run(cls, run: Run) -> Self:
        tags = run.data.tags
        before, after = (int(tags[end]) if tags.get(end) else None for end in ("from", "to"))
        action = cast(Action, tags["action"])
        when, done = iso_time(run.info.start_time), run.info.status == "FINISHED"
        return cls(action, before, after, tags["reason"], tags["mlflow.user"], when, done)

    def to_json(self) -> dict[str, object]:
        versions = {"from": self.before, "to": self.after}
        rest = {"reason": self.reason, "who": self.who, "when": self.when, "done": self.done}
        return {"action": self.action, **versions, **rest}


@dataclass(frozen=True)
class History:
    """One model's champion and moves, as they were when they were read."""

    model: RegisteredModel
    runs: list[Run]  # one for each move, oldest first
    tagged: set[int]  # the versions that have the WAS_CHAMPION tag

    @property
    def champion(self) -> int | None:
        version = self.model.aliases.get(CHAMPION)
        return int(version) if version else None

    @property
    def moves(self) -> list[Move]:
        return [Move.from_run(run) for run in self.runs]

    @property
    def completed(self) -> list[Move]:
        """The moves that changed the alias."""
        return [move for move in self.moves if move.done]

    @property
    def all_champions(self) -> set[int]:
        """Every version that is or was champion."""
        return {move.after for move in self.completed if move.after is not None} | self.tagged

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
    def rollback_targets(self) -> list[int]:
        """The champions that rollbacks would return to, the next one last."""
        stack: list[int] = []
        for move in self.completed:
            if move.after is None:
                continue
            if move.action == "rollback" and move.after in stack:
                while stack[-1] != move.after:
                    stack.pop()
            if stack[-1:] != [move.after]:
                stack.append(move.after)
        return stack[:-1] if self.champion is not None else stack


def read_history(store: Store, name: str) -> History:
    """The moves that are recorded. Commands use `reconcile_history`, which adds missed ones."""
    model = Models(store).get(name)
    # A renamed model has moves in the experiments of its earlier names.
    query = f"name LIKE '%{PROMOTIONS}%'"
    experiments = all_pages(store.client.search_experiments, ViewType.ALL, 1000, query)
    ids = [experiment.experiment_id for experiment in experiments]
    runs = store.runs(ids, {MODEL_CREATED: str(model.creation_timestamp)}, deleted=True)
    tagged = {n for n, each in Models(store).versions(name).items() if WAS_CHAMPION in each.tags}
    return History(model, sorted(runs, key=move_number), tagged)


def move_number(run: Run) -> int:
    """The move's place in its model's history, from 1."""
    return int(run.data.tags["number"])
