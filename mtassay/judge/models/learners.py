"""The models. What one has learnt is plain arrays, so predicting needs only NumPy."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

import numpy as np
from scipy.special import expit, log_expit, logit

from mtassay.core.arrays import Flags, Floats
from mtassay.judge.features.catalogue import Measure, Subject
from mtassay.judge.features.examples import Examples, TrainingSet
from mtassay.judge.models.preprocessing import LEAST_SPREAD, Preparation
from mtassay.judge.settings import ENCODER, Experiment, JudgeSettings
from mtassay.statistics.newton import maximum

if TYPE_CHECKING:
    from sklearn.ensemble import RandomForestClassifier

type Arrays = dict[str, np.ndarray]

# The default's ridge penalty, on inputs of unit spread. It is a prior, so it does not grow with
# the pairs. Anchors are scaled up to escape it: from few pairs the judge is little more than chrF.
PENALTY = 1000.0
ANCHOR_SCALE = 10.0
SVM_C = 0.01
TREES = 200
TREE_DEPTH = 16
LEAF_PAIRS = 10
PAIRS_FOR_A_TREE = 0.5
PAIRS_AT_ONCE = 4096
SUREST = 1 - 1e-6
LEAF = -1


@dataclass(frozen=True)
class Learner(ABC):
    # A torch device, for the network.
    device: str = "auto"
    # A linear model has no use for what a swap of the sides leaves alone.
    reads_levels: ClassVar[bool] = True

    def reads(self, measure: Measure) -> bool:
        return self.reads_levels or measure.subject is not Subject.SEGMENT

    def prepares(self, measure: Measure) -> bool:
        """Whether a measure that it reads comes to it through the preparation."""
        return True

    @abstractmethod
    def fit(
        self,
        lesson: TrainingSet,
        prepared: Preparation,
        experiment: Experiment,
        settings: JudgeSettings,
    ) -> Arrays: ...

    @abstractmethod
    def log_odds(self, learnt: Arrays, prepared: Preparation, examples: Examples) -> Floats:
        """That a is better, with the sides as they are."""


class Linear(Learner):
    reads_levels = False

    def log_odds(self, learnt: Arrays, prepared: Preparation, examples: Examples) -> Floats:
        return (examples.a - examples.b) @ learnt["weights"]

    @staticmethod
    def leads(lesson: TrainingSet, prepared: Preparation) -> tuple[Floats, Floats]:
        """Each pair's leads, and their projection."""
        leads = lesson.examples.a - lesson.examples.b
        return leads, prepared.projection[: leads.shape[1]]


class Default(Linear):
    """Logistic regression on leads: Bradley and Terry's model, in which each output has a merit."""

    def reads(self, measure: Measure) -> bool:
        return measure.subject is Subject.OUTPUT

    def fit(
        self,
        lesson: TrainingSet,
        prepared: Preparation,
        experiment: Experiment,
        settings: JudgeSettings,
    ) -> Arrays:
        leads, projection = self.leads(lesson, prepared)
        spread = np.sqrt(np.square(leads).mean(axis=0))
        is_anchor = [m.name == "chrf" or m.group == ENCODER for m in lesson.examples.measures]
        anchors = np.flatnonzero(is_anchor & (spread > LEAST_SPREAD))
        anchoring = np.eye(len(spread))[:, anchors] * ANCHOR_SCALE / spread[anchors]
        projection = np.hstack([projection, anchoring])
        return {"weights": projection @ _logistic(leads @ projection, lesson.labels, PENALTY)}


class Svm(Linear):
    """A linear support vector machine, whose margins a logistic curve turns into odds."""

    def fit(
        self,
        lesson: TrainingSet,
        prepared: Preparation,
        experiment: Experiment,
        settings: JudgeSettings,
    ) -> Arrays:
        from sklearn.svm import LinearSVC

        leads, projection = self.leads(lesson, prepared)
        machine = LinearSVC(C=SVM_C, dual=False, fit_intercept=False)
        weights = projection @ machine.fit(*_alternated(leads @ projection, lesson.labels)).coef_[0]
        return {"weights": weights * _logistic((leads @ weights)[:, None], lesson.labels, 1)}


class Forest(Learner):
    def fit(
        self,
        lesson: TrainingSet,
        prepared: Preparation,
        experiment: Experiment,
        settings: JudgeSettings,
    ) -> Arrays:
        from sklearn.ensemble import RandomForestClassifier

        forest = RandomForestClassifier(
            TREES,
            max_depth=TREE_DEPTH,
            min_samples_leaf=LEAF_PAIRS,
            max_samples=PAIRS_FOR_A_TREE,
            random_state=settings.seed,
            n_jobs=-1,
        )
        inputs = np.vstack([*map(prepared.inputs, (lesson.examples, lesson.examples.swapped()))])
        forest.fit(inputs, np.append(lesson.labels, ~lesson.labels))
        return flattened(forest)

    def log_odds(self, learnt: Arrays, prepared: Preparation, examples: Examples) -> Floats:
        inputs = prepared.inputs(examples).astype(np.float32)
        parts = np.array_split(inputs, len(inputs) // PAIRS_AT_ONCE + 1)
        votes = np.concatenate([voted(learnt, part) for part in parts])
        return logit(votes.clip(1 - SUREST, SUREST))


def flattened(forest: RandomForestClassifier) -> Arrays:
    """All trees' nodes in one list. A leaf is its own child."""
    trees = [estimator.tree_ for estimator in forest.estimators_]
    sizes = np.array([tree.node_count for tree in trees])
    roots = sizes.cumsum() - sizes
    children = np.hstack([[tree.children_left, tree.children_right] for tree in trees])
    return {
        "roots": roots,
        "children": np.where(
            children == LEAF, np.arange(sizes.sum()), children + roots.repeat(sizes)
        ),
        "inputs": np.concatenate([tree.feature for tree in trees]).clip(0),
        "thresholds": np.concatenate([tree.threshold for tree in trees]),
        "votes": np.concatenate([tree.value[:, 0, 1] for tree in trees]),
    }


def voted(learnt: Arrays, inputs: np.ndarray) -> Floats:
    nodes = np.tile(learnt["roots"], (len(inputs), 1))
    for _ in range(TREE_DEPTH):
        right = np.take_along_axis(inputs, learnt["inputs"][nodes], 1) > learnt["thresholds"][nodes]
        nodes = learnt["children"][right.astype(np.intp), nodes]
    return learnt["votes"][nodes].mean(axis=1)


@dataclass(frozen=True)
class _Logistic:
    """The likelihood of weights with a ridge penalty, given each winner's leads."""

    leads: Floats
    penalty: float

    def value(self, weights: Floats) -> float:
        return log_expit(self.leads @ weights).sum() - self.penalty * (weights @ weights) / 2

    def gradient(self, weights: Floats) -> Floats:
        return expit(self.leads @ -weights) @ self.leads - self.penalty * weights

    def hessian(self, weights: Floats) -> Floats:
        chances = expit(self.leads @ weights)
        scaled = self.leads * np.sqrt(chances * (1 - chances))[:, None]
        return -(scaled.T @ scaled) - self.penalty * np.eye(len(weights))


def _logistic(leads: Floats, labels: Flags, penalty: float) -> Floats:
    """scikit-learn takes a second to import, which the default judge should not cost."""
    winning = leads * np.where(labels, 1.0, -1.0)[:, None]
    return maximum(_Logistic(winning, penalty), np.zeros(leads.shape[1]))


def _alternated(leads: Floats, labels: Flags) -> tuple[Floats, Flags]:
    """Turn pairs so that both classes occur. With no intercept, that leaves the fit as it is."""
    turned = np.arange(len(labels)) % 2 == 0
    return leads * np.where(turned == labels, 1, -1)[:, None], turned
